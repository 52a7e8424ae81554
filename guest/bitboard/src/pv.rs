//! The triangular table of principal variations.

use ironmate_machine::cray::{Int, Table};
use ironmate_protocol::cray::{Analysis, end_line};

use crate::moves::Move;

/// The root and 64 plies below it.
const PLIES: usize = 65;

/// The best line found from each ply of the current path.
#[derive(Debug, Default)]
pub struct PvTable {
    /// By ply, a line that ends with [`Move::NONE`].
    pub moves: Table<Table<Move, PLIES>, PLIES>,
}

impl PvTable {
    /// Empties the line of `ply`.
    #[inline(always)]
    pub fn clear(&mut self, ply: Int) {
        self.moves[ply][0] = Move::NONE;
    }

    /// Sets the line of `ply` to `best`, followed by the line of the next ply.
    #[inline(never)]
    pub fn update(&mut self, ply: Int, best: Move) {
        self.moves[ply][0] = best;
        let mut index = 0;
        while self.moves[ply][index] != Move::NONE {
            self.moves[ply][index + 1] = self.moves[ply + 1][index];
            index += 1;
        }
    }

    /// Ends a line of output with the root's variation.
    #[inline(never)]
    pub fn print(&self) {
        let mut index = 0;
        while self.moves[0][index] != Move::NONE {
            self.moves[0][index].print();
            index += 1;
        }
        end_line();
    }

    /// Appends the root's variation to the line that `analysis` has just ranked.
    pub fn copy_to(&self, analysis: &mut Analysis) {
        let mut index = 0;
        while self.moves[0][index] != Move::NONE {
            analysis.extend(self.moves[0][index].pack());
            index += 1;
        }
    }
}
