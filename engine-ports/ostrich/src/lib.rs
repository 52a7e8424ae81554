//! A reconstruction of the chess program Ostrich, for the Data General Nova.
//!
//! There are two programs, [`ostrich75`] and [`ostrich81`], which share a board, a move generator
//! and an evaluation. They were written from published descriptions, not from the original code;
//! `docs/ostrich.md` says what is on record and what we chose. All but the table builders
//! is in the guest subset of Rust, so the same source runs natively and on a Nova.
//!
//! ```
//! use ironmate_machine::host::transcript;
//!
//! let replies = transcript("PERFT 3\n", ironmate_ostrich::ostrich81::main);
//! assert_eq!(replies, "PATHS 8902\nOK\n");
//! ```

mod commands;
mod evaluate;
mod generate;
mod geometry;
mod moves;
mod options;
pub mod ostrich75;
pub mod ostrich81;
mod pieces;
mod position;
mod search;
mod tables;
#[cfg(test)]
#[path = "../unit-tests/engine/mod.rs"]
mod tests;

pub use tables::generated_tables;

/// The manifest of [`ostrich81`].
pub const MANIFEST: &str = include_str!("../engine.toml");
/// The manifest of [`ostrich75`].
pub const MANIFEST_75: &str = include_str!("../engine75.toml");

/// The crate's source, for the guest compiler.
pub static SOURCES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
