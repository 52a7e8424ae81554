//! The principal variation.

use ironmate_machine::cray::{Int, Table};

use crate::moves::{Move, PLIES};

const LENGTH: Int = PLIES as Int;

/// By ply, the best line found from there. `Move::NONE` ends it.
#[derive(Default)]
pub struct Lines {
    moves: Table<Move, { PLIES * PLIES }>,
}

impl Lines {
    #[inline(always)]
    pub fn clear(&mut self, ply: Int) {
        self.moves[ply * LENGTH] = Move::NONE;
    }

    /// Makes the line of `ply` this move, followed by the line of the next ply.
    #[inline(never)]
    pub fn prefix(&mut self, ply: Int, best: Move) {
        let mut index = ply * LENGTH;
        self.moves[index] = best;
        while self.moves[index] != Move::NONE {
            self.moves[index + 1] = self.moves[index + LENGTH];
            index += 1;
        }
    }

    /// A move of the root's line.
    pub fn principal(&self, ply: Int) -> Move {
        self.moves[ply]
    }
}
