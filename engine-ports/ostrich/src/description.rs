//! Host code: the two programs, for the registry of engines.

use std::time::Duration;

use ironmate_protocol::host::{Description, EngineOption, Family, Line, Step, Variables};

use crate::moves::Move;
use crate::ostrich75::LEVEL_COUNT;
use crate::position::MAX_PLY;

const BENCH_TIME: Duration = Duration::from_secs(180);

/// Ostrich 81, and on several Novas the parallel Ostrich.
pub static OSTRICH_81: Description = Description {
    name: "ostrich",
    title: "Ostrich 81",
    family: Family::Nova,
    max_cpus: 8,
    max_hash_bits: None,
    options: &[
        EngineOption::switch("SELECT", true),
        EngineOption::choice("METHOD", &["splitting", "unsynchronised"]),
    ],
    bench_cpus: &[1],
    bench_time: BENCH_TIME,
    entry: "ironmate_ostrich::ostrich81::main",
    sources: &crate::SOURCES,
    tables: crate::generated_tables,
    native: || crate::ostrich81::main(),
    current_line,
};

/// Ostrich as it was described in 1975.
pub static OSTRICH_75: Description = Description {
    name: "ostrich75",
    title: "Ostrich 75",
    family: Family::Nova,
    max_cpus: 1,
    max_hash_bits: None,
    options: &[
        EngineOption::switch("SELECT", true),
        EngineOption::switch("GAMMA", true),
        EngineOption::number("LEVEL", LEVEL_COUNT as u16),
        EngineOption::number("DMAX", MAX_PLY as u16),
    ],
    bench_cpus: &[],
    bench_time: BENCH_TIME,
    entry: "ironmate_ostrich::ostrich75::main",
    sources: &crate::SOURCES,
    tables: crate::generated_tables,
    native: || crate::ostrich75::main(),
    current_line,
};

/// The position keeps a record of each move made, which begins with the move, and a count of them.
fn current_line(variable: &Variables) -> Option<Line> {
    let records = variable("searcher.position.line")?;
    let plies = variable("searcher.position.ply")?.pop()?;
    let step = |made: Move| Step {
        from: made.origin() as u64,
        to: made.target() as u64,
        promotion: made.promotion() as u64,
    };
    let made = records.chunks(records.len() / MAX_PLY).take(plies as usize);
    Some(Line {
        steps: made.map(|record| step(Move(record[0] as u16))).collect(),
        occupied: None,
    })
}
