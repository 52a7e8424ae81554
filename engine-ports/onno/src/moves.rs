//! Moves, and the list that holds them.

pub use ironmate_bitboard::moves::*;
use ironmate_machine::cray::{Int, Table};

/// Room for the moves of one position. Fifteen queens and a king could not have more than 413.
pub const MOST_MOVES: Int = 448;
/// Room for every ply of the search.
pub const LIST_WORDS: Int = 65 * MOST_MOVES;

/// A stack of moves. Each word is a move, under the rank that it sorts by.
pub type MoveList = Table<u64, { LIST_WORDS as usize }>;
