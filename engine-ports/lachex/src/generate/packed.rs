//! The INC array with its rows packed, so that a vector has a lane only for each square that an
//! non-pawn piece could reach on an empty board. The moves come in the same order as from whole
//! rows.
//!
//! Each row ends in a lane that is always open. No compressed index is then empty, so the loop has
//! no branch inside it, and one non-pawn piece's moves are stored while the next one's row is
//! tested.

use ironmate_machine::cray::{Int, Lanes, Vector};

use super::inc::rows;
use crate::board::Board;
use crate::chess::{bit, first};
use crate::moves::MoveList;
use crate::tables::{
    INC, OUT_OF_REACH, PACKED_BETWEEN, PACKED_MOVES, PACKED_ROW, PACKED_START_SHIFT, PACKED_TARGETS,
};

/// Lists the non-pawn pieces' moves to `targets`.
#[inline(never)]
pub fn moves(board: &Board, targets: u64, list: &mut MoveList, mut end: Int) -> Int {
    let occupied = board.state.occupied;
    let rows = rows(board, board.side);
    let out_of_reach = rows.gather_from(&INC, OUT_OF_REACH);
    let packed_rows = rows.gather_from(&INC, PACKED_ROW);
    let mut non_pawns = ((out_of_reach & targets) - targets).nonzero_mask();
    if non_pawns == 0 {
        return end;
    }
    let mut row = packed_rows.get(first(non_pawns));
    non_pawns ^= bit(first(non_pawns));
    let mut obstacles = obstacles_in(row, occupied, targets);
    while non_pawns != 0 {
        let next_row = packed_rows.get(first(non_pawns));
        non_pawns ^= bit(first(non_pawns));
        let open = obstacles.zero_indices();
        obstacles = obstacles_in(next_row, occupied, targets);
        end = store(row, open, list, end);
        row = next_row;
    }
    store(row, obstacles.zero_indices(), list, end)
}

/// Zero in the lane of each move of a packed row that has a clear way to one of `targets`.
#[inline(always)]
fn obstacles_in(row: u64, occupied: u64, targets: u64) -> Vector {
    let squares = Lanes::new((row & 63) as Int);
    let in_the_way = squares.load(&PACKED_BETWEEN, start(row)) & occupied;
    let unwanted = squares.load(&PACKED_TARGETS, start(row)) & !targets;
    // The two share no bit, and adding them spares the logical unit a pass.
    in_the_way + unwanted
}

/// Lists the moves in the `open` lanes of a packed row, of which the last is no move.
#[inline(always)]
fn store(row: u64, open: Vector, list: &mut MoveList, end: Int) -> Int {
    open.gather_from(&PACKED_MOVES, start(row)).store(list, end);
    end + open.lanes().count() - 1
}

#[inline(always)]
fn start(row: u64) -> Int {
    (row >> PACKED_START_SHIFT) as Int
}
