//! Endings where the sum of the terms misleads: those that cannot be won, and those that only need
//! the king driven to the edge.

use ironmate_bitboard::chess::{BISHOP, BLACK, KING, KNIGHT, LIGHT_SQUARES, PAWN, WHITE, opponent};
use ironmate_machine::cray::Int;

use crate::board::Board;
use crate::tables::{CENTRALITY, NEARNESS, VALUE, pair};

/// Without pawns, a lead in non-pawn pieces must be at least this to win.
const WINNING_LEAD: Int = 400;
/// What is left of a score that cannot be turned into a win.
const DRAWISH_DIVISOR: Int = 8;
const TO_THE_EDGE: Int = 8;
const KINGS_NEAR: Int = 10;
const TO_THE_CORNER: Int = 30;

/// What to add to the `raw` score of the side to move.
#[inline(always)]
pub fn correction(board: &Board, raw: Int) -> Int {
    if board.pieces[PAWN + WHITE] != 0 && board.pieces[PAWN + BLACK] != 0 {
        0
    } else {
        pawnless_correction(board, raw)
    }
}

#[inline(never)]
fn pawnless_correction(board: &Board, raw: Int) -> Int {
    if board.lacks_mating_material() {
        return -raw;
    }
    let leader = if raw > 0 {
        board.side
    } else {
        opponent(board.side)
    };
    let force = board.state.force[leader];
    let lead = force - board.state.force[opponent(leader)];
    let has_two_knights = force == 2 * VALUE[KNIGHT];
    if board.pieces[PAWN + leader] == 0 && (lead < WINNING_LEAD || has_two_knights) {
        raw / DRAWISH_DIVISOR - raw
    } else if lead >= WINNING_LEAD {
        raw.signum() * pursuit(board, leader)
    } else {
        0
    }
}

/// How near `leader` is to cornering the enemy king.
fn pursuit(board: &Board, leader: Int) -> Int {
    let strong_king = board.scan.first(board.pieces[KING + leader]);
    let weak_king = board.scan.first(board.pieces[KING + opponent(leader)]);
    let mut bonus = TO_THE_EDGE * (6 - CENTRALITY[weak_king])
        + KINGS_NEAR * NEARNESS[pair(strong_king, weak_king)];
    if board.state.force[leader] == VALUE[BISHOP] + VALUE[KNIGHT] {
        // These two mate only in a corner of the bishop's colour: h1 or a8, or else a1 or h8.
        let corner = if board.pieces[BISHOP + leader] & LIGHT_SQUARES != 0 {
            7
        } else {
            0
        };
        let nearness =
            NEARNESS[pair(weak_king, corner)].max(NEARNESS[pair(weak_king, 63 - corner)]);
        bonus += TO_THE_CORNER * nearness;
    }
    bonus
}
