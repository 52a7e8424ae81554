//! Late move reductions: a quiet move that comes late in a node's order is first searched less deeply.
//!
//! Each CPU has its own history, and so its own order. The owner of a node therefore tells a helper
//! how late the move of its job is.

use ironmate_bitboard::chess::{PAWN, WHITE, rank_of};
use ironmate_bitboard::draws::fifty_moves_in_reach;
use ironmate_machine::cray::Int;
use ironmate_protocol::cray::is_mate;

use super::node::{Expected, Node};
use super::{Searcher, Step};
use crate::moves::{CASTLING, Move};

const REDUCE_FROM: Int = 3;
/// How many quiet moves, besides the table's move and the killers, are never reduced.
const UNREDUCED: Int = 1;
const UNREDUCED_AT_PV: Int = 6;
/// Off the principal variation, a move later than this loses a second ply, if it has one to spare.
const VERY_LATE: Int = 4;

impl Searcher {
    /// Whether a move that is yet to be made castles, or takes a pawn to the sixth rank or beyond.
    #[inline(always)]
    pub(super) fn is_committal(&self, quiet: Move) -> bool {
        let side = self.board.side;
        let rank = rank_of(quiet.to());
        let is_far = if side == WHITE { rank >= 5 } else { rank <= 2 };
        quiet.kind() == CASTLING || is_far && self.board.piece_on(quiet.from()) == PAWN + side
    }

    /// The plies that a move, which is yet to be made, loses if it gives no check.
    #[inline(always)]
    pub(super) fn reduction(&self, node: &Node, chosen: Move, lateness: Int) -> Int {
        let is_pv = node.expected == Expected::Pv;
        let unreduced = if is_pv { UNREDUCED_AT_PV } else { UNREDUCED };
        let is_reduced = node.depth >= REDUCE_FROM
            && lateness > unreduced
            && self.options.reductions
            && !is_mate(node.alpha)
            && !self.is_committal(chosen)
            && !fifty_moves_in_reach(self.board.clock(), node.depth);
        if !is_reduced {
            return 0;
        }
        1 + Int::from(!is_pv && lateness > VERY_LATE && node.depth > REDUCE_FROM)
    }

    /// Scouts the move on the board, at first less deeply if it is late.
    #[inline(always)]
    pub(super) fn reduce_or_scout(&mut self, node: &mut Node) -> Step {
        if node.reduction == 0 || self.board.in_check() {
            return self.scout(node);
        }
        self.call.expected = Expected::YOUNGER;
        let reduced = node.depth - 1 - node.reduction;
        self.descend(
            node,
            Step::AfterReduction,
            reduced,
            node.alpha,
            node.alpha + 1,
        )
    }

    /// A reduced search may dismiss a move, but only a full one can make it the best.
    #[inline(always)]
    pub(super) fn after_reduction(&mut self, node: &mut Node) -> Step {
        if -self.score > node.alpha {
            self.scout(node)
        } else {
            Step::AfterScout
        }
    }
}
