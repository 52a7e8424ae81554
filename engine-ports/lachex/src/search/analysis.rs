//! Lachex's part in an [`Analysis`]. The CPUs share the nodes below each root move.

use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{Analysis, INFINITY, Request};

use super::root::MAX_ITERATION;
use super::{Common, Searcher};
use crate::moves::Move;

impl Searcher {
    /// Gives the whole answer to a `GO` that asks for analysis.
    #[inline(never)]
    pub fn analyse(&mut self, common: &Common, analysis: &mut Analysis, request: &Request) {
        self.limits.start(&request.go);
        let prunes = self.options.prunes;
        if request.go.mate != 0 {
            // Pruning can hide a mate, and so can what it has left in the table.
            self.options.prunes = false;
            common.table.invalidate(&mut self.extent);
        }
        self.offer_root_moves(analysis, request);
        self.order.invalidate();
        self.brief_helpers(common);
        while analysis.next_move(&mut self.limits) {
            let candidate = Move(self.moves[analysis.candidate()]);
            let score = self.score_above(common, candidate, analysis.depth(), analysis.floor());
            if analysis.rank(&self.limits, score) {
                for ply in 0..self.trace_variation(common, candidate, MAX_ITERATION) {
                    analysis.extend(self.path[ply].pack());
                }
            }
        }
        self.options.prunes = prunes;
        analysis.answer(&self.limits);
    }

    fn offer_root_moves(&mut self, analysis: &mut Analysis, request: &Request) {
        let count = self.list_legal_moves(0);
        self.count_generated(0, count);
        let score = if count == 0 {
            self.score_without_moves()
        } else {
            self.evaluator.evaluate(&self.board)
        };
        analysis.begin(request, score, MAX_ITERATION);
        for index in 0..count {
            analysis.offer(request, Move(self.moves[index]).pack());
        }
    }

    /// The score of a root move if it is above `floor`. Most are not, which a scout soon shows.
    fn score_above(&mut self, common: &Common, candidate: Move, depth: Int, floor: Int) -> Int {
        self.extension_limit = 2 * depth;
        if floor != -INFINITY {
            let bound = self.score_move(common, candidate, 0, depth, floor, floor + 1);
            if bound <= floor {
                return bound;
            }
        }
        self.score_move(common, candidate, 0, depth, floor, INFINITY)
    }
}
