//! The built-ins of Ironmate's guest subset of Rust, and their native meaning.
//!
//! Guest code imports [`nova`] or [`cray`] and nothing else. The guest compiler never reads this
//! crate: it knows these names and turns them into instructions. rustc builds the same guest code
//! against the definitions here, where breaking any precondition is a panic.
//!
//! ```
//! use ironmate_machine::cray::*;
//!
//! static SQUARES: Table<u64, 5> = Table([0, 1, 4, 9, 16]);
//!
//! let odd = (Lanes::new(5).load(&SQUARES, 0) & 1).nonzero_indices();
//! assert_eq!(odd.lanes().count(), 2);
//! assert_eq!(odd.gather(&SQUARES).get(1), 9);
//! ```

mod console;
pub mod cray;
pub mod host;
pub mod nova;
mod table;

/// The crate's source, which `ironmate new` writes out.
pub static SOURCES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
