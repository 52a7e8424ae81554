//! Moves that neither capture nor promote, piece by piece.

use ironmate_bitboard::chess::{BACK_RANKS, FILE_A, PAWN, bit, file_of, opponent, pawn_step};
use ironmate_machine::cray::Int;

use super::legality::{castling_squares, double_steps, pin_mask, single_steps};
use crate::bits::Scan;
use crate::board::Board;
use crate::moves::{CASTLING, Move, MoveList, PLAIN};

#[inline(always)]
pub fn list(scan: Scan, board: &Board, pinned: u64, wanted: u64, list: &mut MoveList) {
    let side = board.side;
    let king = board.state.king;
    let pawns = board.pieces[PAWN + side];
    let open = wanted & !board.occupied;
    push_from(scan, king, castling_squares(board) & wanted, CASTLING, list);

    let mut non_pawns = board.by_side[side] ^ pawns ^ bit(king);
    while non_pawns != 0 {
        let from = scan.first(non_pawns);
        non_pawns ^= bit(from);
        let targets = board.attacks.from[from] & open & pin_mask(board, pinned, from);
        push_from(scan, from, targets, PLAIN, list);
    }

    let free_pawns = pawns & (!pinned | FILE_A >> file_of(king));
    push_steps(scan, board, free_pawns, open & !BACK_RANKS, list);

    let safe = open & !board.attacks.combined[opponent(side)];
    push_from(scan, king, board.attacks.from[king] & safe, PLAIN, list);
}

/// The single and double steps of `pawns` that end on `targets`.
#[inline(always)]
pub fn push_steps(scan: Scan, board: &Board, pawns: u64, targets: u64, list: &mut MoveList) {
    let step = pawn_step(board.side);
    let steps = single_steps(board, pawns);
    push_by(scan, 2 * step, double_steps(board, steps) & targets, list);
    push_by(scan, step, steps & targets, list);
}

#[inline(always)]
fn push_from(scan: Scan, from: Int, mut targets: u64, kind: Int, list: &mut MoveList) {
    while targets != 0 {
        let to = scan.first(targets);
        targets ^= bit(to);
        list.push(Move::new(from, to, kind), 0);
    }
}

#[inline(always)]
fn push_by(scan: Scan, step: Int, mut targets: u64, list: &mut MoveList) {
    while targets != 0 {
        let to = scan.first(targets);
        targets ^= bit(to);
        list.push(Move::new(to - step, to, PLAIN), 0);
    }
}
