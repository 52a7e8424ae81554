//! Saving a machine's state, and going back to it.

use super::Machine;
use super::idle::IdleWatch;
use crate::TierCounters;
use crate::cpu::Cpu;
use crate::devices::Bus;
use crate::time::Time;

/// All that a run can change. What the fast path has learnt is no part of it, and outlasts a
/// rollback.
#[derive(Clone, Debug)]
pub(crate) struct Checkpoint {
    cpu: Cpu,
    words: Vec<u16>,
    bus: Bus,
    output_lengths: [usize; 2],
    booting: bool,
    now: Time,
    instructions: u64,
    watch: IdleWatch,
    counters: TierCounters,
}

impl Checkpoint {
    /// The instructions that the machine had executed.
    pub fn instructions(&self) -> u64 {
        self.instructions
    }
}

impl Machine {
    /// Saves the state, in the storage of a `spare` checkpoint if there is one.
    pub(crate) fn checkpoint(&mut self, spare: Option<Checkpoint>) -> Checkpoint {
        let (mut words, mut bus) = match spare {
            Some(spare) => (spare.words, spare.bus),
            None => (Vec::new(), Bus::new(&self.model)),
        };
        self.memory.words().clone_into(&mut words);
        bus.copy_devices(&mut self.bus);
        Checkpoint {
            cpu: self.cpu,
            words,
            bus,
            output_lengths: self.bus.outputs().map(|output| output.len()),
            booting: self.booting,
            now: self.now,
            instructions: self.instructions,
            watch: self.watch.clone(),
            counters: self.memory.cache.counters,
        }
    }

    /// Undoes all that runs have done since the checkpoint.
    pub(crate) fn roll_back(&mut self, to: &mut Checkpoint) {
        (self.cpu, self.booting) = (to.cpu, to.booting);
        (self.now, self.instructions) = (to.now, to.instructions);
        self.watch.clone_from(&to.watch);
        self.memory.restore(&to.words);
        self.bus.copy_devices(&mut to.bus);
        for (output, length) in self.bus.outputs().into_iter().zip(to.output_lengths) {
            output.truncate(length);
        }
        let counters = &mut self.memory.cache.counters;
        *counters = TierCounters {
            compilations: counters.compilations,
            flushes: counters.flushes,
            ..to.counters
        };
    }
}
