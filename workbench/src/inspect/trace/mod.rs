//! Timelines: a stretch of a run, recorded instruction by instruction, in three forms.

mod banks;
mod blocks;
mod chrome;
mod json;
mod record;
mod row;
mod svg;
mod text;
mod waits;

use std::collections::BTreeSet;
use std::fmt;
use std::num::NonZeroU64;

use itertools::{Itertools, chain};

pub use banks::{BankWait, Reference};
pub use blocks::{Block, Paint};
pub(super) use record::Recorder;
pub use row::{Phase, Row, Span, Tally};
pub use waits::Wait;

use crate::Family;
use crate::program::UnkeptFile;
use crate::report::counted;

/// The part of a run to trace.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Window {
    /// From this label or Rust routine until it returns, instead of from now until the guest stops.
    pub routine: Option<String>,
    /// Which call of that routine, from 1.
    pub call: u64,
    /// Only this CPU.
    pub cpu: Option<usize>,
    /// Leaves out so many instructions at the start.
    pub skip: u64,
    /// The most rows to keep.
    pub max: usize,
    /// Whether the memory banks get rows of their own.
    pub banks: bool,
}

impl Default for Window {
    fn default() -> Self {
        Self {
            routine: None,
            call: 1,
            cpu: None,
            skip: 0,
            max: 200,
            banks: false,
        }
    }
}

/// A way to show a timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// In 100 columns. Each panel has the finest scale that fits, unless this gives the ticks to a
    /// column.
    Text(Option<NonZeroU64>),
    /// An SVG document, on one axis, with no script and nothing to fetch.
    Svg,
    /// The same, as wide as it takes to give so many ticks the width of a character.
    ScaledSvg(NonZeroU64),
    /// Chrome trace JSON, an event to a line.
    Chrome,
}

/// A recorded stretch of a run.
#[derive(Clone, Debug)]
pub struct Trace {
    title: String,
    family: Family,
    cpus: usize,
    tick_picos: u64,
    rows: Vec<Row>,
    shows_banks: bool,
    skipped: u64,
    /// For each CPU, all of the window, with the instructions skipped and those cut.
    whole: Vec<Tally>,
    /// How the window ended, unless it was given up.
    ending: Option<String>,
    fault: Option<String>,
    unkept: Vec<UnkeptFile>,
}

impl Trace {
    /// The instructions, in the order in which they were executed.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The timeline, made as it is written, so that a long one is never all in memory.
    pub fn display(&self, form: Form) -> impl fmt::Display {
        fmt::from_fn(move |out| match form {
            Form::Text(scale) => self.write_text(out, scale),
            Form::Svg => svg::write(out, std::slice::from_ref(self), None),
            Form::ScaledSvg(scale) => svg::write(out, std::slice::from_ref(self), Some(scale)),
            Form::Chrome => self.write_chrome(out),
        })
    }

    /// The timeline as [`Form::Text`].
    pub fn text(&self, scale: Option<NonZeroU64>) -> String {
        self.display(Form::Text(scale)).to_string()
    }

    /// The length of a tick.
    pub fn tick_picos(&self) -> u64 {
        self.tick_picos
    }

    /// For each CPU, the whole window with any rows skipped or cut, if its end was reached.
    pub fn whole(&self) -> Option<&[Tally]> {
        self.ending.as_ref().map(|_| &self.whole[..])
    }

    /// The guest's fault, if one ended the window.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// The files that the program had written by the end, if its setup gave them no place to stay.
    pub fn unkept(&self) -> &[UnkeptFile] {
        &self.unkept
    }

    /// A sentence that says that the window has more instructions after the last row, if it has.
    pub fn cut(&self) -> Option<String> {
        let counted: u64 = self.whole.iter().map(|tally| tally.instructions).sum();
        let last = self.skipped + self.rows.len() as u64;
        let at_least = match self.ending {
            Some(_) if counted == last => return None,
            Some(_) => "",
            None => "at least ",
        };
        Some(format!(
            "The trace is cut after instruction {last} of {at_least}{counted}: see --max and --skip."
        ))
    }

    /// What its ticks are called.
    pub fn unit(&self) -> &'static str {
        match self.family {
            Family::Nova => "ns",
            Family::Cray => "clocks",
        }
    }

    /// The sums for each CPU, and how the trace ends.
    pub fn summary(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (cpu, whole) in self.whole.iter().enumerate() {
            let shown = Tally::of(self.rows.iter().filter(|row| row.cpu == cpu));
            let mut sum_up = |what: &str, tally: &Tally| {
                let (count, ticks, unit) = (tally.instructions, tally.ticks(), self.unit());
                let whose = (self.cpus > 1).then(|| format!(", CPU {cpu}"));
                let (whose, plural) =
                    (whose.unwrap_or_default(), if count == 1 { "" } else { "s" });
                if count > 0 {
                    lines.push(format!(
                        "{what}{whose}: {count} instruction{plural}, {ticks} {unit} = {tally}"
                    ));
                }
                if tally.flops > 0 {
                    let (flops, elapsed) = (counted(tally.flops as usize, "flop"), tally.elapsed());
                    let rate = tally.mflops(self.tick_picos);
                    lines.push(format!(
                        "{what}{whose}: {flops} in {elapsed} {unit} = {rate:.1} Mflop/s"
                    ));
                }
            };
            sum_up("Shown", &shown);
            if self.ending.is_some() && shown.instructions != whole.instructions {
                sum_up("In all", whole);
            }
        }
        lines.extend(self.cut());
        lines.extend((self.ending.iter()).map(|ending| format!("End: {ending}.")));
        lines
    }

    /// When the last row ends, and its bank is free.
    fn end(&self) -> u64 {
        let references = self.rows.iter().filter_map(|row| row.references.last());
        let ends = chain![
            self.rows.iter().map(Row::end),
            references.map(|last| last.released)
        ];
        ends.max().unwrap_or(0).max(1)
    }

    /// The most characters that a column has in any row.
    fn widest(&self, cell: &dyn Fn(&Row) -> String) -> usize {
        let widths = self.rows.iter().map(|row| cell(row).chars().count());
        widths.max().unwrap_or(0)
    }

    fn has_bank_waits(&self) -> bool {
        let mut references = self.rows.iter().flat_map(|row| &row.references);
        references.any(|reference| reference.wait() > 0)
    }

    /// The phases that occur, in order.
    fn phases(&self) -> BTreeSet<Phase> {
        let spans = self.rows.iter().flat_map(|row| &row.spans);
        // Collecting would first make a list of them all.
        let mut phases = BTreeSet::new();
        phases.extend(spans.map(|span| span.phase));
        phases
    }
}

/// Runs that are drawn one under another, on one axis.
#[derive(Clone, Debug)]
pub struct Timelines(pub Vec<Trace>);

impl Timelines {
    /// As [`Trace::display`]. Chrome's form has room for the first run only.
    pub fn display(&self, form: Form) -> impl fmt::Display {
        fmt::from_fn(move |out| match (form, &self.0[..]) {
            (Form::Svg, all) => svg::write(out, all, None),
            (Form::ScaledSvg(scale), all) => svg::write(out, all, Some(scale)),
            (Form::Text(scale), all @ [_, _, ..]) => {
                let scale = scale.or(all.iter().filter_map(Trace::scale_that_fits).max());
                write!(
                    out,
                    "{}",
                    all.iter().map(|trace| trace.text(scale)).format("\n")
                )
            }
            (_, all) => (all.iter().take(1)).try_for_each(|it| write!(out, "{}", it.display(form))),
        })
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `least`.
fn round_step(least: u64) -> u64 {
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    steps.filter(|&step| step >= least).min().unwrap_or(least)
}
