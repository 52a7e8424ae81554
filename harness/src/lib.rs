//! Runs, measures and matches chess programs on the simulated Novas and Crays.
//!
//! A [`Config`] puts an [`Engine`] on a [`Machine`], and booting it gives a [`Session`].
//!
//! This crate touches no file or terminal. The caller passes in the bytes of each file, and an
//! [`Executor`] for any threads. Only [`Machine::Native`] needs a thread and a clock of the host.

// What there is to run, and to run it on.
pub mod chess;
mod config;
pub mod engine;
pub mod project;
pub mod rom;

// Running it.
mod error;
mod executor;
mod session;

// Playing it.
pub mod game;
pub mod replay;
pub mod tournament;

// Measuring it.
pub mod bench;
pub mod claims;
pub mod fields;
pub mod machines;
pub mod movegen;
pub mod profile;
pub mod suite;
pub mod tuning;

pub use config::Config;
pub use engine::Engine;
pub use error::Error;
pub use executor::{Executor, Serial};
pub use fields::Report;
pub use ironmate_workbench::{
    Machine, MachineError, inspect, parse_time, program, report, sweep, text,
};
pub use session::{
    Basis, Clock, Evaluation, Iteration, Limits, Progress, Score, SearchOptions, SearchResult,
    Session, Snapshot, Status, Term, excerpt,
};
pub use sim_core::{Cause, Family, Parameter, Usage};
