//! A reconstruction of the chess program Onno, for the Cray X-MP.
//!
//! Onno Garms wrote Onno for the PC in 2009. Its source was never published, so this one is built
//! from his descriptions; `docs/onno.md` says what is his and what is ours. All but the modules
//! `host` and [`tune`] keeps to the guest subset of Rust.
//!
//! ```
//! use ironmate_machine::host::transcript;
//! use ironmate_onno::Common;
//!
//! let printed = transcript("PERFT 3\n", || ironmate_onno::main(&Common::default()));
//! assert_eq!(printed, "PATHS 8902\nOK\n");
//! ```

mod board;
mod console;
mod evaluate;
mod generate;
mod host;
mod magic;
mod moves;
mod search;
mod tables;
#[cfg(test)]
#[path = "../unit-tests/engine/mod.rs"]
mod tests;
mod transposition;
pub mod tune;

use ironmate_machine::cray::cpu_number;

pub use host::generated_tables;
pub use host::magic_search::{MAGIC_SEED, find_magics};
pub use host::magics::Magic;
pub use search::Common;

/// The text of `engine.toml`.
pub const MANIFEST: &str = include_str!("../engine.toml");

/// This crate's source, for the guest compiler.
pub static SOURCES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");

/// Where every CPU starts. CPU 0 answers the console for ever, and the others help it to search.
pub fn main(common: &Common) {
    let mut searcher = search::Searcher::default();
    let mut nodes = search::Nodes::default();
    if cpu_number() == 0 {
        console::serve(&mut searcher, &mut nodes, common);
    } else {
        searcher.help(&mut nodes, common, cpu_number());
    }
}
