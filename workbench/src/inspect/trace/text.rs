//! A timeline in characters: a row for each instruction, and a column for one or more ticks.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::num::NonZeroU64;

use itertools::{Itertools, chain};
use sim_cray::Cause;

use super::banks::{self, Banks, Visit};
use super::{Phase, Row, Trace, round_step};
use crate::Family;
use crate::inspect::clipped;

const WIDTH: usize = 100;
/// Time starts afresh at the left after so many rows, which with the heading fill a slide.
const PANEL_ROWS: usize = 24;
/// The ruler has a number every so many columns.
const RULER_STEP: u64 = 10;
/// Marks the time for which an instruction's own references wait for their banks.
const AT_BANK: char = 'K';

fn letter(phase: Phase) -> char {
    match phase {
        Phase::Cpu(Cause::Issue) => 'I',
        Phase::Cpu(Cause::Bank) => 'k',
        Phase::Chaining => '.',
        Phase::Working => '-',
        Phase::Delivering | Phase::Executing => '=',
        _ => phase.name().chars().next().unwrap_or('?'),
    }
}

type Cell<'a> = Box<dyn Fn(&Row) -> String + 'a>;

struct Column<'a> {
    heading: &'static str,
    is_number: bool,
    width: usize,
    cell: Cell<'a>,
}

impl Column<'_> {
    fn pad(&self, text: &str) -> String {
        let (text, width) = (clipped(text, self.width), self.width);
        match self.is_number {
            true => format!("{text:>width$} "),
            false => format!("{text:width$} "),
        }
    }
}

/// The ticks that one panel's columns stand for.
#[derive(Clone, Copy)]
struct Axis {
    start: u64,
    scale: u64,
    columns: u64,
}

impl Axis {
    /// The finest axis that holds the rows, unless the scale is given.
    fn new(rows: &[Row], columns: u64, scale: Option<NonZeroU64>) -> Self {
        let start = rows.iter().map(Row::start).min().unwrap_or(0);
        let end = rows.iter().map(Row::end).max().unwrap_or(start);
        let scale = match (scale, (end - start + 1).div_ceil(columns)) {
            (Some(given), _) => given.get(),
            (None, least @ ..=10) => least,
            (None, least) => least.next_multiple_of(round_step(least / 10)),
        };
        Self {
            start,
            scale,
            columns,
        }
    }

    fn column(self, tick: u64) -> u64 {
        tick.saturating_sub(self.start) / self.scale
    }

    fn tick(self, column: u64) -> u64 {
        self.start.saturating_add(column.saturating_mul(self.scale))
    }

    fn ruler(self) -> String {
        let mut ruler = String::new();
        for column in (0..self.columns).step_by(RULER_STEP as usize) {
            let mark = format!("|{}", self.tick(column));
            let column = column as usize;
            if ruler.len() <= column && column + mark.len() <= self.columns as usize {
                ruler = format!("{ruler:column$}{mark}");
            }
        }
        ruler
    }

    /// The ticks that a column shares with a stretch of time.
    fn overlap(self, column: u64, start: u64, end: u64) -> u64 {
        end.min(self.tick(column + 1))
            .saturating_sub(start.max(self.tick(column)))
    }

    /// Each column in which a bank is busy shows the CPU that has it longest, or `#` for a lone CPU.
    fn draw_bank(self, visits: &[Visit], cpus: usize) -> String {
        let cell = |column| {
            let busy = |cpu| -> u64 {
                let own = visits.iter().filter(|(_, row)| row.cpu == cpu);
                own.map(|(it, _)| self.overlap(column, it.granted, it.released))
                    .sum()
            };
            match (0..cpus).map(|cpu| (busy(cpu), cpu)).max() {
                None | Some((0, _)) => ' ',
                Some(_) if cpus == 1 => '#',
                Some((_, cpu)) => char::from_digit(cpu as u32, 36).unwrap_or('#'),
            }
        };
        (0..self.columns).map(cell).collect()
    }

    /// Each column shows the phase that fills most of it, unless a moment of note falls there.
    fn draw(self, row: &Row, family: Family) -> String {
        let longest = |column| {
            let waits =
                (row.references.iter()).map(|it| self.overlap(column, it.requested, it.granted));
            if waits.sum::<u64>() >= self.scale.div_ceil(2) {
                return AT_BANK;
            }
            let overlaps = row.spans.iter().filter_map(|span| {
                let overlap = self.overlap(column, span.start, span.end);
                (overlap > 0).then_some((overlap, letter(span.phase)))
            });
            overlaps.max().map_or(' ', |(_, letter)| letter)
        };
        let mut cells: Vec<char> = (0..self.columns).map(longest).collect();
        let is_cray = family == Family::Cray;
        let has_result = is_cray && row.spans.last().is_some_and(|s| !s.phase.occupies_cpu());
        let moments = [
            (has_result.then_some(row.finished), 'R'),
            (is_cray.then_some(row.issued), 'I'),
            (row.chain_start, 'C'),
        ];
        for (tick, mark) in moments {
            if let Some(cell) = tick.and_then(|tick| cells.get_mut(self.column(tick) as usize)) {
                *cell = mark;
            }
        }
        if let Some(last) = cells
            .last_mut()
            .filter(|_| self.column(row.end()) >= self.columns)
        {
            *last = '>';
        }
        cells.into_iter().collect()
    }
}

/// The width of the columns, and of what they leave for the bars.
fn margin_and_room(columns: &[Column]) -> (usize, u64) {
    let margin = columns.iter().map(|column| column.width + 1).sum();
    (
        margin,
        WIDTH.saturating_sub(margin).max(RULER_STEP as usize) as u64,
    )
}

impl Trace {
    /// The finest scale that puts all the rows in one panel.
    pub(super) fn scale_that_fits(&self) -> Option<NonZeroU64> {
        let (_, room) = margin_and_room(&self.columns(&self.files()));
        NonZeroU64::new(Axis::new(&self.rows, room, None).scale)
    }

    pub(super) fn write_text(&self, out: &mut dyn Write, scale: Option<NonZeroU64>) -> fmt::Result {
        let files = self.files();
        let columns = self.columns(&files);
        let (margin, room) = margin_and_room(&columns);
        let headings: String = columns.iter().map(|c| c.pad(c.heading)).collect();

        let mut line = |text: &str| writeln!(out, "{}", clipped(text.trim_end(), WIDTH));
        line(&self.title)?;
        let (banks, mut first) = (Banks::of(self), 0);
        while first < self.rows.len() {
            let rows = self.panel(first, room, scale);
            let axis = Axis::new(rows, room, scale);
            let unit = match (axis.scale, self.family) {
                (1, Family::Cray) => "clock",
                _ => self.unit(),
            };
            line("")?;
            line(&format!("{:margin$}{} {unit} a column", "", axis.scale))?;
            line(&format!("{headings}{}", axis.ruler()))?;
            for row in rows {
                let cells: String = columns.iter().map(|c| c.pad(&(c.cell)(row))).collect();
                line(&(cells + &axis.draw(row, self.family)))?;
            }
            for (bank, visits) in banks.during(axis.start..axis.tick(room)) {
                let caption = clipped(&banks::caption(bank, visits), margin - 1);
                line(&format!(
                    "{caption:margin$}{}",
                    axis.draw_bank(visits, self.cpus)
                ))?;
            }
            first += rows.len();
        }
        for block in [self.key(), self.sources(&files), self.sums()] {
            if !block.is_empty() {
                line("")?;
                block.iter().try_for_each(|text| line(text))?;
            }
        }
        Ok(())
    }

    /// The rows of the panel that starts with row `first`.
    fn panel(&self, first: usize, room: u64, scale: Option<NonZeroU64>) -> &[Row] {
        let rest = &self.rows[first..];
        if scale.is_none() {
            return &rest[..rest.len().div_ceil(rest.len().div_ceil(PANEL_ROWS))];
        }
        let axis = Axis::new(&rest[..1], room, scale);
        let fits = |row: &&Row| row.start() >= axis.start && axis.column(row.end()) < room;
        &rest[..rest.iter().take_while(fits).count().max(1)]
    }

    fn columns<'a>(&self, files: &'a [&str]) -> Vec<Column<'a>> {
        let column = |heading: &'static str, is_number, most, cell: Cell<'a>| {
            let widest = self.widest(&cell);
            (widest > 0).then(|| Column {
                heading,
                is_number,
                width: widest.min(most).max(heading.len()),
                cell,
            })
        };
        let (time, address) = match self.family {
            Family::Nova => ("ns", "PC"),
            Family::Cray => ("Clock", "P"),
        };
        chain![
            column("CPU", true, 3, Box::new(|row| row.cpu.to_string())).filter(|_| self.cpus > 1),
            column(time, true, 20, Box::new(|row| row.issued.to_string())),
            column(address, true, 9, Box::new(|row| row.address.to_string())),
            column("Label", false, 8, Box::new(|row| row.label.to_string())),
            column("Instruction", false, 18, Box::new(|r| r.text.to_string())),
            column("Line", true, 8, Box::new(|row| line_key(row, files))),
            column("For", false, 5, Box::new(Row::check_mark)),
            column("VL", true, 3, Box::new(Row::vector_length)),
            column("Wait", true, 12, Box::new(wait)),
            column("At banks", false, 18, Box::new(Row::bank_cell)),
        ]
        .collect()
    }

    /// The Rust files, in order of appearance.
    fn files(&self) -> Vec<&str> {
        let lines = self.rows.iter().filter_map(|row| row.rust.as_ref());
        lines.map(|line| line.file.as_str()).unique().collect()
    }

    fn sources(&self, files: &[&str]) -> Vec<String> {
        let rows = self.rows.iter().unique_by(|row| row.rust.as_deref());
        let quoted = rows.filter_map(|row| {
            let (line, (place, text)) = row.rust.as_ref().zip(row.source())?;
            let file = files.iter().position(|file| *file == line.file);
            Some(((file, line.number), line_key(row, files), place, text))
        });
        let quoted: BTreeSet<_> = quoted.collect();
        let width = quoted.iter().map(|(_, _, place, _)| place.len()).max();
        let width = width.unwrap_or(0);
        let quote = |(_, key, place, text)| match files.len() {
            1 => format!("{place:width$}  {text}"),
            _ => format!("{key:5} {place:width$}  {text}"),
        };
        quoted.into_iter().map(quote).collect()
    }

    fn key(&self) -> Vec<String> {
        let explain = |phase: Phase| format!("{} {}", letter(phase), phase.name());
        let (waits, others) = (self.phases().into_iter()).partition::<Vec<_>, _>(|p| p.is_wait());
        let mut others: Vec<_> = others.into_iter().map(explain).collect();
        if self.rows.iter().any(|row| row.chain_start.is_some()) {
            others.push("C chain starts".to_owned());
        }
        if self.family == Family::Cray {
            others.push("R result complete".to_owned());
        }
        let waits = waits.into_iter().map(explain).join("   ");
        let waits = (!waits.is_empty()).then(|| format!("Waits: {waits}"));
        let at_bank =
            (self.has_bank_waits()).then(|| format!("{AT_BANK} a word waits for its bank"));
        let busy = self.shows_banks.then(|| match self.cpus {
            1 => "# busy".to_owned(),
            _ => "0, 1, ... busy for that CPU".to_owned(),
        });
        let banks = chain![at_bank, busy].join("   ");
        let banks = (!banks.is_empty()).then(|| format!("Banks: {banks}"));
        chain![[others.join("   ")], waits, banks].collect()
    }

    /// The summary, with long sums broken between terms.
    fn sums(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for mut line in self.summary() {
            while line.len() > WIDTH
                && let Some(plus) = line[..line.floor_char_boundary(WIDTH)].rfind(" + ")
            {
                let rest = line.split_off(plus);
                lines.push(std::mem::replace(&mut line, format!("   {rest}")));
            }
            lines.push(line);
        }
        lines
    }
}

/// The line's number, after a letter for its file if there are several.
fn line_key(row: &Row, files: &[&str]) -> String {
    let file = row.rust.as_ref().filter(|_| files.len() > 1);
    let index = file.and_then(|line| files.iter().position(|file| *file == line.file));
    let letter = |n: usize| char::from(b'a' + (n % 26) as u8).to_string();
    let letters = index.map_or(String::new(), |n| letter(n).repeat(1 + n / 26));
    (row.line).map_or(String::new(), |n| format!("{letters}{n}"))
}

/// The ticks for which the row held the CPU up, and the letter of their main cause.
fn wait(row: &Row) -> String {
    let waits = row.spans.iter().filter(|span| span.phase.is_wait());
    let total: u64 = waits.clone().map(|span| span.end - span.start).sum();
    let longest = waits.max_by_key(|span| span.end - span.start);
    longest.map_or(String::new(), |span| {
        format!("{total}{}", letter(span.phase))
    })
}
