//! Running: one instruction at a time, or in bursts between the moments that need attention.

use sim_core::{Executed, Observer, Unobserved};

use super::Machine;
use crate::Tier;
use crate::address::Address;
use crate::cpu::Interrupts;
use crate::execute::{Processor, Undone};
use crate::fast::run_fast;
use crate::fault::{Fault, FaultKind, Stop};
use crate::isa::Instruction;
use crate::memory::Journalled;
use crate::time::{Time, observed};

/// What a run does when the guest is waiting for a key that has not been typed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WhenAwaiting {
    Return,
    Idle,
}

impl Machine {
    /// Executes one instruction, after taking any interrupt that is due. This is the reference that
    /// the runs agree with.
    pub fn step(&mut self) -> Option<Stop> {
        self.bus.refresh();
        let stop = self
            .attend(&mut Unobserved)
            .or_else(|| self.execute_one(&mut Unobserved));
        stop.or_else(|| self.is_awaiting_input().then_some(Stop::AwaitingInput))
    }

    /// Runs until [`Machine::elapsed`] reaches `limit`, or the guest gives a reason to stop. The
    /// last instruction may end after the limit. Several short runs give exactly the same result as
    /// one long one.
    pub fn run(&mut self, limit: Time) -> Stop {
        self.run_observed(limit, &mut Unobserved)
    }

    /// Like [`Machine::run`], but reports each instruction.
    pub fn run_observed(&mut self, limit: Time, observer: &mut (impl Observer + ?Sized)) -> Stop {
        self.bus.refresh();
        self.resume(limit, WhenAwaiting::Return, observer)
    }

    /// Like [`Machine::run`], but lets time pass while the guest waits for a key: it never returns
    /// [`Stop::AwaitingInput`].
    pub fn idle_until(&mut self, limit: Time) -> Stop {
        self.bus.refresh();
        self.resume(limit, WhenAwaiting::Idle, &mut Unobserved)
    }

    pub(crate) fn resume<O: Observer + ?Sized>(
        &mut self,
        limit: Time,
        awaiting: WhenAwaiting,
        observer: &mut O,
    ) -> Stop {
        loop {
            if awaiting == WhenAwaiting::Return && self.is_awaiting_input() {
                return Stop::AwaitingInput;
            }
            if self.now >= limit {
                return Stop::Limit;
            }
            if let Some(stop) = self
                .attend(observer)
                .or_else(|| self.proceed(limit, observer))
            {
                return stop;
            }
        }
    }

    /// Does all that happens between instructions. Doing it twice is the same as doing it once.
    fn attend(&mut self, observer: &mut (impl Observer + ?Sized)) -> Option<Stop> {
        if self.is_due_another_load() {
            self.program_load();
        }
        if self.is_due_a_key() {
            self.bus.console.keyboard.release_key();
            self.bus.refresh();
        }
        self.update_devices();
        if self.is_interrupted() {
            let began = self.now;
            let entry = self.enter_interrupt();
            observer.overhead(self.index, observed(self.now - began));
            if let Err(kind) = entry {
                return Some(self.fault(kind));
            }
            self.update_devices();
        }
        self.watch.keep_schedule(self.now);
        None
    }

    fn update_devices(&mut self) {
        if self.now >= self.bus.next_event {
            self.bus.advance_to(self.now);
            self.watch.note_event();
        }
    }

    /// Executes at least one instruction, and as many more as need no attention.
    fn proceed<O: Observer + ?Sized>(&mut self, limit: Time, observer: &mut O) -> Option<Stop> {
        let horizon = limit.min(self.bus.next_event).min(self.watch.next_look());
        if let Some(turn) = self.watch.idle_turn().filter(|_| !observer.is_watching()) {
            let turns = (horizon - self.now).periods(turn.time);
            if turns > 0 {
                self.now += turn.time.times(turns);
                self.instructions += turn.instructions * turns;
                self.memory.cache.counters.skipped += turn.instructions * turns;
                return None;
            }
        }
        if self.watch.is_looking() || self.cpu.interrupts == Interrupts::Enabling {
            self.execute_one(observer)
        } else {
            let outcome = if observer.is_watching() || self.memory.cache.tier() == Tier::Reference {
                self.burst(horizon, observer)
            } else {
                self.fast_burst(horizon)
            };
            self.finish(outcome.err()?, observer)
        }
    }

    /// As [`Machine::burst`], but the reference interpreter does only what the fast path leaves it.
    fn fast_burst(&mut self, horizon: Time) -> Result<(), Undone> {
        loop {
            self.burst(Time::ZERO, &mut Unobserved)?;
            if self.now < horizon {
                let (registers, span) = (&mut self.cpu.registers, horizon - self.now);
                let spent = run_fast(registers, &mut self.memory, &self.timing, span);
                self.now += spent.time;
                self.instructions += spent.instructions;
            }
            if self.now >= horizon {
                return Ok(());
            }
        }
    }

    /// Executes at least one instruction, and ends at the horizon or before one that it cannot
    /// complete.
    #[inline]
    fn burst(
        &mut self,
        horizon: Time,
        observer: &mut (impl Observer + ?Sized),
    ) -> Result<(), Undone> {
        let mut processor = Processor::new(
            &mut self.cpu.registers,
            self.now,
            &mut self.memory,
            &self.timing,
        );
        let mut instructions = self.instructions;
        let outcome = loop {
            let (address, began, instruction) = (processor.pc, processor.now, processor.fetch());
            if let Err(undone) = processor.execute(instruction) {
                break Err(undone);
            }
            instructions += 1;
            observer.instruction(executed(
                self.index,
                address,
                instruction,
                processor.now - began,
            ));
            if processor.now >= horizon {
                break Ok(());
            }
        };
        let Processor { carry, pc, now, .. } = processor;
        (self.cpu.registers.carry, self.cpu.registers.pc) = (carry, pc);
        (self.now, self.instructions) = (now, instructions);
        outcome
    }

    /// Executes one instruction under the eye of the idle watch.
    fn execute_one(&mut self, observer: &mut (impl Observer + ?Sized)) -> Option<Stop> {
        if self.cpu.interrupts == Interrupts::Enabling {
            self.cpu.interrupts = Interrupts::On;
        }
        let (address, began) = (self.cpu.registers.pc, self.now);
        let mut memory = Journalled(&mut self.memory, self.watch.journal());
        let mut processor =
            Processor::new(&mut self.cpu.registers, began, &mut memory, &self.timing);
        let instruction = processor.fetch();
        let outcome = processor.execute(instruction);
        let Processor { carry, pc, now, .. } = processor;
        (self.cpu.registers.carry, self.cpu.registers.pc, self.now) = (carry, pc, now);
        match outcome {
            Ok(()) => {
                self.retire(address, instruction, began, observer);
                None
            }
            Err(undone) => self.finish(undone, observer),
        }
    }

    /// Deals with the instruction that the processor left undone.
    fn finish(&mut self, undone: Undone, observer: &mut (impl Observer + ?Sized)) -> Option<Stop> {
        if undone == Undone::EndlessChain {
            return Some(self.fault(FaultKind::EndlessIndirection));
        }
        let (address, began) = (self.cpu.registers.pc, self.now);
        let instruction = Instruction(self.read(address));
        let stop = self.io(instruction);
        self.retire(address, instruction, began, observer);
        stop
    }

    fn retire(
        &mut self,
        address: Address,
        instruction: Instruction,
        began: Time,
        observer: &mut (impl Observer + ?Sized),
    ) {
        self.instructions += 1;
        observer.instruction(executed(self.index, address, instruction, self.now - began));
        self.watch_for_idling(instruction);
    }

    fn fault(&mut self, kind: FaultKind) -> Stop {
        self.disturb();
        let pc = self.cpu.registers.pc;
        Stop::Fault(Fault {
            cpu: self.index,
            pc,
            instruction: self.read(pc),
            kind,
        })
    }
}

#[inline(always)]
fn executed(cpu: usize, address: Address, instruction: Instruction, time: Time) -> Executed {
    Executed {
        cpu,
        address: address.value().into(),
        code: [instruction.0, 0, 0],
        time: observed(time),
    }
}
