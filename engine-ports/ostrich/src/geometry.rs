//! The squares of the 8x8 board and the lines between them.

use ironmate_machine::nova::{Generated, Int, Table};

use crate::pieces::{KING, PIECES, Piece, Side};
use crate::tables;

/// 0 is a1, 1 is b1 and 63 is h8.
pub type Square = Int;

/// Off the board. Tested by its sign.
pub const NOWHERE: Square = -1;

pub const A1: Square = 0;
pub const B1: Square = 1;
pub const C1: Square = 2;
pub const D1: Square = 3;
pub const E1: Square = 4;
pub const F1: Square = 5;
pub const G1: Square = 6;
/// From a square to the one in front of it, for White.
pub const ONE_RANK: Int = 8;
/// From a square of White's back rank to the same file of Black's.
pub const SEVEN_RANKS: Int = 56;

/// Where a direction's 64 entries start in [`STEPS`].
///
/// The four of a rook come first, then those of a white pawn's captures, a black pawn's, and a
/// knight. So the directions of any piece are consecutive.
pub type Direction = Int;

pub const NO_DIRECTION: Direction = -1;
/// From one direction to the next.
pub const TURN: Int = 64;
const STRAIGHT: Direction = 0;
const UP: Direction = 4 * TURN;
const DOWN: Direction = 6 * TURN;
const LEAPS: Direction = 8 * TURN;
const END: Direction = 16 * TURN;

#[rustfmt::skip]
static FIRST_DIRECTIONS: Table<Direction, PIECES> = Table([
    STRAIGHT, STRAIGHT, STRAIGHT, UP, LEAPS, DOWN,
    END,
    UP, LEAPS, UP, STRAIGHT, STRAIGHT, STRAIGHT,
]);

#[rustfmt::skip]
static DIRECTION_LIMITS: Table<Direction, PIECES> = Table([
    LEAPS, LEAPS, UP, LEAPS, END, LEAPS,
    END,
    DOWN, END, LEAPS, UP, LEAPS, LEAPS,
]);

pub static PIECE_BITS: Table<u16, PIECES> =
    Table([1, 2, 4, 8, 16, 32, 0, 64, 128, 256, 512, 1024, 2048]);

/// The values that [`displacement`] takes.
pub const DISPLACEMENTS: usize = 239;

pub static STEPS: Generated<Square, 1024> = Generated::new(tables::steps);
pub static LINES: Generated<Direction, DISPLACEMENTS> = Generated::new(tables::lines);
pub static REACHERS: Generated<u16, DISPLACEMENTS> = Generated::new(tables::reachers);

#[rustfmt::skip]
static CENTRALITY: Table<Int, 64> = Table([
    0, 1, 2, 3, 3, 2, 1, 0,
    1, 3, 4, 5, 5, 4, 3, 1,
    2, 4, 6, 7, 7, 6, 4, 2,
    3, 5, 7, 8, 8, 7, 5, 3,
    3, 5, 7, 8, 8, 7, 5, 3,
    2, 4, 6, 7, 7, 6, 4, 2,
    1, 3, 4, 5, 5, 4, 3, 1,
    0, 1, 2, 3, 3, 2, 1, 0,
]);

#[rustfmt::skip]
static SECTORS: Table<Int, 64> = Table([
    0, 0, 0, 0, 1, 1, 1, 1,
    0, 0, 0, 0, 1, 1, 1, 1,
    0, 0, 0, 0, 1, 1, 1, 1,
    0, 0, 0, 0, 1, 1, 1, 1,
    2, 2, 2, 2, 3, 3, 3, 3,
    2, 2, 2, 2, 3, 3, 3, 3,
    2, 2, 2, 2, 3, 3, 3, 3,
    2, 2, 2, 2, 3, 3, 3, 3,
]);

pub fn file(square: Square) -> Int {
    square & 7
}

pub fn rank(square: Square) -> Int {
    (square as u16 >> 3) as Int
}

/// The rank as `side` counts it, from 0 at home.
pub fn own_rank(side: Side, square: Square) -> Int {
    if side == Side::WHITE {
        rank(square)
    } else {
        7 - rank(square)
    }
}

/// The square on the a-file of a side's back rank.
pub fn home(side: Side) -> Square {
    if side == Side::WHITE { A1 } else { SEVEN_RANKS }
}

/// From 0 in a corner to 8 in the centre.
pub fn centrality(square: Square) -> Int {
    CENTRALITY[square]
}

/// The quarter of the board that a square lies in.
pub fn sector(square: Square) -> Int {
    SECTORS[square]
}

/// The number of one-square rook moves between two squares.
pub fn distance(from: Square, to: Square) -> Int {
    (file(from) - file(to)).abs() + (rank(from) - rank(to)).abs()
}

/// The number of king's moves between two squares.
#[inline(never)]
pub fn king_moves(from: Square, to: Square) -> Int {
    let files = (file(from) - file(to)).abs();
    files.max((rank(from) - rank(to)).abs())
}

/// The square that is to White as this one is to `side`.
#[inline(never)]
pub fn seen_by(side: Side, square: Square) -> Square {
    if side == Side::WHITE {
        square
    } else {
        SEVEN_RANKS - (square & SEVEN_RANKS) + file(square)
    }
}

/// 1 for a dark square and 2 for a light one, so that a set of colours is two bits.
pub fn colour(square: Square) -> Int {
    1 + ((file(square) + rank(square)) & 1)
}

pub fn first_direction(piece: Piece) -> Direction {
    FIRST_DIRECTIONS[KING + piece]
}

/// The direction after the last in which a piece attacks.
pub fn direction_limit(piece: Piece) -> Direction {
    DIRECTION_LIMITS[KING + piece]
}

/// The next square in a direction, or [`NOWHERE`].
pub fn step(square: Square, direction: Direction) -> Square {
    STEPS[direction + square]
}

/// Numbers the ways from one square to another. Counting 16 to a rank keeps them distinct.
pub fn displacement(from: Square, to: Square) -> Int {
    to + (to & SEVEN_RANKS) - from - (from & SEVEN_RANKS) + DISPLACEMENTS as Int / 2
}

/// The way along a rank, file or diagonal from one square to another, or [`NO_DIRECTION`].
pub fn direction(from: Square, to: Square) -> Direction {
    LINES[displacement(from, to)]
}

/// Whether a piece on `from` would attack `to` on an empty board.
pub fn reaches(piece: Piece, from: Square, to: Square) -> bool {
    REACHERS[displacement(from, to)] & PIECE_BITS[KING + piece] != 0
}
