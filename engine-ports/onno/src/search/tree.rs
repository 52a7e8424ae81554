//! The steps of the principal variation search.

use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{DRAW, mated_at};

use super::node::{Expected, NO_SCORE, Node, Purpose};
use super::reductions::NULL_MOVE_FROM;
use super::team::Post;
use super::{Common, MAX_PLY, Searcher, Step};
use crate::moves::Move;
use crate::transposition::{Bound, Entry, Probe};

impl Searcher {
    #[inline(always)]
    pub(super) fn enter(&mut self, node: &mut Node, common: &Common) -> Step {
        self.pv.clear(self.ply);
        if self.is_drawn() {
            self.give_back(DRAW)
        } else if self.call.depth <= 0 || self.ply == MAX_PLY {
            self.enter_quiescence(node)
        } else {
            self.enter_full_width(node, common)
        }
    }

    fn enter_full_width(&mut self, node: &mut Node, common: &Common) -> Step {
        let question = Probe {
            depth: self.call.depth,
            beta: self.call.beta,
            ply: self.ply,
        };
        let known = common
            .table
            .probe(&self.view, self.board.table_key(), &question);
        if known.answers(&question) && self.call.expected != Expected::Pv {
            return self.give_back(known.score(self.ply));
        }
        node.given = self.call;
        node.in_check = self.board.in_check();
        node.picker.favourite = known.best();
        let may_be_spared = self.options.futility || self.call.depth >= NULL_MOVE_FROM;
        if !may_be_spared || node.in_check || self.call.expected == Expected::Pv {
            return self.deepen_or_search(node);
        }
        node.standing = self.evaluate();
        if self.is_out_of_reach(node) {
            self.give_back(node.given.beta)
        } else if self.may_pass(node) {
            self.try_null_move(node)
        } else {
            self.deepen_or_search(node)
        }
    }

    /// Starts a pass through the node's moves.
    #[inline(always)]
    pub(super) fn begin_pass(
        &mut self,
        node: &mut Node,
        purpose: Purpose,
        expected: Expected,
        depth: Int,
    ) -> Step {
        node.begin(purpose, expected, depth);
        node.picker.begin(self.ply);
        Step::NextMove
    }

    #[inline(always)]
    pub(super) fn next_move(&mut self, node: &mut Node, common: &Common) -> Step {
        let chosen = self.pick(node);
        if chosen == Move::NONE {
            return Step::Join;
        }
        if node.tried == 1 {
            self.eldest_has_returned(node);
        }
        self.try_move(node, common, chosen, node.picker.lateness())
    }

    #[inline(always)]
    pub(super) fn try_move(
        &mut self,
        node: &mut Node,
        common: &Common,
        chosen: Move,
        lateness: Int,
    ) -> Step {
        if !self.board.is_legal(chosen) {
            return Step::NextMove;
        }
        node.reduction = self.reduction(node, chosen, lateness);
        node.is_sacrifice = self.options.safe_checks
            && self.board.aims_at_king(chosen)
            && self.board.loses_material(chosen);
        self.make(chosen);
        node.tried += 1;
        if node.tried == 1 {
            self.search_in_full(node, node.expected.eldest())
        } else {
            self.search_younger(node, common)
        }
    }

    /// The depth below the move on the board. A check is extended by one ply, unless it is a sacrifice.
    #[inline(always)]
    fn child_depth(&self, node: &Node) -> Int {
        node.depth - 1 + Int::from(self.board.in_check() && !node.is_sacrifice)
    }

    #[inline(always)]
    fn search_in_full(&mut self, node: &mut Node, expected: Expected) -> Step {
        self.call.expected = expected;
        let depth = self.child_depth(node);
        self.descend(node, Step::AfterFullWindow, depth, node.alpha, node.beta)
    }

    #[inline(always)]
    pub(super) fn search_younger(&mut self, node: &mut Node, common: &Common) -> Step {
        if self.may_be_pruned(node, common) {
            self.probe(node)
        } else {
            self.reduce_or_scout(node)
        }
    }

    /// Asks only whether the move on the board beats alpha.
    #[inline(always)]
    pub(super) fn scout(&mut self, node: &mut Node) -> Step {
        self.call.expected = Expected::YOUNGER;
        let depth = self.child_depth(node);
        self.descend(node, Step::AfterScout, depth, node.alpha, node.alpha + 1)
    }

    #[inline(always)]
    pub(super) fn after_scout(&mut self, node: &mut Node, post: &Post) -> Step {
        let score = -self.score;
        if score > node.alpha && score < node.beta {
            self.search_in_full(node, Expected::RE_SEARCH)
        } else {
            self.finish_move(node, post)
        }
    }

    /// Takes back the move on the board, whose score is now known.
    #[inline(always)]
    pub(super) fn finish_move(&mut self, node: &mut Node, post: &Post) -> Step {
        let score = -self.score;
        let made = self.take_back();
        node.score = node.score.max(score);
        if score <= node.alpha {
            return Step::NextMove;
        }
        self.raise_alpha(node, self.ply, made, score, post);
        if score >= node.beta {
            return Step::Join;
        }
        self.pv.update(self.ply, made);
        Step::NextMove
    }

    /// Records a new best move, whichever CPU has searched it.
    #[inline(never)]
    pub(super) fn raise_alpha(
        &mut self,
        node: &mut Node,
        ply: Int,
        best: Move,
        score: Int,
        post: &Post,
    ) {
        node.best = best;
        node.alpha = score;
        if node.purpose == Purpose::Root {
            self.put_first(best);
        }
        self.tell_helpers(node, ply, post);
    }

    /// Ends a pass through the moves, none of which is still with a helper.
    #[inline(always)]
    pub(super) fn end_pass(&mut self, node: &mut Node, common: &Common) -> Step {
        match node.purpose {
            Purpose::Root => self.end_root_pass(node),
            Purpose::Job => self.send_result(node, &common.post),
            _ if node.abandoned => Step::Return,
            Purpose::Main => self.conclude(node, common),
            Purpose::Verification => self.after_verification(node, common),
            Purpose::Deepening => self.after_deepening(node),
        }
    }

    fn conclude(&mut self, node: &Node, common: &Common) -> Step {
        if node.score == NO_SCORE {
            return self.give_back(if node.in_check {
                mated_at(self.ply)
            } else {
                DRAW
            });
        }
        let bound = if node.score >= node.beta {
            self.reward(node);
            Bound::LOWER
        } else if node.best == Move::NONE {
            Bound::UPPER
        } else {
            Bound::EXACT
        };
        self.store_and_return(node, common, node.best, node.score, bound)
    }

    /// Returns `score` as the result of the search that the node was asked for.
    #[inline(always)]
    pub(super) fn store_and_return(
        &mut self,
        node: &Node,
        common: &Common,
        best: Move,
        score: Int,
        bound: Bound,
    ) -> Step {
        let kept = if best == Move::NONE {
            node.picker.favourite
        } else {
            best
        };
        let finding = Entry::new(kept, score, bound, node.given.depth, self.ply);
        common
            .table
            .store(&self.view, self.board.table_key(), finding);
        self.give_back(score)
    }
}
