//! Telling sets of squares and moves from plain numbers. Registers have no types, so this is a guess.

use cozy_chess::{BitBoard, Piece, Square, get_bishop_rays, get_knight_moves, get_rook_rays};
use ironmate_bitboard::moves::{Move as GuestMove, PATH_BITS};

use super::Lane;
use crate::chess::{Move, Position};

/// No index or address is as large as this.
const LEAST_SET: u64 = 1 << 24;

/// What the words of a register are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Counts, indexes or anything else.
    Numbers,
    /// Sets of squares.
    Sets,
    /// Moves, on their way to the list.
    Moves,
    /// The bits of the vector mask.
    Mask,
}

impl Lane {
    /// Its word as a set of squares, in which a1 is the top bit.
    pub fn as_set(self) -> BitBoard {
        BitBoard(self.word.reverse_bits())
    }

    /// Its word as a move, if a piece of the side to move could make that on an empty board.
    pub fn as_move(self, position: &Position) -> Option<Move> {
        let (board, word) = (position.board(), GuestMove(self.word));
        let found = Move::between(word.from() as usize, word.to() as usize);
        let [from, to] = found.squares();
        let is_own = board.color_on(from) == Some(board.side_to_move());
        (self.word <= PATH_BITS && is_own && reach(board.piece_on(from)?, from).has(to))
            .then_some(found)
    }
}

/// Pawns and kings are left to scalar code.
fn reach(piece: Piece, from: Square) -> BitBoard {
    match piece {
        Piece::Knight => get_knight_moves(from),
        Piece::Bishop => get_bishop_rays(from),
        Piece::Rook => get_rook_rays(from),
        Piece::Queen => get_bishop_rays(from) | get_rook_rays(from),
        Piece::Pawn | Piece::King => BitBoard::EMPTY,
    }
}

/// Whether some word is too large for a number.
pub(super) fn are_sets(lanes: &[Lane]) -> bool {
    (lanes.iter()).any(|lane| lane.word.cast_signed().unsigned_abs() >= LEAST_SET)
}

/// Whether they are moves, but for one lane that may only pad the vector.
pub(super) fn are_moves(lanes: &[Lane], position: &Position) -> bool {
    let moves = lanes.iter().filter_map(|it| it.as_move(position)).count();
    moves > 0 && moves + 1 >= lanes.len()
}
