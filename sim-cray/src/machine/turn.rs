//! Which CPU runs next, and for how long.
//!
//! Time is cut into slots, and within one the CPUs go in order of number. In the exact order a slot
//! is one clock period.

use super::MAX_CPUS;
use super::processor::{Processor, State};
use crate::Model;
use crate::model::Key;

/// How far a CPU may get ahead, lest a loop on registers alone starve the others.
const GREATEST_LEAD: u64 = 256;

#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub cpu: usize,
    /// The start of the slot that the CPU has reached.
    pub begins: u64,
    /// Before this clock period no other CPU can act.
    pub horizon: u64,
    /// When the turn ends, even if the CPU does nothing that others could notice.
    pub until: u64,
    /// As it was when the turn began.
    pub queue: Queue,
}

/// The length of a slot, which is a power of two.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interleave(u64);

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

/// The CPUs in order of slot and then of number, with those that cannot run last.
#[derive(Clone, Copy)]
pub(super) struct Queue {
    /// Each is a slot and a number in one word.
    ranks: [u64; MAX_CPUS],
    interleave: Interleave,
}

impl Queue {
    const LAST: u64 = u64::MAX;

    #[inline(always)]
    pub fn of(processors: &[Processor], interleave: Interleave) -> Self {
        let ranks = [Self::LAST; MAX_CPUS];
        let mut queue = Self { ranks, interleave };
        for processor in processors.iter().filter(|p| p.state == State::Running) {
            let [a, b, c, _] = queue.ranks;
            queue.merge([a, b, c], processor.number, processor.timing.now());
        }
        queue
    }

    /// For the first CPU, once it has reached the horizon. The host can tell which is next without
    /// waiting to learn `clock`.
    #[inline(always)]
    pub fn send_back(&mut self, cpu: usize, clock: u64) {
        let [_, second, third, fourth] = self.ranks;
        self.merge([second, third, fourth], cpu, clock);
        self.ranks[0] = second;
    }

    /// It takes no branch, since the host could not predict one.
    #[inline(always)]
    fn merge(&mut self, [a, b, c]: [u64; MAX_CPUS - 1], cpu: usize, clock: u64) {
        let new = self.interleave.round_down(clock) * MAX_CPUS as u64 + cpu as u64;
        self.ranks = [new.min(a), new.max(a).min(b), new.max(b).min(c), new.max(c)];
    }

    /// That of the first CPU, in a run that ends at `limit`.
    #[inline(always)]
    pub fn turn(&self, limit: u64) -> Option<Turn> {
        let [first, second, ..] = self.ranks;
        let cpu = first % MAX_CPUS as u64;
        let horizon = (self.interleave).round_up((second - cpu - 1) / MAX_CPUS as u64 + 1);
        (first != Self::LAST).then_some(Turn {
            cpu: cpu as usize,
            begins: first / MAX_CPUS as u64,
            horizon,
            until: limit.min(horizon + GREATEST_LEAD),
            queue: *self,
        })
    }
}
