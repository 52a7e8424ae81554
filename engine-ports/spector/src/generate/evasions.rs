//! The answers to a check: the king moves, the checker is taken, or a piece steps between.

use ironmate_bitboard::chess::{BACK_RANKS, KING, PAWN, bit, opponent};

use super::capture_merit;
use super::captures::{promote, take, take_en_passant};
use super::quiet::push_steps;
use crate::bits::{Scan, is_several};
use crate::board::Board;
use crate::moves::{Move, MoveList, PLAIN};
use crate::tables::{BETWEEN, BEYOND, pair};

#[inline(always)]
pub fn list(scan: Scan, board: &Board, pinned: u64, list: &mut MoveList) {
    king_evasions(scan, board, list);
    if is_several(board.state.checkers) {
        return;
    }
    let king = board.state.king;
    let checker = scan.first(board.state.checkers);
    // A pinned piece's line meets the checker's only at the king.
    let helpers = board.by_side[board.side] & !(pinned | bit(king));
    take(scan, board, helpers, 0, checker, list);
    if board.state.passed != 0 {
        take_en_passant(board, list);
    }
    let gap = BETWEEN[pair(king, checker)];
    if gap != 0 {
        interpose(scan, board, helpers, gap, list);
    }
}

#[inline(always)]
fn king_evasions(scan: Scan, board: &Board, list: &mut MoveList) {
    let king = board.state.king;
    let barred = board.by_side[board.side] | board.attacks.combined[opponent(board.side)];
    let mut refuges = board.attacks.from[king] & !barred;
    // The tables stop a slider at the king, which would not be safe one step further on.
    let mut sliders = board.state.checkers & board.state.sliders;
    while sliders != 0 {
        let slider = scan.first(sliders);
        sliders ^= bit(slider);
        refuges &= !BEYOND[pair(slider, king)];
    }
    while refuges != 0 {
        let to = scan.first(refuges);
        refuges ^= bit(to);
        list.push(
            Move::new(king, to, PLAIN),
            capture_merit(KING, board.squares[to]),
        );
    }
}

#[inline(always)]
fn interpose(scan: Scan, board: &Board, helpers: u64, gap: u64, list: &mut MoveList) {
    let pawns = helpers & board.pieces[PAWN + board.side];
    push_steps(scan, board, pawns, gap & !BACK_RANKS, list);
    promote(scan, board, pawns, gap, list);
    let mut squares = gap & board.attacks.combined[board.side];
    while squares != 0 {
        let to = scan.first(squares);
        squares ^= bit(to);
        let mut non_pawns = board.attacks.to[to] & (helpers ^ pawns);
        while non_pawns != 0 {
            let from = scan.first(non_pawns);
            non_pawns ^= bit(from);
            list.push(Move::new(from, to, PLAIN), 0);
        }
    }
}
