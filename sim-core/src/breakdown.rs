//! Where the clock periods of a pipelined CPU went.

use std::ops::{Add, Index, Sub};

use strum::{Display, IntoStaticStr};

use crate::Clocks;

/// What a CPU spent a clock period on. A wait goes to the last thing waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Cause {
    /// Issuing: one period for each parcel.
    Issue,
    /// Waiting for a register that a functional unit has reserved.
    Operand,
    /// Waiting for a functional unit that a vector instruction occupies.
    Unit,
    /// Waiting for a load or a port, or in `CMR`.
    Memory,
    /// The part of any wait that free memory banks would have saved.
    Bank,
    /// The hold before a conditional branch, and the delay after a taken one.
    Branch,
    /// Filling or changing an instruction buffer.
    Fetch,
    /// Waiting for a semaphore, or for a turn at the shared registers.
    Semaphore,
    /// Parked on the console, or exited while other CPUs run on.
    Idle,
}

impl Cause {
    /// Every cause.
    pub const ALL: &[Self] = {
        use Cause::*;
        &[
            Issue, Operand, Unit, Memory, Bank, Branch, Fetch, Semaphore, Idle,
        ]
    };

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Clock periods by [`Cause`]. Subtract an earlier one to get the figures for an interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Breakdown([Clocks; Cause::ALL.len()]);

impl Breakdown {
    /// The sum over all causes.
    #[inline]
    pub fn total(&self) -> Clocks {
        Clocks::new(self.0.iter().map(|clocks| clocks.get()).sum())
    }

    /// Each cause with its share.
    pub fn iter(&self) -> impl Iterator<Item = (Cause, Clocks)> {
        Cause::ALL.iter().copied().zip(self.0)
    }

    /// Adds to one cause's share.
    #[inline(always)]
    pub fn charge(&mut self, cause: Cause, clocks: u64) {
        self.0[cause as usize] = Clocks::new(self[cause].get() + clocks);
    }

    #[inline]
    fn combine(self, other: Self, operation: fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|n| {
            Clocks::new(operation(self.0[n].get(), other.0[n].get()))
        }))
    }
}

impl Index<Cause> for Breakdown {
    type Output = Clocks;

    #[inline]
    fn index(&self, cause: Cause) -> &Clocks {
        &self.0[cause as usize]
    }
}

impl Add for Breakdown {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.combine(other, u64::saturating_add)
    }
}

impl Sub for Breakdown {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combine(other, u64::saturating_sub)
    }
}
