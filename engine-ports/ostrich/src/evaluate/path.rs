//! The four routines that depend on the path from the root, and not on the position alone.

use ironmate_machine::nova::Int;

use super::in_ending;
use crate::geometry::reaches;
use crate::moves::Move;
use crate::pieces::QUEEN;
use crate::position::{Made, Position};

const CASTLING: Int = 35;
const MOVED_TWICE_IN_OPENING: Int = -8;
const MOVED_BEFORE_CASTLING: Int = -15;
const MOVED_BACK: Int = -10;
const TWO_MOVES_FOR_ONE: Int = -6;
const EARLY_QUEEN: Int = -15;
/// The ply of the game that is White's eighth move.
const EIGHTH_MOVE: Int = 14;

/// The material at the top of the tree.
#[derive(Default)]
pub struct Root {
    pub white_material: Int,
    pub black_material: Int,
}

/// Rewards the side that is ahead for even exchanges since the root. The score is White's.
#[inline(always)]
pub fn material_ratio(position: &Position, root: &Root) -> Int {
    let lead = position.material_balance();
    if lead == 0 {
        return 0;
    }
    let white_lost = root.white_material - position.armies.white.material;
    let black_lost = root.black_material - position.armies.black.material;
    let bonus = white_lost.min(black_lost).max(0) >> 5;
    if lead > 0 { bonus } else { -bonus }
}

/// Rewards the move just made if it castles.
pub fn castling(made: &Made) -> Int {
    if made.is_castling() { CASTLING } else { 0 }
}

/// Penalises the four ways in which the quiet move just made may have wasted time.
pub fn tempi(position: &Position, made: &Made, in_opening: bool) -> Int {
    let mut score = 0;
    if made.castling != position.castling && !made.is_castling() {
        score += MOVED_BEFORE_CASTLING;
    }
    if made.previous.target() == made.played.origin() && made.previous != Move::NONE {
        let start = made.previous.origin();
        let end = made.played.target();
        if in_opening && !in_ending(position, position.side) {
            score += MOVED_TWICE_IN_OPENING;
        }
        if end == start {
            score += MOVED_BACK;
        } else if reaches(made.piece, start, end) {
            score += TWO_MOVES_FOR_ONE;
        }
    }
    score
}

/// Penalises the quiet move just made if it is the queen's, before the eighth move of the game.
pub fn early_queen(position: &Position, made: &Made, game_ply: Int) -> Int {
    if made.piece.abs() == QUEEN && game_ply < EIGHTH_MOVE && !in_ending(position, position.side) {
        EARLY_QUEEN
    } else {
        0
    }
}
