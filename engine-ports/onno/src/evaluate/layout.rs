//! The table of scores that the evaluation adds up. Each constant is where a stretch of it starts.
//!
//! A score is one word: its worth in the opening, plus its worth in the ending shifted up. Whatever
//! is counted has an entry for each count, since a load is cheaper than a 64-bit product.

use ironmate_machine::cray::{Int, Table};

pub const ENDING_SHIFT: Int = 32;

/// One more than the most pieces that a side can have.
pub const COUNTS: Int = 17;
/// One more than the most moves that a piece can have.
pub const MOST_MOBILITY: Int = 32;

/// By place, a piece's material and placement together.
pub const PIECE_SQUARE: Int = 0;
/// By kind, the material value alone.
pub const MATERIAL: Int = PIECE_SQUARE + 13 * 64;
/// By kind, and then by the squares attacked that hold no friend and that no enemy pawn guards.
pub const MOBILITY: Int = MATERIAL + 13;

// By the number of such pawns.
pub const DOUBLED: Int = MOBILITY + 13 * MOST_MOBILITY;
pub const ISOLATED: Int = DOUBLED + COUNTS;
pub const BACKWARD: Int = ISOLATED + COUNTS;
pub const SUPPORTED: Int = BACKWARD + COUNTS;

// By a pawn's rank, from its own side.
pub const ABREAST: Int = SUPPORTED + COUNTS;
pub const PASSED: Int = ABREAST + 8;
pub const FREE_TO_RUN: Int = PASSED + 8;
pub const UNSTOPPABLE: Int = FREE_TO_RUN + 8;

// By a passed pawn's rank, and then by a king's distance from the square ahead of it.
pub const ESCORT: Int = UNSTOPPABLE + 8;
pub const PURSUIT: Int = ESCORT + 64;

// By the number of pawns or files before the king.
pub const NEAR_SHIELD: Int = PURSUIT + 64;
pub const FAR_SHIELD: Int = NEAR_SHIELD + COUNTS;
pub const BARE_FILES: Int = FAR_SHIELD + COUNTS;
pub const STORM: Int = BARE_FILES + COUNTS;

// By the number of attacks on the squares round the enemy king.
pub const PRESSURE: Int = STORM + COUNTS;
pub const QUEEN_PRESSURE: Int = PRESSURE + COUNTS;

// By the number of such non-pawn pieces, or of the pawns on a bishop's colour.
pub const BISHOPS: Int = QUEEN_PRESSURE + COUNTS;
pub const HEMMED_BISHOP: Int = BISHOPS + COUNTS;
pub const OUTPOSTS: Int = HEMMED_BISHOP + COUNTS;
pub const OPEN_ROOKS: Int = OUTPOSTS + COUNTS;
pub const HALF_OPEN_ROOKS: Int = OPEN_ROOKS + COUNTS;

// By the number of non-pawn pieces attacked by a lesser piece.
pub const PAWN_THREATS: Int = HALF_OPEN_ROOKS + COUNTS;
pub const PIECE_THREATS: Int = PAWN_THREATS + COUNTS;

pub const TEMPO: Int = PIECE_THREATS + COUNTS;

pub const SCORE_COUNT: usize = (TEMPO + 1) as usize;
pub type Scores = Table<i64, SCORE_COUNT>;
