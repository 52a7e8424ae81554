//! The steps of the search beyond its depth: captures, promotions to a queen, and replies to check.

use ironmate_machine::cray::Int;
use ironmate_protocol::cray::mated_at;

use super::node::Node;
use super::{MAX_PLY, Searcher, Step};
use crate::moves::Move;

/// From this depth down only recaptures are tried, or a board full of queens would take for ever.
pub const RECAPTURES_ONLY: Int = -6;
/// What a capture may gain besides material.
const POSITIONAL_GAIN: Int = 150;

impl Searcher {
    #[inline(always)]
    pub(super) fn enter_quiescence(&mut self, node: &mut Node) -> Step {
        let at_limit = self.ply == MAX_PLY;
        let in_check = self.board.in_check();
        let score = if in_check && !at_limit {
            mated_at(self.ply)
        } else {
            self.evaluate()
        };
        if score >= self.call.beta || at_limit {
            return self.give_back(score);
        }
        node.in_check = in_check;
        node.depth = self.call.depth;
        node.alpha = self.call.alpha.max(score);
        node.beta = self.call.beta;
        node.score = score;
        node.standing = score;
        self.list_for_quiescence(node);
        Step::NextCapture
    }

    #[inline(always)]
    pub(super) fn next_capture(&mut self, node: &mut Node) -> Step {
        while node.picker.has_listed() {
            let chosen = node.picker.take(&self.moves);
            if (node.in_check || self.is_promising(node, chosen)) && self.board.is_legal(chosen) {
                self.make(chosen);
                return self.descend(
                    node,
                    Step::AfterCapture,
                    node.depth - 1,
                    node.alpha,
                    node.beta,
                );
            }
        }
        self.give_back(node.score)
    }

    /// Whether a capture loses nothing, and wins enough to bring the score near alpha. That is a
    /// question about one bound, which the exchange evaluation can often answer at once.
    #[inline(always)]
    fn is_promising(&self, node: &mut Node, capture: Move) -> bool {
        if node.depth <= RECAPTURES_ONLY && capture.to() != self.last_move().to() {
            return false;
        }
        let needed = (node.alpha - node.standing - POSITIONAL_GAIN).max(0);
        if !self.options.exchange_pruning
            || self.board.exchange(capture, needed - 1, needed) == needed
        {
            return true;
        }
        // It might have scored more than standing does.
        if needed > 0 {
            node.score = node.alpha;
        }
        false
    }

    #[inline(always)]
    pub(super) fn after_capture(&mut self, node: &mut Node) -> Step {
        let score = -self.score;
        self.take_back();
        if score >= node.beta {
            return self.give_back(score);
        }
        node.score = node.score.max(score);
        node.alpha = node.alpha.max(score);
        Step::NextCapture
    }
}
