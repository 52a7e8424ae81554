//! A timeline as a picture that stands alone, for slides.

use std::fmt::{self, Write};
use std::num::NonZeroU64;

use itertools::{Itertools, chain};
use maud::{Markup, PreEscaped, html};

use super::{Block, Paint, Row, Trace, round_step};
use crate::inspect::clipped;
use crate::report::{Colour, svg};

const WIDTH: usize = 1280;
const MARGIN: usize = 16;
const LINE: usize = 18;
/// The width allowed for a character of the 12-pixel monospaced font.
const CHARACTER: f64 = 7.3;
/// The first row's line: the title, the key and the headings come before it.
const FIRST_ROW: usize = 4;
/// The least distance between the rules that mark the time.
const RULE_SPACING: f64 = 80.0;
/// If more banks than this are in use, two share a line.
const FEW_BANKS: usize = 16;
const MOST_RULES: u64 = 1000;
const STYLE: &str = "text{font:12px ui-monospace,Menlo,Consolas,monospace;fill:#1c2128}\
    .title{font:bold 16px system-ui,sans-serif}.faint{fill:#59636e}.head{font-weight:bold}\
    .small{font-size:9px}";

/// Vertical places are lines of text, and horizontal ones pixels.
fn middle(line: usize) -> usize {
    MARGIN + line * LINE + LINE / 2
}

fn bank_height(banks: usize) -> usize {
    if banks > FEW_BANKS { LINE / 2 } else { LINE }
}

fn characters(count: usize) -> f64 {
    count as f64 * CHARACTER
}

fn text(x: f64, line: usize, class: &str, text: &str) -> Markup {
    let (x, y) = (format!("{x:.1}"), middle(line) + 4);
    html! { @if !text.is_empty() { text x=(x) y=(y) class=(class) { (text) } } }
}

fn bar(ends: [f64; 2], line: usize, block: &Block) -> Markup {
    let y = middle(line).saturating_add_signed(block.top);
    rectangle(ends, y, block.height, block.paint, &block.hint)
}

fn rectangle([left, right]: [f64; 2], y: usize, height: usize, paint: Paint, hint: &str) -> Markup {
    let colour = match paint {
        Paint::Ink => "#1c2128".to_owned(),
        Paint::Colour(colour) => colour.to_string(),
    };
    let [x, width] = [left, (right - left).max(0.6)].map(|pixels| format!("{pixels:.1}"));
    html! { rect x=(x) y=(y) width=(width) height=(height) fill=(colour) { title { (hint) } } }
}

fn chain_mark(x: f64, line: usize) -> Markup {
    let diamond = format!("M{x:.1} {}l5 8-5 8-5-8z", middle(line) - 8);
    html! { path d=(diamond) fill="#fff" stroke="#1c2128" {} }
}

/// A column's heading, its class, the most characters of a cell, and a row's cell.
type Column = (&'static str, &'static str, usize, fn(&Row) -> String);

const COLUMNS: [Column; 8] = [
    ("CPU", "", 3, |row| row.cpu.to_string()),
    ("Source", "faint", 46, |row| match row.source() {
        Some((place, text)) => format!("{place} {text}"),
        None => row.line.map_or(String::new(), |n| format!("line {n}")),
    }),
    ("Address", "faint", 9, |row| row.address.to_string()),
    ("Label", "", 8, |row| row.label.to_string()),
    ("Instruction", "", 22, |row| row.text.to_string()),
    ("For", "faint", 5, Row::check_mark),
    ("VL", "faint", 3, Row::vector_length),
    ("At banks", "", 18, Row::bank_cell),
];

/// The time that all the runs of a picture share.
#[derive(Clone, Copy)]
struct TimeAxis {
    left: f64,
    right: f64,
    picos: f64,
}

/// Writes each trace under the last. `scale` is the ticks of the first to a character's width.
pub(super) fn write(
    out: &mut dyn Write,
    traces: &[Trace],
    scale: Option<NonZeroU64>,
) -> fmt::Result {
    let left = (traces.iter().map(|trace| trace.placed_columns().1)).fold(0.0, f64::max);
    let picos = (traces
        .iter()
        .map(|trace| trace.end() as f64 * trace.tick_picos as f64))
    .fold(1.0, f64::max);
    let right = match scale.zip(traces.first()) {
        Some((scale, first)) => {
            left + CHARACTER * picos / first.tick_picos as f64 / scale.get() as f64
        }
        None => (WIDTH - MARGIN) as f64,
    };
    let axis = TimeAxis { left, right, picos };
    let width = WIDTH.max(right.ceil() as usize + MARGIN);

    let background = html! {
        style { (PreEscaped(STYLE)) }
        rect width="100%" height="100%" fill="#fff" {}
    };
    let (mut panels, mut top) = (Vec::new(), 0);
    for trace in traces {
        panels.push(trace.svg_panel(top, axis));
        top += FIRST_ROW + trace.rows.len() + trace.bank_lines() + trace.summary().len() + 2;
    }
    let title = traces.iter().map(|trace| &trace.title).join("; ");
    let elements = chain![[background], panels.into_iter().flatten()];
    svg::write_file(
        out,
        [width, middle(top.saturating_sub(1))],
        &title,
        elements,
    )
}

impl Trace {
    /// The elements of this run, from the line `top` down.
    fn svg_panel(&self, top: usize, axis: TimeAxis) -> impl Iterator<Item = Markup> {
        let (first_row, summary) = (top + FIRST_ROW, self.summary());
        let first_bank = first_row + self.rows.len();
        let end_of_rows = first_bank + self.bank_lines();
        let (columns, TimeAxis { left, right, .. }) = (self.placed_columns().0, axis);
        let ticks = (axis.picos / self.tick_picos as f64).round().max(1.0) as u64;
        let x = move |tick: u64| left + (right - left) * tick as f64 / ticks as f64;
        let rules = (((right - left) / RULE_SPACING) as u64).clamp(1, MOST_RULES);

        let stripes = (first_row..first_bank).step_by(2).map(|line| {
            html! { rect y=(middle(line) - LINE / 2) width="100%" height=(LINE) fill="#f3f5f7" {} }
        });
        let [above, below] = [first_row - 1, end_of_rows].map(|line| middle(line) - LINE / 2);
        let frame = html! {
            (text(MARGIN as f64, top, "title", &clipped(&self.title, 130)))
            @for &(x, (heading, ..)) in &columns { (text(x, first_row - 1, "head", heading)) }
            @for tick in (0..=ticks).step_by(round_step(ticks.div_ceil(rules)) as usize) {
                path d=(format!("M{:.1} {above}V{below}", x(tick))) stroke="#d1d9e0" {}
                @let number = if tick == 0 { format!("0 {}", self.unit()) } else { tick.to_string() };
                @if x(tick) + characters(number.len()) < right {
                    (text(x(tick) + 3.0, first_row - 1, "faint", &number))
                }
            }
            @for (line, sum) in (end_of_rows + 1..).zip(&summary) {
                (text(MARGIN as f64, line, "", &clipped(sum, 170)))
            }
        };
        let rows = (first_row..).zip(&self.rows).map(move |(line, row)| {
            html! {
                @for &(x, (_, class, most, cell)) in &columns {
                    (text(x, line, class, &clipped(&cell(row), most)))
                }
                @for block in self.blocks(row) { (bar(block.ticks.map(x), line, &block)) }
                @if let Some(tick) = row.chain_start { (chain_mark(x(tick), line)) }
            }
        });
        chain![
            stripes,
            self.svg_key(top + 1),
            [frame],
            rows,
            self.svg_banks(first_bank, x)
        ]
    }

    /// The lines that the banks take, with their heading.
    fn bank_lines(&self) -> usize {
        let count = self.bank_blocks().len();
        (count * bank_height(count)).div_ceil(LINE) + usize::from(self.shows_banks)
    }

    /// A heading on the line `top`, and then each bank's busy times in the colours of the CPUs.
    fn svg_banks(&self, top: usize, x: impl Fn(u64) -> f64) -> impl Iterator<Item = Markup> {
        let banks = self.bank_blocks();
        let height = bank_height(banks.len());
        let class = if height < LINE { "small" } else { "" };
        let heading = self.shows_banks.then(|| html! {
            (text(MARGIN as f64, top, "head", "Banks"))
            @for cpu in (0..self.cpus).filter(|_| self.cpus > 1) {
                @let left = MARGIN as f64 + characters(7 + 4 * cpu);
                @let paint = Paint::Colour(Colour::nth(cpu));
                (rectangle([left, left + 12.0], middle(top) - 6, 12, paint, &format!("CPU {cpu}")))
                (text(left + 14.0, top, "", &cpu.to_string()))
            }
        });
        let tops = (middle(top) + LINE / 2..).step_by(height);
        let rows = banks.zip(tops).map(move |((caption, blocks), y)| {
            html! {
                text x=(MARGIN) y=(y + height * 5 / 6) class=(class) { (caption) }
                @for Block { ticks: [start, end], paint, hint, .. } in &blocks {
                    // A gap tells one reference from the next.
                    (rectangle([x(*start), x(*end) - 0.5], y + 1, height - 2, *paint, hint))
                }
            }
        });
        heading.into_iter().chain(rows)
    }

    fn svg_key(&self, line: usize) -> Vec<Markup> {
        let (mut key, mut x) = (Vec::new(), MARGIN as f64);
        for block in self.legend() {
            key.push(bar([x, x + 14.0], line, &block));
            key.push(text(x + 18.0, line, "", &block.hint));
            x += 27.0 + characters(block.hint.len());
        }
        if self.rows.iter().any(|row| row.chain_start.is_some()) {
            key.extend([
                chain_mark(x + 7.0, line),
                text(x + 18.0, line, "", "chain starts"),
            ]);
        }
        key
    }

    /// The columns that have anything in them, each with its place, and where the bars begin.
    fn placed_columns(&self) -> (Vec<(f64, Column)>, f64) {
        let (mut columns, mut x) = (Vec::new(), MARGIN as f64);
        for &column @ (heading, _, most, cell) in &COLUMNS[usize::from(self.cpus == 1)..] {
            if let widest @ 1.. = self.widest(&cell).min(most) {
                columns.push((x, column));
                x += characters(widest.max(heading.len()) + 1);
            }
        }
        (columns, x + CHARACTER)
    }
}
