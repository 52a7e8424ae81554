//! The execution tiers of a simulator, and counters of what each has done.

use derive_more::{Add, Sum};

/// A way of executing guest instructions. All tiers give the same state and simulated time, and
/// differ only in host speed. Each falls back to the one below for what it cannot do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    /// The reference interpreter, which decodes and times every instruction afresh.
    Reference,
    /// The cached interpreter, which decodes and times a block of code once.
    Cached,
    /// The JIT, which compiles hot blocks to host code. In a build or on a host without a JIT,
    /// this is the same as [`Tier::Cached`].
    #[default]
    Jit,
}

impl Tier {
    /// Every tier, from the slowest.
    pub const ALL: [Self; 3] = [Self::Reference, Self::Cached, Self::Jit];
}

/// What each [`Tier`] has done. Every instruction is in exactly one of the first four counts.
///
/// The counters describe the simulator and not the simulated machine, so they may differ between
/// hosts, and with the way in which a run is sliced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Add, Sum)]
pub struct TierCounters {
    /// Instructions that the reference interpreter executed.
    pub reference: u64,
    /// Instructions that the cached interpreter executed. They include a block that it finished
    /// after a side exit from generated code.
    pub cached: u64,
    /// Instructions that generated code executed.
    pub jit: u64,
    /// Instructions of idle loops that were counted without being executed.
    pub skipped: u64,
    /// How often the JIT has compiled the hot code.
    pub compilations: u64,
    /// How often the block cache has been emptied, and generated code dropped with it.
    pub flushes: u64,
}

impl TierCounters {
    /// The highest tier that has executed an instruction.
    pub fn highest_tier(&self) -> Tier {
        match self {
            Self { jit: 1.., .. } => Tier::Jit,
            Self { cached: 1.., .. } => Tier::Cached,
            _ => Tier::Reference,
        }
    }

    /// Gives the reference interpreter all of `instructions` that no other count has, so that a
    /// simulator need not count that tier as it runs.
    #[must_use]
    pub fn with_total(self, instructions: u64) -> Self {
        Self {
            reference: instructions - self.cached - self.jit - self.skipped,
            ..self
        }
    }
}
