//! Which CPU runs next, and for how long.
//!
//! Time is cut into slots, and within one the CPUs go in order of number. In the exact order a slot
//! is one clock period.

use super::MAX_CPUS;
use super::processor::{Processor, State};
use crate::Model;
use crate::model::Key;

#[derive(Clone, Copy)]
pub(crate) struct Turn {
    pub cpu: usize,
    /// The start of the slot that the CPU has reached.
    pub begins: u64,
    /// Before this clock period no other CPU can act.
    pub horizon: u64,
    /// When the turn ends, even if the CPU does nothing that others could notice.
    pub until: u64,
}

impl Turn {
    /// How far a CPU may run ahead, so that a loop on registers alone cannot starve the others.
    pub const MAX_LEAD: u64 = 256;
}

/// The length of a slot, which is a power of two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interleave(u64);

impl Interleave {
    pub fn new(model: &Model, cpus: usize) -> Self {
        Self(if cpus > 1 {
            model.get(Key::Interleave)
        } else {
            1
        })
    }

    pub fn clocks(self) -> u64 {
        self.0
    }

    #[inline(always)]
    fn round_down(self, clock: u64) -> u64 {
        clock & self.0.wrapping_neg()
    }

    #[inline(always)]
    pub fn round_up(self, clock: u64) -> u64 {
        self.round_down(clock + self.0 - 1)
    }
}

/// The run queue: the CPUs in order of slot and then of number, with those that cannot run last.
#[derive(Clone, Copy)]
pub(crate) struct Queue {
    /// Sort keys, each a slot and a CPU number in one word.
    ranks: [u64; MAX_CPUS],
    interleave: Interleave,
}

impl Queue {
    /// Where the ranks are, for generated code, which keeps them in order as it passes the turn.
    pub const RANKS: usize = std::mem::offset_of!(Self, ranks);
    const LAST: u64 = u64::MAX;

    #[inline(always)]
    pub fn of(processors: &[Processor], interleave: Interleave) -> Self {
        let ranks = [Self::LAST; MAX_CPUS];
        let mut queue = Self { ranks, interleave };
        for processor in processors.iter().filter(|p| p.state == State::Running) {
            let slot = interleave.round_down(processor.timing.now());
            let mut rank = slot * MAX_CPUS as u64 + processor.number as u64;
            // The insertion is branch-free, since the order is unpredictable.
            for place in queue.ranks.iter_mut().take(processors.len()) {
                (*place, rank) = (rank.min(*place), rank.max(*place));
            }
        }
        queue
    }

    /// Moves the first CPU, which has reached its horizon at `clock`, to its place among `cpus`. The
    /// next CPU does not depend on `clock`, so the host can start on it early.
    #[inline(always)]
    pub fn requeue(&mut self, cpu: usize, clock: u64, cpus: usize) {
        let mut rank = self.interleave.round_down(clock) * MAX_CPUS as u64 + cpu as u64;
        self.ranks[0] = self.ranks[1];
        for place in 2..cpus.min(MAX_CPUS) {
            (self.ranks[place - 1], rank) =
                (rank.min(self.ranks[place]), rank.max(self.ranks[place]));
        }
        self.ranks[(cpus - 1) % MAX_CPUS] = rank;
    }

    /// The first CPU's turn, in a run that ends at `limit`.
    #[inline(always)]
    pub fn turn(&self, limit: u64) -> Option<Turn> {
        let [first, second, ..] = self.ranks;
        let cpu = first % MAX_CPUS as u64;
        let horizon = (self.interleave).round_up((second - cpu - 1) / MAX_CPUS as u64 + 1);
        (first != Self::LAST).then_some(Turn {
            cpu: cpu as usize,
            begins: first / MAX_CPUS as u64,
            horizon,
            until: limit.min(horizon + Turn::MAX_LEAD),
        })
    }
}
