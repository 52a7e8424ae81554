//! The search: `root` deepens, `tree` is the principal variation search, and `quiescence` follows
//! captures past its horizon. `analysis` takes the place of `root` for a GUI's questions.

mod analysis;
mod extension;
mod order;
mod quiescence;
mod replies;
mod root;
#[cfg(test)]
#[path = "../../unit-tests/search/mod.rs"]
mod tests;
mod tree;

use ironmate_bitboard::pv::PvTable;
use ironmate_machine::cray::{Int, Table};
use ironmate_protocol::cray::Limits;

use crate::bits::PopCount;
use crate::board::Board;
use crate::evaluate::evaluate;
use crate::moves::{Move, MoveList, PLIES};
use crate::transposition::{MAX_INDEX_BITS, Transpositions};

pub use root::Root;

/// The parts of the search that `SET` can turn off.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub null_move: bool,
    pub extensions: bool,
    pub killers: bool,
    pub best_replies: bool,
    /// Whether material alone may decide a position that is far outside the window.
    pub margins: bool,
    /// Whether quiescence leaves out the captures that lose material.
    pub exchange_pruning: bool,
}

#[derive(Default)]
pub struct Searcher {
    pub limits: Limits,
    pub options: Options,
    pub pop_count: PopCount,
    pub table: Transpositions,
    /// No extension takes the horizon further than this from the root.
    furthest_horizon: Int,
    pub board: Board,
    pub list: MoveList,
    pickers: Table<order::Picker, PLIES>,
    replies: replies::Replies,
    pv: PvTable,
}

impl Searcher {
    /// Gives the options their defaults.
    pub fn prepare(&mut self) {
        self.options = Options {
            null_move: true,
            extensions: true,
            killers: true,
            best_replies: true,
            margins: true,
            exchange_pruning: true,
        };
        self.table.resize(MAX_INDEX_BITS);
    }

    /// Makes a move, which is one node.
    #[inline(always)]
    fn make(&mut self, made: Move) {
        self.board.play(made);
        self.limits.count_node();
    }

    #[inline(always)]
    fn evaluate(&mut self) -> Int {
        self.limits.statistics.leaves.increment();
        evaluate(&self.board, self.pop_count)
    }

    /// Counts the moves that have been listed since `start`.
    #[inline(always)]
    fn count_generated(&mut self, start: Int) {
        self.limits.statistics.generated.add(self.list.end - start);
    }
}
