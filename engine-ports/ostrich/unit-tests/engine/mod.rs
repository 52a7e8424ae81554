//! Native tests. An independent chess library is the oracle for the rules.

mod draws;
mod evaluation;
mod generation;
mod play;
mod search;
pub mod support;
