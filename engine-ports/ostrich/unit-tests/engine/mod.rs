//! Native tests. An independent chess library is the oracle for the rules.

mod draws;
mod endings;
mod evaluation;
mod generation;
mod options;
mod pawn_table;
mod play;
mod search;
mod strategy;
pub mod support;
