//! The eight directions, and the pieces that slide in them.

use ironmate_machine::cray::{Int, Table};

use crate::board::Board;
use crate::chess::{BISHOP, QUEEN, ROOK};

// The directions in which square numbers rise come first.
pub const EAST: Int = 0;
pub const NORTH_WEST: Int = 1;
pub const NORTH: Int = 2;
pub const NORTH_EAST: Int = 3;
pub const WEST: Int = 4;
pub const SOUTH_EAST: Int = 5;
pub const SOUTH: Int = 6;
pub const SOUTH_WEST: Int = 7;

/// By direction, what a step adds to a square.
pub static STRIDE: Table<Int, 8> = Table([1, 7, 8, 9, -1, -7, -8, -9]);

/// The steps to the edge of the board, from a square's word of [`EDGES`](crate::tables::EDGES).
#[inline(always)]
pub fn room(edges: u64, direction: Int) -> Int {
    (edges >> (8 * direction) & 7) as Int
}

/// The bishops and queens of the side to move.
#[inline(always)]
pub fn diagonal_movers(board: &Board) -> u64 {
    board.bitboards[BISHOP + board.side] | board.bitboards[QUEEN + board.side]
}

/// The rooks and queens of the side to move.
#[inline(always)]
pub fn straight_movers(board: &Board) -> u64 {
    board.bitboards[ROOK + board.side] | board.bitboards[QUEEN + board.side]
}
