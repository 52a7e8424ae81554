//! Iterative deepening, and the scouting of the root's moves.

use ironmate_machine::cray::{Int, Table};
use ironmate_protocol::cray::{
    Basis, DRAW, Go, INFINITY, MATE, begin_iteration, begin_partial, end_line, is_mate, mated_at,
};

use super::bias::bias;
use super::order::insert;
use super::{Common, Searcher};
use crate::generate::{ILLEGAL, can_make, checks_after_move};
use crate::moves::{MAX_PLY, MOVES_PER_PLY, Move};

pub(super) const MAX_ITERATION: Int = MAX_PLY - 4;

/// The root's moves, and what the search has found.
#[derive(Default)]
pub struct Root {
    /// The last iteration finished.
    pub depth: Int,
    /// The score of the first move, without its bias.
    pub score: Int,
    pub basis: Basis,
    pub count: Int,
    /// The best first.
    pub moves: Table<Move, { MOVES_PER_PLY as usize }>,
}

impl Root {
    /// Makes `chosen` the first move, and keeps the others in their order.
    fn promote(&mut self, chosen: Move, score: Int, basis: Basis) {
        let mut displaced = chosen;
        for index in 0..self.count {
            let here = self.moves[index];
            self.moves[index] = displaced;
            if here == chosen {
                break;
            }
            displaced = here;
        }
        self.score = score;
        self.basis = basis;
    }
}

impl Searcher {
    /// Searches the position within the limits of `go`, reporting each iteration.
    pub fn think(&mut self, common: &Common, root: &mut Root, go: &Go) {
        self.limits.start(go);
        root.depth = 0;
        root.count = self.list_legal_moves(0);
        self.count_generated(0, root.count);
        if root.count == 0 {
            root.score = self.score_without_moves();
            root.basis = Basis::Exact;
            return;
        }
        self.limits.announce(Move(self.moves[0]).pack());
        self.order.invalidate();
        self.brief_helpers(common);
        self.score_each_move(common, root);
        while !self.limits.stopped {
            root.depth += 1;
            begin_iteration(root.depth, root.score, &self.statistics());
            self.print_variation(common, root.moves[0], root.depth);
            let forced = root.count == 1 && !go.clock.is_zero();
            let proved = go.depth == 0 && MATE - root.score.abs() <= root.depth;
            if forced
                || proved
                || root.depth == MAX_ITERATION
                || !self.limits.may_deepen(root.depth)
            {
                break;
            }
            let favourite = root.moves[0];
            self.iterate(common, root, root.depth + 1);
            if self.limits.stopped && go.shows_status && root.moves[0] != favourite {
                self.report_change(common, root);
            }
        }
    }

    /// The score of checkmate or stalemate at the root.
    pub(super) fn score_without_moves(&self) -> Int {
        if checks_after_move(&self.board) == 0 {
            DRAW
        } else {
            mated_at(0)
        }
    }

    /// The first iteration, which gives every move its true score and sorts them.
    fn score_each_move(&mut self, common: &Common, root: &mut Root) {
        root.score = self.evaluator.evaluate(&self.board);
        root.basis = Basis::Static;
        let mut best_word = 0;
        for index in 0..root.count {
            let candidate = Move(self.moves[index]);
            let score = self.score_move(common, candidate, 0, 1, -INFINITY, INFINITY);
            if self.limits.stopped {
                break;
            }
            let word = candidate.ranked(INFINITY + score + self.bias_at(candidate, score));
            insert(&mut self.moves, 0, index, word);
            if word > best_word {
                best_word = word;
                root.score = score;
                root.basis = Basis::Exact;
            }
        }
        for index in 0..root.count {
            root.moves[index] = Move::unpack(self.moves[index]);
        }
    }

    /// A later iteration. The first move is scored, and the others only have to be shown no better.
    fn iterate(&mut self, common: &Common, root: &mut Root, depth: Int) {
        self.extension_limit = 2 * depth;
        self.score_in_full(common, root, root.moves[0], depth, -INFINITY);
        // The moves still to be scouted are kept in the root's stretch of the list.
        let mut waiting = root.count - 1;
        for index in 0..waiting {
            self.moves[index] = root.moves[index + 1].0;
        }
        let split = self.own_split(common);
        while waiting > 0 && !self.limits.stopped {
            let bar = root.score + self.bias_at(root.moves[0], root.score);
            for index in 0..waiting {
                let candidate = Move(self.moves[index]);
                split.offer(index, candidate, self.bias_at(candidate, bar));
            }
            if self.share(common, waiting, 0, depth, bar, bar + 1) <= bar {
                break;
            }
            let challenger = split.best_move();
            waiting = split.take_unsearched(&mut self.moves);
            let floor = bar - self.bias_at(challenger, bar);
            if !self.limits.stopped {
                self.score_in_full(common, root, challenger, depth, floor);
            }
            // Without the time to score it, the scout's word for it is the best there is.
            if self.limits.stopped && challenger != root.moves[0] {
                root.promote(challenger, floor + 1, Basis::LowerBound);
            }
        }
    }

    /// Finds the score of `candidate`, by a narrow window that widens until it holds it, and makes
    /// it the best move if that is above `floor`.
    fn score_in_full(
        &mut self,
        common: &Common,
        root: &mut Root,
        candidate: Move,
        depth: Int,
        floor: Int,
    ) {
        let mut width = match self.options.window {
            0 => 2 * INFINITY,
            window => window,
        };
        let mut alpha = floor;
        let mut beta = (root.score.max(floor) + width).min(INFINITY);
        if candidate == root.moves[0] {
            alpha = (root.score - width).max(floor);
        }
        loop {
            let score = self.score_move(common, candidate, 0, depth, alpha, beta);
            if self.limits.stopped || score <= floor {
                return;
            }
            width = (4 * width).min(INFINITY);
            if score <= alpha {
                alpha = (score - width).max(floor);
                continue;
            }
            if score < beta {
                root.promote(candidate, score, Basis::Exact);
                return;
            }
            root.promote(candidate, score, Basis::LowerBound);
            beta = (score + width).min(INFINITY);
        }
    }

    /// The bias of a move where the score is about `score`. A mate needs no strategy.
    fn bias_at(&self, candidate: Move, score: Int) -> Int {
        if self.options.biases && !is_mate(score) {
            bias(&self.board, candidate)
        } else {
            0
        }
    }

    /// Reports the move that an unfinished iteration has preferred, unless its score is a bound.
    fn report_change(&mut self, common: &Common, root: &Root) {
        if root.basis == Basis::Exact {
            begin_partial(root.depth + 1, root.score, &self.statistics());
            self.print_variation(common, root.moves[0], root.depth + 1);
        }
    }

    #[inline(never)]
    fn print_variation(&mut self, common: &Common, first: Move, depth: Int) {
        for ply in 0..self.trace_variation(common, first, depth) {
            self.path[ply].print();
        }
        end_line();
    }

    /// Puts in the path as much of a move's variation as the table holds, and returns its length.
    #[inline(never)]
    pub(super) fn trace_variation(&mut self, common: &Common, first: Move, depth: Int) -> Int {
        let mut next = first;
        let mut ply = 0;
        loop {
            self.board.play(next, ply);
            self.path[ply] = next;
            ply += 1;
            let checkers = checks_after_move(&self.board);
            if checkers == ILLEGAL {
                self.ascend(ply, 0);
                return ply - 1;
            }
            next = common
                .table
                .probe(&self.extent, &self.board.state.signature)
                .best();
            if ply == depth
                || self.board.is_repetition(ply)
                || !can_make(&self.board, next, checkers)
            {
                self.ascend(ply, 0);
                return ply;
            }
        }
    }
}
