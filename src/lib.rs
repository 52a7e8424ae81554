//! Period chess programs on simulated Data General Novas and Crays.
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
//!
//! This crate is the harness, which it re-exports, with all that needs the host: files, threads,
//! the wall clock, the terminal and UCI.

mod batch;
pub mod data_folder;
pub mod engines;
pub mod files;
pub mod folder;
pub mod journal_file;
pub mod pgn_file;
pub mod play;
mod random;
pub mod uci;
mod worker;

pub use batch::Batch;
pub use ironmate_harness::*;
pub use random::fresh_seed;
