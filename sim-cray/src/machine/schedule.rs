//! The order in which CPUs run, on one host thread.
//!
//! Whatever one CPU does that another could notice happens in order of clock period, and then of
//! CPU number. Work on a CPU's own registers needs no order, so the earliest CPU runs on until it
//! comes to such an instruction at a time when another CPU might still get in first. The parameter
//! `interleave` makes that order coarser.
//!
//! A CPU that waits for a semaphore or the console is out of the schedule until it is woken.

use sim_core::{Observer, Step};

use super::processor::{Event, MailboxStore, Processor, State};
use super::turn::{Queue, Turn};
use super::{Machine, Shared};
use crate::cluster::semaphore_bit;
use crate::console::Request;
use crate::model::Key;
use crate::{Fault, FaultKind, Stop};

impl Machine {
    pub(super) fn run_reference(&mut self, limit: u64, observer: &mut dyn Observer) -> Stop {
        self.run_until(limit, |machine, turn, _| {
            let processor = &mut machine.processors[turn.cpu];
            processor.run(&mut machine.shared, turn.until, turn.horizon, observer)
        })
    }

    pub(super) fn run_fast(&mut self, limit: u64) -> Stop {
        let stop = self.run_until(limit, |machine, turn, queue| {
            let Self {
                fast,
                processors,
                shared,
                ..
            } = machine;
            fast.run_turn(processors, shared, turn, queue, limit)
        });
        self.fast.leave_graph(&mut self.processors);
        stop
    }

    /// The event that `take_turn` returns is for the CPU that has the turn by then.
    #[inline(always)]
    fn run_until(
        &mut self,
        limit: u64,
        mut take_turn: impl FnMut(&mut Self, &mut Turn, &mut Queue) -> Option<Event>,
    ) -> Stop {
        if let Some(stop) = self.resume() {
            return stop;
        }
        loop {
            let mut queue = Queue::of(&self.processors, self.interleave);
            let Some(mut turn) = queue.turn(limit) else {
                return self.standstill();
            };
            if turn.begins >= limit {
                self.clock = self.clock.max(turn.begins);
                return Stop::Limit;
            }
            match take_turn(self, &mut turn, &mut queue) {
                None | Some(Event::NotItsTurn) => {}
                Some(event) => {
                    if let Some(stop) = self.handle(turn.cpu, event) {
                        return stop;
                    }
                }
            }
        }
    }

    /// Issues one instruction on the CPU that is furthest behind, or leaves that CPU waiting for a
    /// semaphore. Returns the reason if a run would stop here.
    pub fn step(&mut self) -> Option<Stop> {
        self.step_by(Processor::step)
    }

    /// As [`Self::step`], and also gives the timing of the instruction, if one issued. Neither a
    /// run nor an untraced step pays anything for this detail.
    pub fn step_traced(&mut self) -> (Option<Step>, Option<Stop>) {
        let mut traced = None;
        let stop = self.step_by(|processor, shared, horizon| {
            processor.step_traced(shared, horizon, &mut traced)
        });
        (traced, stop)
    }

    fn step_by(
        &mut self,
        mut step: impl FnMut(&mut Processor, &mut Shared, u64) -> Option<Event>,
    ) -> Option<Stop> {
        if let Some(stop) = self.resume() {
            return Some(stop);
        }
        while let Some(Turn { cpu, horizon, .. }) = self.next_turn() {
            let stop = match step(&mut self.processors[cpu], &mut self.shared, horizon) {
                Some(Event::NotItsTurn) => continue,
                Some(event) => self.handle(cpu, event),
                None => None,
            };
            if stop.is_some() {
                return stop;
            }
            let Some(next) = self.next_turn() else {
                break;
            };
            self.clock = self.clock.max(next.begins);
            return None;
        }
        Some(self.standstill())
    }

    /// Takes account of what the host has done since the last run.
    fn resume(&mut self) -> Option<Stop> {
        let mut stop = None;
        if self.shared.console.take_news() {
            stop = self.repeat_held_calls();
            self.unpark_for_key(self.clock);
        }
        self.hand_over_semaphores(self.clock);
        self.fault.map(Stop::Fault).or(stop)
    }

    #[inline(always)]
    fn next_turn(&self) -> Option<Turn> {
        Queue::of(&self.processors, self.interleave).turn(u64::MAX)
    }

    #[inline(never)]
    fn handle(&mut self, cpu: usize, event: Event) -> Option<Stop> {
        match event {
            Event::NotItsTurn | Event::Exited => {}
            Event::Blocked => self.queue.push(cpu),
            Event::Signalled => {
                let issued = self.processors[cpu].timing.now() - 1;
                self.hand_over_semaphores(issued + self.model.get(Key::HandOver));
            }
            Event::MailboxStore(store) => return self.serve_console(cpu, store),
            Event::Fault(fault) => return Some(self.stop_at(fault)),
        }
        None
    }

    pub(super) fn stop_at(&mut self, fault: Fault) -> Stop {
        self.catch_up_with(fault.cpu);
        self.fault = Some(fault);
        Stop::Fault(fault)
    }

    fn serve_console(&mut self, cpu: usize, store: MailboxStore) -> Option<Stop> {
        let shared = &mut self.shared;
        let request = shared
            .console
            .serve(store.address, &mut shared.common.memory);
        self.unpark_for_key(self.processors[cpu].timing.now());
        match request {
            Request::Continue => {}
            Request::Park => self.processors[cpu].state = State::Parked,
            Request::Call(request) => return self.call_front_end(cpu, store, request),
            Request::Stop => {
                self.catch_up_with(cpu);
                return Some(Stop::Output);
            }
        }
        None
    }

    fn unpark_for_key(&mut self, clock: u64) {
        let shared = &mut self.shared;
        if shared.console.offer_key(&mut shared.common.memory) {
            let parked = (self.processors.iter_mut()).filter(|p| p.state == State::Parked);
            parked.for_each(|processor| processor.unpark(clock));
        }
    }

    /// A semaphore that is clear goes straight to the CPU that has waited longest for it, so the
    /// CPU that cleared it cannot take it back first.
    fn hand_over_semaphores(&mut self, clock: u64) {
        self.queue.retain(|&cpu| {
            let processor = &mut self.processors[cpu];
            let (State::Waiting(test), cluster @ 1..) = (processor.state, processor.cpu.cluster)
            else {
                processor.hand_semaphore(&mut self.shared.banks, clock);
                return false;
            };
            let semaphores = &mut self.shared.common.clusters[cluster - 1].semaphores;
            let is_set = *semaphores & semaphore_bit(test.jk()) != 0;
            if !is_set {
                *semaphores |= semaphore_bit(test.jk());
                processor.hand_semaphore(&mut self.shared.banks, clock);
            }
            is_set
        });
    }

    /// Says why no CPU can run.
    fn standstill(&mut self) -> Stop {
        (0..self.processors.len()).for_each(|cpu| self.catch_up_with(cpu));
        if self.has_held_call() || self.processors.iter().any(|p| p.state == State::Parked) {
            return Stop::AwaitingInput;
        }
        for processor in &self.processors {
            if let State::Waiting(test) = processor.state {
                return Stop::Fault(processor.fault(test, FaultKind::Deadlock));
            }
        }
        Stop::Exit
    }

    pub(super) fn catch_up_with(&mut self, cpu: usize) {
        self.clock = self.clock.max(self.processors[cpu].timing.now());
    }
}
