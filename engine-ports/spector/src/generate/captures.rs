//! Captures and promotions, victim by victim.

use ironmate_bitboard::chess::{BACK_RANKS, MISSING, PAWN, bit, opponent, pawn_step};
use ironmate_machine::cray::Int;

use super::legality::{may_take_en_passant, pin_mask, single_steps};
use super::{capture_merit, push_promotions};
use crate::bits::{Scan, contains};
use crate::board::Board;
use crate::moves::{EN_PASSANT, Move, MoveList, PLAIN};

#[inline(always)]
pub fn list(scan: Scan, board: &Board, pinned: u64, list: &mut MoveList) {
    let side = board.side;
    let own = board.by_side[side];
    let guarded = board.attacks.combined[opponent(side)];
    let mut victims = board.attacks.combined[side] & board.by_side[opponent(side)];
    promote(
        scan,
        board,
        board.pieces[PAWN + side] & !pinned,
        BACK_RANKS,
        list,
    );
    while victims != 0 {
        let to = scan.first(victims);
        victims ^= bit(to);
        let barred = if contains(guarded, to) {
            bit(board.state.king)
        } else {
            0
        };
        take(scan, board, own ^ barred, pinned, to, list);
    }
    if board.state.passed != 0 {
        take_en_passant(board, list);
    }
}

/// The promotions of `pawns` by a step to one of `targets`.
#[inline(always)]
pub fn promote(scan: Scan, board: &Board, pawns: u64, targets: u64, list: &mut MoveList) {
    let mut arrivals = single_steps(board, pawns) & targets & BACK_RANKS;
    while arrivals != 0 {
        let to = scan.first(arrivals);
        arrivals ^= bit(to);
        push_promotions(to - pawn_step(board.side), to, MISSING, list);
    }
}

/// The captures on one square by any of `pieces`.
#[inline(always)]
pub fn take(scan: Scan, board: &Board, pieces: u64, pinned: u64, to: Int, list: &mut MoveList) {
    let victim = board.squares[to];
    let mut captors = board.attacks.to[to] & pieces;
    while captors != 0 {
        let from = scan.first(captors);
        captors ^= bit(from);
        let captor = board.squares[from];
        if !contains(pin_mask(board, pinned, from), to) {
            continue;
        }
        if contains(BACK_RANKS, to) && captor == PAWN + board.side {
            push_promotions(from, to, victim, list);
        } else {
            list.push(Move::new(from, to, PLAIN), capture_merit(captor, victim));
        }
    }
}

#[inline(never)]
pub fn take_en_passant(board: &Board, list: &mut MoveList) {
    let to = board.scan.first(board.state.passed);
    let mut captors = board.attacks.to[to] & board.pieces[PAWN + board.side];
    while captors != 0 {
        let from = board.scan.first(captors);
        captors ^= bit(from);
        if may_take_en_passant(board, from, to) {
            list.push(Move::new(from, to, EN_PASSANT), capture_merit(PAWN, PAWN));
        }
    }
}
