//! The book on the Nova.

use ironmate_machine::nova as target;

#[path = "guest/mod.rs"]
mod guest;
pub use guest::*;

/// An unsigned word, whose arithmetic may wrap.
type Bits = u16;
