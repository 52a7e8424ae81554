//! What the host needs to know to build Onno, run it and watch it.

use std::time::Duration;

use ironmate_protocol::host::{Description, EngineOption, Family, Line, Step, Variables};

use crate::console::promotion_of;
use crate::moves::Move;
use crate::search::MAX_CPUS;
use crate::transposition::MAX_INDEX_BITS;

/// Onno, for the registry of engines.
pub static DESCRIPTION: Description = Description {
    name: "onno",
    title: "Onno",
    family: Family::Cray,
    max_cpus: MAX_CPUS as usize,
    max_hash_bits: Some(MAX_INDEX_BITS as u16),
    options: &[
        EngineOption::switch("NULL", true),
        EngineOption::switch("VERIFY", true),
        EngineOption::switch("BAD", true),
        EngineOption::switch("IID", true),
        EngineOption::switch("SEE", true),
    ],
    bench_cpus: &[1, 4],
    bench_time: Duration::from_millis(150),
    entry: "ironmate_onno::main",
    sources: &crate::SOURCES,
    tables: super::generated_tables,
    native: || crate::main(&Default::default()),
    current_line,
};

fn current_line(variable: &Variables) -> Option<Line> {
    let step = |made: Move| Step {
        from: made.from() as u64,
        to: made.to() as u64,
        promotion: promotion_of(made) as u64,
    };
    let path = variable("searcher.trail.path")?.into_iter().map(Move);
    Some(Line {
        steps: path
            .take_while(|&made| made != Move::NONE)
            .map(step)
            .collect(),
        occupied: None,
    })
}
