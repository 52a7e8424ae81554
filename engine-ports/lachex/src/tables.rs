//! The constant tables. Those indexed by "place" take [`place`](crate::chess::place).

use ironmate_machine::cray::{Generated, Int};

use crate::host::{bch, geometry, weights};

pub const PLACES: usize = 13 * 64;

/// The 64 destinations of a row, and three words more. With rows of 64, every piece's word for a
/// given square would lie in the same memory bank, and a gather would be four times slower.
pub const INC_ROW_LENGTH: usize = 67;
/// Below this every word is all ones. A missing piece's row is its number, so it attacks nothing.
pub const INC_FIRST_ROW: usize = 128;
pub const INC_LENGTH: usize = INC_FIRST_ROW + 7 * 64 * INC_ROW_LENGTH;
/// A spare word of a non-pawn piece's row: the squares that it cannot reach even on an empty board.
/// It is all ones for other pieces.
pub const OUT_OF_REACH: Int = 64;
/// A second spare word: where the piece's row of the packed tables starts, above its length.
pub const PACKED_ROW: Int = 65;
pub const PACKED_START_SHIFT: Int = 6;
/// The moves of a knight, a bishop, a rook and a queen on an empty board, and a zero to end each row.
pub const PACKED_LENGTH: usize = 336 + 560 + 896 + 1456 + 4 * 64;

/// The INC array, by type of piece, origin and destination: the squares in between, or all ones
/// if there is no such move. A piece attacks a square when its word for it misses every piece.
pub static INC: Generated<u64, INC_LENGTH> = Generated::new(geometry::inc);
/// By place, where its row of [`INC`] starts.
pub static INC_ROW: Generated<Int, PLACES> = Generated::new(geometry::inc_rows);
/// For each move of a non-pawn piece on an empty board, in the order of [`INC`], the squares in
/// between.
pub static PACKED_BETWEEN: Generated<u64, PACKED_LENGTH> = Generated::new(geometry::packed_between);
/// For each of the same, the set of its destination alone.
pub static PACKED_TARGETS: Generated<u64, PACKED_LENGTH> = Generated::new(geometry::packed_targets);
/// For each of the same, the move.
pub static PACKED_MOVES: Generated<u64, PACKED_LENGTH> = Generated::new(geometry::packed_moves);
/// By square, the steps to the edge of the board: a byte for each direction, from the bottom.
pub static EDGES: Generated<u64, 64> = Generated::new(geometry::edges);
/// By square and then direction, the squares from there to the edge.
pub static BEAMS: Generated<u64, { 64 * 8 }> = Generated::new(geometry::beams);
/// By direction, what one to eight steps add to a square.
pub static RAMPS: Generated<u64, { 8 * 8 }> = Generated::new(geometry::ramps);
/// By square, the set of that square alone.
pub static SQUARE_BITS: Generated<u64, 64> = Generated::new(geometry::square_bits);
/// By place, the squares one step away: a king's or a knight's moves, or a queen's straight ones.
pub static STEPS: Generated<u64, PLACES> = Generated::new(geometry::steps);
/// Four tables by place, each of one ray. The last two are of the board turned half round.
pub static RAYS: Generated<u64, { 4 * PLACES }> = Generated::new(geometry::rays);
/// By a king's square, the three squares of its rank whose files shelter it.
pub static WING: Generated<u64, 64> = Generated::new(geometry::wings);

/// The place whose key means that Black is to move. The places of no piece hold the keys of
/// castling and en passant, by the squares that stand for them in the board's rights.
pub const BLACK_TO_MOVE: Int = PLACES as Int;
/// By place, the low 64 bits of its BCH key.
pub static LOCK_KEY: Generated<u64, { PLACES + 1 }> = Generated::new(bch::lock_keys);
/// By place, the other 17 bits of its key, and above them a copy of the lock's low bits.
pub static INDEX_KEY: Generated<u64, { PLACES + 1 }> = Generated::new(bch::index_keys);

/// By place, what it adds to an [`Accumulator`](crate::board::Accumulator).
pub static ACCUMULATOR: Generated<u64, PLACES> = Generated::new(weights::accumulators);
/// By piece and then by number of moves (32 to a piece), a score that is never negative.
pub static MOBILITY: Generated<u64, { 13 * 32 }> = Generated::new(weights::mobility);
/// By piece and then by its offset from the enemy king (256 to a piece), its king tropism.
pub static TROPISM: Generated<u64, { 13 * 256 }> = Generated::new(weights::tropism);
