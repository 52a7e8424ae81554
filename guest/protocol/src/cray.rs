//! The protocol on the Cray, where a count is one word and a tick is 65,536 clock periods.

use ironmate_machine::cray as target;
use target::{Int, clock, print_number};

#[path = "guest/mod.rs"]
mod guest;
pub use guest::*;

/// A tick is two to this power of clock periods, as the Cray has no integer division.
pub const TICK_SHIFT: Int = 16;

/// Nodes between looks at the clock and the keyboard.
const POLL_INTERVAL: Int = 64;
/// Nodes between `STATUS` lines: about half a second's.
const STATUS_INTERVAL: Int = 16_384;

/// The most lines that an [`Analysis`] keeps.
pub const MAX_LINES: usize = 256;
/// The moves that it keeps of each.
const VARIATION_PLIES: usize = 32;

fn print_int(value: Int) {
    print_number(value as i64);
}

/// A count of nodes or ticks, which would overflow a 24-bit `Int`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Count(pub i64);

impl Count {
    /// Sets the count to zero.
    pub fn clear(&mut self) {
        self.0 = 0;
    }

    /// Adds one.
    #[inline]
    pub fn increment(&mut self) {
        self.0 += 1;
    }

    /// Adds `amount`, which is not negative.
    #[inline]
    pub fn add(&mut self, amount: Int) {
        self.0 += amount as i64;
    }

    /// Adds another count.
    pub fn add_count(&mut self, other: &Count) {
        self.0 += other.0;
    }

    /// Divides by `divisor`, which is positive, rounding down.
    pub fn divide(&mut self, divisor: Int) {
        self.0 /= divisor as i64;
    }

    /// Whether the count is zero.
    pub fn is_zero(&self) -> bool {
        self.0 == 0
    }

    /// How far the count is above `other`, kept within 0 to 10,000.
    pub fn excess_over(&self, other: &Count) -> Int {
        (self.0 - other.0).clamp(0, 10_000) as Int
    }

    /// The count, or 10,000 if it is more.
    pub fn saturated(&self) -> Int {
        self.0.min(10_000) as Int
    }

    /// Prints the count in decimal.
    pub fn print(&self) {
        print_number(self.0);
    }
}

/// Counts whole ticks on the real-time clock.
#[derive(Debug, Default)]
struct Stopwatch {
    last_reading: u64,
}

impl Stopwatch {
    /// The ticks since the last call.
    fn lap(&mut self) -> Int {
        let now = clock() as u64 >> TICK_SHIFT;
        let lap = now - self.last_reading;
        self.last_reading = now;
        lap.min(8_000_000) as Int
    }
}
