//! Moves, and the list that holds those of every ply.

use ironmate_bitboard::chess::{KNIGHT, MISSING};
use ironmate_machine::cray::{Int, Table};

/// The search goes no further than this from the root.
pub const MAX_PLY: Int = 64;
/// The length of a table with an entry for each ply.
pub const PLIES: usize = MAX_PLY as usize + 1;

/// Room for the moves of one position, even one with more queens than any game has seen.
pub const ROOM: Int = 512;

// The kinds of move. That of a promotion is the kind of man that the pawn becomes.
pub const PLAIN: Int = 0;
pub const EN_PASSANT: Int = 1;
pub const CASTLING: Int = 2;

pub const MOVE_WIDTH: Int = 16;

/// From the top: four bits of kind, six of origin and six of destination.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Move(pub u64);

impl Move {
    /// No move, or the null move.
    pub const NONE: Move = Move(0);

    #[inline(always)]
    pub fn new(from: Int, to: Int, kind: Int) -> Move {
        Move(((kind * 64 + from) * 64 + to) as u64)
    }

    /// The move in the low bits of a word.
    #[inline(always)]
    pub fn within(word: u64) -> Move {
        Move(word & ((1 << MOVE_WIDTH) - 1))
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

    /// The kind of man that a pawn becomes, or `MISSING`.
    pub fn promotion(self) -> Int {
        if self.is_promotion() {
            self.kind()
        } else {
            MISSING
        }
    }
}

/// Each ply has its own stretch. A word is a move, below its merit: the greater, the sooner tried.
#[derive(Default)]
pub struct MoveList {
    /// Where the next move will go.
    pub end: Int,
    words: Table<i64, { PLIES * ROOM as usize }>,
}

impl MoveList {
    /// Empties the stretch of `ply`, and returns where it starts.
    #[inline(always)]
    pub fn open(&mut self, ply: Int) -> Int {
        self.end = ply * ROOM;
        self.end
    }

    #[inline(always)]
    pub fn push(&mut self, found: Move, merit: Int) {
        self.set(self.end, found, merit);
        self.end += 1;
    }

    #[inline(always)]
    pub fn set(&mut self, index: Int, found: Move, merit: Int) {
        self.words[index] = (merit as i64) << MOVE_WIDTH | found.0 as i64;
    }

    #[inline(always)]
    pub fn get(&self, index: Int) -> Move {
        Move::within(self.words[index] as u64)
    }

    /// Takes the move of most merit from `start..end`, and leaves the others after `start`.
    #[inline(always)]
    pub fn take_best(&mut self, start: Int, end: Int) -> Move {
        let mut best = self.words[start];
        for index in start + 1..end {
            let other = self.words[index];
            if other - best > 0 {
                self.words[index] = best;
                best = other;
            }
        }
        Move::within(best as u64)
    }
}
