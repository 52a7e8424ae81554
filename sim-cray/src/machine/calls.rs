//! Calls of the front end, and what its replies do to the CPUs.

use super::Machine;
use super::processor::{MailboxStore, State};
use super::turn::Turn;
use crate::{Call, Cause, Clocks, FaultKind, FrontEnd, Reply, Stop, WordAddress};

/// The machine's end of the link to a front end.
#[derive(Default)]
pub(super) struct Link {
    front_end: Option<Box<dyn FrontEnd>>,
    /// The calls that wait for keys, in order of arrival.
    held: Vec<HeldCall>,
    /// Kept apart from the fault, which the interpreters pass about as plain data.
    refusal: Option<String>,
}

struct HeldCall {
    cpu: usize,
    store: MailboxStore,
    request: WordAddress,
}

impl Link {
    /// Moves the front end to a fresh link.
    pub fn for_next_job(&mut self) -> Self {
        let mut front_end = self.front_end.take();
        if let Some(front_end) = &mut front_end {
            front_end.begin_job();
        }
        Self {
            front_end,
            ..Self::default()
        }
    }
}

impl Machine {
    /// Sets what serves the guest's requests. [`Self::load`] keeps it.
    pub fn set_front_end(&mut self, front_end: Box<dyn FrontEnd>) {
        self.link.front_end = Some(front_end);
    }

    /// The front end's reason for a [`FaultKind::Refused`].
    pub fn refusal(&self) -> Option<&str> {
        self.link.refusal.as_deref()
    }

    pub(crate) fn has_held_call(&self) -> bool {
        !self.link.held.is_empty()
    }

    pub(super) fn call_front_end(
        &mut self,
        cpu: usize,
        store: MailboxStore,
        request: WordAddress,
    ) -> Option<Stop> {
        let Some(front_end) = &mut self.link.front_end else {
            return Some(self.fail_call(cpu, store, FaultKind::NoFrontEnd));
        };
        let (console, memory) = (&mut self.shared.console, &mut self.shared.common.memory);
        console.withdraw_key(memory);
        let (reply, stops_for_output) = console.lend(|terminal| {
            front_end.serve(Call {
                cpu,
                request,
                memory,
                clock_period: self.model.time_of(Clocks::new(1)),
                terminal,
            })
        });
        console.offer_key(memory);
        if stops_for_output {
            self.catch_up_with(cpu);
        }
        match reply {
            Reply::Done(wait) => self.processors[cpu].timing.spend(wait.get(), Cause::Idle),
            Reply::NeedsKeys => {
                self.processors[cpu].state = State::Calling;
                self.link.held.push(HeldCall {
                    cpu,
                    store,
                    request,
                });
            }
            Reply::Fault(reason) => {
                self.link.refusal = Some(reason);
                return Some(self.fail_call(cpu, store, FaultKind::Refused));
            }
            Reply::EndOfJob => self.end_job(cpu),
        }
        stops_for_output.then_some(Stop::Output)
    }

    /// Makes the held calls again, as long as the program lasts.
    pub(super) fn repeat_held_calls(&mut self) -> Option<Stop> {
        let mut stop = None;
        for held in std::mem::take(&mut self.link.held) {
            let processor = &mut self.processors[held.cpu];
            if self.fault.is_none() && processor.state == State::Calling {
                processor.unpark(self.clock);
                stop = (self.call_front_end(held.cpu, held.store, held.request)).or(stop);
            }
        }
        stop
    }

    /// P goes back to the store, where a fault leaves it.
    fn fail_call(&mut self, cpu: usize, store: MailboxStore, kind: FaultKind) -> Stop {
        let processor = &mut self.processors[cpu];
        processor.cpu.p = store.p;
        let fault = processor.fault(store.instruction.trimmed(), kind);
        self.stop_at(fault)
    }

    /// How far the other CPUs have run ahead depends on the tier and on the slicing of the run. So
    /// each goes on to a place that does not: the first instruction that another CPU could notice,
    /// or else the end of the longest lead.
    fn end_job(&mut self, caller: usize) {
        self.fast.leave_graph(&mut self.processors);
        let called = self.processors[caller].timing.now();
        let deadline = self.interleave.round_up(called + 1) + Turn::MAX_LEAD;
        self.processors[caller].state = State::Exited;
        for processor in &mut self.processors {
            while processor.state == State::Running
                && processor.timing.now() < deadline
                && processor.step(&mut self.shared, 0).is_none()
            {}
            processor.state = State::Exited;
        }
        self.queue.clear();
        self.link.held.clear();
    }
}
