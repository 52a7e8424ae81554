//! Static exchange evaluation, bounded by alpha and beta.
//!
//! The sides take turns to capture on one square with their least valuable piece, and either may
//! stop. That is a game with one move at each turn, so alpha-beta applies: stopping narrows the
//! window, and play ends as soon as nothing that follows could land inside it. Pins are ignored.

use ironmate_bitboard::chess::{
    BACK_RANKS, BISHOP, KING, PAWN, QUEEN, ROOK, bit, first, member, opponent,
};
use ironmate_machine::cray::{Int, Table};

use crate::board::{Board, passed_pawn_square};
use crate::moves::{EN_PASSANT, Move};

/// What each piece is worth in an exchange, in centipawns. A king is never taken in one.
static VALUE: Table<Int, 13> = Table([0, 0, 0, 100, 100, 325, 325, 325, 325, 500, 500, 975, 975]);

/// What became of an exchange.
pub struct Exchange {
    /// What the first side gains, clamped to the window.
    pub value: Int,
    /// How often a square's attackers were looked for, which is nearly all of the work.
    #[allow(dead_code)] // Only the test of what the bounds save reads it.
    pub probes: Int,
}

impl Board {
    /// What a move gains after the best captures on its destination, clamped to `alpha..=beta`.
    #[inline(always)]
    pub fn exchange(&self, chosen: Move, alpha: Int, beta: Int) -> Int {
        value(self, chosen, alpha, beta)
    }

    #[inline(always)]
    pub fn loses_material(&self, chosen: Move) -> bool {
        self.exchange(chosen, -1, 0) < 0
    }
}

#[inline(never)]
fn value(board: &Board, chosen: Move, alpha: Int, beta: Int) -> Int {
    play_out(board, chosen, alpha, beta).value
}

/// The balance and the window are always those of the side that has just captured.
#[inline(always)]
pub fn play_out(board: &Board, chosen: Move, mut alpha: Int, mut beta: Int) -> Exchange {
    let square = chosen.to();
    let mut occupied = board.state.occupied ^ bit(chosen.from());
    let mut balance = VALUE[board.victim(chosen)];
    let mut at_risk = VALUE[board.piece_on(chosen.from())];
    if chosen.is_promotion() {
        at_risk = VALUE[chosen.kind()];
        balance += at_risk - VALUE[PAWN];
    } else if chosen.kind() == EN_PASSANT {
        occupied ^= bit(passed_pawn_square(square, board.side));
    }
    let promotion = member(BACK_RANKS, square) * (VALUE[QUEEN] - VALUE[PAWN]);
    let mut side = board.side;
    let mut probes = 0;
    loop {
        // The opponent may stop here, and at best takes the piece at risk for nothing.
        beta = balance.clamp(alpha, beta);
        if beta == alpha || balance - at_risk - promotion >= beta {
            break;
        }
        probes += 1;
        let pieces = takers(board, opponent(side), square, occupied);
        if pieces == 0 {
            break;
        }
        let kind = cheapest(board, pieces, opponent(side));
        occupied ^= bit(first(pieces & board.sets[kind + opponent(side)]));
        if kind == KING && takers(board, side, square, occupied) != 0 {
            break;
        }
        let gain = if kind == PAWN { promotion } else { 0 };
        balance = at_risk + gain - balance;
        at_risk = VALUE[kind] + gain;
        let old_alpha = alpha;
        alpha = -beta;
        beta = -old_alpha;
        side = opponent(side);
    }
    let value = if side == board.side { beta } else { -beta };
    Exchange { value, probes }
}

/// The pieces of `side` that are still on the board and can capture on `square`.
#[inline(never)]
fn takers(board: &Board, side: Int, square: Int, occupied: u64) -> u64 {
    board.attackers(side, square, occupied) & occupied
}

/// The least valuable kind among some pieces of `side`.
#[inline(always)]
fn cheapest(board: &Board, pieces: u64, side: Int) -> Int {
    let mut kind = PAWN;
    while kind <= QUEEN {
        if pieces & board.sets[kind + side] != 0 {
            return kind;
        }
        kind += ROOK - BISHOP;
    }
    KING
}
