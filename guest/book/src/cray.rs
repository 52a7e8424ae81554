//! The book on the Cray.

use ironmate_machine::cray as target;

#[path = "guest/mod.rs"]
mod guest;
pub use guest::*;

/// An unsigned word, whose arithmetic may wrap.
type Bits = u64;
