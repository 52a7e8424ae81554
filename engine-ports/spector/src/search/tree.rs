//! The principal variation search.
//!
//! A score strictly between `alpha` and `beta` is exact, and any other is a bound. Once the search
//! is stopped, scores mean nothing and no move is made.

use ironmate_bitboard::draws::fifty_moves_in_reach;
use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{DRAW, INFINITY, is_mate, mated_at};

use super::Searcher;
use super::extension::extension;
use crate::board::FIFTY_MOVES;
use crate::generate::list_all;
use crate::moves::Move;
use crate::transposition::{Entry, Memory};

/// R: the plies that the reply to a null move loses, beyond the usual one.
const NULL_REDUCTION: Int = 3;
/// A side whose non-pawn pieces are worth less than this is too often in zugzwang to be let pass.
const NULL_FORCE: Int = 500;

/// What a node knows of a move before it is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// It is the only way out of check.
    SingleReply,
    /// It is the first to be tried.
    First,
    /// It is expected to be worse than one before it.
    Later,
}

impl Searcher {
    /// The score of a position below the root, `depth` plies above the horizon.
    #[inline(never)]
    pub(super) fn search(&mut self, memory: &Memory, depth: Int, alpha: Int, beta: Int) -> Int {
        let ply = self.board.ply;
        // No mate from here could be quicker than one that is known.
        if alpha >= -mated_at(ply + 1) {
            return alpha;
        }
        let known = self.table.probe(memory, self.board.table_key());
        // A node of the principal variation is always searched, so that its line is whole.
        if beta == alpha + 1 {
            if known.depth() >= depth && known.decides(known.score(ply), beta) {
                return known.score(ply);
            }
            if self.may_pass(depth, beta) && self.holds_after_pass(memory, depth, beta) {
                self.remember(
                    memory,
                    Entry::new(known.best(), beta, depth, ply, alpha, beta),
                );
                return beta;
            }
        }

        let is_single = self.begin_picking(known.best());
        let mut turn = if is_single {
            Turn::SingleReply
        } else {
            Turn::First
        };
        let mut best = known.best();
        let mut best_score = -INFINITY;
        while best_score < beta {
            let tried = self.pick();
            if tried == Move::NONE || self.limits.stopped {
                break;
            }
            let floor = alpha.max(best_score);
            let score = self.score_move(memory, tried, turn, depth, floor, beta);
            turn = Turn::Later;
            best_score = best_score.max(score);
            if score > floor {
                best = tried;
                if score < beta {
                    self.pv.update(ply, tried);
                }
            }
        }
        if best_score == -INFINITY {
            return self.score_without_moves();
        }
        if best_score > alpha {
            self.note_best(best, best_score >= beta);
        }
        self.remember(
            memory,
            Entry::new(best, best_score, depth, ply, alpha, beta),
        );
        best_score
    }

    /// The score of a move. A later one is first asked only whether it beats `alpha`.
    #[inline(always)]
    pub(super) fn score_move(
        &mut self,
        memory: &Memory,
        tried: Move,
        turn: Turn,
        depth: Int,
        alpha: Int,
        beta: Int,
    ) -> Int {
        self.make(tried);
        self.pv.clear(self.board.ply);
        let mut score = DRAW;
        if !self.is_drawn() {
            let left = self.depth_after(tried, turn, depth);
            let mut ceiling = if turn == Turn::Later { alpha + 1 } else { beta };
            loop {
                score = -self.descend(memory, left, -ceiling, -alpha);
                if score <= alpha || score >= beta || ceiling == beta {
                    break;
                }
                ceiling = beta;
            }
        }
        self.board.take_back(tried);
        score
    }

    /// The depth that is left after the move just made.
    #[inline(always)]
    pub(super) fn depth_after(&self, made: Move, turn: Turn, depth: Int) -> Int {
        let extended = depth - 1 + extension(&self.board, made, turn == Turn::SingleReply);
        extended.min(self.furthest_horizon - self.board.ply)
    }

    #[inline(always)]
    fn descend(&mut self, memory: &Memory, depth: Int, alpha: Int, beta: Int) -> Int {
        if depth > 0 {
            self.search(memory, depth, alpha, beta)
        } else {
            self.quiesce(0, alpha, beta)
        }
    }

    /// A line may have any number of null moves, but not two in a row.
    #[inline(always)]
    fn may_pass(&mut self, depth: Int, beta: Int) -> bool {
        let board = &self.board;
        self.options.null_move
            && depth > 1
            && !board.is_in_check()
            && board.path[board.ply - 1] != Move::NONE
            && board.state.force[board.side] >= NULL_FORCE
            && !is_mate(beta)
            && !fifty_moves_in_reach(board.state.clock, depth)
            && self.standing(beta - 1, beta) >= beta
    }

    #[inline(always)]
    fn holds_after_pass(&mut self, memory: &Memory, depth: Int, beta: Int) -> bool {
        self.board.pass();
        let score = -self.descend(memory, depth - 1 - NULL_REDUCTION, -beta, 1 - beta);
        self.board.take_back_pass();
        score >= beta
    }

    #[inline(always)]
    fn remember(&self, memory: &Memory, finding: Entry) {
        if !self.limits.stopped {
            self.table.store(memory, self.board.table_key(), finding);
        }
    }

    #[inline(always)]
    pub(super) fn score_without_moves(&self) -> Int {
        if self.board.is_in_check() {
            mated_at(self.board.ply)
        } else {
            DRAW
        }
    }

    #[inline(always)]
    pub(super) fn is_drawn(&mut self) -> bool {
        if self.board.state.clock >= FIFTY_MOVES {
            !self.is_mated()
        } else if self.board.state.reversible == 0 {
            self.board.lacks_mating_material()
        } else {
            self.board.is_repetition()
        }
    }

    #[inline(never)]
    fn is_mated(&mut self) -> bool {
        self.board.is_in_check() && list_all(&self.board, &mut self.list) == self.list.end
    }
}
