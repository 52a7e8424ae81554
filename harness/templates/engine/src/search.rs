//! Alpha-beta search, and perft.

use crate::board::Board;
use crate::evaluate::evaluate;
use crate::generate::{MoveStack, is_in_check};
use crate::machine::Int;
use crate::protocol::{Analysis, Count, DRAW, INFINITY, Limits, Request, mated_at};

const MAX_DEPTH: Int = 20;
/// Captures are followed no further from the root than this.
const MAX_PLY: Int = 32;

#[derive(Default)]
pub struct Searcher {
    pub board: Board,
    pub moves: MoveStack,
    limits: Limits,
}

impl Searcher {
    /// Answers `GO`. The library's `Analysis` deepens, ranks the root's moves and prints reports.
    pub fn think(&mut self, request: &Request, analysis: &mut Analysis) {
        self.limits.start(&request.go);
        let count = self.list_legal_moves();
        let score = match count {
            0 => self.score_without_moves(0),
            _ => evaluate(&self.board),
        };
        analysis.begin(request, score, MAX_DEPTH);
        for index in 0..count {
            analysis.offer(request, self.moves.pick(index).packed());
        }
        while analysis.next_move(&mut self.limits) {
            let chosen = self.moves.get(analysis.candidate());
            let undo = self.board.make(chosen);
            self.limits.count_node();
            let score = -self.search(analysis.depth() - 1, 1, -INFINITY, -analysis.floor());
            self.board.unmake(chosen, undo);
            if analysis.rank(&self.limits, score) {
                analysis.extend(chosen.packed());
            }
        }
        analysis.answer(&self.limits);
    }

    /// The score of the position, if it is between `alpha` and `beta`, and otherwise that bound.
    /// Once `depth` is used up, only captures and promotions are tried, unless the king is in check.
    fn search(&mut self, depth: Int, ply: Int, mut alpha: Int, beta: Int) -> Int {
        let is_full = ply == MAX_PLY || !self.moves.has_room();
        let is_quiescent = depth <= 0 && !is_in_check(&self.board, self.board.side);
        if is_quiescent || is_full {
            self.limits.statistics.leaves.increment();
            alpha = alpha.max(evaluate(&self.board));
            if alpha >= beta || is_full {
                return alpha.min(beta);
            }
        }

        let first = self.moves.top;
        self.moves.generate(&self.board);
        let end = self.moves.top;
        self.limits.statistics.generated.add(end - first);
        let mut has_move = false;
        for index in first..end {
            let chosen = self.moves.pick(index);
            if alpha >= beta || self.limits.stopped || (is_quiescent && chosen.priority == 0) {
                break;
            }
            let undo = self.board.make(chosen);
            if self.was_legal() {
                has_move = true;
                self.limits.count_node();
                alpha = alpha.max(-self.search(depth - 1, ply + 1, -beta, -alpha));
            }
            self.board.unmake(chosen, undo);
        }
        self.moves.top = first;
        if !has_move && !is_quiescent {
            alpha = alpha.max(self.score_without_moves(ply));
        }
        alpha.min(beta)
    }

    /// Adds the number of legal move paths of `depth` plies to `paths`.
    pub fn perft(&mut self, depth: Int, paths: &mut Count) {
        if depth == 0 {
            return paths.increment();
        }
        let first = self.moves.top;
        self.moves.generate(&self.board);
        for index in first..self.moves.top {
            let chosen = self.moves.get(index);
            let undo = self.board.make(chosen);
            if self.was_legal() {
                self.perft(depth - 1, paths);
            }
            self.board.unmake(chosen, undo);
        }
        self.moves.top = first;
    }

    /// Leaves only the legal moves on the stack, and returns how many there are.
    pub fn list_legal_moves(&mut self) -> Int {
        self.moves.top = 0;
        self.moves.generate(&self.board);
        let mut count = 0;
        for index in 0..self.moves.top {
            let chosen = self.moves.get(index);
            let undo = self.board.make(chosen);
            if self.was_legal() {
                self.moves.set(count, chosen);
                count += 1;
            }
            self.board.unmake(chosen, undo);
        }
        self.moves.top = count;
        count
    }

    /// Whether the move just made has left its own king safe.
    fn was_legal(&self) -> bool {
        !is_in_check(&self.board, -self.board.side)
    }

    fn score_without_moves(&self, ply: Int) -> Int {
        match is_in_check(&self.board, self.board.side) {
            true => mated_at(ply),
            false => DRAW,
        }
    }
}
