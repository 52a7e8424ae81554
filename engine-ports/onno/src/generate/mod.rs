//! Move generation, attack detection and exchanges.
//!
//! Moves are listed from a given word of the list, and the new end is returned. Except for those
//! of `list_legal`, a listed move has yet to pass [`Board::is_legal`]. The board's methods only
//! pass the work on, so that a profile finds it under this module's name.

mod attacks;
pub mod exchange;
mod pawns;
mod stages;

use ironmate_bitboard::chess::{
    BISHOP, KING, KNIGHT, QUEEN, ROOK, bit, count, first, opponent, place,
};
use ironmate_machine::cray::Int;

use crate::board::Board;
use crate::magic::{bishop_attacks, rook_attacks};
use crate::moves::{CASTLING, Move, MoveList, PLAIN};
use crate::tables::REACH;

/// What [`checks_after_move`] returns if the side that has moved is in check.
const ILLEGAL: u64 = !0;

impl Board {
    /// Lists and ranks the captures and promotions to a queen of a side that is not in check.
    #[inline(always)]
    pub fn list_captures(&self, list: &mut MoveList, start: Int) -> Int {
        stages::captures(self, list, start)
    }

    /// Lists the rest of its moves.
    #[inline(always)]
    pub fn list_quiets(&self, list: &mut MoveList, start: Int) -> Int {
        stages::quiets(self, list, start)
    }

    /// Lists and ranks the moves of a side that is in check.
    #[inline(always)]
    pub fn list_evasions(&self, list: &mut MoveList, start: Int) -> Int {
        stages::evasions(self, list, start)
    }

    /// Lists and ranks exactly the legal moves, by the two calls that `ironmate movegen` times.
    #[inline(always)]
    pub fn list_legal(&self, list: &mut MoveList, start: Int) -> Int {
        stages::legal(self, list, start)
    }

    /// Whether any 16 bits, such as a move remembered from elsewhere, are pseudo-legal here.
    #[inline(always)]
    pub fn could_play(&self, wanted: Move) -> bool {
        stages::could_play(self, wanted)
    }
}

/// The pieces that give check to the side to move, or [`ILLEGAL`].
#[inline(never)]
fn checks_after_move(board: &Board) -> u64 {
    if board.checkers_of(opponent(board.side)) != 0 {
        return ILLEGAL;
    }
    board.checkers_of(board.side)
}

/// Lists all the moves in one pass, unranked. In check, most that do not help are left out.
#[inline(never)]
fn all_moves(board: &Board, checkers: u64, list: &mut MoveList, mut end: Int) -> Int {
    let mut targets = !board.state.own;
    if checkers == 0 {
        end = castlings(board, list, end);
    } else {
        targets &= check_mask(board, checkers);
    }
    end = pawns::captures(board, targets & board.state.occupied, list, end);
    end = pawns::promotions(board, targets, KNIGHT, QUEEN, list, end);
    end = pawns::steps(board, targets & !board.state.occupied, list, end);
    end = king_steps(board, !board.state.own, list, end);
    officers(board, targets, list, end)
}

/// The squares on which a piece other than the king could end a check.
#[inline(never)]
fn check_mask(board: &Board, checkers: u64) -> u64 {
    if count(checkers) > 1 {
        return 0;
    }
    let checker = first(checkers);
    if board.piece_on(checker) < BISHOP {
        return checkers;
    }
    let king = board.sets[KING + board.side];
    checkers | line_of_sight(board, checker, king) & line_of_sight(board, first(king), checkers)
}

/// What a rook on `from` would attack if `target` is on its lines, and otherwise a bishop.
#[inline(always)]
fn line_of_sight(board: &Board, from: Int, target: u64) -> u64 {
    if REACH[place(ROOK, from)] & target != 0 {
        rook_attacks(from, board.state.occupied)
    } else {
        bishop_attacks(from, board.state.occupied)
    }
}

/// Lists the moves of knights, bishops, rooks and queens to `targets`.
#[inline(never)]
fn officers(board: &Board, targets: u64, list: &mut MoveList, mut end: Int) -> Int {
    let side = board.side;
    let occupied = board.state.occupied;
    let mut pieces = board.sets[KNIGHT + side];
    while pieces != 0 {
        let from = first(pieces);
        pieces ^= bit(from);
        end = list_set(from, REACH[place(KNIGHT, from)] & targets, PLAIN, list, end);
    }
    pieces = board.sets[BISHOP + side] | board.sets[QUEEN + side];
    while pieces != 0 {
        let from = first(pieces);
        pieces ^= bit(from);
        let attacked = bishop_attacks(from, occupied);
        end = list_set(from, attacked & targets, PLAIN, list, end);
    }
    pieces = board.sets[ROOK + side] | board.sets[QUEEN + side];
    while pieces != 0 {
        let from = first(pieces);
        pieces ^= bit(from);
        let attacked = rook_attacks(from, occupied);
        end = list_set(from, attacked & targets, PLAIN, list, end);
    }
    end
}

#[inline(always)]
fn king_steps(board: &Board, targets: u64, list: &mut MoveList, end: Int) -> Int {
    let from = board.king(board.side);
    list_set(from, REACH[place(KING, from)] & targets, PLAIN, list, end)
}

#[inline(always)]
fn castlings(board: &Board, list: &mut MoveList, end: Int) -> Int {
    if board.state.castlers & board.state.own == 0 {
        return end;
    }
    let from = board.king(board.side);
    list_set(from, castling_targets(board, from), CASTLING, list, end)
}

/// Where the king may go by castling, if checks are not considered.
#[inline(always)]
fn castling_targets(board: &Board, from: Int) -> u64 {
    let king = bit(from);
    let rooks = board.state.castlers & board.state.own;
    let empty = !board.state.occupied;
    let short = king >> 2 & rooks << 1 & empty & empty >> 1;
    let long = king << 2 & rooks >> 2 & empty & empty >> 1 & empty << 1;
    short | long
}

/// Lists the moves from one square to each of `targets`.
#[inline(always)]
fn list_set(from: Int, mut targets: u64, kind: Int, list: &mut MoveList, mut end: Int) -> Int {
    while targets != 0 {
        let to = first(targets);
        targets ^= bit(to);
        list[end] = Move::new(from, to, kind).0;
        end += 1;
    }
    end
}
