//! Finding and counting the members of a set: by Spector's tables, or by the X-MP's instructions.
//!
//! A busy routine tests the option once, and then runs a body that was inlined with the method as
//! a constant. So neither method pays for the other at each use.

use ironmate_bitboard::chess::{count, first};
use ironmate_machine::cray::Int;

use crate::tables::{FIRST_IN_WORD, ONES_IN_WORD};

const WORD: u64 = 0xffff;

/// How to scan a set for its first member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scan {
    /// The leading zero count.
    Instruction,
    /// Two tests find the first 16-bit word that is not empty, which is looked up.
    #[default]
    Table,
}

impl Scan {
    /// The lowest-numbered member of a set that is not empty.
    #[inline(always)]
    pub fn first(self, set: u64) -> Int {
        if self == Scan::Instruction {
            first(set)
        } else if set >> 32 != 0 {
            if set >> 48 != 0 {
                FIRST_IN_WORD[(set >> 48) as Int]
            } else {
                16 + FIRST_IN_WORD[(set >> 32) as Int]
            }
        } else if set >> 16 != 0 {
            32 + FIRST_IN_WORD[(set >> 16) as Int]
        } else {
            48 + FIRST_IN_WORD[set as Int]
        }
    }
}

/// How to count the members of a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PopCount {
    /// The population count.
    Instruction,
    /// The sum of a look-up for each 16-bit word.
    #[default]
    Table,
}

impl PopCount {
    #[inline(always)]
    pub fn count(self, set: u64) -> Int {
        if self == PopCount::Instruction {
            count(set)
        } else {
            ONES_IN_WORD[(set >> 48) as Int]
                + ONES_IN_WORD[(set >> 32 & WORD) as Int]
                + ONES_IN_WORD[(set >> 16 & WORD) as Int]
                + ONES_IN_WORD[(set & WORD) as Int]
        }
    }
}

#[inline(always)]
pub fn contains(set: u64, square: Int) -> bool {
    ((set << square) as i64) < 0
}

/// Whether a set has more than one member.
#[inline(always)]
pub fn is_several(set: u64) -> bool {
    set & set.wrapping_sub(1) != 0
}
