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
#[path = "../unit-tests/engine/mod.rs"]
mod tests;
mod transposition;

use ironmate_machine::cray::{Int, cpu_number};

pub use host::generated_tables;
pub use transposition::Memory;

/// The text of `engine.toml`.
pub const MANIFEST: &str = include_str!("../engine.toml");

/// This crate's source, for the guest compiler.
pub static SOURCES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");

/// The most calls of recursive functions that are ever active: one for each ply.
pub const RECURSION_LIMIT: Int = moves::MAX_PLY + 1;

/// Where every CPU starts. CPU 0 answers the console for ever, and any other exits.
pub fn main(memory: &Memory) {
    if cpu_number() == 0 {
        let mut searcher = search::Searcher::default();
        console::serve(&mut searcher, memory);
    }
}
