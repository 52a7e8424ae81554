//! The keys of the BCH signature.
//!
//! A position is a string of 749 bits, and its signature is that string's syndrome under the
//! (1023, 943) BCH code with a parity bit. The key of a bit is its column of the check matrix.

use bitvec::field::BitField;
use bitvec::prelude::{Lsb0, bitarr};
use ironmate_bitboard::host::{kind_and_side, tabulate};
use ironmate_machine::cray::{Int, Table};

use crate::chess::{BISHOP, KING, KNIGHT, MISSING, PAWN, QUEEN, ROOK, place};
use crate::tables::{BLACK_TO_MOVE, PLACES};

/// x^10 + x^3 + 1, whose root generates GF(2^10).
const POLYNOMIAL: u16 = 0b100_0000_1001;
const FIELD_BITS: usize = 10;
const FIELD_ORDER: usize = 1023;
const ODD_POWERS: usize = 8;

// The layout of the string.
const PAWN_BITS: Int = 48;
const BITS_PER_SIDE: Int = PAWN_BITS + 5 * 64;
const CASTLING_BITS: Int = 2 * BITS_PER_SIDE;
const EN_PASSANT_BITS: Int = CASTLING_BITS + 4;
const SIDE_BIT: Int = EN_PASSANT_BITS + 8;

/// The bits of a key that are not in its lock.
pub const INDEX_ONLY_BITS: u32 = 17;

fn power_of_root(exponent: usize) -> u16 {
    (0..exponent % FIELD_ORDER).fold(1, |element, _| {
        element << 1 ^ ((element >> (FIELD_BITS - 1)) * POLYNOMIAL)
    })
}

/// The 81-bit key of one bit of the string.
pub fn key(position_bit: Int) -> u128 {
    let mut column = bitarr![u32, Lsb0; 0; ODD_POWERS * FIELD_BITS + 1];
    for (row, field) in column.chunks_mut(FIELD_BITS).take(ODD_POWERS).enumerate() {
        field.store_le(power_of_root(position_bit as usize * (2 * row + 1)));
    }
    column.set(ODD_POWERS * FIELD_BITS, true);
    column.load_le()
}

/// The bit of the string that a place stands for, if any.
fn position_bit(piece: Int, square: Int) -> Option<Int> {
    if place(piece, square) == BLACK_TO_MOVE {
        return Some(SIDE_BIT);
    }
    if piece == MISSING {
        return match square {
            16..24 | 40..48 => Some(EN_PASSANT_BITS + square % 8),
            _ => ([7, 0, 63, 56].iter().position(|&rook| rook == square))
                .map(|right| CASTLING_BITS + right as Int),
        };
    }
    let (kind, side) = kind_and_side(piece);
    let within_side = if kind == PAWN {
        (8..56).contains(&square).then_some(square - 8)?
    } else {
        let order = [KNIGHT, BISHOP, ROOK, QUEEN, KING];
        PAWN_BITS + 64 * order.iter().position(|&known| known == kind)? as Int + square
    };
    Some(side * BITS_PER_SIDE + within_side)
}

fn keys(part: impl Fn(u128) -> u64) -> Table<u64, { PLACES + 1 }> {
    tabulate(64, |piece, square| {
        part(position_bit(piece, square).map_or(0, key))
    })
}

pub fn lock_keys() -> Table<u64, { PLACES + 1 }> {
    keys(|key| key as u64)
}

pub fn index_keys() -> Table<u64, { PLACES + 1 }> {
    keys(|key| (key >> 64 | key << INDEX_ONLY_BITS) as u64)
}
