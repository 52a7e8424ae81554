//! The rules of drawing that do not depend on an engine's board.

use ironmate_machine::cray::Int;

use crate::chess::{LIGHT_SQUARES, count};

/// The plies without a capture or a pawn move that draw the game.
pub const FIFTY_MOVES: Int = 100;

/// The fewest plies after which a position can come again.
pub const SHORTEST_CYCLE: Int = 4;

/// From this half-move clock on, a line of the search may be long enough to meet the fifty-move rule.
pub const LATE_CLOCK: Int = FIFTY_MOVES - 30;

/// Whether the fifty-move rule can end a line within `depth` plies. A search at a reduced depth
/// would miss that draw, so it cannot stand in for the full one.
#[inline(always)]
pub fn fifty_moves_in_reach(clock: Int, depth: Int) -> bool {
    clock + depth >= FIFTY_MOVES
}

/// What to XOR into a position's key for a transposition table, so that a score which depends on
/// the half-move clock is found again only at the same clock.
///
/// The low copy of the clock moves the entry to another slot. The high one lies on the fifth rank,
/// where a key that is a set of squares has no right to castle or to take en passant.
#[inline(always)]
pub fn clock_key(clock: Int) -> u64 {
    if clock < LATE_CLOCK {
        0
    } else {
        (clock as u64) << 24 | (clock as u64) << 8
    }
}

/// Whether no mate is possible when `others` are all the pieces but the kings: they are one knight,
/// or bishops on squares of one colour, or none.
#[inline(always)]
pub fn lacks_mating_material(others: u64, knights: u64, bishops: u64) -> bool {
    if others == bishops {
        bishops & LIGHT_SQUARES == 0 || bishops & !LIGHT_SQUARES == 0
    } else {
        others == knights && count(knights) == 1
    }
}
