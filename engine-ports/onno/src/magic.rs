//! The attacks of bishops and rooks, by fixed-shift magic multiplication.
//!
//! The pieces in a slider's way are multiplied by a factor that gathers them in the top bits of the
//! product, and those bits index a table. Every square keeps the same number of bits, so the shift
//! is a constant; the factors are chosen to use few of the indices, so that the tables can overlap.
//!
//! The X-MP has no such multiplication. The compiler makes it from six 24-bit products.

use ironmate_machine::cray::Int;

use crate::tables::{MAGIC_FACTOR, MAGIC_MASK, MAGIC_OFFSET, SLIDER_ATTACKS};

pub const BISHOP_INDEX_BITS: Int = 9;
pub const ROOK_INDEX_BITS: Int = 12;

/// The magics of the bishop's 64 squares come after the rook's.
pub const FIRST_BISHOP: Int = 64;

#[inline(always)]
pub fn bishop_attacks(square: Int, occupied: u64) -> u64 {
    look_up(FIRST_BISHOP + square, occupied, BISHOP_INDEX_BITS)
}

#[inline(always)]
pub fn rook_attacks(square: Int, occupied: u64) -> u64 {
    look_up(square, occupied, ROOK_INDEX_BITS)
}

#[inline(always)]
fn look_up(magic: Int, occupied: u64, index_bits: Int) -> u64 {
    let blockers = occupied & MAGIC_MASK[magic];
    let factor = MAGIC_FACTOR[magic];
    let product = blockers.wrapping_mul(factor);
    SLIDER_ATTACKS[MAGIC_OFFSET[magic] + (product >> (64 - index_bits)) as Int]
}
