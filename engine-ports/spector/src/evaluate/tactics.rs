//! Pinned and hanging pieces.

use ironmate_bitboard::chess::{PAWN, bit, pawn_attacks};
use ironmate_machine::cray::Int;

use super::{Terms, View};
use crate::bits::is_several;
use crate::board::Board;
use crate::generate::pinned_pieces;

const PINNED_PIECE: Int = 18;
const PINNED_PAWN: Int = 4;
const HANGING_PIECE: Int = 14;
const HANGING_PAWN: Int = 6;
/// The penalty for two or more hanging pieces, since one move seldom saves both.
const SEVERAL_HANGING: Int = 30;

#[inline(always)]
pub fn score(board: &Board, view: &View, terms: &mut Terms) {
    let pawns = board.pieces[PAWN + view.side];
    let non_pawns = board.by_side[view.side] ^ pawns ^ bit(view.king);

    let pinned = pinned_pieces(view.scan, board, view.side, view.king);
    if pinned != 0 {
        terms.pinned_pieces -= PINNED_PIECE * view.pop_count.count(pinned & non_pawns)
            + PINNED_PAWN * view.pop_count.count(pinned & pawns);
    }

    let loose = board.attacks.combined[view.enemy] & !board.attacks.combined[view.side];
    let hanging = non_pawns & (loose | pawn_attacks(board.pieces[PAWN + view.enemy], view.enemy));
    terms.hanging_pieces -= HANGING_PIECE * view.pop_count.count(hanging)
        + HANGING_PAWN * view.pop_count.count(loose & pawns);
    if is_several(hanging) {
        terms.hanging_pieces -= SEVERAL_HANGING;
    }
}
