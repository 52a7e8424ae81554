//! Host code that computes the constant tables. Nothing here runs on the guest.

pub mod features;
pub mod magic_search;
pub mod magics;
pub mod weights;

use ironmate_bitboard::host::{self, tabulate};
use ironmate_machine::cray::Table;
use ironmate_machine::host::GeneratedWords;
use oorandom::Rand64;

use crate::tables::{self, PLACES};

/// Onno's tables and its book, for the image builder.
pub fn generated_tables() -> Vec<GeneratedWords> {
    ironmate_bitboard::generated_tables![
        tables::REACH,
        tables::MAGIC_MASK,
        tables::MAGIC_FACTOR,
        tables::MAGIC_OFFSET,
        tables::SLIDER_ATTACKS,
        tables::KEYS,
        tables::SCORES
    ]
}

pub fn reach() -> Table<u64, PLACES> {
    tabulate(64, host::reach)
}

pub fn keys() -> Table<u64, PLACES> {
    let mut random = Rand64::new(2009);
    Table(std::array::from_fn(|_| random.rand_u64()))
}
