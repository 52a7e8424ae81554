//! Onno's part in an [`Analysis`]. The CPUs share the nodes below each root move.

use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{Analysis, Request};

use super::root::LAST_ITERATION;
use super::{Common, Nodes, Searcher, Step};
use crate::moves::Move;

impl Searcher {
    /// Gives the whole answer to a `GO` that asks for analysis.
    #[inline(never)]
    pub fn analyse(
        &mut self,
        nodes: &mut Nodes,
        common: &Common,
        analysis: &mut Analysis,
        request: &Request,
    ) {
        let null_move = self.options.null_move;
        let bad_pruning = self.options.bad_pruning;
        if request.go.mate != 0 {
            // Either can hide a mate, and so can what they have left in the table.
            self.options.null_move = false;
            self.options.bad_pruning = false;
            self.view.invalidate();
        }
        let count = self.begin_search(&mut nodes[0], common, &request.go);
        analysis.begin(request, self.score_unsearched(count), LAST_ITERATION);
        for index in 0..count {
            analysis.offer(request, Move::unpack(self.moves[index]).pack());
        }
        while analysis.next_move(&mut self.limits) {
            // The candidate is searched as the only move of the root.
            self.swap_with_first(analysis.candidate());
            self.begin_iteration(&mut nodes[0], 1, analysis.depth());
            nodes[0].alpha = analysis.floor();
            self.run(nodes, common, Step::NextMove);
            self.swap_with_first(analysis.candidate());
            if analysis.rank(&self.limits, nodes[0].score) {
                self.pv.copy_to(analysis);
            }
        }
        self.options.null_move = null_move;
        self.options.bad_pruning = bad_pruning;
        analysis.answer(&self.limits);
    }

    fn swap_with_first(&mut self, index: Int) {
        let first = self.moves[0];
        self.moves[0] = self.moves[index];
        self.moves[index] = first;
    }
}
