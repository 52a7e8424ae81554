//! The text that the first pass reads: files, and what macros, repetitions and micros make of them.

mod budget;
mod file;
mod macros;
mod micros;
mod opdef;
mod operations;
mod reader;
mod scoped;
mod sequence;

pub(super) use macros::{Prototype, arguments, echo_lists};
pub(super) use micros::{Micros, unknown_micro};
pub(super) use opdef::Pattern;
pub(super) use operations::{Definition, Operation, Operations};
pub(super) use reader::{Line, Reader};
pub(super) use sequence::{Expansion, Sequence};

/// Stands in an expanded line for a `_` that joins an argument to its neighbour. It is taken out
/// when the line is assembled, so that a definition within a macro still sees its own parameters.
pub(super) const JOIN: char = '\u{2040}';
