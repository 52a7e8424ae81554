//! Sides, pieces, squares and sets of squares.
//!
//! Square 0 is a1 and square 63 is h8. In a set, square 0 is the top bit: the X-MP counts leading
//! zeros but not trailing ones, and its vector mask runs the same way.
//!
//! A piece is its kind plus its side, from 1 to 12. Knights, bishops, rooks and queens come last,
//! so that one subtraction picks them out.

use ironmate_machine::cray::Int;

/// The side that moves first.
pub const WHITE: Int = 0;
/// The other side.
pub const BLACK: Int = 1;

/// No piece.
pub const MISSING: Int = 0;
/// The kind of a king.
pub const KING: Int = 1;
/// The kind of a pawn.
pub const PAWN: Int = 3;
/// The kind of a knight, the first of the non-pawn pieces.
pub const KNIGHT: Int = 5;
/// The kind of a bishop.
pub const BISHOP: Int = 7;
/// The kind of a rook.
pub const ROOK: Int = 9;
/// The kind of a queen.
pub const QUEEN: Int = 11;

/// The set of a1.
pub const TOP_BIT: u64 = 1 << 63;
/// The queen's rook's file.
pub const FILE_A: u64 = 0x8080_8080_8080_8080;
/// The king's rook's file.
pub const FILE_H: u64 = FILE_A >> 7;
/// White's back rank.
pub const RANK_1: u64 = 0xff << 56;
/// Black's back rank.
pub const RANK_8: u64 = 0xff;
/// The ranks where pawns promote.
pub const BACK_RANKS: u64 = RANK_1 | RANK_8;
/// The squares of h1's colour.
pub const LIGHT_SQUARES: u64 = 0x55aa_55aa_55aa_55aa;

/// The side that is not `side`.
#[inline(always)]
pub fn opponent(side: Int) -> Int {
    BLACK - side
}

/// The set of one square, or of one lane.
#[inline(always)]
pub fn bit(square: Int) -> u64 {
    TOP_BIT >> square
}

/// The lowest-numbered member of a set that is not empty.
#[inline(always)]
pub fn first(set: u64) -> Int {
    set.leading_zeros() as Int
}

/// One if `square` is in `set`, and otherwise zero.
#[inline(always)]
pub fn member(set: u64, square: Int) -> Int {
    (set << square >> 63) as Int
}

/// The number of members.
#[inline(always)]
pub fn count(set: u64) -> Int {
    set.count_ones() as Int
}

/// From 0 for the a-file to 7.
#[inline(always)]
pub fn file_of(square: Int) -> Int {
    (square as u64 & 7) as Int
}

/// From 0 for White's back rank to 7.
#[inline(always)]
pub fn rank_of(square: Int) -> Int {
    (square as u64 >> 3) as Int
}

/// The number of king moves from one square to another.
pub fn distance(from: Int, to: Int) -> Int {
    let files = (file_of(from) - file_of(to)).abs();
    files.max((rank_of(from) - rank_of(to)).abs())
}

/// A piece on a square, as an index into the tables.
#[inline(always)]
pub fn place(piece: Int, square: Int) -> Int {
    piece * 64 + square
}

/// What a pawn of `side` adds to its square with each step.
#[inline(always)]
pub fn pawn_step(side: Int) -> Int {
    8 - 16 * side
}

/// `set` moved one rank up the board, as `side` sees it.
#[inline(always)]
pub fn forward(set: u64, side: Int) -> u64 {
    if side == WHITE { set >> 8 } else { set << 8 }
}

/// `set` moved one file towards h.
#[inline(always)]
pub fn east(set: u64) -> u64 {
    (set & !FILE_H) >> 1
}

/// `set` moved one file towards a.
#[inline(always)]
pub fn west(set: u64) -> u64 {
    (set << 1) & !FILE_H
}

/// The squares on either side of those in `set`.
#[inline(always)]
pub fn beside(set: u64) -> u64 {
    east(set) | west(set)
}

/// The squares that these pawns of `side` attack.
#[inline(always)]
pub fn pawn_attacks(pawns: u64, side: Int) -> u64 {
    beside(forward(pawns, side))
}
