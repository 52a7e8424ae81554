//! Host code: the contents of the constant tables.

use ironmate_bitboard::chess::{MISSING, distance, file_of, rank_of};
use ironmate_bitboard::host::{Direction, between, offset, ray, reach, set_of, tabulate};
use ironmate_machine::cray::{Int, Table};
use ironmate_machine::host::GeneratedWords;

use crate::tables;

/// A rook's and then a bishop's, each beside its opposite.
const DIRECTIONS: [Direction; 8] = [
    (1, 0),
    (-1, 0),
    (0, 1),
    (0, -1),
    (1, 1),
    (-1, -1),
    (-1, 1),
    (1, -1),
];

/// Spector's tables and its book, for the image builder.
pub fn generated_tables() -> Vec<GeneratedWords> {
    ironmate_bitboard::generated_tables![
        tables::FIRST_IN_WORD,
        tables::ONES_IN_WORD,
        tables::REACH,
        tables::KEY,
        tables::RAY,
        tables::CENTRALITY,
        tables::BETWEEN,
        tables::BEYOND,
        tables::NEARNESS
    ]
}

pub fn first_in_word() -> Table<Int, 65_536> {
    tabulate(1, |word, _| (word as u16).leading_zeros() as Int)
}

pub fn ones_in_word() -> Table<Int, 65_536> {
    tabulate(1, |word, _| word.count_ones() as Int)
}

pub fn reaches() -> Table<u64, { 13 * 64 }> {
    tabulate(64, |piece, from| match piece {
        MISSING => 0,
        _ => reach(piece, from),
    })
}

/// The outputs of SplitMix64.
pub fn keys() -> Table<u64, { 13 * 64 }> {
    tabulate(1, |place, _| {
        let mix = |word: u64, shift: u32, factor| (word ^ word >> shift).wrapping_mul(factor);
        let state = (place as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = mix(
            mix(state, 30, 0xbf58_476d_1ce4_e5b9),
            27,
            0x94d0_49bb_1331_11eb,
        );
        mixed ^ mixed >> 31
    })
}

pub fn rays() -> Table<u64, { 8 * 64 }> {
    tabulate(64, |direction, from| {
        set_of(ray(from, DIRECTIONS[direction as usize]))
    })
}

pub fn centralities() -> Table<Int, 64> {
    let inward = |line: Int| line.min(7 - line);
    tabulate(1, |square, _| {
        inward(file_of(square)) + inward(rank_of(square))
    })
}

pub fn betweens() -> Table<u64, { 64 * 64 }> {
    tabulate(64, between)
}

pub fn beyonds() -> Table<u64, { 64 * 64 }> {
    tabulate(64, |from, through| {
        let (files, ranks) = offset(from, through);
        let is_in_line = files == 0 || ranks == 0 || files.abs() == ranks.abs();
        match is_in_line && from != through {
            true => set_of(ray(through, (files.signum(), ranks.signum()))),
            false => 0,
        }
    })
}

pub fn nearnesses() -> Table<Int, { 64 * 64 }> {
    tabulate(64, |from, to| 7 - distance(from, to))
}
