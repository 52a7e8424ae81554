//! One instruction's stretch of a timeline.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use ironmate_compiler::SourceLine;
use itertools::Itertools;
use sim_core::{BankCycle, Cause, Code, Delay, Family, Pipeline, Resource, Step};
use sim_cray::Instruction;

use super::Reference;
use crate::inspect::symbols::Symbols;

/// What an instruction is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// It has the Cray's issue logic: it is issuing, or the CPU is held up for this cause.
    Cpu(Cause),
    /// It has issued, and waits for the first element from the instruction that it chains to.
    Chaining,
    /// It is in a functional unit or in memory, with no result yet.
    Working,
    /// Its results are coming, an element at a time.
    Delivering,
    /// A Nova executes it.
    Executing,
    /// A Nova is first entering an interrupt, or giving cycles to the data channel.
    Overhead,
}

impl Phase {
    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu(cause) => cause.name(),
            Self::Chaining => "awaiting chain",
            Self::Working => "working",
            Self::Delivering => "delivering",
            Self::Executing => "executing",
            Self::Overhead => "overhead",
        }
    }

    /// Whether it keeps the next instruction back. Such phases add up to a CPU's time.
    pub fn occupies_cpu(self) -> bool {
        matches!(self, Self::Cpu(_) | Self::Executing | Self::Overhead)
    }

    pub(super) fn is_wait(self) -> bool {
        self.occupies_cpu() && !matches!(self, Self::Cpu(Cause::Issue) | Self::Executing)
    }
}

/// A phase, from one tick up to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Span {
    pub phase: Phase,
    pub start: u64,
    pub end: u64,
}

/// One instruction. Its moments are ticks from the start of the trace: clock periods on the Cray,
/// and nanoseconds on the Nova.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Row {
    /// The CPU's number.
    pub cpu: usize,
    /// Its address, as listings show it.
    pub address: Rc<str>,
    /// Its label, or nothing.
    pub label: Rc<str>,
    /// The routine that holds it, or nothing.
    pub routine: Rc<str>,
    /// The instruction, as it was written.
    pub text: Rc<str>,
    /// The same, decoded, on a Cray.
    pub instruction: Option<Instruction>,
    /// Its line of Rust, or else of assembly.
    pub line: Option<usize>,
    /// The line that it was compiled from.
    pub rust: Option<Arc<SourceLine>>,
    /// Whether it serves only a run-time check of guest Rust.
    pub is_check: bool,
    /// When it issued.
    pub issued: u64,
    /// When its whole result was there.
    pub finished: u64,
    /// When it began to take elements from an instruction that was still making them.
    pub chain_start: Option<u64>,
    /// The length of a vector operation or block transfer.
    pub elements: Option<usize>,
    /// Its floating-point operations.
    pub flops: u64,
    /// The unit or port that it had to itself from its issue, and until when.
    pub reserved: Option<(Resource, u64)>,
    /// Its references to memory that had to wait, or all of them if the banks have rows.
    pub references: Box<[Reference]>,
    /// When the banks accepted the first of all its references.
    first_granted: u64,
    /// Its phases, in order, with no gaps or overlaps.
    pub spans: Box<[Span]>,
}

impl Row {
    /// The parts of a row that are the same each time that its instruction is executed.
    pub(super) fn site(address: u32, code: Code, symbols: &Symbols) -> Self {
        let statement = symbols.statement(address, code);
        let rust = statement.and_then(|statement| statement.source.clone());
        Self {
            address: symbols.isa.address(address).into(),
            label: symbols.label(address).map(Rc::from).unwrap_or_default(),
            routine: symbols.routine(address).unwrap_or_default().0.into(),
            text: symbols.text(address, code).into(),
            instruction: (symbols.isa.family == Family::Cray)
                .then(|| Instruction::decode(symbols.isa.set.mode(), &code)),
            line: match symbols.is_compiled() {
                true => rust.as_ref().map(|line| line.number),
                false => statement.map(|statement| statement.assembly_line),
            },
            rust,
            is_check: statement.is_some_and(|statement| statement.is_check),
            ..Self::default()
        }
    }

    /// The row shares the text of its `site`. What happened before `origin` is left out.
    pub(super) fn new(site: &Self, step: &Step, origin: u64) -> Self {
        let since = |tick: u64| tick.saturating_sub(origin);
        let mut row = Self {
            cpu: step.executed.cpu,
            flops: step.flops,
            issued: since(step.issued),
            finished: since(step.finished),
            spans: spans(step, origin)[..].into(),
            ..site.clone()
        };
        if let Some(Pipeline { work, .. }) = step.pipeline {
            row.chain_start = work.chained.then(|| since(work.started.get()));
            row.elements = work.elements;
            row.reserved = (work.reserved).map(|(unit, until)| (unit, since(until.get())));
        }
        row
    }

    /// Keeps `cycles`, or unless `all` are wanted those that waited.
    pub(super) fn set_references(&mut self, cycles: &[BankCycle], origin: u64, all: bool) {
        let references = cycles.iter().map(|cycle| Reference::new(cycle, origin));
        self.first_granted = references.clone().next().map_or(0, |first| first.granted);
        self.references = references.filter(|it| all || it.wait() > 0).collect();
    }

    /// Makes it end later, since it or the transfer that it chains to has been overtaken at a bank.
    pub(super) fn delay(&mut self, delay: &Delay, origin: u64, keeps_all: bool) {
        let (clocks, first_granted) = (delay.clocks.get(), self.first_granted);
        if let Some(cycles) = &delay.references {
            self.set_references(cycles, origin, keeps_all);
        }
        self.finished += clocks;
        self.reserved = self.reserved.map(|(unit, until)| (unit, until + clocks));
        match &mut self.spans[..] {
            [.., before, last] if last.phase == Phase::Delivering => {
                last.end += clocks;
                if before.phase == Phase::Working {
                    last.start += self.first_granted.saturating_sub(first_granted).min(clocks);
                    before.end = last.start;
                }
            }
            [.., last] if !last.phase.occupies_cpu() => last.end += clocks,
            _ => {}
        }
    }

    /// What marks a check in a table.
    pub(super) fn check_mark(&self) -> String {
        if self.is_check { "check" } else { "" }.to_owned()
    }

    pub(super) fn vector_length(&self) -> String {
        self.elements.map_or(String::new(), |n| n.to_string())
    }

    /// Its line of Rust: `file:line`, and the text.
    pub fn source(&self) -> Option<(String, &str)> {
        let line = self.rust.as_ref()?;
        Some((format!("{}:{}", line.file, line.number), &line.text))
    }

    pub(super) fn start(&self) -> u64 {
        self.spans.first().map_or(self.issued, |span| span.start)
    }

    pub(super) fn end(&self) -> u64 {
        (self.spans.last()).map_or(self.finished, |span| span.end.max(self.finished))
    }
}

pub(super) fn spans(step: &Step, origin: u64) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut start = step.began.saturating_sub(origin);
    let mut until = |phase, end: u64| {
        let end = end.saturating_sub(origin);
        if end > start {
            spans.push(Span { phase, start, end });
            start = end;
        }
    };
    match step.pipeline {
        None => {
            until(Phase::Overhead, step.issued);
            until(Phase::Executing, step.finished);
        }
        Some(Pipeline {
            held,
            issuing,
            work,
            ..
        }) => {
            let mut held: Vec<_> = held.iter().collect();
            // An instruction is held only once it has been fetched.
            held.sort_by_key(|&(cause, _)| (cause != Cause::Idle, cause != Cause::Fetch));
            let mut now = step.began;
            for (cause, clocks) in held.into_iter().chain(issuing.iter()) {
                now += clocks.get();
                until(Phase::Cpu(cause), now);
            }
            let is_streaming_out = work.elements.is_some() && work.first_result < work.finished;
            until(Phase::Chaining, work.started.get());
            if is_streaming_out {
                until(Phase::Working, work.first_result.get());
                until(Phase::Delivering, work.finished.get());
            }
            until(Phase::Working, work.finished.get());
        }
    }
    spans
}

/// A count of one CPU's instructions, and where their ticks went.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// How many there were.
    pub instructions: u64,
    /// The ticks in each phase that occupies the CPU.
    pub causes: BTreeMap<Phase, u64>,
    /// Their floating-point operations.
    pub flops: u64,
    /// When the first began, and when the last result was there.
    extent: Option<(u64, u64)>,
}

impl Tally {
    /// The sum over all causes.
    pub fn ticks(&self) -> u64 {
        self.causes.values().sum()
    }

    /// The tally of these rows.
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Self {
        let mut tally = Self::default();
        rows.into_iter()
            .for_each(|row| tally.add(&row.spans, row.flops));
        tally
    }

    /// The ticks until the last result is there, which may be after the CPU has gone on.
    pub fn elapsed(&self) -> u64 {
        self.extent.map_or(0, |(start, end)| end - start)
    }

    /// Millions of floating-point operations a second, over [`Self::elapsed`] ticks of this length.
    pub fn mflops(&self, tick_picos: u64) -> f64 {
        1e6 * self.flops as f64 / (self.elapsed() * tick_picos).max(1) as f64
    }

    /// Notes a result that is not there until `end`.
    pub(super) fn extend_to(&mut self, end: u64) {
        self.extent = self.extent.map(|(start, last)| (start, last.max(end)));
    }

    pub(super) fn add(&mut self, spans: &[Span], flops: u64) {
        self.instructions += 1;
        self.flops += flops;
        if let Some((first, last)) = spans.first().zip(spans.last()) {
            let (_, end) = self.extent.get_or_insert((first.start, last.end));
            *end = last.end.max(*end);
        }
        for span in spans.iter().filter(|span| span.phase.occupies_cpu()) {
            *self.causes.entry(span.phase).or_default() += span.end - span.start;
        }
    }
}

/// The causes, as `12 issue + 30 operand`.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |(phase, ticks): (&Phase, _)| format!("{ticks} {}", phase.name());
        f.pad(&self.causes.iter().map(term).join(" + "))
    }
}
