//! A reconstruction of the chess program Spector, for one CPU of the Cray X-MP.
//!
//! Steven Edwards wrote Spector in C, and it played in 1994 on a 486. This one is built from the
//! published description alone; `docs/spector.md` says what is his and what is ours. All but the
//! `host` module keeps to the guest subset of Rust.
//!
//! ```
//! use ironmate_machine::host::transcript;
//! use ironmate_spector::Memory;
//!
//! let printed = transcript("PERFT 3\n", || ironmate_spector::main(&Memory::default()));
//! assert_eq!(printed, "PATHS 8902\nOK\n");
//! ```

mod bits;
mod board;
mod console;
mod evaluate;
mod generate;
mod host;
mod moves;
mod search;
mod tables;
#[cfg(test)]
mod tests;
mod transposition;

use std::time::Duration;

use ironmate_machine::cray::{Int, cpu_number};
use ironmate_protocol::host::{Description, EngineOption, Family};

pub use transposition::Memory;

static SOURCES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");

/// What the harness needs to build and run Spector.
pub static DESCRIPTION: Description = Description {
    name: "spector",
    title: "Spector",
    family: Family::Cray,
    max_cpus: 1,
    max_hash_bits: Some(transposition::MAX_INDEX_BITS as u16),
    options: &[
        EngineOption::switch("SCAN", false),
        EngineOption::switch("COUNT", false),
        EngineOption::switch("NULL", true),
        EngineOption::switch("EXTEND", true),
        EngineOption::switch("KILLERS", true),
        EngineOption::switch("LBR", true),
        EngineOption::switch("MARGINS", true),
    ],
    bench_cpus: &[1],
    bench_time: Duration::from_millis(150),
    entry: "ironmate_spector::main",
    sources: &SOURCES,
    tables: host::generated_tables,
    native: || main(&Memory::default()),
    current_line: host::current_line,
};

/// The most calls of recursive functions that are ever active: one for each ply.
pub const RECURSION_LIMIT: Int = moves::MAX_PLY + 1;

/// Where every CPU starts. CPU 0 answers the console for ever, and any other exits.
pub fn main(memory: &Memory) {
    if cpu_number() == 0 {
        let mut console = console::Console::default();
        console.serve(memory);
    }
}
