//! Pawn moves. Shifting the bitboard moves all the pawns at once.

use ironmate_machine::cray::{Int, Table};

use crate::board::{Board, EN_PASSANT_RANKS};
use crate::chess::{
    BACK_RANKS, BISHOP, KNIGHT, PAWN, QUEEN, RANK_1, RANK_8, ROOK, bit, east, first, forward,
    pawn_step, west,
};
use crate::moves::{DOUBLE_STEP, EN_PASSANT, Move, MoveList, PLAIN};

/// By side, the rank that a double step ends on.
static FOURTH_RANK: Table<u64, 2> = Table([RANK_1 >> 24, RANK_8 << 24]);

/// Lists the captures of the pieces on `victims`, the promotions on the empty squares `open`, and
/// any capture en passant.
#[inline(always)]
pub fn captures(board: &Board, victims: u64, open: u64, list: &mut MoveList, mut end: Int) -> Int {
    let ahead = forward(board.bitboards[PAWN + board.side], board.side);
    let passed_over = board.state.rights & EN_PASSANT_RANKS;
    let targets = victims | passed_over;
    let eastward = east(ahead) & targets;
    let westward = west(ahead) & targets;
    let promoting = ahead & open & BACK_RANKS;
    if eastward | westward | promoting != 0 {
        let step = pawn_step(board.side);
        end = list_captures(eastward, step + 1, passed_over, list, end);
        end = list_captures(westward, step - 1, passed_over, list, end);
        end = list_captures(promoting, step, 0, list, end);
    }
    end
}

/// Lists the single and double steps to the empty squares `open`, but no promotions.
#[inline(always)]
pub fn steps(board: &Board, open: u64, list: &mut MoveList, end: Int) -> Int {
    let side = board.side;
    let single = forward(board.bitboards[PAWN + side], side) & !board.state.occupied;
    let double = forward(single, side) & FOURTH_RANK[side];
    let step = pawn_step(side);
    let middle = list_steps(double & open, step + step, DOUBLE_STEP, list, end);
    list_steps(single & open & !BACK_RANKS, step, PLAIN, list, middle)
}

#[inline(always)]
fn list_steps(mut targets: u64, step: Int, kind: Int, list: &mut MoveList, mut end: Int) -> Int {
    while targets != 0 {
        let to = first(targets);
        targets ^= bit(to);
        list[end] = Move::stepping(to, step, kind).0;
        end += 1;
    }
    end
}

#[inline(always)]
fn list_captures(
    mut targets: u64,
    step: Int,
    passed_over: u64,
    list: &mut MoveList,
    mut end: Int,
) -> Int {
    while targets != 0 {
        let to = first(targets);
        targets ^= bit(to);
        if bit(to) & (BACK_RANKS | passed_over) == 0 {
            list[end] = Move::stepping(to, step, PLAIN).0;
            end += 1;
        } else {
            end = list_special(to - step, to, list, end);
        }
    }
    end
}

#[inline(never)]
fn list_special(from: Int, to: Int, list: &mut MoveList, end: Int) -> Int {
    if bit(to) & BACK_RANKS == 0 {
        list[end] = Move::new(from, to, EN_PASSANT).0;
        return end + 1;
    }
    list[end] = Move::new(from, to, QUEEN).0;
    list[end + 1] = Move::new(from, to, KNIGHT).0;
    list[end + 2] = Move::new(from, to, ROOK).0;
    list[end + 3] = Move::new(from, to, BISHOP).0;
    end + 4
}

/// Whether a pawn of the side to move, standing on the move's origin, can make it.
pub fn can_make(board: &Board, wanted: Move) -> bool {
    let side = board.side;
    let empty = !board.state.occupied;
    let ahead = forward(bit(wanted.from()), side);
    let attacked = east(ahead) | west(ahead);
    let usual = ahead & empty | attacked & board.enemy();
    let targets = match wanted.kind() {
        PLAIN => usual & !BACK_RANKS,
        DOUBLE_STEP => forward(ahead & empty, side) & empty & FOURTH_RANK[side],
        EN_PASSANT => attacked & board.state.rights & EN_PASSANT_RANKS,
        KNIGHT | BISHOP | ROOK | QUEEN => usual & BACK_RANKS,
        _ => 0,
    };
    targets & bit(wanted.to()) != 0
}
