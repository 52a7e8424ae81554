//! The protocol on the Nova, where a count takes three words and a tick is 10 ms.

use ironmate_machine::nova as target;
use target::{Int, print_number, put_char, ticks};

#[path = "guest/mod.rs"]
mod guest;
pub use guest::*;

/// Nodes between looks at the clock and the keyboard.
const POLL_INTERVAL: Int = 4;
/// Nodes between `STATUS` lines: about half a second's.
const STATUS_INTERVAL: Int = 128;

/// The most lines that an [`Analysis`] keeps.
pub const MAX_LINES: usize = 32;
/// The moves that it keeps of each.
const VARIATION_PLIES: usize = 8;

const BASE: Int = 10_000;

fn print_int(value: Int) {
    print_number(value);
}

/// A count of nodes or ticks, kept in base 10,000 so that printing it needs no long division.
#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    low: Int,
    middle: Int,
    high: Int,
}

impl Count {
    /// Sets the count to zero.
    pub fn clear(&mut self) {
        self.low = 0;
        self.middle = 0;
        self.high = 0;
    }

    /// Adds one.
    #[inline]
    pub fn increment(&mut self) {
        self.low += 1;
        if self.low == BASE {
            self.carry();
        }
    }

    /// Adds `amount`, from 0 to 20,000.
    #[inline]
    pub fn add(&mut self, amount: Int) {
        self.low += amount;
        if self.low >= BASE {
            self.carry();
        }
    }

    /// Adds another count.
    pub fn add_count(&mut self, other: &Count) {
        self.low += other.low;
        self.middle += other.middle;
        self.high += other.high;
        self.carry();
    }

    #[inline(never)]
    fn carry(&mut self) {
        while self.low >= BASE {
            self.low -= BASE;
            self.middle += 1;
        }
        if self.middle >= BASE {
            self.middle -= BASE;
            self.high += 1;
        }
    }

    /// Divides by `divisor`, from 1 to 300, rounding down.
    pub fn divide(&mut self, divisor: Int) {
        let remainder = divide_digit(&mut self.high, 0, divisor);
        let remainder = divide_digit(&mut self.middle, remainder, divisor);
        divide_digit(&mut self.low, remainder, divisor);
    }

    /// Whether the count is zero.
    pub fn is_zero(&self) -> bool {
        self.low == 0 && self.middle == 0 && self.high == 0
    }

    /// How far the count is above `other`, kept within 0 to 10,000.
    pub fn excess_over(&self, other: &Count) -> Int {
        // Clamping each partial difference keeps it in a word without changing the answer.
        let high = (self.high - other.high).clamp(-2, 2);
        let middle = (high * BASE + (self.middle - other.middle)).clamp(-2, 2);
        (middle * BASE + (self.low - other.low)).clamp(0, BASE)
    }

    /// The count, or 10,000 if it is more.
    pub fn saturated(&self) -> Int {
        if self.middle == 0 && self.high == 0 {
            self.low
        } else {
            BASE
        }
    }

    /// Prints the count in decimal.
    pub fn print(&self) {
        if self.high != 0 {
            print_number(self.high);
            print_four_digits(self.middle);
        } else if self.middle != 0 {
            print_number(self.middle);
        } else {
            print_number(self.low);
            return;
        }
        print_four_digits(self.low);
    }

    /// The count's digits in base 10,000, from place 0 (the lowest) to place 2, for a message.
    pub fn digit(&self, place: Int) -> Int {
        match place {
            0 => self.low,
            1 => self.middle,
            _ => self.high,
        }
    }
}

/// One step of short division, taken in two halves so that nothing overflows a word.
fn divide_digit(digit: &mut Int, remainder: Int, divisor: Int) -> Int {
    let upper = remainder * 100 + *digit / 100;
    let lower = upper % divisor * 100 + *digit % 100;
    *digit = upper / divisor * 100 + lower / divisor;
    lower % divisor
}

fn print_four_digits(digits: Int) {
    let mut place = 1000;
    while place > 1 && digits < place {
        put_char(b'0' as Int);
        place /= 10;
    }
    print_number(digits);
}

/// Extends the real-time clock, which wraps every eleven minutes.
#[derive(Debug, Default)]
struct Stopwatch {
    last_reading: u16,
}

impl Stopwatch {
    /// The ticks since the last call.
    fn lap(&mut self) -> Int {
        let now = ticks();
        let lap = now.wrapping_sub(self.last_reading);
        self.last_reading = now;
        lap.min(20_000) as Int
    }
}
