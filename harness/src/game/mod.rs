//! A game in progress: its time controls, its scoresheet, and its text as PGN.

mod append;
mod outcome;
mod pgn;
mod saved;
mod scoresheet;
mod settings;
mod style;
mod time_control;
mod transcript;

pub use append::unsuitability;
pub use outcome::{Outcome, Side, Termination};
pub use saved::{OPTIMISER_TAG, SavedGame};
pub use scoresheet::{Answer, Scoresheet};
pub use settings::{Settings, describe, option_value};
pub use style::Style;
pub use time_control::TimeControl;
pub use transcript::{ID_TAG, Revision, Transcript};

use std::time::Duration;

use crate::Config;

/// The time control of a game that gives none.
pub const USUAL_CONTROL: &str = "5m+3s";

/// A name for an engine that says what it is, since it lands in other people's files.
pub fn player_name(config: &Config) -> String {
    match config.engine() {
        ours if ours.is_built_in() => format!("{} (reconstruction)", ours.title()),
        other => other.title().to_owned(),
    }
}

/// Such a name without what it says of the engine, for a narrow table.
pub fn short_name(name: &str) -> String {
    name.replace(" (reconstruction)", "")
}

/// A side's time left, as `1:59:52`.
pub fn clock_face(time: Duration) -> String {
    let seconds = time.as_secs();
    let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
    format!("{hours}:{minutes:02}:{:02}", seconds % 60)
}
