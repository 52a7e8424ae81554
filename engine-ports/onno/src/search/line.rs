//! The principal variation, as it is handed up from ply to ply.

use ironmate_machine::cray::{Int, Table};

use super::MAX_PLY;
use crate::moves::Move;

const ROOM: usize = (MAX_PLY + 1) as usize;

/// By ply, the best line from the node there. Each ends with `Move::NONE`.
#[derive(Default)]
pub struct Lines {
    pub moves: Table<Table<Move, ROOM>, ROOM>,
}

impl Lines {
    #[inline(always)]
    pub fn clear(&mut self, ply: Int) {
        self.moves[ply][0] = Move::NONE;
    }

    /// Makes the line from `ply` be `best`, and then the line from the ply below.
    #[inline(never)]
    pub fn extend(&mut self, ply: Int, best: Move) {
        self.moves[ply][0] = best;
        let mut index = 0;
        while self.moves[ply][index] != Move::NONE {
            self.moves[ply][index + 1] = self.moves[ply + 1][index];
            index += 1;
        }
    }
}
