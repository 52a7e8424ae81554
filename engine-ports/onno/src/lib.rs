//! A reconstruction of the chess program Onno, for the Cray X-MP.
//!
//! Onno Garms wrote Onno for the PC in 2009. Its source was never published, so this one is built
//! from his descriptions; `docs/onno.md` says what is his and what is ours. All but the modules
//! `host` and [`tune`] keeps to the guest subset of Rust.

// Until the search uses the board.
#![allow(dead_code, unused_imports)]

mod board;
mod evaluate;
mod exchange;
mod generate;
mod host;
mod magic;
mod moves;
mod tables;
#[cfg(test)]
mod tests;
pub mod tune;

pub use host::generated_tables;
pub use host::magic_search::{MAGIC_SEED, find_magics};
pub use host::magics::Magic;

/// This crate's source, for the guest compiler.
pub static SOURCES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
