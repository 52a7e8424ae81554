//! The shallow searches that come before a deep one, to spare it or to guide it: the null move and
//! its verification, internal iterative deepening, and bad pruning.

use ironmate_bitboard::draws::fifty_moves_in_reach;
use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{MATE_BOUND, is_mate};

use super::node::{Expected, Node, Purpose};
use super::trail::PASS;
use super::{Common, Searcher, Step};
use crate::moves::Move;
use crate::transposition::{Bound, Probe};

pub const NULL_MOVE_FROM: Int = 2;
/// Up to this depth the reply to a null move is searched two plies less deeply than the reply to a
/// move, and above it three.
const SHALLOW: Int = 4;
/// A null move's cutoff is verified at this much less than the node's depth, if that leaves any.
const VERIFICATION_REDUCTION: Int = 4;

const DEEPEN_PV_FROM: Int = 3;
const DEEPEN_CUT_FROM: Int = 4;

/// Bad pruning's published figures: three plies, and a pawn.
const PROBE_REDUCTION: Int = 3;
const PROBE_MARGIN: Int = 100;

/// The null move.
impl Searcher {
    /// The node is not a PV node, nor in check.
    #[inline(always)]
    pub(super) fn may_pass(&self, node: &Node) -> bool {
        node.given.depth >= NULL_MOVE_FROM
            && self.options.null_move
            && self.last_move() != PASS
            && !is_mate(node.given.beta)
            && self.board.has_non_pawns()
            && !fifty_moves_in_reach(self.board.clock(), node.given.depth)
            && node.standing >= node.given.beta
    }

    pub(super) fn try_null_move(&mut self, node: &mut Node) -> Step {
        let depth = node.given.depth;
        let reduction = if depth > SHALLOW { 3 } else { 2 };
        let reduced = (depth - 1 - reduction).max(0);
        self.pass(self.ply);
        self.call.expected = Expected::AFTER_NULL_MOVE;
        self.descend(
            node,
            Step::AfterNullMove,
            reduced,
            node.given.alpha,
            node.given.beta,
        )
    }

    pub(super) fn after_null_move(&mut self, node: &mut Node, common: &Common) -> Step {
        self.take_back_pass(self.ply);
        // A mate that begins with a pass is no mate.
        let score = (-self.score).min(MATE_BOUND - 1);
        let reduced = node.given.depth - VERIFICATION_REDUCTION;
        if score < node.given.beta {
            self.deepen_or_search(node)
        } else if reduced > 0 && self.options.verification {
            self.begin_pass(node, Purpose::Verification, Expected::VERIFICATION, reduced)
        } else {
            self.store_and_return(node, common, Move::NONE, score, Bound::LOWER)
        }
    }

    /// If no real move does as well as the pass did, the node may be in zugzwang.
    pub(super) fn after_verification(&mut self, node: &mut Node, common: &Common) -> Step {
        if node.score >= node.beta {
            self.store_and_return(node, common, node.best, node.score, Bound::LOWER)
        } else {
            self.deepen_or_search(node)
        }
    }
}

/// Internal iterative deepening.
impl Searcher {
    /// Searches the node's moves, but first at a reduced depth if the table had none to suggest.
    /// At an all node their order does not matter.
    #[inline(never)]
    pub(super) fn deepen_or_search(&mut self, node: &mut Node) -> Step {
        let depth = node.given.depth;
        let expected = node.given.expected;
        let reduced = match expected {
            Expected::Pv if depth >= DEEPEN_PV_FROM => depth - 2,
            Expected::Cut if depth >= DEEPEN_CUT_FROM => depth / 2,
            _ => 0,
        };
        if reduced > 0 && node.picker.favourite == Move::NONE && self.options.deepening {
            self.begin_pass(node, Purpose::Deepening, expected, reduced)
        } else {
            self.begin_pass(node, Purpose::Main, expected, depth)
        }
    }

    pub(super) fn after_deepening(&mut self, node: &mut Node) -> Step {
        node.picker.favourite = node.best;
        self.pv.clear(self.ply);
        self.begin_pass(node, Purpose::Main, node.given.expected, node.given.depth)
    }
}

/// Bad pruning.
impl Searcher {
    /// Whether the move on the board, which is not the node's first, has to earn its search.
    #[inline(always)]
    pub(super) fn may_be_pruned(&self, node: &Node, common: &Common) -> bool {
        node.depth > PROBE_REDUCTION
            && self.options.bad_pruning
            && node.expected != Expected::Pv
            && !node.in_check
            && !self.board.in_check()
            && !is_mate(node.alpha)
            && !fifty_moves_in_reach(self.board.clock(), node.depth - 1)
            && !self.scout_is_known(node, common)
    }

    /// A probe would then cost more than the search that it might spare.
    #[inline(never)]
    fn scout_is_known(&self, node: &Node, common: &Common) -> bool {
        let scout = Probe {
            depth: node.depth - 1,
            beta: -node.alpha,
            ply: self.ply + 1,
        };
        let known = common
            .table
            .probe(&self.view, self.board.table_key(), &scout);
        known.answers(&scout)
    }

    /// Asks whether the move comes within a pawn of alpha at the reduced depth.
    #[inline(always)]
    pub(super) fn probe(&mut self, node: &mut Node) -> Step {
        self.call.expected = Expected::PROBE;
        let lowered = node.alpha - PROBE_MARGIN;
        let reduced = node.depth - 1 - PROBE_REDUCTION;
        self.descend(node, Step::AfterProbe, reduced, lowered - 1, lowered)
    }

    pub(super) fn after_probe(&mut self, node: &mut Node) -> Step {
        if -self.score >= node.alpha - PROBE_MARGIN {
            return self.reduce_or_scout(node);
        }
        self.take_back();
        // All that is claimed for the move is that it does not beat alpha.
        node.score = node.alpha;
        Step::NextMove
    }
}
