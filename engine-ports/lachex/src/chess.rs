//! The sides, pieces and sets of squares that the X-MP's engines share, and what a piece is worth.

pub use ironmate_bitboard::chess::*;
use ironmate_machine::cray::{Int, Table};

/// What each piece is worth, in centipawns. A king's worth matters only in exchanges.
pub static VALUE: Table<Int, 13> = Table([
    0, 20_000, 20_000, 100, 100, 325, 325, 325, 325, 500, 500, 975, 975,
]);
