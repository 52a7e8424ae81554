//! Reading a position, and kinds of pieces, from the protocol.

use ironmate_machine::cray::{Int, Table};
use ironmate_protocol::cray::{EMPTY, Setup};

use crate::chess::{
    BISHOP, BLACK, KING, KNIGHT, MISSING, PAWN, QUEEN, ROOK, WHITE, file_of, opponent, rank_of,
};

/// By the protocol's kind of piece, ours.
pub static KIND_OF: Table<Int, 7> = Table([MISSING, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING]);

/// The protocol's number for one of our kinds, or its `EMPTY` for anything else.
pub fn protocol_kind(kind: Int) -> Int {
    for given in 1..7 {
        if KIND_OF[given] == kind {
            return given;
        }
    }
    EMPTY
}

/// Whose turn it is.
pub fn side_to_move(setup: &Setup) -> Int {
    if setup.white_to_move { WHITE } else { BLACK }
}

/// The piece on a square, or [`MISSING`].
pub fn piece_on(setup: &Setup, square: Int) -> Int {
    let given = setup.squares[square];
    let side = if given < 0 { BLACK } else { WHITE };
    KIND_OF[given.abs()] + side
}

/// Whether the side that has just moved is in check. Ask before the board is touched, so that a
/// bad position does not cost the game in hand.
pub fn king_can_be_taken(setup: &Setup) -> bool {
    let side = side_to_move(setup);
    let mut king = 0;
    while piece_on(setup, king) != KING + opponent(side) {
        king += 1;
    }
    for square in 0..64 {
        if attacks(setup, side, square, king) {
            return true;
        }
    }
    false
}

/// Whether `side` has a piece on `from` who attacks `to`.
fn attacks(setup: &Setup, side: Int, from: Int, to: Int) -> bool {
    let files = file_of(to) - file_of(from);
    let ranks = rank_of(to) - rank_of(from);
    let straight = files == 0 || ranks == 0;
    let diagonal = files.abs() == ranks.abs();
    let step = 8 * ranks.signum() + files.signum();
    // The other side's pieces, and missing ones, come to no kind.
    match piece_on(setup, from) - side {
        KING => files.abs().max(ranks.abs()) == 1,
        PAWN => files.abs() == 1 && ranks == 1 - 2 * side,
        KNIGHT => (files * ranks).abs() == 2,
        BISHOP => diagonal && first_blocker(setup, from, step) == to,
        ROOK => straight && first_blocker(setup, from, step) == to,
        QUEEN => (straight || diagonal) && first_blocker(setup, from, step) == to,
        _ => false,
    }
}

/// The square of the first piece after `from`, on a line that has one.
fn first_blocker(setup: &Setup, from: Int, step: Int) -> Int {
    let mut square = from + step;
    while setup.squares[square] == EMPTY {
        square += step;
    }
    square
}
