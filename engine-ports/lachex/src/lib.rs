//! A reconstruction of the chess program Lachex, for the Cray X-MP.
//!
//! Lachex was written by Burton Wendroff and Tony Warnock at Los Alamos. Its source is not known to
//! survive, so this one is built from the published description; `docs/lachex.md` says what is
//! theirs and what is ours. All but the `host` module keeps to the guest subset of Rust.
//!
//! ```
//! use ironmate_lachex::Common;
//! use ironmate_machine::host::transcript;
//!
//! let printed = transcript("PERFT 3\n", || ironmate_lachex::main(&Common::default()));
//! assert_eq!(printed, "PATHS 8902\nOK\n");
//! ```

mod board;
mod chess;
mod console;
mod evaluate;
mod generate;
mod host;
mod moves;
mod options;
mod search;
mod tables;
#[cfg(test)]
#[path = "../unit-tests/engine/mod.rs"]
mod tests;
mod transposition;

use ironmate_machine::cray::{Int, cpu_number};

pub use host::generated_tables;
pub use search::Common;

/// The text of `engine.toml`.
pub const MANIFEST: &str = include_str!("../engine.toml");

/// This crate's source, for the guest compiler.
pub static SOURCES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");

/// The most calls of recursive functions that are ever active: two for each ply of the search, and
/// four for each split point that a CPU owns.
pub const RECURSION_LIMIT: Int = 2 * moves::MAX_PLY + 4 * search::SPLITS_PER_CPU + 8;

/// Where every CPU starts. CPU 0 answers the console for ever, and the others help it to search.
pub fn main(common: &Common) {
    let mut searcher = search::Searcher::default();
    if cpu_number() == 0 {
        console::serve(&mut searcher, common);
    } else if cpu_number() < search::MAX_CPUS {
        searcher.help(common);
    }
}
