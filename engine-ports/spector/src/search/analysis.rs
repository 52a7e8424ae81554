//! Spector's part in an [`Analysis`].

use ironmate_protocol::cray::{Analysis, INFINITY, Request};

use super::root::LAST_HORIZON;
use super::tree::Turn;
use super::{Root, Searcher};
use crate::transposition::Memory;

impl Searcher {
    /// Gives the whole answer to a `GO` that asks for analysis.
    #[inline(never)]
    pub fn analyse(
        &mut self,
        memory: &Memory,
        root: &mut Root,
        analysis: &mut Analysis,
        request: &Request,
    ) {
        let null_move = self.options.null_move;
        if request.go.mate != 0 {
            // The null move can hide a mate, and so can what it has left in the table.
            self.options.null_move = false;
            self.table.invalidate();
        }
        self.begin_search(root, &request.go);
        analysis.begin(request, root.score, LAST_HORIZON);
        for index in 0..root.count {
            analysis.offer(request, root.moves[index].pack());
        }
        while analysis.next_move(&mut self.limits) {
            let candidate = root.moves[analysis.candidate()];
            let floor = analysis.floor();
            let turn = if floor == -INFINITY {
                Turn::First
            } else {
                Turn::Later
            };
            self.set_furthest_horizon(analysis.depth());
            let score = self.score_move(memory, candidate, turn, analysis.depth(), floor, INFINITY);
            if analysis.rank(&self.limits, score) {
                self.pv.update(0, candidate);
                self.pv.copy_to(analysis);
            }
        }
        self.options.null_move = null_move;
        analysis.answer(&self.limits);
    }
}
