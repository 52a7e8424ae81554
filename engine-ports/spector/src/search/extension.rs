//! The moves that are searched deeper than their fellows.

use ironmate_bitboard::chess::{MISSING, PAWN, RANK_1, RANK_8, bit, opponent};
use ironmate_machine::cray::Int;

use crate::bits::contains;
use crate::board::Board;
use crate::moves::{CASTLING, Move};
use crate::tables::VALUE;

/// A pawn that has just moved can be on only one of these: its own seventh.
const SEVENTH_RANKS: u64 = RANK_1 >> 8 | RANK_8 << 8;
/// A capture wins back a piece whose worth is this near: a knight for a bishop will do.
const EVEN_TRADE: Int = 50;

/// The plies that the move just made has earned. Reasons do not add up: the best of them counts.
#[inline(always)]
pub fn extension(board: &Board, made: Move, is_single_reply: bool) -> Int {
    if board.is_in_check() {
        // In castling it is the rook that checks, and it has moved too.
        let is_direct = board.state.checkers == bit(made.to()) || made.kind() == CASTLING;
        if is_direct { 1 } else { 2 }
    } else {
        Int::from(is_single_reply || is_pawn_to_seventh(board, made) || is_recapture(board, made))
    }
}

#[inline(always)]
fn is_pawn_to_seventh(board: &Board, made: Move) -> bool {
    contains(
        SEVENTH_RANKS & board.pieces[PAWN + opponent(board.side)],
        made.to(),
    )
}

/// Whether the move took a piece that had just taken as much.
#[inline(always)]
fn is_recapture(board: &Board, made: Move) -> bool {
    let ply = board.ply;
    board.state.taken != MISSING
        && ply >= 2
        && board.path[ply - 2].to() == made.to()
        && (VALUE[board.state.taken] - VALUE[board.earlier[ply - 1].taken]).abs() <= EVEN_TRADE
}
