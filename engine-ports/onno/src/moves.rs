//! Moves, and the list that holds them.

use ironmate_bitboard::chess::KNIGHT;
use ironmate_machine::cray::{Int, Table};

/// Room for the moves of one position. Fifteen queens and a king could not have more than 413.
pub const MOST_MOVES: Int = 448;
/// Room for every ply of the search.
pub const LIST_WORDS: Int = 65 * MOST_MOVES;

/// A stack of moves. Each word is a move, under the rank that it sorts by.
pub type MoveList = Table<u64, { LIST_WORDS as usize }>;

// The kinds of move. A promotion's kind is the kind of piece that it makes.
pub const PLAIN: Int = 0;
pub const DOUBLE_STEP: Int = 1;
pub const EN_PASSANT: Int = 2;
pub const CASTLING: Int = 3;

pub const RANK_SHIFT: Int = 16;

/// From the top: four bits of kind, six of origin and six of destination.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Move(pub u64);

impl Move {
    pub const NONE: Move = Move(0);

    #[inline(always)]
    pub fn new(from: Int, to: Int, kind: Int) -> Move {
        Move((kind * 4096 + from * 64 + to) as u64)
    }

    /// The move in the low bits of a word.
    #[inline(always)]
    pub fn unpack(word: u64) -> Move {
        Move(word & ((1 << RANK_SHIFT) - 1))
    }

    /// A word for the list. `rank` is not negative, and the highest is tried first.
    #[inline(always)]
    pub fn ranked(self, rank: Int) -> u64 {
        (rank as u64) << RANK_SHIFT | self.0
    }

    #[inline(always)]
    pub fn from(self) -> Int {
        (self.0 >> 6 & 63) as Int
    }

    #[inline(always)]
    pub fn to(self) -> Int {
        (self.0 & 63) as Int
    }

    #[inline(always)]
    pub fn kind(self) -> Int {
        (self.0 >> 12) as Int
    }

    #[inline(always)]
    pub fn is_promotion(self) -> bool {
        self.kind() >= KNIGHT
    }
}
