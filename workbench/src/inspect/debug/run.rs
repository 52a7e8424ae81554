//! The commands that let the guest run.

use std::time::Duration;

use ironmate_compiler::LineEntry;
use sim_core::{Executed, Fault, Step, Stop};

use super::Debugger;
use super::expression::count;
use super::lines::LineSteps;
use crate::inspect::trace::Recorder;
use crate::inspect::{InspectError, Result, usage};
use crate::{Family, parse_time};

const MOST_STEPS: usize = 1_000_000_000;
const MOST_TRACED: usize = 10_000;
/// `expect` looks back over at least so much of what has been printed.
const MOST_UNREAD_BYTES: usize = 1 << 16;

/// What a run is for. Steps and depths are those of the chosen CPU.
enum Goal<'a> {
    Any,
    Time(Duration),
    Text(&'a str),
    /// So many more instructions, not counting those in calls deeper than `depth`.
    Steps {
        left: usize,
        depth: usize,
    },
    Lines(LineSteps),
    Return {
        depth: usize,
    },
}

/// Why a run stopped.
enum Reason {
    Goal,
    Points(Vec<String>),
    Guest(Stop),
    Interrupted,
    Limit,
}

impl Debugger<'_> {
    pub(super) fn step(&mut self, words: &[&str]) -> Result<()> {
        let (left, depth) = (count(words.first(), 1, MOST_STEPS)?, usize::MAX);
        self.run(Goal::Steps { left, depth }, None)
    }

    pub(super) fn next(&mut self, words: &[&str]) -> Result<()> {
        let (left, depth) = (count(words.first(), 1, MOST_STEPS)?, self.depth());
        self.run(Goal::Steps { left, depth }, None)
    }

    /// Steps by line, or by instruction where there are no statements to stop at.
    pub(super) fn step_lines(&mut self, words: &[&str], enters_calls: bool) -> Result<()> {
        match (self.subject.symbols.is_debug_build(), enters_calls) {
            (true, _) => {}
            (false, true) => return self.step(words),
            (false, false) => return self.next(words),
        }
        let (left, depth) = (count(words.first(), 1, MOST_STEPS)?, self.depth());
        // `main` may itself be called, by the library.
        let is_starting = left == 1 && self.subject.instructions() == 0;
        let steps = LineSteps::new(left, depth, self.next_entry(), enters_calls || is_starting);
        self.run(Goal::Lines(steps), None)
    }

    fn next_entry(&self) -> Option<&LineEntry> {
        (self.subject.symbols).entry(self.subject.machine.pc(self.cpu))
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        match self.depth() {
            0 => usage("no call has been seen that has yet to return"),
            depth => self.run(Goal::Return { depth }, None),
        }
    }

    pub(super) fn resume(&mut self, words: &[&str]) -> Result<()> {
        let goal = match words {
            [time] => Goal::Time(parse_time(time).map_err(InspectError::Usage)?),
            _ => Goal::Any,
        };
        self.run(goal, None)
    }

    pub(super) fn trace(&mut self, words: &[&str]) -> Result<()> {
        let (left, depth) = (count(words.first(), 20, MOST_TRACED)?, usize::MAX);
        let recorder = Recorder::new(&self.subject, 0, left);
        self.run(Goal::Steps { left, depth }, Some(recorder))
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        let text = text.replace('\r', "");
        if text.is_empty() {
            return usage("expected `expect TEXT`");
        }
        if !self.unread.contains(&text) {
            self.run(Goal::Text(&text), None)?;
        }
        let missed = || InspectError::Missed(format!("the guest has not printed {text:?}"));
        let start = self.unread.find(&text).ok_or_else(missed)?;
        self.unread.drain(..start + text.len());
        Ok(())
    }

    pub(super) fn press(&mut self, keys: &str) -> Result<()> {
        if !keys.is_ascii() {
            return usage("a teletype has only the ASCII characters");
        }
        self.subject.machine.type_bytes(keys.as_bytes());
        Ok(())
    }

    pub(super) fn end_input(&mut self) -> Result<()> {
        match self.subject.machine.end_input() {
            true => Ok(()),
            false => usage("no Fortran `READ` is waiting for a line"),
        }
    }

    fn depth(&mut self) -> usize {
        let calls = &mut self.past[self.cpu].calls;
        calls.arrive(self.subject.machine.pc(self.cpu));
        calls.depth()
    }

    fn run(&mut self, mut goal: Goal, mut recorder: Option<Recorder>) -> Result<()> {
        if let Some(ending) = &self.ending {
            return usage(format!("the program is over ({ending})"));
        }
        let (span, reached) = match goal {
            Goal::Time(time) => (time, "time is up"),
            Goal::Text(_) => (self.subject.limit, "printed"),
            Goal::Return { .. } => (self.subject.limit, "returned"),
            _ => (self.subject.limit, "step"),
        };
        let deadline = self.subject.elapsed().saturating_add(span);
        let needs_steps = matches!(
            goal,
            Goal::Steps { .. } | Goal::Lines(_) | Goal::Return { .. }
        );
        self.frame = 0;
        let mut steps = Vec::new();
        let reason = loop {
            let (stop, mut reason) = if needs_steps || !self.points.is_empty() {
                let stop = self.subject.machine.step(&mut steps);
                let reason = self.take_steps(&mut steps, &mut goal, recorder.as_mut());
                (stop, reason)
            } else {
                (self.run_slice(deadline, &goal), None)
            };
            if self.print_console()
                && matches!(goal, Goal::Text(text) if self.unread.contains(text))
            {
                reason = reason.or(Some(Reason::Goal));
            }
            match (stop, reason) {
                // The next run will find the guest still waiting.
                (Stop::Limit | Stop::Output | Stop::AwaitingInput, Some(reason)) => break reason,
                (stop @ (Stop::Halt | Stop::Exit | Stop::AwaitingInput | Stop::Fault(_)), _) => {
                    break Reason::Guest(self.subject.classify(stop));
                }
                _ if self.is_interrupted() => break Reason::Interrupted,
                _ if self.subject.elapsed() < deadline => {}
                _ if matches!(goal, Goal::Time(_)) => break Reason::Goal,
                _ => break Reason::Limit,
            }
        };
        let trace = recorder.map(|recorder| recorder.finish(Some("stopped".to_owned())));
        if let Some(trace) = trace.filter(|trace| !trace.rows().is_empty()) {
            self.paper.say(&trace.text(None));
        }
        self.report(reason, reached)
    }

    /// Runs for some milliseconds of the host's time.
    fn run_slice(&mut self, deadline: Duration, goal: &Goal) -> Stop {
        let slice = match self.subject.symbols.isa.family {
            Family::Nova => Duration::from_millis(100),
            Family::Cray => Duration::from_millis(1),
        };
        let (machine, past) = (&mut self.subject.machine, &mut self.past);
        let until = deadline.min(machine.elapsed() + slice);
        machine.stop_on_output(matches!(goal, Goal::Text(_)));
        let stop = machine.run_observed(until, &mut |executed: Executed| {
            past[executed.cpu].note(executed);
        });
        machine.stop_on_output(false);
        stop
    }

    fn take_steps(
        &mut self,
        steps: &mut Vec<Step>,
        goal: &mut Goal,
        mut recorder: Option<&mut Recorder>,
    ) -> Option<Reason> {
        let (mut has_arrived, mut culprit) = (false, None);
        let mut reasons = self.changes();
        for step @ &Step { executed, .. } in &*steps {
            self.past[executed.cpu].note(executed);
            if executed.cpu == self.cpu {
                let depth = self.depth();
                has_arrived |= goal.is_met_at(depth, || self.next_entry());
                if let Some(recorder) = &mut recorder {
                    recorder.add(&self.subject, step);
                }
            }
            if !reasons.is_empty() && culprit.is_none() {
                let line = self.instruction_line(executed.address, executed.code, "  ");
                reasons.push(format!("after\n{line}"));
                culprit = Some(executed.cpu);
            }
        }
        for step @ &Step { executed, .. } in &*steps {
            // Entering an interrupt and its first instruction are one step of a Nova.
            let was_diverted = step.pipeline.is_none()
                && step.began != step.issued
                && self.is_handler_entry(executed);
            let entered = was_diverted.then_some(executed.address);
            let mut places = entered
                .into_iter()
                .chain([self.subject.machine.pc(executed.cpu)]);
            if let Some(reason) = places.find_map(|at| self.breakpoint_reason(executed.cpu, at)) {
                reasons.push(reason);
                culprit = culprit.or(Some(executed.cpu));
            }
        }
        steps.clear();
        if reasons.is_empty() {
            return has_arrived.then_some(Reason::Goal);
        }
        self.cpu = culprit.unwrap_or(self.cpu);
        Some(Reason::Points(reasons))
    }

    /// A Nova's interrupt goes to the address in word 1.
    fn is_handler_entry(&self, executed: Executed) -> bool {
        self.subject.machine.word(executed.cpu, 1) == Some(executed.address.into())
    }

    /// Passes on what the guest has printed, and says whether there was anything.
    fn print_console(&mut self) -> bool {
        let printed = self.subject.machine.take_output();
        if printed.is_empty() {
            return false;
        }
        let characters = printed.into_iter().map(|byte| char::from(byte & 0o177));
        let text: String = characters.filter(|&character| character != '\r').collect();
        self.paper.write(&text);
        if self.unread.len() > 2 * MOST_UNREAD_BYTES {
            self.unread.drain(..self.unread.len() - MOST_UNREAD_BYTES);
        }
        self.unread += &text;
        true
    }

    fn report(&mut self, reason: Reason, reached: &str) -> Result<()> {
        let limit = format!("the --limit of {:?} was reached", self.subject.limit);
        let text = match &reason {
            Reason::Goal => reached.to_owned(),
            Reason::Points(reasons) => reasons.join("\n"),
            Reason::Guest(stop) => self.subject.describe(stop).unwrap_or_default(),
            Reason::Interrupted => "interrupted".to_owned(),
            Reason::Limit => "limit".to_owned(),
        };
        self.paper
            .say(&format!("Stopped at {}: {text}", self.now()));
        match reason {
            Reason::Guest(Stop::Fault(Fault { cpu, address, .. })) => {
                (self.cpu, self.ending) = (cpu, Some(text));
                self.fault = Some((cpu, address));
                self.show_instruction_at(address);
                if self.subject.symbols.is_compiled() {
                    self.backtrace(&[])?;
                }
            }
            Reason::Guest(Stop::Halt) if !self.subject.symbols.is_compiled() => {
                self.show_position();
            }
            Reason::Guest(Stop::Halt | Stop::Exit) => {
                self.ending = Some(text);
                let last = self.past[self.cpu].history.back();
                let pc = self.subject.machine.pc(self.cpu);
                self.show_instruction_at(last.map_or(pc, |executed| executed.address));
            }
            _ => self.show_position(),
        }
        match reason {
            Reason::Limit => Err(InspectError::Guest(limit)),
            _ => Ok(()),
        }
    }
}

impl Goal<'_> {
    /// Counts an instruction that has left its CPU at this depth of calls.
    fn is_met_at<'e>(&mut self, now: usize, next: impl FnOnce() -> Option<&'e LineEntry>) -> bool {
        match self {
            Self::Lines(steps) => steps.end_at(now, next()),
            Self::Steps { left, depth } if now <= *depth => {
                if *depth != usize::MAX {
                    *depth = now;
                }
                *left = left.saturating_sub(1);
                *left == 0
            }
            Self::Return { depth } => now < *depth,
            _ => false,
        }
    }
}
