//! Castling, by a king that is not in check.

use ironmate_machine::cray::Int;

use super::methods;
use crate::board::{Board, rook_post};
use crate::chess::{BACK_RANKS, bit, opponent};
use crate::moves::{CASTLING, Move, MoveList};

/// Lists the castlings that [`is_possible`] allows.
#[inline(always)]
pub fn list_possible(board: &Board, list: &mut MoveList, mut end: Int) -> Int {
    if !has_rights(board) {
        return end;
    }
    let king = board.king(board.side);
    let short = Move::new(king, king + 2, CASTLING);
    if is_possible(board, short) {
        list[end] = short.0;
        end += 1;
    }
    let long = Move::new(king, king - 2, CASTLING);
    if is_possible(board, long) {
        list[end] = long.0;
        end += 1;
    }
    end
}

/// Lists those that have a right and a clear way, safe or not.
#[inline(always)]
pub fn list_open(board: &Board, list: &mut MoveList, mut end: Int) -> Int {
    if !has_rights(board) {
        return end;
    }
    let king = board.king(board.side);
    if is_open(board, king, true) {
        list[end] = Move::new(king, king + 2, CASTLING).0;
        end += 1;
    }
    if is_open(board, king, false) {
        list[end] = Move::new(king, king - 2, CASTLING).0;
        end += 1;
    }
    end
}

/// Whether the king has the right to castle, and a clear and safe way.
#[inline(never)]
pub fn is_possible(board: &Board, castling: Move) -> bool {
    let enemy = opponent(board.side);
    is_open(board, castling.from(), castling.to() > castling.from())
        && methods::attackers(board, enemy, rook_post(castling), board.state.occupied) == 0
}

#[inline(always)]
fn has_rights(board: &Board) -> bool {
    board.state.rights & board.state.own & BACK_RANKS != 0
}

#[inline(always)]
fn is_open(board: &Board, square: Int, short: bool) -> bool {
    let king = bit(square);
    let rook = if short { king >> 3 } else { king << 4 };
    // Between two bits lie the ones of their difference, but for the lower bit itself.
    let between = if short {
        king - rook - rook
    } else {
        rook - king - king
    };
    between & board.state.occupied | (king | rook) & !board.state.rights == 0
}
