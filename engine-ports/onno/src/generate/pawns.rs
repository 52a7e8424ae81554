//! The moves of pawns, found for all of them at once by shifts.

use ironmate_bitboard::chess::{
    BACK_RANKS, BISHOP, KNIGHT, PAWN, QUEEN, RANK_1, RANK_8, ROOK, WHITE, bit, east, first,
    forward, opponent, pawn_attacks, pawn_step, west,
};
use ironmate_machine::cray::Int;

use super::list_set;
use crate::board::Board;
use crate::moves::{DOUBLE_STEP, EN_PASSANT, Move, MoveList, PLAIN};

/// Lists the captures of `victims` that do not promote, and those en passant.
#[inline(always)]
pub fn captures(board: &Board, victims: u64, list: &mut MoveList, mut end: Int) -> Int {
    let side = board.side;
    let pawns = board.sets[PAWN + side];
    let ahead = forward(pawns, side) & !BACK_RANKS;
    let step = pawn_step(side);
    end = list_arrivals(west(ahead) & victims, step - 1, PLAIN, list, end);
    end = list_arrivals(east(ahead) & victims, step + 1, PLAIN, list, end);
    let passed = board.state.en_passant;
    if passed != 0 {
        let mut takers = pawns & pawn_attacks(passed, opponent(side));
        while takers != 0 {
            let from = first(takers);
            takers ^= bit(from);
            list[end] = Move::new(from, first(passed), EN_PASSANT).0;
            end += 1;
        }
    }
    end
}

/// Lists the steps to the empty squares `targets` that do not promote.
#[inline(always)]
pub fn steps(board: &Board, targets: u64, list: &mut MoveList, mut end: Int) -> Int {
    let side = board.side;
    let single = forward(board.sets[PAWN + side], side) & !(board.state.occupied | BACK_RANKS);
    let double = second_step(single, side);
    let step = pawn_step(side);
    end = list_arrivals(double & targets, 2 * step, DOUBLE_STEP, list, end);
    list_arrivals(single & targets, step, PLAIN, list, end)
}

/// Lists the promotions on `targets` to each kind from `lowest` to `highest`.
#[inline(always)]
pub fn promotions(
    board: &Board,
    targets: u64,
    lowest: Int,
    highest: Int,
    list: &mut MoveList,
    mut end: Int,
) -> Int {
    let side = board.side;
    let mut pawns = board.sets[PAWN + side] & forward(BACK_RANKS, opponent(side));
    while pawns != 0 {
        let from = first(pawns);
        pawns ^= bit(from);
        let reached = destinations(board, from) & targets;
        let mut kind = highest;
        while kind >= lowest {
            end = list_set(from, reached, kind, list, end);
            kind -= QUEEN - ROOK;
        }
    }
    end
}

/// Whether a move from the square of one of the mover's pawns is pseudo-legal.
#[inline(always)]
pub fn could_play(board: &Board, wanted: Move) -> bool {
    let side = board.side;
    let from = wanted.from();
    let empty = !board.state.occupied;
    let reached = match wanted.kind() {
        PLAIN => destinations(board, from) & !BACK_RANKS,
        DOUBLE_STEP => second_step(forward(bit(from), side) & empty, side) & empty,
        EN_PASSANT => pawn_attacks(bit(from), side) & board.state.en_passant,
        KNIGHT | BISHOP | ROOK | QUEEN => destinations(board, from) & BACK_RANKS,
        _ => 0,
    };
    reached & bit(wanted.to()) != 0
}

/// Where a pawn can go by one step or an ordinary capture.
#[inline(always)]
fn destinations(board: &Board, from: Int) -> u64 {
    forward(bit(from), board.side) & !board.state.occupied
        | pawn_attacks(bit(from), board.side) & board.enemy()
}

/// Where those pawns may go on to that have made their first step to `single`.
#[inline(always)]
fn second_step(single: u64, side: Int) -> u64 {
    let fourth_rank = if side == WHITE {
        RANK_1 >> 24
    } else {
        RANK_8 << 24
    };
    forward(single, side) & fourth_rank
}

/// Lists a move to each of `targets` from `step` before it.
#[inline(always)]
fn list_arrivals(mut targets: u64, step: Int, kind: Int, list: &mut MoveList, mut end: Int) -> Int {
    while targets != 0 {
        let to = first(targets);
        targets ^= bit(to);
        list[end] = Move::new(to - step, to, kind).0;
        end += 1;
    }
    end
}
