//! Alpha-beta search, and perft.

use crate::board::{Board, Move};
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
    moves: MoveStack,
    limits: Limits,
}

impl Searcher {
    /// Answers `GO`. The library's `Analysis` deepens, ranks the root's moves and prints reports.
    pub fn think(&mut self, request: &Request, analysis: &mut Analysis) {
        self.limits.start(&request.go);
        let count = self.legal_moves().len();
        let score = match count {
            0 => self.score_without_moves(0),
            _ => evaluate(&self.board),
        };
        analysis.begin(request, score, MAX_DEPTH);
        for index in 0..count {
            analysis.offer(request, self.moves.pick(index).packed());
        }
        while analysis.next_move(&mut self.limits) {
            let chosen = self.moves.list[analysis.candidate() as usize];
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

        let moves = self.moves.generate(&self.board);
        self.limits.statistics.generated.add(moves.len() as Int);
        let mut has_move = false;
        for index in moves.clone() {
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
        self.moves.top = moves.start;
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
        let moves = self.moves.generate(&self.board);
        for index in moves.clone() {
            let chosen = self.moves.list[index];
            let undo = self.board.make(chosen);
            if self.was_legal() {
                self.perft(depth - 1, paths);
            }
            self.board.unmake(chosen, undo);
        }
        self.moves.top = moves.start;
    }

    /// Leaves only the legal moves on the stack, and returns them.
    pub fn legal_moves(&mut self) -> &[Move] {
        self.moves.top = 0;
        let mut count = 0;
        for index in self.moves.generate(&self.board) {
            let chosen = self.moves.list[index];
            let undo = self.board.make(chosen);
            if self.was_legal() {
                self.moves.list[count] = chosen;
                count += 1;
            }
            self.board.unmake(chosen, undo);
        }
        self.moves.top = count;
        &self.moves.list[..count]
    }

    /// Whether the move just made has left its own king safe.
    fn was_legal(&self) -> bool {
        !is_in_check(&self.board, self.board.side.other())
    }

    fn score_without_moves(&self, ply: Int) -> Int {
        match is_in_check(&self.board, self.board.side) {
            true => mated_at(ply),
            false => DRAW,
        }
    }
}
