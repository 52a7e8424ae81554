//! Moves, and the list that holds those of every ply.

pub use ironmate_bitboard::moves::*;
use ironmate_machine::cray::{Int, Table};

/// The search goes no further than this from the root.
pub const MAX_PLY: Int = 64;

/// Room for the moves of one position. Fifteen queens and a king could not have more than 413.
pub const MOVES_PER_PLY: Int = 448;

/// Where the last ply's moves end, and 64 words that a generator may work in begin.
pub const SPARE_WORDS: Int = (MAX_PLY + 1) * MOVES_PER_PLY;

/// Each ply has its own stretch of the list. A word is a move, under the rank that it sorts by.
pub type MoveList = Table<u64, { (SPARE_WORDS + 64) as usize }>;

/// Where the moves of `ply` begin in the list.
#[inline(always)]
pub fn list_start(ply: Int) -> Int {
    ply * MOVES_PER_PLY
}
