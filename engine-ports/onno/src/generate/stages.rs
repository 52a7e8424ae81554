//! The lists that the search asks for, and its test of a remembered move.

use ironmate_bitboard::chess::{KING, KNIGHT, MISSING, PAWN, QUEEN, ROOK, bit, place};
use ironmate_machine::cray::Int;

use super::{
    all_moves, castling_targets, castlings, checks_after_move, king_steps, line_of_sight, officers,
    pawns,
};
use crate::board::Board;
use crate::moves::{CASTLING, Move, MoveList, PLAIN};
use crate::tables::REACH;

#[inline(never)]
pub fn captures(board: &Board, list: &mut MoveList, start: Int) -> Int {
    let victims = board.enemy();
    let mut end = pawns::captures(board, victims, list, start);
    end = pawns::promotions(board, !0, QUEEN, QUEEN, list, end);
    end = king_steps(board, victims, list, end);
    end = officers(board, victims, list, end);
    rank_moves(board, list, start, end)
}

#[inline(never)]
pub fn quiets(board: &Board, list: &mut MoveList, start: Int) -> Int {
    let empty = !board.state.occupied;
    let mut end = castlings(board, list, start);
    end = officers(board, empty, list, end);
    end = pawns::steps(board, empty, list, end);
    end = king_steps(board, empty, list, end);
    pawns::promotions(board, !0, KNIGHT, ROOK, list, end)
}

#[inline(never)]
pub fn evasions(board: &Board, list: &mut MoveList, start: Int) -> Int {
    let end = all_moves(board, board.state.checkers, list, start);
    rank_moves(board, list, start, end)
}

#[inline(never)]
pub fn legal(board: &Board, list: &mut MoveList, start: Int) -> Int {
    let mut end = start;
    for index in start..all_moves(board, checks_after_move(board), list, start) {
        if board.is_legal(Move(list[index])) {
            list[end] = list[index];
            end += 1;
        }
    }
    rank_moves(board, list, start, end)
}

#[inline(never)]
pub fn could_play(board: &Board, wanted: Move) -> bool {
    let from = wanted.from();
    let target = bit(wanted.to()) & !board.state.own;
    if board.state.own & bit(from) == 0 {
        return false;
    }
    let kind = board.piece_on(from) - board.side;
    if kind == PAWN {
        return pawns::could_play(board, wanted);
    }
    if wanted.kind() != PLAIN {
        let castles = kind == KING && wanted.kind() == CASTLING && !board.in_check();
        return castles && castling_targets(board, from) & target != 0;
    }
    if REACH[place(kind, from)] & target == 0 {
        return false;
    }
    kind <= KNIGHT || line_of_sight(board, from, target) & target != 0
}

/// The most valuable victim comes first, and then the least valuable attacker.
#[inline(always)]
fn rank_moves(board: &Board, list: &mut MoveList, start: Int, end: Int) -> Int {
    for index in start..end {
        let listed = Move(list[index]);
        let attacker = board.piece_on(listed.from());
        let victim = board.victim(listed);
        if listed.kind() == QUEEN {
            list[index] = listed.ranked(16 * QUEEN + victim);
        } else if victim != MISSING && !listed.is_promotion() {
            list[index] = listed.ranked(16 * victim + 15 - attacker);
        }
    }
    end
}
