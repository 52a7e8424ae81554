//! Positions, moves and games on the host, and the one reader for FEN, EPD and PGN.
//!
//! Nothing here searches or evaluates: it only decides what to type at an engine.
//!
//! ```
//! use ironmate_harness::chess::Collection;
//!
//! let games = Collection::from_bytes("fool.pgn", b"1. f3 e5 2. g4 Qh4# 0-1")?;
//! let last = games.records().last().unwrap();
//! assert!(last.position.legal_moves().is_empty());
//! # Ok::<(), ironmate_harness::chess::InputError>(())
//! ```

mod collection;
mod ending;
mod epd;
mod fen;
mod moves;
mod period;
mod pgn;
mod position;
mod problem;
mod record;
mod san;
mod source;
mod text;

pub use collection::Collection;
pub use ending::Ending;
pub use fen::FenError;
pub use moves::{Move, MoveError};
pub use period::{Phase, held_out_sample, period_games, period_sample, period_source};
pub use pgn::{Game, MAX_GAME_PLIES, MAX_VARIATION_DEPTH};
pub(crate) use pgn::{MainLine, Section, Sections, picked};
pub use position::Position;
pub(crate) use position::is_same_position;
pub use problem::{InputError, ReadOptions, Warning};
pub use record::Record;
pub use source::{MAX_FILE_BYTES, Source};
