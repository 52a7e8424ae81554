//! A split point: a node whose remaining moves are posted in common memory.

use ironmate_machine::cray::{Int, Shared, SharedTable};

use super::bias::BIAS_LIMIT;
use super::team::Number;
use crate::moves::{MAX_PLY, MOVE_WIDTH, MOVES_PER_PLY, Move, MoveList};

/// While a split point is open, what changes in it does so under the team's guard. At other times
/// only its owner uses it.
#[derive(Debug, Default)]
pub struct Split {
    /// The set of this split point and those above it.
    pub lineage: Shared,
    /// The CPUs at work here, apart from the owner.
    pub helpers: Number,
    pub ply: Number,
    pub depth: Number,
    pub extension_limit: Number,
    pub alpha: Number,
    pub beta: Number,
    pub best_score: Number,
    best_move: Shared,
    /// The index of the first move that no CPU has taken.
    pub next: Number,
    pub count: Number,
    /// The moves from the root.
    pub path: SharedTable<{ MAX_PLY as usize }>,
    /// Each move under its bias, or zero once it has been searched.
    moves: SharedTable<{ MOVES_PER_PLY as usize }>,
}

impl Split {
    /// Posts a move for `Searcher::share`. Its window is lowered by `bias`.
    #[inline(always)]
    pub fn offer(&self, index: Int, offered: Move, bias: Int) {
        self.moves[index].set(offered.ranked(BIAS_LIMIT + bias));
    }

    /// A posted move and its bias.
    #[inline(always)]
    pub fn offered(&self, index: Int) -> (Move, Int) {
        let word = self.moves[index].get();
        (Move::unpack(word), (word >> MOVE_WIDTH) as Int - BIAS_LIMIT)
    }

    /// Records the score of a move, with its bias, and says whether it is a cut-off.
    #[inline(always)]
    pub fn record(&self, index: Int, tried: Move, score: Int) -> bool {
        self.moves[index].set(0);
        if score <= self.best_score.get() {
            return false;
        }
        self.best_score.set(score);
        self.best_move.set(tried.0);
        self.alpha.set(self.alpha.get().max(score));
        score >= self.beta.get()
    }

    /// The move that had the score which `Searcher::share` returned.
    pub fn best_move(&self) -> Move {
        Move(self.best_move.get())
    }

    /// Copies to the start of `list` the moves that a cut-off left, and returns how many.
    pub fn take_unsearched(&self, list: &mut MoveList) -> Int {
        let mut end = 0;
        for index in 0..self.count.get() {
            let word = self.moves[index].get();
            if word != 0 {
                list[end] = Move::unpack(word).0;
                end += 1;
            }
        }
        end
    }
}
