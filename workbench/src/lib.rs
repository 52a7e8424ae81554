//! Loads, runs, traces and debugs programs on the simulated Novas and Crays, and draws charts.
//!
//! This crate knows no chess, and touches no file, terminal or wall clock. The caller passes in the
//! bytes of each file, a source of keys, and a writer for each output.

pub mod inspect;
mod isa;
mod machine;
pub mod program;
pub mod report;
pub mod sweep;
pub mod text;
mod time;

pub use machine::{Machine, MachineError};
use sim_core::Family;
pub use time::parse_time;
