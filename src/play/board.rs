//! The board, as both interfaces draw it.

use cozy_chess::{Color, File, Rank, Square};

use crate::chess::Position;
use crate::game::Side;

/// The squares, row by row from the top, as `viewpoint` sees them.
pub(super) fn rows(viewpoint: Side) -> [[Square; 8]; 8] {
    let (mut ranks, mut files) = (Rank::ALL, File::ALL);
    match viewpoint {
        Side::White => ranks.reverse(),
        Side::Black => files.reverse(),
    }
    ranks.map(|rank| files.map(|file| Square::new(file, rank)))
}

/// A capital for a white piece, so that the board reads without colour, and a dot for none.
pub(super) fn letter(position: &Position, square: Square) -> char {
    let board = position.board();
    let letter = board.piece_on(square).map_or('.', char::from);
    match board.color_on(square) {
        Some(Color::White) => letter.to_ascii_uppercase(),
        _ => letter,
    }
}
