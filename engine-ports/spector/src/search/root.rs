//! Iterative deepening.

use ironmate_machine::cray::{Int, Table};
use ironmate_protocol::cray::{Basis, Go, INFINITY, MATE, begin_iteration, begin_partial};

use super::Searcher;
use super::tree::Turn;
use crate::generate::list_all;
use crate::moves::{MAX_PLY, Move, ROOM};
use crate::transposition::Memory;

/// The horizon stays this far short of `MAX_PLY`, to leave room for quiescence.
pub(super) const LAST_HORIZON: Int = MAX_PLY - 12;
/// The most plies that extensions add to a line, and never more than the iteration's depth.
const MOST_EXTENDED: Int = 8;

/// The result of a search.
#[derive(Default)]
pub struct Root {
    /// The last iteration finished.
    pub depth: Int,
    pub score: Int,
    pub basis: Basis,
    pub(super) count: Int,
    /// The legal moves, those that have been best most lately first.
    pub(super) moves: Table<Move, { ROOM as usize }>,
}

impl Root {
    /// The best move, or `Move::NONE` if there is no move.
    pub fn best(&self) -> Move {
        if self.count == 0 {
            Move::NONE
        } else {
            self.moves[0]
        }
    }

    fn bring_to_front(&mut self, index: Int) {
        let best = self.moves[index];
        for later in (1..=index).rev() {
            self.moves[later] = self.moves[later - 1];
        }
        self.moves[0] = best;
    }
}

impl Searcher {
    /// Searches the position within the limits of `go`, reporting each iteration.
    pub fn think(&mut self, memory: &Memory, root: &mut Root, go: &Go) {
        self.begin_search(root, go);
        if root.count == 0 {
            return;
        }
        self.limits.announce(root.best().pack());
        loop {
            let favourite = root.best();
            self.iterate(memory, root, root.depth + 1);
            // A copy, since counts whose address is taken cannot live in registers.
            let statistics = self.limits.statistics;
            if self.limits.stopped {
                if go.shows_status && root.best() != favourite {
                    begin_partial(root.depth + 1, root.score, &statistics);
                    self.pv.print();
                }
                return;
            }
            root.depth += 1;
            begin_iteration(root.depth, root.score, &statistics);
            self.pv.print();
            let is_forced = root.count == 1 && !go.clock.is_zero();
            let is_settled = go.depth == 0 && MATE - root.score.abs() <= root.depth;
            if is_forced
                || is_settled
                || root.depth == LAST_HORIZON
                || !self.limits.may_deepen(root.depth)
            {
                return;
            }
        }
    }

    /// Lists the root's moves, and scores it as it stands.
    #[inline(never)]
    pub(super) fn begin_search(&mut self, root: &mut Root, go: &Go) {
        self.limits.start(go);
        self.forget_killers();
        self.replies.invalidate();
        let start = list_all(&self.board, &mut self.list);
        self.count_generated(start);
        root.depth = 0;
        root.count = self.list.end - start;
        for index in 0..root.count {
            root.moves[index] = self.list.take_best(start + index, self.list.end);
        }
        if root.count == 0 {
            root.score = self.score_without_moves();
            root.basis = Basis::Exact;
        } else {
            root.score = self.evaluate();
            root.basis = Basis::Static;
        }
    }

    /// One iteration. If it is stopped, the moves that it has finished still count.
    fn iterate(&mut self, memory: &Memory, root: &mut Root, depth: Int) {
        self.set_furthest_horizon(depth);
        let is_single = root.count == 1 && self.board.is_in_check();
        let mut turn = if is_single {
            Turn::SingleReply
        } else {
            Turn::First
        };
        let mut alpha = -INFINITY;
        for index in 0..root.count {
            let tried = root.moves[index];
            let score = self.score_move(memory, tried, turn, depth, alpha, INFINITY);
            if self.limits.stopped {
                return;
            }
            turn = Turn::Later;
            if score > alpha {
                alpha = score;
                root.score = score;
                root.basis = Basis::Exact;
                root.bring_to_front(index);
                self.pv.update(0, tried);
            }
        }
    }

    pub(super) fn set_furthest_horizon(&mut self, depth: Int) {
        let allowance = if self.options.extensions {
            depth.min(MOST_EXTENDED)
        } else {
            0
        };
        self.furthest_horizon = (depth + allowance).min(LAST_HORIZON);
    }
}
