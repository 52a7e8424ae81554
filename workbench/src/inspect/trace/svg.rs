//! A timeline as a picture that stands alone, for slides.

use std::fmt::{self, Write};

use sim_cray::Cause;

use super::{Phase, Row, Span, Trace, round_step};
use crate::inspect::clipped;
use crate::report::{Colour, escape};

const WIDTH: usize = 1280;
const MARGIN: usize = 16;
const LINE: usize = 18;
/// The width allowed for a character of the 12-pixel monospaced font.
const CHARACTER: f64 = 7.3;
/// The first row's line: the title, the key and the headings come before it.
const FIRST_ROW: usize = 4;
const STYLE: &str = "text{font:12px ui-monospace,Menlo,Consolas,monospace;fill:#1c2128}\
    .title{font:bold 16px system-ui,sans-serif}.faint{fill:#59636e}.head{font-weight:bold}";

/// Waits are thin and coloured by cause; work is thick and blue.
fn look(phase: Phase) -> (String, usize) {
    let wait = |colour: Colour| (colour.to_string(), 6);
    match phase {
        Phase::Cpu(Cause::Issue) => ("#1c2128".to_owned(), 12),
        Phase::Cpu(Cause::Operand) | Phase::Overhead => wait(Colour::ORANGE),
        Phase::Cpu(Cause::Unit) => wait(Colour::GREEN),
        Phase::Cpu(Cause::Memory) => wait(Colour::PURPLE),
        Phase::Cpu(Cause::Branch) => wait(Colour::GOLD),
        Phase::Cpu(Cause::Fetch) => wait(Colour::PINK),
        Phase::Cpu(Cause::Semaphore) => wait(Colour::CYAN),
        Phase::Cpu(_) => wait(Colour::GREY),
        Phase::Chaining => (Colour::BLUE.to_string(), 2),
        Phase::Working => ("#a9cdf2".to_owned(), 12),
        Phase::Delivering | Phase::Executing => (Colour::BLUE.to_string(), 12),
    }
}

/// Writes elements. Vertical places are lines of text, and horizontal ones pixels.
struct Drawing<'a>(&'a mut dyn Write);

fn middle(line: usize) -> usize {
    MARGIN + line * LINE + LINE / 2
}

fn characters(count: usize) -> f64 {
    count as f64 * CHARACTER
}

impl Drawing<'_> {
    fn text(&mut self, x: f64, line: usize, class: &str, text: &str) -> fmt::Result {
        if text.is_empty() {
            return Ok(());
        }
        let (y, text) = (middle(line) + 4, escape(text));
        writeln!(
            self.0,
            r#"<text x="{x:.1}" y="{y}" class="{class}">{text}</text>"#
        )
    }

    fn bar(
        &mut self,
        [left, right]: [f64; 2],
        line: usize,
        phase: Phase,
        hint: &str,
    ) -> fmt::Result {
        let (colour, height) = look(phase);
        let (y, width, hint) = (
            middle(line) - height / 2,
            (right - left).max(0.6),
            escape(hint),
        );
        writeln!(
            self.0,
            r#"<rect x="{left:.1}" y="{y}" width="{width:.1}" height="{height}" fill="{colour}"><title>{hint}</title></rect>"#
        )
    }

    fn chain_mark(&mut self, x: f64, line: usize) -> fmt::Result {
        let top = middle(line) - 8;
        writeln!(
            self.0,
            r##"<path d="M{x:.1} {top}l5 8-5 8-5-8z" fill="#cf222e" stroke="#fff"/>"##
        )
    }

    fn stripe(&mut self, line: usize) -> fmt::Result {
        let y = middle(line) - LINE / 2;
        writeln!(
            self.0,
            r##"<rect y="{y}" width="{WIDTH}" height="{LINE}" fill="#f3f5f7"/>"##
        )
    }

    fn rule(&mut self, x: f64, first: usize, last: usize) -> fmt::Result {
        let (top, bottom) = (middle(first) - LINE / 2, middle(last) + LINE / 2);
        writeln!(
            self.0,
            r##"<path d="M{x:.1} {top}V{bottom}" stroke="#d1d9e0"/>"##
        )
    }
}

impl Trace {
    pub(super) fn write_svg(&self, out: &mut dyn Write) -> fmt::Result {
        let (end_of_rows, summary) = (FIRST_ROW + self.rows.len(), self.summary());
        let height = middle(end_of_rows + summary.len() + 1);
        writeln!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
             viewBox=\"0 0 {WIDTH} {height}\" role=\"img\">\n<title>{}</title>\n\
             <style>{STYLE}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>",
            escape(&self.title),
        )?;
        let mut drawing = Drawing(out);
        for line in (FIRST_ROW..end_of_rows).step_by(2) {
            drawing.stripe(line)?;
        }
        drawing.text(MARGIN as f64, 0, "title", &clipped(&self.title, 130))?;
        self.draw_key(&mut drawing)?;
        let left = self.draw_columns(&mut drawing)?;
        self.draw_bars(&mut drawing, left)?;
        for (line, text) in (end_of_rows + 1..).zip(&summary) {
            drawing.text(MARGIN as f64, line, "", &clipped(text, 170))?;
        }
        writeln!(out, "</svg>")
    }

    fn draw_key(&self, drawing: &mut Drawing) -> fmt::Result {
        let mut x = MARGIN as f64;
        for phase in self.phases() {
            let is_held = phase.is_wait() && phase != Phase::Overhead;
            let name = format!("{}{}", phase.name(), if is_held { " wait" } else { "" });
            drawing.bar([x, x + 14.0], 1, phase, &name)?;
            drawing.text(x + 18.0, 1, "", &name)?;
            x += 27.0 + characters(name.len());
        }
        if self.rows.iter().any(|row| row.chain_start.is_some()) {
            drawing.chain_mark(x + 7.0, 1)?;
            drawing.text(x + 18.0, 1, "", "chain starts")?;
        }
        Ok(())
    }

    /// Gives the place where they end.
    fn draw_columns(&self, drawing: &mut Drawing) -> Result<f64, fmt::Error> {
        let mut x = MARGIN as f64;
        let mut column = |heading: &str, class, most, cell: &dyn Fn(&Row) -> String| {
            if let widest @ 1.. = self.widest(cell).min(most) {
                drawing.text(x, FIRST_ROW - 1, "head", heading)?;
                for (line, row) in (FIRST_ROW..).zip(&self.rows) {
                    drawing.text(x, line, class, &clipped(&cell(row), most))?;
                }
                x += characters(widest.max(heading.len()) + 1);
            }
            Ok(())
        };
        if self.cpus > 1 {
            column("CPU", "", 3, &|row| row.cpu.to_string())?;
        }
        column("Source", "faint", 46, &|row| match row.source() {
            Some((place, text)) => format!("{place} {text}"),
            None => row
                .line
                .map_or(String::new(), |line| format!("line {line}")),
        })?;
        column("Address", "faint", 9, &|row| row.address.to_string())?;
        column("Label", "", 8, &|row| row.label.to_string())?;
        column("Instruction", "", 22, &|row| row.text.to_string())?;
        column("For", "faint", 5, &Row::check_mark)?;
        column("VL", "faint", 3, &|row| {
            row.elements.map_or(String::new(), |n| n.to_string())
        })?;
        Ok(x + CHARACTER)
    }

    fn draw_bars(&self, drawing: &mut Drawing, left: f64) -> fmt::Result {
        let ticks = self.rows.iter().map(Row::end).max().unwrap_or(0).max(1);
        let right = (WIDTH - MARGIN) as f64;
        let x = |tick: u64| left + (right - left) * tick as f64 / ticks as f64;
        for tick in (0..=ticks).step_by(round_step(ticks.div_ceil(8)) as usize) {
            drawing.rule(x(tick), FIRST_ROW - 1, FIRST_ROW + self.rows.len() - 1)?;
            let number = match tick {
                0 => format!("0 {}", self.unit()),
                _ => tick.to_string(),
            };
            if x(tick) + characters(number.len()) < right {
                drawing.text(x(tick) + 3.0, FIRST_ROW - 1, "faint", &number)?;
            }
        }
        for (line, row) in (FIRST_ROW..).zip(&self.rows) {
            for &Span { phase, start, end } in &row.spans {
                let hint = format!("{}: {} {}", phase.name(), end - start, self.unit());
                drawing.bar([x(start), x(end)], line, phase, &hint)?;
            }
            if let Some(tick) = row.chain_start {
                drawing.chain_mark(x(tick), line)?;
            }
        }
        Ok(())
    }
}
