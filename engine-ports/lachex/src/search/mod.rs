//! The search: `root` deepens, `tree` is full width, `horizon` is selective, and `parallel` shares
//! nodes among the CPUs. `analysis` takes the place of `root` for a GUI's questions.

mod analysis;
mod bells;
mod bias;
mod briefing;
mod horizon;
mod order;
mod parallel;
mod root;
mod split;
mod team;
#[cfg(test)]
#[path = "../../unit-tests/search/mod.rs"]
mod tests;
mod tree;

use ironmate_machine::cray::{Int, Table};
use ironmate_protocol::cray::{INFINITY, Limits, Statistics};

use crate::board::Board;
use crate::evaluate::Evaluator;
use crate::generate::{ILLEGAL, all_moves, can_castle, checks_after_move};
use crate::moves::{CASTLING, MAX_PLY, Move, MoveList, list_start};
use crate::transposition::{Extent, TranspositionTable};

pub use bells::MAX_CPUS;
pub use root::Root;
pub use team::SPLITS_PER_CPU;

/// The score of a move that leaves its king in check, or whose search was stopped.
const NO_SCORE: Int = -INFINITY - 1000;

/// Common memory: all that the CPUs share.
#[derive(Debug, Default)]
pub struct Common {
    briefing: briefing::Briefing,
    team: team::Team,
    pub(crate) table: TranspositionTable,
}

/// What `SET` changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub cpus: Int,
    /// Whether the CPUs share nodes below the root too.
    pub splits: bool,
    /// Whether to use the null move and the positional estimator.
    pub prunes: bool,
    /// The plies that the reply to a null move loses beyond the usual one, or zero for no null move.
    pub null_reduction: Int,
    /// How far from the estimate the full score is taken to lie.
    pub margin: Int,
    /// The plies below the horizon on which castling and checks are tried.
    pub check_plies: Int,
    /// Whether a node puts off listing moves until those before them have failed.
    pub stages: bool,
    /// Whether killer moves are kept.
    pub killers: bool,
    /// Whether quiet moves are ordered by their history.
    pub history: bool,
    /// Whether moves that lose an exchange are put off, and below the horizon dropped.
    pub exchanges: bool,
    /// How far a root move's score is at first expected to lie from the last one, or zero for any
    /// distance.
    pub window: Int,
    /// Whether to shift the root's window for certain moves.
    pub biases: bool,
}

/// The private state of one CPU.
#[derive(Default)]
pub struct Searcher {
    pub limits: Limits,
    pub options: Options,
    pub extent: Extent,
    /// Checks this far from the root are not extended, or a run of them would never end.
    extension_limit: Int,
    /// Whether there is a null move between the root and here.
    below_null: bool,
    seat: parallel::Seat,
    pub board: Board,
    /// By ply, the move being searched.
    path: Table<Move, { (MAX_PLY + 1) as usize }>,
    pub evaluator: Evaluator,
    order: order::Order,
    pub moves: MoveList,
}

impl Searcher {
    /// Lists the legal moves of the position at `ply`, and returns where they end.
    #[inline(never)]
    pub fn list_legal_moves(&mut self, ply: Int) -> Int {
        let start = list_start(ply);
        let end = all_moves(
            &self.board,
            checks_after_move(&self.board),
            &mut self.moves,
            start,
        );
        let mut kept = start;
        for index in start..end {
            let tried = Move(self.moves[index]);
            if tried.kind() == CASTLING && !can_castle(&self.board, tried) {
                continue;
            }
            self.board.play(tried, ply);
            if checks_after_move(&self.board) != ILLEGAL {
                self.moves[kept] = tried.0;
                kept += 1;
            }
            self.board.take_back(tried, ply);
        }
        kept
    }

    /// A copy of the counts. Were their own address passed about, they could not live in registers.
    #[inline(always)]
    pub fn statistics(&self) -> Statistics {
        self.limits.statistics
    }

    /// Counts a legal move that has just been made.
    #[inline(always)]
    fn count_node(&mut self, common: &Common, made: Move, ply: Int) {
        self.path[ply] = made;
        self.limits.count_node();
        if self.limits.statistics.nodes.0 & (parallel::NODES_BETWEEN_LOOKS - 1) == 0
            && self.seat.has_company()
        {
            self.poll_team(common);
        }
    }

    #[inline(always)]
    fn count_generated(&mut self, start: Int, end: Int) {
        self.limits.statistics.generated.add(end - start);
    }
}
