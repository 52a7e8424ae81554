//! The selective search below the horizon: captures, promotions, castling and some checks.

use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{DRAW, mated_at};

use super::order::{is_losing, sort_captures};
use super::{Common, NO_SCORE, Searcher};
use crate::chess::{
    BACK_RANKS, BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, VALUE, bit, opponent, pawn_attacks,
};
use crate::evaluate::{can_estimate, estimate};
use crate::generate::{ILLEGAL, captures, checks_after_move, forcing_moves, quiet_moves};
use crate::moves::{MAX_PLY, Move, list_start};

/// How much a capture is taken to gain at most, beyond the piece captured.
const CAPTURE_MARGIN: Int = 110;
/// This far below the horizon only the last piece to move is captured, which bounds the quiescence
/// search.
const RECAPTURES_ONLY: Int = 8;

impl Searcher {
    /// The score of a position `below` plies beyond the horizon.
    #[inline(never)]
    pub(super) fn quiesce(
        &mut self,
        common: &Common,
        ply: Int,
        below: Int,
        mut alpha: Int,
        beta: Int,
        checkers: u64,
    ) -> Int {
        if ply == MAX_PLY || self.limits.stopped {
            return self.evaluate();
        }
        if checkers != 0 {
            return self.evade(common, ply, below, alpha, beta, checkers);
        }

        // The side to move may stand on its score. `hope` is the most that it could reach without
        // winning material.
        let estimates = self.options.prunes && can_estimate(self.board.state.accumulator);
        let mut hope = beta;
        if estimates {
            let estimate = estimate(&self.board);
            let margin = self.options.margin;
            if estimate - margin >= beta {
                self.limits.statistics.leaves.increment();
                return estimate - margin;
            }
            hope = estimate + margin;
        }
        if hope > alpha {
            let score = self.evaluate();
            if score >= beta {
                return score;
            }
            alpha = alpha.max(score);
            if estimates {
                hope = score + CAPTURE_MARGIN;
            }
        } else {
            self.limits.statistics.leaves.increment();
        }

        let mut victims = self.victims_worth(alpha - hope);
        if below >= RECAPTURES_ONLY {
            victims &= bit(self.path[ply - 1].to());
        }
        let start = list_start(ply);
        let mut end = captures(&self.board, victims, 0, &mut self.moves, start);
        if end > start + 1 {
            sort_captures(&self.board, &mut self.moves, start, end);
        }
        if below < self.options.check_plies {
            end = forcing_moves(&self.board, &mut self.moves, end);
        }
        self.count_generated(start, end);
        for index in start..end {
            let tried = Move::unpack(self.moves[index]);
            if is_losing(&self.board, tried, self.options.exchanges) {
                continue;
            }
            let score = self.score_forcing_move(common, tried, ply, below, alpha, beta);
            if score >= beta || self.limits.stopped {
                return score;
            }
            alpha = alpha.max(score);
        }
        alpha
    }

    /// The score of a position in check, where there is no standing still and every move counts.
    #[inline(never)]
    fn evade(
        &mut self,
        common: &Common,
        ply: Int,
        below: Int,
        alpha: Int,
        beta: Int,
        checkers: u64,
    ) -> Int {
        let start = list_start(ply);
        let mut end = captures(
            &self.board,
            self.board.enemy(),
            checkers,
            &mut self.moves,
            start,
        );
        sort_captures(&self.board, &mut self.moves, start, end);
        let mut best = mated_at(ply);
        let mut quiet = false;
        loop {
            self.count_generated(start, end);
            for index in start..end {
                let tried = Move::unpack(self.moves[index]);
                let floor = alpha.max(best);
                best = best.max(self.score_forcing_move(common, tried, ply, below, floor, beta));
                if best >= beta || self.limits.stopped {
                    return best;
                }
            }
            if quiet {
                return best;
            }
            quiet = true;
            end = quiet_moves(&self.board, checkers, &mut self.moves, start);
        }
    }

    #[inline(always)]
    fn score_forcing_move(
        &mut self,
        common: &Common,
        tried: Move,
        ply: Int,
        below: Int,
        alpha: Int,
        beta: Int,
    ) -> Int {
        self.board.play(tried, ply);
        let checkers = checks_after_move(&self.board);
        let mut score = NO_SCORE;
        if checkers != ILLEGAL {
            self.count_node(common, tried, ply);
            score = if self.is_drawn(ply + 1) {
                DRAW
            } else {
                -self.quiesce(common, ply + 1, below + 1, -beta, -alpha, checkers)
            };
        }
        self.board.take_back(tried, ply);
        score
    }

    /// The enemy pieces worth more than `needed`, and those that a pawn might promote by taking.
    #[inline(always)]
    fn victims_worth(&self, needed: Int) -> u64 {
        let board = &self.board;
        let enemy = opponent(board.side);
        let mut cheap = 0;
        if needed >= VALUE[PAWN] {
            cheap = board.bitboards[PAWN + enemy];
            if needed >= VALUE[KNIGHT] {
                cheap |= board.bitboards[KNIGHT + enemy] | board.bitboards[BISHOP + enemy];
                if needed >= VALUE[ROOK] {
                    cheap |= board.bitboards[ROOK + enemy];
                }
                if needed >= VALUE[QUEEN] {
                    cheap |= board.bitboards[QUEEN + enemy];
                }
            }
        }
        let promoting = pawn_attacks(board.bitboards[PAWN + board.side], board.side) & BACK_RANKS;
        board.enemy() & (!cheap | promoting) & !board.bitboards[KING + enemy]
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self) -> Int {
        self.limits.statistics.leaves.increment();
        self.evaluator.evaluate(&self.board)
    }
}
