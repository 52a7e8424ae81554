//! Facts about the IR that several passes and back ends need.
//!
//! Each is computed from scratch and describes the IR as it was then.

mod affine;
mod calls;
mod dominators;
mod effects;
mod flow;
mod frequency;
mod liveness;
mod loops;
mod ranges;
mod set;
mod verify;

pub use affine::{Affine, Evolution, Unknown};
pub use calls::CallGraph;
pub use dominators::Dominators;
pub use effects::{Aliases, Effects, Place, escaping_globals};
pub use flow::ControlFlow;
pub use frequency::{Frequencies, RUN_LENGTH};
pub use liveness::{Event, Liveness};
pub use loops::{Loop, Loops, block_weights};
pub use ranges::{Facts, Range, Ranges, Value};
pub use set::IdSet;
pub use verify::verify;
