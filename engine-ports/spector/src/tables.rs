//! The constant tables.

use ironmate_machine::cray::{Generated, Int, Table};

use crate::host;

/// What each piece is worth, in centipawns. No exchange is worth a king.
pub static VALUE: Table<Int, 13> = Table([
    0, 10_000, 10_000, 100, 100, 320, 320, 330, 330, 510, 510, 980, 980,
]);

/// By 16-bit word, the number of its first member.
pub static FIRST_IN_WORD: Generated<Int, 65_536> = Generated::new(host::first_in_word);
/// By 16-bit word, how many members it has.
pub static ONES_IN_WORD: Generated<Int, 65_536> = Generated::new(host::ones_in_word);

/// By place, the squares that the piece attacks on an empty board.
pub static REACH: Generated<u64, { 13 * 64 }> = Generated::new(host::reaches);
/// By place, its Zobrist key.
pub static KEY: Generated<u64, { 13 * 64 }> = Generated::new(host::keys);
/// By direction and square, the squares from there to the edge. In the even directions they ascend.
pub static RAY: Generated<u64, { 8 * 64 }> = Generated::new(host::rays);
/// By square, from 0 in a corner to 6 in the centre.
pub static CENTRALITY: Generated<Int, 64> = Generated::new(host::centralities);

/// By pair in line, the squares in between.
pub static BETWEEN: Generated<u64, { 64 * 64 }> = Generated::new(host::betweens);
/// By pair in line, the squares past the second as seen from the first.
pub static BEYOND: Generated<u64, { 64 * 64 }> = Generated::new(host::beyonds);
/// By pair, seven less the king moves from one to the other.
pub static NEARNESS: Generated<Int, { 64 * 64 }> = Generated::new(host::nearnesses);

/// Two squares, as an index into the tables.
#[inline(always)]
pub fn pair(first: Int, second: Int) -> Int {
    first * 64 + second
}
