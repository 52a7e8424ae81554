//! A game in progress: its time controls, its scoresheet, and the PGN file that it goes in.

mod file;
mod locked;
mod outcome;
mod pgn;
mod scoresheet;
mod settings;
mod style;
mod time_control;
mod transcript;

pub use file::{Existing, FileError, PgnFile};
pub use outcome::{Outcome, Side, Termination};
pub(crate) use pgn::result_of;
pub use scoresheet::Scoresheet;
pub use settings::{Settings, option_value};
pub use time_control::TimeControl;
pub(crate) use transcript::{ID_TAG, Transcript};

use std::hash::{BuildHasher, RandomState};

use crate::Config;

/// A name for an engine that says what it is, since it lands in other people's files.
pub(crate) fn player_name(config: &Config) -> String {
    format!("{} (reconstruction)", config.engine().title())
}

/// A seed that differs from game to game.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 10_000
}

/// A value for [`ID_TAG`] that no other game has.
pub(crate) fn fresh_id() -> String {
    format!("{:016x}", RandomState::new().hash_one(()))
}
