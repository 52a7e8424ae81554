//! Where the king stands, and the pawns before it.

use ironmate_bitboard::chess::{KING, PAWN, beside, count, forward, opponent, place};
use ironmate_machine::cray::Int;

use super::Pawns;
use super::layout::{BARE_FILES, FAR_SHIELD, NEAR_SHIELD, PIECE_SQUARE, STORM, Scores};
use crate::board::Board;

#[inline(always)]
pub fn placement(board: &Board, side: Int, scores: &Scores) -> i64 {
    scores[PIECE_SQUARE + place(KING + side, board.king(side))]
}

#[inline(always)]
pub fn shelter(board: &Board, pawns: &Pawns, side: Int, scores: &Scores) -> i64 {
    let king = board.sets[KING + side];
    let own = board.sets[PAWN + side];
    let wing = king | beside(king);
    let near = forward(wing, side);
    let far = forward(near, side);
    let storm = board.sets[PAWN + opponent(side)] & (far | forward(far, side));
    scores[NEAR_SHIELD + count(own & (wing | near))]
        + scores[FAR_SHIELD + count(own & far)]
        + scores[BARE_FILES + count(wing & !pawns.files[side])]
        + scores[STORM + count(storm)]
}
