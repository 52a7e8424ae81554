//! The opening book of Ironmate's engines.
//!
//! The book is the text in `openings.txt`. [`Book`] checks it and builds a prefix tree of one word a
//! move, which goes into an engine's image. There a `Cursor` follows the game through the tree;
//! [`nova`] and [`cray`] mount the same guest source, and choose alike.
//!
//! ```
//! use ironmate_book::nova::Cursor;
//!
//! let (e2, e4) = (12, 28);
//! let mut cursor = Cursor::default();
//! assert!(cursor.follow(e2, e4));
//! let reply = cursor.choose(1974);
//! assert!(cursor.follow(reply.from(), reply.to()));
//! ```

#![allow(clippy::duplicate_mod)]

pub mod cray;
mod format;
pub mod nova;
mod text;

pub use text::{Book, BookError, generated_table};

/// The crate's source, for the guest compiler.
pub static SOURCES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
