//! Fuel: the budgets of time and of instructions, counted down together in one host register.

use std::ops::Sub;

use crate::time::Time;

/// The instruction count has these low bits. The highest of them is set only when the count is
/// exhausted.
const COUNT_BITS: u32 = 11;
const COUNT_EXHAUSTED: i32 = 1 << (COUNT_BITS - 1);
/// Handlers call one another in tail position. An optimising build makes jumps of those calls; in
/// any other, this is what bounds the depth of the stack.
const MAX_INSTRUCTIONS: i32 = COUNT_EXHAUSTED - 1;
const MAX_TIME: Time = Time::from_nanos((i32::MAX >> COUNT_BITS) as u64);

/// The time and the number of some instructions.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub time: Time,
    pub instructions: u64,
}

impl Cost {
    /// Adds one instruction.
    pub(crate) fn add(&mut self, time: Time) {
        self.time += time;
        self.instructions += 1;
    }

    /// The greater time and the greater count of the two.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            time: self.time.max(other.time),
            instructions: self.instructions.max(other.instructions),
        }
    }
}

/// Nanoseconds in the high bits, and a count of instructions in the low bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fuel(i32);

impl Fuel {
    pub const NONE: Self = Self(0);

    fn new(time: Time, instructions: i32) -> Self {
        Self((time.as_nanos() as i32) << COUNT_BITS | instructions)
    }

    /// Fuel for `span` and so many instructions, or as much as fits.
    pub fn for_span(span: Time, instructions: u16) -> Self {
        Self::new(
            span.min(MAX_TIME),
            MAX_INSTRUCTIONS.min(instructions.into()),
        )
    }

    /// The fuel that a superinstruction uses, or `None` if its time does not fit.
    pub fn for_op(cost: Cost) -> Option<Self> {
        (cost.time <= MAX_TIME).then(|| Self::new(cost.time, cost.instructions as i32))
    }

    /// Whether both budgets cover `cost`.
    #[inline(always)]
    pub fn covers(self, cost: Self) -> bool {
        (self - cost).0 & (i32::MIN | COUNT_EXHAUSTED) == 0
    }

    pub fn consumed(self, left: Self) -> Cost {
        let cost = (self - left).0;
        Cost {
            time: Time::from_nanos((cost >> COUNT_BITS) as u64),
            instructions: (cost % (1 << COUNT_BITS)) as u64,
        }
    }
}

impl Sub for Fuel {
    type Output = Self;

    #[inline(always)]
    fn sub(self, cost: Self) -> Self {
        Self(self.0 - cost.0)
    }
}
