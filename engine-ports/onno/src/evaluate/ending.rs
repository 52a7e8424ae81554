//! Endings that a sum of weights misjudges. These rules are not tuned.

use ironmate_bitboard::chess::{
    BISHOP, BLACK, KNIGHT, LIGHT_SQUARES, PAWN, QUEEN, ROOK, WHITE, count, distance, file_of,
    opponent, rank_of,
};
use ironmate_machine::cray::Int;

use super::phase;
use crate::board::Board;

/// The rules apply at this phase and below.
const LATE_PHASE: Int = 12;
/// The lead in non-pawn pieces, counted in pawns, that wins without a pawn.
const WINNING_LEAD: Int = 4;

/// White's `score`, shrunk if the leader can hardly win and raised as it corners a bare king.
#[inline(always)]
pub fn corrected(board: &Board, score: Int) -> Int {
    if phase(board) > LATE_PHASE || score == 0 {
        score
    } else if score > 0 {
        for_leader(board, WHITE, score)
    } else {
        -for_leader(board, BLACK, -score)
    }
}

#[inline(never)]
fn for_leader(board: &Board, leader: Int, lead: Int) -> Int {
    let trailer = opponent(leader);
    let force = non_pawn_material(board, leader);
    let resistance = non_pawn_material(board, trailer);
    let bishops = board.both(BISHOP);
    if board.sets[PAWN + leader] == 0 {
        let two_knights = force == 6 && count(board.sets[KNIGHT + leader]) == 2;
        if force - resistance < WINNING_LEAD || two_knights {
            return lead / 8;
        }
    }
    if force - resistance >= WINNING_LEAD && board.sets[PAWN + trailer] == 0 {
        return lead + mop_up(board, leader, force);
    }
    let opposite = count(bishops) == 2 && count(bishops & LIGHT_SQUARES) == 1;
    if opposite && force == 3 && resistance == 3 {
        return lead / 2;
    }
    lead
}

#[inline(always)]
fn non_pawn_material(board: &Board, side: Int) -> Int {
    3 * count(board.sets[KNIGHT + side] | board.sets[BISHOP + side])
        + 5 * count(board.sets[ROOK + side])
        + 9 * count(board.sets[QUEEN + side])
}

/// The mop-up bonus, which grows as the kings meet and the bare king nears a mating corner.
#[inline(always)]
fn mop_up(board: &Board, leader: Int, force: Int) -> Int {
    let hunted = board.king(opponent(leader));
    let file = file_of(hunted);
    let rank = rank_of(hunted);
    let bishops = board.sets[BISHOP + leader];
    let outwards = if force != 6 || count(bishops) != 1 {
        ((2 * file - 7).abs() + (2 * rank - 7).abs()) / 2
    } else if bishops & LIGHT_SQUARES != 0 {
        2 * (file - rank).abs()
    } else {
        2 * (file + rank - 7).abs()
    };
    20 * outwards + 12 * (7 - distance(board.king(leader), hunted))
}

/// Whether the rules leave the score alone, whichever side leads.
pub fn is_linear(board: &Board) -> bool {
    corrected(board, 100) == 100 && corrected(board, -100) == -100
}
