//! Host code: the constant tables. Nothing here runs on the guest.

pub mod bch;
pub mod geometry;
pub mod weights;

use ironmate_machine::host::GeneratedWords;

use crate::tables;

/// Lachex's tables and its book, for the image builder.
pub fn generated_tables() -> Vec<GeneratedWords> {
    ironmate_bitboard::generated_tables![
        tables::INC,
        tables::INC_ROW,
        tables::PACKED_BETWEEN,
        tables::PACKED_TARGETS,
        tables::PACKED_MOVES,
        tables::EDGES,
        tables::BEAMS,
        tables::RAMPS,
        tables::SQUARE_BITS,
        tables::STEPS,
        tables::RAYS,
        tables::WING,
        tables::LOCK_KEY,
        tables::INDEX_KEY,
        tables::ACCUMULATOR,
        tables::MOBILITY,
        tables::TROPISM,
    ]
}
