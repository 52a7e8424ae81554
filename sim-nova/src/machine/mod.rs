//! A whole Nova: processor, memory and devices, with the operator's controls.

mod checkpoint;
mod idle;
mod io;
mod program_load;
mod run;

use crate::address::Address;
use crate::console::Console;
use crate::cpu::{Cpu, Interrupts, Registers};
use crate::devices::Bus;
use crate::memory::{Memory, Store};
use crate::model::Model;
use crate::tape::Tape;
use crate::time::Time;
use crate::timing::Timing;
use crate::{Tier, TierCounters};
pub(crate) use checkpoint::Checkpoint;
use idle::IdleWatch;
pub(crate) use run::{Solo, WhenAwaiting};

/// A Nova with 32K words, multiply and divide, a teletype, paper tape and a real-time clock.
#[derive(Clone)]
pub struct Machine {
    model: Model,
    pub(crate) timing: Timing,
    cpu: Cpu,
    pub(crate) memory: Memory,
    pub(crate) bus: Bus,
    switches: u16,
    /// Whether the operator is standing by to press PROGRAM LOAD again.
    booting: bool,
    pub(crate) now: Time,
    /// When the last instruction that a burst did not complete began.
    last_began: Time,
    instructions: u64,
    watch: IdleWatch,
    /// Its place in a network.
    pub(crate) index: usize,
}

impl Machine {
    /// A machine just switched on, with every register and word zero.
    pub fn new(model: Model) -> Self {
        Self {
            timing: Timing::of(&model),
            cpu: Cpu::default(),
            memory: Memory::new(),
            bus: Bus::new(&model),
            switches: 0,
            booting: false,
            now: Time::ZERO,
            last_began: Time::ZERO,
            instructions: 0,
            watch: IdleWatch::new(),
            index: 0,
            model,
        }
    }

    /// The model that it was built to.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Puts a tape's words in memory, in no time, and sets the program counter if the tape has a
    /// start address.
    pub fn load(&mut self, tape: &Tape) {
        self.memory.cache.reset();
        for (address, word) in tape.words() {
            self.write(address, word);
        }
        if let Some(start) = tape.start() {
            self.set_pc(start);
        }
    }

    /// Simulated time since power-on.
    pub fn elapsed(&self) -> Time {
        self.now
    }

    /// Instructions executed since power-on. A skipped word does not count.
    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    /// Sets the highest tier that a run may use. It changes no simulated result.
    pub fn set_tier(&mut self, tier: Tier) {
        self.memory.cache.set_tier(tier);
    }

    /// What each tier has done since power-on.
    pub fn tier_counters(&self) -> TierCounters {
        self.memory.cache.counters.with_total(self.instructions)
    }

    /// The accumulators, carry and program counter.
    pub fn registers(&self) -> &Registers {
        &self.cpu.registers
    }

    /// The same, to be changed.
    pub fn registers_mut(&mut self) -> &mut Registers {
        self.disturb();
        &mut self.cpu.registers
    }

    /// Sets where the next run starts.
    pub fn set_pc(&mut self, address: Address) {
        self.registers_mut().pc = address;
    }

    /// The Interrupt On flag.
    pub fn interrupts_on(&self) -> bool {
        self.cpu.interrupts != Interrupts::Off
    }

    /// All of memory, indexed by address.
    pub fn memory(&self) -> &[u16] {
        self.memory.words()
    }

    /// One word of memory.
    pub fn read(&self, address: Address) -> u16 {
        self.memory.read(address)
    }

    /// Changes one word of memory.
    pub fn write(&mut self, address: Address, word: u16) {
        self.disturb();
        self.memory.deposit(address, word);
    }

    /// The teletype.
    pub fn console(&mut self) -> &mut Console {
        &mut self.bus.console
    }

    /// Sets the sixteen data switches, which `READS` reads.
    pub fn set_switches(&mut self, switches: u16) {
        self.disturb();
        self.switches = switches;
    }

    /// The RESET switch: clears every device and the mask, and turns interrupts off.
    pub fn reset(&mut self) {
        self.disturb();
        self.bus.reset();
        self.cpu = Cpu {
            registers: self.cpu.registers,
            ..Cpu::default()
        };
    }

    /// Puts a tape, in any format, in the reader in place of what was there.
    pub fn mount_tape(&mut self, frames: &[u8]) {
        self.disturb();
        self.bus.reader.mount(frames, self.now);
    }

    /// How many frames the reader has yet to read.
    pub fn frames_unread(&self) -> usize {
        self.bus.reader.tape.len()
    }

    /// Tears off what has been punched.
    pub fn take_punched(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bus.punch.tape)
    }

    /// Something outside the program has changed its world.
    pub(crate) fn disturb(&mut self) {
        self.watch.note_activity(self.now);
    }

    /// The program or the link has changed the adapter.
    pub(crate) fn adapter_changed(&mut self) {
        self.bus.refresh();
        self.watch.note_traffic(self.now);
    }
}

impl std::fmt::Debug for Machine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Machine")
            .field("model", &self.model.name())
            .field("cpu", &self.cpu)
            .field("elapsed", &self.now)
            .finish_non_exhaustive()
    }
}
