//! Whether a move leaves the king safe, decided without making it.

use crate::geometry::{NO_DIRECTION, ONE_RANK, Square, direction, reaches, step};
use crate::moves::Move;
use crate::pieces::{EMPTY, KING, PAWN, PieceSet, slides};
use crate::position::Position;

/// The pieces whose moves have to pass [`is_safe`]. All moves of the others are legal.
pub fn suspects(position: &Position, pinned: PieceSet) -> PieceSet {
    if position.in_check() {
        PieceSet::ALL
    } else {
        pinned.with(PieceSet::KING)
    }
}

/// Whether our king is out of check after a move other than castling or en passant.
#[inline(never)]
pub fn is_safe(position: &Position, pinned: PieceSet, from: Square, to: Square) -> bool {
    let king = position.ours().king();
    if from == king {
        return position.their_cover(to).is_empty() && !is_behind_king(position, king, to);
    }
    if pinned.has(position.slots[from]) && direction(king, from) != direction(king, to) {
        return false;
    }
    let checkers = position.their_cover(king);
    if checkers.is_empty() {
        return true;
    }
    if checkers.rest().any() {
        return false;
    }
    let checker = position.theirs().squares[checkers.first()];
    let line = direction(king, checker);
    to == checker
        || (line != NO_DIRECTION && direction(king, to) == line && direction(to, checker) == line)
}

/// Whether only the king's own body hides `to` from a piece that checks it.
fn is_behind_king(position: &Position, king: Square, to: Square) -> bool {
    let enemy = position.theirs();
    let mut checkers = position.their_cover(king).among(enemy.sliders);
    while checkers.any() {
        if direction(enemy.squares[checkers.first()], king) == direction(king, to) {
            return true;
        }
        checkers = checkers.rest();
    }
    false
}

/// Whether the pawn on `from` may capture en passant, which empties two squares at once.
pub fn is_safe_en_passant(position: &Position, pinned: PieceSet, from: Square) -> bool {
    let to = position.en_passant;
    let victim = to - position.side.signed(ONE_RANK);
    let king = position.ours().king();
    if position.checkers() == PieceSet::only(position.slots[victim]) {
        if pinned.has(position.slots[from]) && direction(king, from) != direction(king, to) {
            return false;
        }
    } else if !is_safe(position, pinned, from, to) {
        return false;
    }
    let line = direction(king, victim);
    if line == NO_DIRECTION {
        return true;
    }
    let mut square = step(king, line);
    while square >= 0 && square != to {
        let piece = position.board[square];
        if piece != EMPTY && square != from && square != victim {
            let hostile = position.side.signed(piece) < 0;
            return !(hostile && slides(piece) && reaches(piece, square, king));
        }
        square = step(square, line);
    }
    true
}

/// Whether a quiet move from another position is legal here.
///
/// Castling and a pawn's double step are never recognised.
#[inline(never)]
pub fn is_legal_quiet(position: &Position, pinned: PieceSet, candidate: Move) -> bool {
    let from = candidate.origin();
    let to = candidate.target();
    let kind = position.side.signed(position.board[from]);
    if kind <= 0 || position.board[to] != EMPTY {
        return false;
    }
    let possible = if kind == PAWN {
        to == from + position.side.signed(ONE_RANK) && !super::is_last_rank(to)
    } else {
        position.our_cover(to).has(position.slots[from])
    };
    let suspect = kind == KING || pinned.any() || position.in_check();
    possible && (!suspect || is_safe(position, pinned, from, to))
}
