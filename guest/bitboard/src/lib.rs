//! Bitboards, moves and the command loop for Ironmate's engines on the Cray X-MP.
//!
//! This is what those engines have in common. Boards, generators, searches and weights are each
//! engine's own. All but [`host`] keeps to the guest subset of Rust.
//!
//! ```
//! use ironmate_bitboard::chess::{WHITE, bit, count, first, pawn_attacks};
//!
//! let (e4, d5) = (28, 35);
//! let attacked = pawn_attacks(bit(e4), WHITE);
//! assert_eq!((count(attacked), first(attacked)), (2, d5));
//! ```

pub mod chess;
pub mod console;
pub mod draws;
pub mod host;
pub mod memory;
pub mod movegen;
pub mod moves;
pub mod pv;
pub mod setup;

/// The crate's source, for the guest compiler.
pub static SOURCES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
