//! Host code: the constant tables, and the description. Nothing here runs on the guest.

pub mod bch;
pub mod geometry;
pub mod weights;

use std::time::Duration;

use ironmate_bitboard::host::occupied;
use ironmate_machine::host::GeneratedWords;
use ironmate_protocol::host::{Description, EngineOption, Family, Line, Step, Variables};

use crate::console::promotion_of;
use crate::moves::Move;
use crate::tables;
use crate::transposition::MAX_INDEX_BITS;

/// Lachex, for the registry of engines.
pub static DESCRIPTION: Description = Description {
    name: "lachex",
    title: "Lachex",
    family: Family::Cray,
    max_cpus: 4,
    max_hash_bits: Some(MAX_INDEX_BITS as u16),
    options: &[
        EngineOption::switch("PRUNE", true),
        EngineOption::switch("BIAS", true),
        EngineOption::switch("SPLIT", true),
        EngineOption::choice(
            "MOVEGEN",
            &["packed", "mailbox", "bitboards", "rays", "fill", "inc"],
        ),
        EngineOption::choice("ATTACK", &["gather", "loop", "rays"]),
    ],
    bench_cpus: &[1, 4],
    bench_time: Duration::from_millis(150),
    entry: "ironmate_lachex::main",
    sources: &crate::SOURCES,
    tables: generated_tables,
    native: || crate::main(&Default::default()),
    current_line,
};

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
        tables::TALLY,
        tables::MOBILITY,
        tables::MENACE,
    ]
}

/// The path holds the last move tried at each ply, but the ply is in a register.
fn current_line(variable: &Variables) -> Option<Line> {
    let step = |tried: Move| Step {
        from: tried.from() as u64,
        to: tried.to() as u64,
        promotion: promotion_of(tried) as u64,
    };
    let path = variable("searcher.path")?.into_iter().map(Move::unpack);
    Some(Line {
        steps: path.map(step).collect(),
        occupied: Some(occupied(&variable("searcher.board.man")?)),
    })
}
