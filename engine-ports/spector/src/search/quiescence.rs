//! Past the horizon: captures that lose nothing, promotions to a queen, and every answer to a check.

use ironmate_bitboard::chess::{BLACK, WHITE};
use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{DRAW, mated_at};

use super::Searcher;
use super::order::is_underpromotion;
use crate::generate::{list_captures, list_evasions, loses_material, pins};
use crate::moves::{MAX_PLY, Move};
use crate::tables::VALUE;

/// How far the static score is trusted to stay from the material balance.
const POSITION_MARGIN: Int = 250;
/// How much a capture is trusted to gain beyond its victim.
const CAPTURE_MARGIN: Int = 130;
/// With non-pawn pieces worth less than this in all, a pawn or a draw can outweigh either margin.
const MARGIN_FORCE: Int = 1_700;
/// After so many plies only the last piece to move may be taken, which bounds the quiescence
/// search.
const FREE_PLIES: Int = 6;

impl Searcher {
    /// The score of a position `beyond` plies past the horizon.
    #[inline(never)]
    pub(super) fn quiesce(&mut self, beyond: Int, alpha: Int, beta: Int) -> Int {
        let ply = self.board.ply;
        if ply == MAX_PLY {
            return self.evaluate();
        }
        let start = self.list.open(ply);
        let mut best = mated_at(ply);
        if self.board.is_in_check() {
            list_evasions(&self.board, &mut self.list);
        } else {
            best = self.standing(alpha, beta);
            if best >= beta {
                return best;
            }
            list_captures(&self.board, pins(&self.board), &mut self.list);
        }
        self.count_generated(start);
        let standing = best;
        let end = self.list.end;
        for index in start..end {
            let tried = self.list.take_best(index, end);
            if !self.board.is_in_check() {
                let hope = standing + VALUE[self.board.victim(tried)] + CAPTURE_MARGIN;
                if hope <= alpha && !tried.is_promotion() && self.trusts_margins() {
                    return best.max(hope);
                }
                if self.is_idle(tried, beyond) {
                    continue;
                }
            }
            if self.limits.stopped {
                break;
            }
            self.make(tried);
            // Only a quiet answer to a check leaves the half-move clock running.
            let score = if self.board.state.clock != 0 && self.is_drawn() {
                DRAW
            } else {
                -self.quiesce(beyond + 1, -beta, -alpha.max(best))
            };
            best = best.max(score);
            self.board.take_back(tried);
            if best >= beta {
                break;
            }
        }
        best
    }

    /// The static score, or a bound on it if material alone puts it outside the window.
    pub(super) fn standing(&mut self, alpha: Int, beta: Int) -> Int {
        let balance = self.board.state.balance;
        if balance - POSITION_MARGIN >= beta && self.trusts_margins() {
            balance - POSITION_MARGIN
        } else if balance + POSITION_MARGIN <= alpha && self.trusts_margins() {
            balance + POSITION_MARGIN
        } else {
            self.evaluate()
        }
    }

    #[inline(always)]
    fn trusts_margins(&self) -> bool {
        let force = &self.board.state.force;
        self.options.margins && force[WHITE] + force[BLACK] >= MARGIN_FORCE
    }

    #[inline(always)]
    fn is_idle(&self, capture: Move, beyond: Int) -> bool {
        let board = &self.board;
        beyond >= FREE_PLIES && capture.to() != board.path[board.ply - 1].to()
            || is_underpromotion(capture)
            || self.options.exchange_pruning && loses_material(board, capture)
    }
}
