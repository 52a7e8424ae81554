//! Moves, and the list that holds those of every ply.

pub use ironmate_bitboard::moves::{MOVE_WIDTH, Move, PLAIN};
use ironmate_machine::cray::{Int, Table};

/// The search goes no further than this from the root.
pub const MAX_PLY: Int = 64;
/// The length of a table with an entry for each ply.
pub const PLIES: usize = MAX_PLY as usize + 1;

/// Room for the moves of one position, even one with more queens than any game has seen.
pub const ROOM: Int = 512;

// Spector's own numbers for the special kinds of move: a double step is `PLAIN`, and the hash of
// Last Best Reply depends on these values.
pub const EN_PASSANT: Int = 1;
pub const CASTLING: Int = 2;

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
        Move::unpack(self.words[index] as u64)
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
        Move::unpack(best as u64)
    }
}
