//! Attack detection and the non-pawn pieces' moves, from whole rows of the INC array.

use ironmate_machine::cray::{Int, Lanes, Vector};

use crate::board::{Board, PIECES_PER_SIDE, first_id};
use crate::chess::{bit, first};
use crate::moves::{FROM_SHIFT, MoveList};
use crate::tables::{INC, OUT_OF_REACH, SQUARE_BITS};

/// The pieces of `side` that attack `square` through `occupied`. Lane 0 is the side's first piece.
#[inline(always)]
pub fn attackers(board: &Board, side: Int, square: Int, occupied: u64) -> u64 {
    (rows(board, side).gather_from(&INC, square) & occupied).zero_mask()
}

/// [`attackers`] in scalar code. The pieces are taken four at a time, so that their loads overlap.
#[inline(never)]
pub fn attackers_by_loop(board: &Board, side: Int, square: Int, occupied: u64) -> u64 {
    let mut found = 0;
    let mut lane = 0;
    while lane < PIECES_PER_SIDE {
        let id = first_id(side) + lane;
        let first_word = INC[board.row[id] + square];
        let second_word = INC[board.row[id + 1] + square];
        let third_word = INC[board.row[id + 2] + square];
        let fourth_word = INC[board.row[id + 3] + square];
        found = found << 4
            | is_zero(first_word & occupied) << 3
            | is_zero(second_word & occupied) << 2
            | is_zero(third_word & occupied) << 1
            | is_zero(fourth_word & occupied);
        lane += 4;
    }
    found << (64 - PIECES_PER_SIDE)
}

/// One or zero, without a branch: only from zero does a borrow reach a top bit that was clear.
#[inline(always)]
fn is_zero(word: u64) -> u64 {
    (word.wrapping_sub(1) & !word) >> 63
}

/// Lists the non-pawn pieces' moves to `targets`.
#[inline(never)]
pub fn moves(board: &Board, targets: u64, list: &mut MoveList, end: Int) -> Int {
    if targets & !board.state.occupied == 0 {
        captures(board, targets, list, end)
    } else {
        by_rows(board, targets, list, end)
    }
}

/// Victims are few, so only their words are gathered.
#[inline(always)]
fn captures(board: &Board, targets: u64, list: &mut MoveList, mut end: Int) -> Int {
    let occupied = board.state.occupied;
    let rows = rows(board, board.side);
    let mut non_pawns = in_reach(rows, targets);
    if non_pawns == 0 {
        return end;
    }
    let origins = origins(board);
    let victims = (Lanes::new(64).load(&SQUARE_BITS, 0) & targets).nonzero_indices();
    while non_pawns != 0 {
        let mover = first(non_pawns);
        non_pawns ^= bit(mover);
        let mut taken = (victims.gather_from(&INC, rows.get(mover)) & occupied).zero_mask();
        while taken != 0 {
            let victim = first(taken);
            taken ^= bit(victim);
            list[end] = (origins.get(mover) as u64) << FROM_SHIFT | victims.get(victim);
            end += 1;
        }
    }
    end
}

/// With a lane for each square, the compressed index is the list of destinations.
#[inline(always)]
fn by_rows(board: &Board, targets: u64, list: &mut MoveList, mut end: Int) -> Int {
    let occupied = board.state.occupied;
    let rows = rows(board, board.side);
    let mut non_pawns = in_reach(rows, targets);
    if non_pawns == 0 {
        return end;
    }
    let origins = origins(board);
    let unwanted = Lanes::new(64).load(&SQUARE_BITS, 0) & !targets;
    while non_pawns != 0 {
        let mover = first(non_pawns);
        non_pawns ^= bit(mover);
        let origin = (origins.get(mover) as u64) << FROM_SHIFT;
        let obstacles = Lanes::new(64).load(&INC, rows.get(mover)) & occupied;
        let destinations = (obstacles | unwanted).zero_indices();
        let found = destinations.lanes().count();
        if found != 0 {
            (destinations + origin).store(list, end);
            end += found;
        }
    }
    end
}

/// Where each piece's row starts.
#[inline(always)]
pub fn rows(board: &Board, side: Int) -> Vector<Int> {
    Lanes::new(PIECES_PER_SIDE).load(&board.row, first_id(side))
}

#[inline(always)]
fn origins(board: &Board) -> Vector<Int> {
    Lanes::new(PIECES_PER_SIDE).load(&board.square, first_id(board.side))
}

/// The non-pawn pieces that could reach one of `targets` on an empty board.
#[inline(always)]
fn in_reach(rows: Vector<Int>, targets: u64) -> u64 {
    (!rows.gather_from(&INC, OUT_OF_REACH) & targets).nonzero_mask()
}
