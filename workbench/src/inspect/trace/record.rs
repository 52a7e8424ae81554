//! Finding the window in a run, and recording it.

use std::collections::HashMap;

use ironmate_compiler::Label;
use sim_core::{Code, Delay, Executed, Inspect, Step, Stop, Time, Usage};

use super::row::spans;
use super::{Row, Tally, Trace, Window};
use crate::Family;
use crate::inspect::calls::Calls;
use crate::inspect::{InspectError, Result, Subject, usage};
use crate::program::SymbolKind;

/// After the last row, so many more instructions are counted in the hope of a total.
const MOST_COUNTED: u64 = 200_000;

/// Code that never repeats would otherwise be held twice.
const MOST_SITES: usize = 1 << 15;

/// Turns steps into a trace.
pub(in crate::inspect) struct Recorder {
    trace: Trace,
    max: usize,
    counted: u64,
    /// When the window began, and when its first row did.
    opened: Option<u64>,
    origin: Option<u64>,
    /// For each instruction met, what its rows have in common.
    sites: HashMap<(u32, Code), Row>,
    streams: Streams,
}

/// The latest vector operation or transfer of each CPU and code, which a [`Delay`] may yet correct.
#[derive(Default)]
struct Streams(HashMap<(usize, Code), Stream>);

#[derive(Clone, Copy)]
struct Stream {
    finished: u64,
    row: Option<usize>,
}

impl Streams {
    fn add(&mut self, step: &Step, row: Option<usize>) {
        if (step.pipeline.iter()).any(|pipeline| pipeline.work.elements.is_some()) {
            let (key, finished) = ((step.executed.cpu, step.executed.code), step.finished);
            self.0.insert(key, Stream { finished, row });
        }
    }

    /// Each correction that `step` brings, with its stream as that now stands.
    fn correct<'a>(&mut self, step: &'a Step) -> impl Iterator<Item = (&'a Delay, Stream)> {
        let delays = step.pipeline.iter().flat_map(|pipeline| &pipeline.delays);
        delays.filter_map(|delay| {
            let stream = self.0.get_mut(&(step.executed.cpu, delay.code))?;
            stream.finished += delay.clocks.get();
            Some((delay, *stream))
        })
    }
}

impl Recorder {
    pub fn new(subject: &Subject, skip: u64, max: usize) -> Self {
        let cpus = subject.machine.cpus();
        Self {
            trace: Trace {
                title: subject.title.clone(),
                family: subject.symbols.isa.family,
                cpus,
                tick_picos: subject.machine.tick().as_picos(),
                rows: Vec::new(),
                shows_banks: false,
                skipped: skip,
                whole: vec![Tally::default(); cpus],
                ending: None,
                fault: None,
                unkept: Vec::new(),
            },
            max,
            counted: 0,
            opened: None,
            origin: None,
            sites: HashMap::new(),
            streams: Streams::default(),
        }
    }

    pub fn add(&mut self, subject: &Subject, step: &Step) {
        let at = step.executed;
        let opened = *self.opened.get_or_insert(step.began);
        let Trace {
            rows,
            whole,
            shows_banks,
            skipped,
            ..
        } = &mut self.trace;
        for (delay, stream) in self.streams.correct(step) {
            whole[at.cpu].extend_to(stream.finished.saturating_sub(opened));
            if let Some((row, origin)) = stream.row.zip(self.origin) {
                rows[row].delay(delay, origin, *shows_banks);
            }
        }
        whole[at.cpu].add(&spans(step, opened), step.flops);
        self.counted += 1;
        let is_shown = self.counted > *skipped && rows.len() < self.max;
        self.streams.add(step, is_shown.then_some(rows.len()));
        if is_shown {
            let origin = *self.origin.get_or_insert(step.began);
            if self.sites.len() == MOST_SITES {
                self.sites.clear();
            }
            let site = (self.sites.entry((at.address, at.code)))
                .or_insert_with(|| Row::site(at.address, at.code, &subject.symbols));
            let mut row = Row::new(site, step, origin);
            if let Some(pipeline) = &step.pipeline {
                row.set_references(&pipeline.references, origin, *shows_banks);
            }
            rows.push(row);
        }
    }

    fn has_had_enough(&self) -> bool {
        self.counted.saturating_sub(self.trace.skipped)
            >= self.trace.rows.len() as u64 + MOST_COUNTED
    }

    pub fn finish(self, ending: Option<String>) -> Trace {
        Trace {
            ending,
            ..self.trace
        }
    }
}

/// Watches for one call of a routine, and then for its return.
struct Sentry {
    entry: u32,
    length: u32,
    wanted: u64,
    seen: u64,
    calls: Vec<Calls>,
    /// For each CPU, its depth of calls at its last instruction, if that was in the routine.
    depth_within: Vec<Option<usize>>,
    /// The CPU that made the call, and its depth then.
    caller: Option<(usize, usize)>,
}

impl Sentry {
    fn new(subject: &Subject, routine: &str, wanted: u64) -> Result<Self> {
        let found = subject.symbols.find(routine, SymbolKind::Routine)?;
        let Label::Code(entry) = found.name else {
            return usage(format!("`{routine}` is not a routine or a label on code"));
        };
        let cpus = subject.machine.cpus();
        Ok(Self {
            entry,
            length: found.length.unwrap_or(0),
            wanted,
            seen: 0,
            calls: subject.symbols.calls(cpus),
            depth_within: vec![None; cpus],
            caller: None,
        })
    }

    /// Says whether the window is open for this instruction.
    fn admits(&mut self, executed: Executed, next: u32) -> bool {
        let calls = &mut self.calls[executed.cpu];
        let depth = calls.depth();
        let within = (executed.address.wrapping_sub(self.entry) < self.length).then_some(depth);
        // A loop that goes back to the routine's first instruction is not another call.
        let is_loop =
            std::mem::replace(&mut self.depth_within[executed.cpu], within) == Some(depth);
        if self.caller.is_none() && executed.address == self.entry && !is_loop {
            self.seen += 1;
            self.caller = (self.seen >= self.wanted).then_some((executed.cpu, depth));
        }
        calls.executed(executed);
        calls.arrive(next);
        self.caller.is_some()
    }

    fn has_returned(&self) -> bool {
        (self.caller).is_some_and(|(cpu, depth)| self.calls[cpu].depth() < depth)
    }
}

impl Trace {
    /// Runs the subject to the window and through it.
    pub fn record(subject: &mut Subject, window: &Window) -> Result<Self> {
        Self::record_with(subject, window, |_, _| {})
    }

    /// The same, showing `look` each new row and the machine as that instruction has left it.
    pub fn record_with(
        subject: &mut Subject,
        window: &Window,
        mut look: impl FnMut(&Row, &dyn Inspect),
    ) -> Result<Self> {
        let cpus = subject.machine.cpus();
        if window.cpu.is_some_and(|cpu| cpu >= cpus) {
            return usage(format!("the last CPU in use is {}; see --cpus", cpus - 1));
        }
        if window.banks && subject.symbols.isa.family != Family::Cray {
            return usage("only a Cray's memory has banks");
        }
        let routine = window.routine.as_deref();
        let sentry = routine.map(|routine| Sentry::new(subject, routine, window.call));
        let mut sentry = sentry.transpose()?;
        let mut recorder = Recorder::new(subject, window.skip, window.max);
        recorder.trace.shows_banks = window.banks;
        let deadline = subject.elapsed().saturating_add(subject.limit);
        let (mut steps, mut is_failure) = (Vec::new(), false);
        let ending = loop {
            let stop = subject.machine.step(&mut steps);
            let stop = subject.classify(stop);
            subject.machine.take_output();
            for step in steps.drain(..) {
                let executed = step.executed;
                let next = subject.machine.pc(executed.cpu);
                if window.cpu.is_none_or(|cpu| cpu == executed.cpu)
                    && (sentry.as_mut()).is_none_or(|sentry| sentry.admits(executed, next))
                {
                    let shown = recorder.trace.rows.len();
                    recorder.add(subject, &step);
                    if let Some(row) = recorder.trace.rows.get(shown) {
                        look(row, &*subject.machine);
                    }
                }
            }
            if sentry.as_ref().is_some_and(Sentry::has_returned) {
                break Some("returned".to_owned());
            } else if stop == Stop::AwaitingInput && subject.machine.end_input() {
                // Nothing more will be typed, which to a `READ` is the end of its file.
                continue;
            } else if let Some(ending) = subject.describe(&stop) {
                is_failure = matches!(stop, Stop::Fault(_));
                break Some(ending);
            } else if recorder.has_had_enough() {
                break None;
            } else if subject.elapsed() >= deadline {
                is_failure = true;
                break Some(format!("the --limit of {:?} was reached", subject.limit));
            }
        };

        let counted = recorder.counted;
        let mut trace = recorder.finish(ending);
        let unkept = subject.save_files();
        trace.unkept = unkept.map_err(|error| InspectError::Guest(error.to_string()))?;
        let ending = trace.ending.clone().unwrap_or_default();
        let missed = sentry.filter(|sentry| sentry.caller.is_none());
        let cause = match (routine, missed.map(|sentry| sentry.seen)) {
            (Some(routine), Some(0)) => format!("`{routine}` was not reached"),
            (Some(routine), Some(n)) => format!("the last call of `{routine}` was number {n}"),
            _ if trace.rows.is_empty() => format!("there were only {counted} instructions"),
            (routine, _) => {
                if let Some(routine) = routine {
                    trace.title += &format!(": call {} of {routine}", window.call);
                }
                trace.fault = is_failure.then_some(ending);
                return Ok(trace);
            }
        };
        let message = format!("{cause} before the end ({ending})");
        Err(match is_failure {
            true => InspectError::Guest(message),
            false => InspectError::Missed(message),
        })
    }
}

impl Subject {
    /// Runs to the first call of a routine, and gives what is spent until its last result is there.
    pub fn time(&mut self, routine: &str) -> Result<Usage> {
        let mut sentry = Sentry::new(self, routine, 1)?;
        let deadline = self.elapsed().saturating_add(self.limit);
        let (mut steps, mut opened, mut end) = (Vec::new(), None, 0);
        let mut streams = Streams::default();
        loop {
            let before = self.machine.usage();
            let stop = self.machine.step(&mut steps);
            self.machine.take_output();
            for step in steps.drain(..) {
                if sentry.admits(step.executed, self.machine.pc(step.executed.cpu)) {
                    let (_, origin) = *opened.get_or_insert((before, step.began));
                    end = (spans(&step, origin).last()).map_or(end, |last| last.end.max(end));
                    for (_, stream) in streams.correct(&step) {
                        end = end.max(stream.finished.saturating_sub(origin));
                    }
                    streams.add(&step, None);
                }
            }
            let is_stopped = !matches!(stop, Stop::Limit | Stop::Output);
            if sentry.has_returned() || is_stopped || self.elapsed() >= deadline {
                break;
            }
        }
        let missed = || InspectError::Missed(format!("`{routine}` was not reached"));
        Ok(Usage {
            time: Time::from_picos(end * self.machine.tick().as_picos()).into(),
            ..self.machine.usage() - opened.ok_or_else(missed)?.0
        })
    }
}
