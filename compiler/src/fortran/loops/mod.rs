//! The analysis of inner `DO` loops: which can be vectorised, and how the rest can overlap their trips.
//!
//! 1. `steps` flattens the body into assignments, each under a guard.
//! 2. `body` lists its references, with their subscripts as `polynomial`s in the trip.
//! 3. `dependence` says of two references when they touch the same word.
//! 4. `vectorise`, or failing that `unroll`, makes a plan.
//!
//! What a plan cannot prove, it requires. The requirements are tested as the loop is entered, and if
//! one fails the loop runs as written. So a fast loop needs no checks of subscripts within it.

mod body;
mod cells;
mod dependence;
mod polynomial;
mod steps;
pub mod unroll;
pub mod vectorise;

pub use body::Body;
pub use cells::{Cell, Reduction};
pub use dependence::Requirement;
pub use polynomial::{Atom, Polynomial, Progression};
pub use steps::{ALWAYS, Step};

use super::aliasing::Aliasing;
use super::storage::Storage;
use super::tree::{Unit, UnitId};
use crate::source::{SourceMap, Span};
use crate::target::Description;

/// What is known around a loop.
#[derive(Clone, Copy)]
pub struct Setting<'p> {
    pub id: UnitId,
    pub unit: &'p Unit,
    pub storage: &'p Storage,
    pub aliasing: &'p Aliasing<'p>,
    pub target: Description,
    pub is_checked: bool,
    /// Whether another task may be using the words next to those that the loop changes.
    pub has_tasks: bool,
    pub sources: &'p SourceMap,
}

/// Why a loop stays scalar, as the listing says it.
pub type Obstacle = String;

impl Setting<'_> {
    /// A reference as the source has it, with its line.
    fn quote(&self, span: Span) -> String {
        let text: String = self
            .sources
            .snippet(span)
            .lines()
            .take(1)
            .flat_map(str::split_whitespace)
            .collect();
        format!("{text} at line {}", self.sources.line_number(span))
    }
}
