//! Period chess programs on simulated Data General Novas and the Cray X-MP.
//!
//! A [`Config`] puts an [`Engine`] on a [`Machine`], and booting it gives a [`Session`].
//!
//! ```
//! use ironmate::chess::Position;
//! use ironmate::{Config, Engine, Limits};
//!
//! let mut lachex = Config::new(Engine::named("lachex")?).boot()?;
//! lachex.set_position(&Position::from_fen("6k1/5ppp/8/8/8/8/8/R5K1 w - -")?)?;
//! let result = lachex.search(&Limits::depth(2))?;
//! assert_eq!(result.best.unwrap().to_string(), "a1a8");
//! println!("{} nodes in {:?}", result.nodes, result.usage.unwrap().time);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// What there is to run, and to run it on.
pub mod chess;
mod config;
pub mod engine;
pub mod files;
pub mod rom;

// Running it.
mod batch;
mod error;
mod session;

// Playing it.
pub mod game;
pub mod play;
pub mod replay;
pub mod tournament;
pub mod uci;
mod worker;

// Measuring it.
pub mod bench;
pub mod claims;
pub mod fields;
pub mod movegen;
pub mod profile;

pub use batch::Batch;
pub use config::Config;
pub use engine::Engine;
pub use error::Error;
use ironmate_workbench::text;
pub use ironmate_workbench::{Machine, MachineError, inspect, parse_time, program, report};
pub use session::{
    Basis, Clock, Evaluation, Iteration, Limits, Progress, Score, SearchOptions, SearchResult,
    Session, Status, Term,
};
pub use sim_core::{Family, Parameter, Usage};
