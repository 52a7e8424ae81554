//! What the CPUs say to each other: which split points have work, and who is asleep.
//!
//! There are at most 64 split points, so a set of them is one word, like a set of squares.

use ironmate_machine::cray::{CPU_COUNT, Int, Semaphore, Shared, Table};

use super::bells::{Bells, MAX_CPUS};
use super::split::Split;
use crate::chess::{bit, first};

const CPUS: Int = if CPU_COUNT < MAX_CPUS {
    CPU_COUNT
} else {
    MAX_CPUS
};
/// The split points that one CPU can own at a time. Those of CPU 0 are numbered first.
pub const SPLITS_PER_CPU: Int = if CPUS <= 4 { 16 } else { 64 / CPUS };
const SPLITS_OF_CPU_0: u64 = !(!0 >> SPLITS_PER_CPU);
pub const NO_SPLIT: Int = -1;

/// A signed word of common memory.
#[derive(Debug, Default)]
pub struct Number(Shared);

impl Number {
    #[inline(always)]
    pub fn get(&self) -> Int {
        self.0.get() as Int
    }

    #[inline(always)]
    pub fn set(&self, value: Int) {
        self.0.set(value as u64);
    }
}

/// A set in common memory.
#[derive(Debug, Default)]
pub struct Set(Shared);

impl Set {
    /// Those of `members` that are in the set.
    #[inline(always)]
    pub fn among(&self, members: u64) -> u64 {
        self.0.get() & members
    }

    #[inline(always)]
    pub fn insert(&self, members: u64) {
        self.0.set(self.0.get() | members);
    }

    #[inline(always)]
    pub fn remove(&self, members: u64) {
        self.0.set(self.0.get() & !members);
    }
}

/// The state of the schedule. Any CPU may read it, but changes it only under `guard`.
#[derive(Debug, Default)]
pub struct Team {
    pub guard: Semaphore<1>,
    pub bells: Bells,
    /// The split points with moves that no CPU has taken.
    pub inviting: Set,
    /// The split points below which all work is to stop.
    pub cancelled: Set,
    /// The split points whose owners sleep until their helpers finish, or have work to spare.
    pub awaited: Set,
    /// The CPUs that sleep and own no split point.
    pub idle: Set,

    // The helpers' counts that CPU 0 has yet to add to its own.
    pub nodes: Shared,
    pub leaves: Shared,
    pub generated: Shared,

    pub splits: Table<Split, { (CPUS * SPLITS_PER_CPU) as usize }>,
}

impl Team {
    /// The split point with the deepest work to give out below those of `lineage`, or `NO_SPLIT`.
    pub fn best_split(&self, lineage: u64) -> Int {
        let mut best = NO_SPLIT;
        let mut best_depth = 0;
        let mut candidates = self.inviting.among(!0);
        while candidates != 0 {
            let id = first(candidates);
            candidates ^= bit(id);
            let above = self.splits[id].lineage.get();
            let depth = self.splits[id].depth.get();
            if depth > best_depth && lineage & !above == 0 && self.cancelled.among(above) == 0 {
                best = id;
                best_depth = depth;
            }
        }
        best
    }

    /// Counts a helper in at a split point.
    pub fn enter(&self, id: Int) {
        let helpers = &self.splits[id].helpers;
        helpers.set(helpers.get() + 1);
    }

    /// Counts a helper out. The last to leave wakes the owner.
    pub fn leave(&self, id: Int) {
        let helpers = &self.splits[id].helpers;
        helpers.set(helpers.get() - 1);
        if helpers.get() == 0 {
            self.wake_owners(bit(id));
        }
    }

    /// Whether a sleeper would help below `lineage`: one of the `crew`, or an owner above.
    #[inline(always)]
    pub fn has_sleeper(&self, crew: u64, lineage: u64) -> bool {
        self.idle.among(crew) | self.awaited.among(lineage) != 0
    }

    /// Wakes the idle CPUs of `crew`.
    pub fn wake_idle(&self, crew: u64) {
        let mut sleepers = self.idle.among(crew);
        self.idle.remove(sleepers);
        while sleepers != 0 {
            let cpu = first(sleepers);
            sleepers ^= bit(cpu);
            self.bells.ring(cpu);
        }
    }

    /// Wakes the owners that sleep at any of `splits`.
    pub fn wake_owners(&self, splits: u64) {
        let mut awaited = self.awaited.among(splits);
        self.awaited.remove(awaited);
        while awaited != 0 {
            let id = first(awaited);
            awaited ^= bit(id);
            self.bells.ring(id / SPLITS_PER_CPU);
        }
    }

    /// Wakes CPU 0 if it sleeps, since it alone watches the limits.
    pub fn wake_timekeeper(&self) {
        self.wake_owners(SPLITS_OF_CPU_0);
    }
}
