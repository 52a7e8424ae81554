//! Pinned and hanging men.

use ironmate_bitboard::chess::{PAWN, bit, pawn_attacks};
use ironmate_machine::cray::Int;

use super::{Terms, View};
use crate::bits::is_several;
use crate::board::Board;
use crate::generate::pinned_men;

const PINNED_OFFICER: Int = 18;
const PINNED_PAWN: Int = 4;
const HANGING_OFFICER: Int = 14;
const HANGING_PAWN: Int = 6;
/// One move seldom saves two officers.
const SEVERAL_HANGING: Int = 30;

#[inline(always)]
pub fn score(board: &Board, view: &View, terms: &mut Terms) {
    let pawns = board.pieces[PAWN + view.side];
    let officers = board.men[view.side] ^ pawns ^ bit(view.king);

    let pinned = pinned_men(view.scan, board, view.side, view.king);
    if pinned != 0 {
        terms.pinned_men -= PINNED_OFFICER * view.census.count(pinned & officers)
            + PINNED_PAWN * view.census.count(pinned & pawns);
    }

    let loose = board.attacks.combined[view.enemy] & !board.attacks.combined[view.side];
    let hanging = officers & (loose | pawn_attacks(board.pieces[PAWN + view.enemy], view.enemy));
    terms.hanging_men -= HANGING_OFFICER * view.census.count(hanging)
        + HANGING_PAWN * view.census.count(loose & pawns);
    if is_several(hanging) {
        terms.hanging_men -= SEVERAL_HANGING;
    }
}
