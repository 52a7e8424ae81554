//! The four routines that score one side's pawns.

use ironmate_machine::nova::{Int, Table};

use super::in_ending;
use crate::geometry::{D1, E1, ONE_RANK, Square, file, own_rank};
use crate::pieces::{PAWN, Side};
use crate::position::Position;
use crate::position::army::rank_bit;

const PAWN_IN_CENTRE: Int = 15;
const DOUBLED: Int = -18;

/// By the pawn's own rank.
static ADVANCEMENT: Table<Int, 8> = Table([0, 0, 1, 3, 6, 10, 15, 0]);
static PASSED: Table<Int, 8> = Table([0, 6, 8, 14, 26, 45, 70, 0]);

/// Rewards pawns on the four centre squares.
#[inline(never)]
pub fn central_pawns(position: &Position, side: Side) -> Int {
    let pawn = side.signed(PAWN);
    let mut score = 0;
    for rank in 3..=4 {
        if position.board[rank * ONE_RANK + D1] == pawn {
            score += PAWN_IN_CENTRE;
        }
        if position.board[rank * ONE_RANK + E1] == pawn {
            score += PAWN_IN_CENTRE;
        }
    }
    score
}

/// Rewards each pawn for how far it has come, doubly in the ending.
#[inline(never)]
pub fn pawn_advancement(position: &Position, side: Side) -> Int {
    let army = position.armies.of(side);
    let mut score = 0;
    for advance in 2..7 {
        let rank = if side == Side::WHITE {
            advance
        } else {
            7 - advance
        };
        score += army.pawn_rank_counts[rank] * ADVANCEMENT[advance];
    }
    doubled_in_ending(position, side, score)
}

/// Penalises each file that holds more than one pawn.
#[inline(never)]
pub fn doubled_pawns(position: &Position, side: Side) -> Int {
    let army = position.armies.of(side);
    let mut score = 0;
    for entry in 1..9 {
        let ranks = army.pawn_ranks[entry];
        if ranks & ranks.wrapping_sub(1) != 0 {
            score += DOUBLED;
        }
    }
    score
}

/// Rewards the pawns that no enemy pawn can stop by their advancement, doubly in the ending.
#[inline(never)]
pub fn passed_pawns(position: &Position, side: Side) -> Int {
    let army = position.armies.of(side);
    let mut score = 0;
    let mut pawns = army.pawns;
    while pawns.any() {
        let square = army.squares[pawns.first()];
        pawns = pawns.rest();
        if is_passed(position, side, square) {
            score += PASSED[own_rank(side, square)];
        }
    }
    doubled_in_ending(position, side, score)
}

/// Whether no enemy pawn stands ahead of a pawn, on its file or the next.
pub fn is_passed(position: &Position, side: Side, square: Square) -> bool {
    let guards = &position.armies.of(side.opponent()).pawn_ranks;
    let bit = rank_bit(square);
    let ahead = if side == Side::WHITE {
        (bit << 1).wrapping_neg()
    } else {
        bit - 1
    };
    let left = file(square);
    guards[left + 1] & ahead == 0 && guards[left] & ahead == 0 && guards[left + 2] & ahead == 0
}

fn doubled_in_ending(position: &Position, side: Side, score: Int) -> Int {
    if in_ending(position, side) {
        2 * score
    } else {
        score
    }
}
