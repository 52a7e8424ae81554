//! Onno's part in an [`Analysis`]. The CPUs share the nodes below each root move.

use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{Analysis, INFINITY, Request};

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
        let options = self.options;
        if request.go.mate != 0 {
            // Each can hide a mate, and so can what they have left in the table.
            self.options.null_move = false;
            self.options.bad_pruning = false;
            self.options.reductions = false;
            self.options.history_pruning = false;
            self.options.futility = false;
            self.view.invalidate();
        }
        let count = self.begin_search(&mut nodes[0], common, &request.go);
        analysis.begin(request, self.score_unsearched(count), LAST_ITERATION);
        for index in 0..count {
            analysis.offer(request, Move::unpack(self.moves[index]).pack());
        }
        let mut guess = 0;
        let mut depth = 0;
        while analysis.next_move(&mut self.limits) {
            // The candidate is searched as the only move of the root.
            self.swap_with_first(analysis.candidate());
            self.begin_iteration(&mut nodes[0], 1, analysis.depth());
            nodes[0].alpha = analysis.floor();
            // Only an iteration's first candidate is expected to score as the last one's did.
            let leads = analysis.depth() != depth && analysis.floor() == -INFINITY;
            depth = analysis.depth();
            if leads {
                self.aspire(&mut nodes[0], guess);
            }
            self.run(nodes, common, Step::NextMove);
            if leads {
                guess = nodes[0].score;
            }
            self.swap_with_first(analysis.candidate());
            if analysis.rank(&self.limits, nodes[0].score) {
                self.pv.copy_to(analysis);
            }
        }
        self.options = options;
        analysis.answer(&self.limits);
    }

    fn swap_with_first(&mut self, index: Int) {
        let first = self.moves[0];
        self.moves[0] = self.moves[index];
        self.moves[index] = first;
    }
}
