//! What both programs do for an [`Analysis`](ironmate_protocol::nova::Analysis).

use ironmate_machine::nova::Int;
use ironmate_protocol::nova::Request;

use super::Searcher;
use super::line::LINE_LENGTH;
use crate::commands::pack;
use crate::moves::Move;

impl Searcher {
    /// Sets the options for an analysis, and returns the `selective` for [`Self::end_analysis`].
    pub fn prepare_analysis(&mut self, request: &Request) -> bool {
        let selective = self.selective;
        self.exhaustive = request.go.mate != 0;
        // Only the selective search sees a mate at its horizon.
        self.selective = selective || self.exhaustive;
        selective
    }

    /// Begins the analysis of a root whose moves are listed.
    pub fn offer_root_moves(&mut self, request: &Request, max_depth: Int) {
        self.analysis.begin(request, self.verdict.score, max_depth);
        for index in 0..self.list.top {
            self.analysis.offer(request, pack(self.list.at(index)));
        }
    }

    /// Hands the analysis the score of the move just searched, with its line.
    pub fn rank(&mut self, candidate: Move, score: Int) {
        if !self.analysis.rank(&self.limits, score) {
            return;
        }
        self.extend_line(candidate);
        self.adopt_line(score);
        let mut ply = 0;
        while ply != LINE_LENGTH && self.verdict.line.moves[ply] != Move::NONE {
            self.analysis.extend(pack(self.verdict.line.moves[ply]));
            ply += 1;
        }
    }

    /// Answers, and puts the options back.
    pub fn end_analysis(&mut self, selective: bool) {
        self.exhaustive = false;
        self.selective = selective;
        self.analysis.answer(&self.limits);
    }
}
