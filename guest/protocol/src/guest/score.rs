//! Scores: hundredths of a pawn, for the side to move. The difference of any two fits in 16 bits.

use super::target::Int;

/// A drawn position.
pub const DRAW: Int = 0;
/// Mating `n` plies from the root scores `MATE - n`.
pub const MATE: Int = 15_000;
/// No static score may reach this, in either direction, and every mate does.
pub const MATE_BOUND: Int = MATE - 500;
/// Above every score, for the widest window.
pub const INFINITY: Int = 16_000;

/// The score of the side that is checkmated `ply` plies from the root.
#[inline]
pub fn mated_at(ply: Int) -> Int {
    ply - MATE
}

/// Whether the score says that either side mates.
#[inline]
pub fn is_mate(score: Int) -> bool {
    score.abs() >= MATE_BOUND
}
