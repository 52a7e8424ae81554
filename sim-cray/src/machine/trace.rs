//! A step that reports its timing, by looking at the scoreboard just before issue and just after.

use sim_core::{Delay, Pipeline, Step, Unobserved};

use super::{Event, Processor, Shared};
use crate::Breakdown;
use crate::execute::transfer::scalar_address;
use crate::isa::Class;

/// How far a trace has accounted for a CPU.
#[derive(Clone, Debug, Default)]
pub(super) struct Traced {
    pub instructions: u64,
    spent: Breakdown,
    /// The corrections that the next step is to carry.
    pub delays: Vec<Delay>,
}

impl Processor {
    /// As [`Self::step`], and describes the instruction if it issues.
    pub fn step_traced(
        &mut self,
        shared: &mut Shared,
        horizon: u64,
        traced: &mut Option<Step>,
    ) -> Option<Event> {
        let count = self.instructions;
        if self.traced.instructions != count {
            self.restart_trace();
        }
        let fetched = self.fetch(shared, horizon);
        let Some(current) = fetched.filter(|current| self.hold(current, shared, horizon)) else {
            return Some(Event::NotItsTurn);
        };
        let (decoded, x, at_issue) = (
            &current.decoded,
            current.instruction,
            self.timing.breakdown(),
        );
        let (pre_issue, flops) = (self.timing.pre_issue(decoded.class, x), self.cpu.flops);
        let (address, issued) = (scalar_address(&self.cpu, x), self.timing.now());
        let event = self.issue(current, shared, horizon, &mut Unobserved);
        if self.instructions == count {
            return event;
        }
        let references = match decoded.class {
            Class::ScalarLoad | Class::ScalarStore => {
                vec![(shared.banks).cycle(
                    shared.banks.geometry.bank(address),
                    issued,
                    self.timing.last_scalar_grant(),
                )]
            }
            class if class.is_transfer() => {
                (shared.banks.cycles(self.number, x.first())).expect("it has just been booked")
            }
            _ => Vec::new(),
        };
        let (Traced { spent, delays, .. }, after) = (self.restart_trace(), self.timing.breakdown());
        let work = (self.timing).work(pre_issue, decoded, x, self.cpu.vl, references.len());
        *traced = Some(Step {
            executed: self.executed(current.address, x, (after - spent).total().get()),
            began: spent.total().get(),
            issued,
            finished: work.finished.get(),
            flops: self.cpu.flops - flops,
            pipeline: Some(Pipeline {
                held: at_issue - spent,
                issuing: after - at_issue,
                work,
                references,
                delays,
            }),
        });
        event
    }

    /// Returns the state of the trace so far.
    fn restart_trace(&mut self) -> Traced {
        let fresh = Traced {
            instructions: self.instructions,
            spent: self.timing.breakdown(),
            delays: Vec::new(),
        };
        std::mem::replace(&mut self.traced, fresh)
    }
}
