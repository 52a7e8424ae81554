//! What is left unsearched near the horizon: late quiet moves with a poor history, and by futility
//! pruning whatever the static score puts out of reach.
//!
//! Moves are left out as they are listed, so a node's helpers never see them.

use ironmate_bitboard::draws::fifty_moves_in_reach;
use ironmate_machine::cray::{Int, Table};
use ironmate_protocol::cray::is_mate;

use super::Searcher;
use super::node::{Expected, Node};
use super::order::has_good_history;
use crate::evaluate::phase;
use crate::moves::Move;

const PRUNE_UP_TO: Int = 3;
/// At this phase and below, one quiet move too often decides the game.
const ENDING_PHASE: Int = 6;
/// By depth, how many legal quiet moves are searched whatever their history.
static SPARED: Table<Int, { PRUNE_UP_TO as usize + 1 }> = Table([0, 2, 5, 10]);
/// By depth, how far a quiet line is trusted to stay from the static score.
static FUTILITY_MARGIN: Table<Int, { PRUNE_UP_TO as usize + 1 }> = Table([0, 100, 200, 300]);

impl Searcher {
    /// Whether a pass through the node's moves at `depth` may leave anything out.
    #[inline(always)]
    pub(super) fn may_prune(&self, node: &Node, depth: Int) -> bool {
        depth <= PRUNE_UP_TO
            && node.given.expected != Expected::Pv
            && !is_mate(node.given.alpha)
            && phase(&self.board) > ENDING_PHASE
            && !fifty_moves_in_reach(self.board.clock(), depth)
    }

    /// Whether a node just entered stands so far above beta that no reply could matter.
    #[inline(always)]
    pub(super) fn is_out_of_reach(&self, node: &Node) -> bool {
        self.options.futility
            && self.may_prune(node, node.given.depth)
            && node.standing - FUTILITY_MARGIN[node.given.depth] >= node.given.beta
    }

    /// Thins the sorted quiet moves from `start` to `end`, and returns where those that are kept end.
    #[inline(never)]
    pub(super) fn prune_quiets(&mut self, node: &mut Node, start: Int, end: Int) -> Int {
        let is_futile =
            self.options.futility && node.standing + FUTILITY_MARGIN[node.depth] <= node.alpha;
        if !is_futile && !self.options.history_pruning {
            return end;
        }
        let mut kept = start;
        let mut spared = if is_futile { 0 } else { SPARED[node.depth] };
        while kept != end && spared != 0 {
            spared -= Int::from(self.board.is_legal(Move::unpack(self.moves[kept])));
            kept += 1;
        }
        let first_late = kept;
        for index in first_late..end {
            let word = self.moves[index];
            let quiet = Move::unpack(word);
            if !is_futile && has_good_history(word)
                || self.is_committal(quiet)
                || self.board.gives_check(quiet)
            {
                self.moves[kept] = word;
                kept += 1;
            }
        }
        if kept != end {
            // All that is claimed for the others is that they do not beat alpha.
            node.score = node.alpha;
        }
        kept
    }
}
