//! Matches and round robins between engines, with every engine's clock in simulated time.
//!
//! ```
//! use ironmate_harness::tournament::{Contestant, Match, Openings};
//! use ironmate_harness::{Config, Engine, Serial};
//!
//! let [a, b] = ["ostrich", "ostrich75"].map(|name| Config::new(Engine::named(name).unwrap()));
//! let a = Contestant::new(a, "100nodes".parse()?);
//! let b = Contestant::new(b, "100nodes".parse()?);
//! let short = Match::new([a, b], 2, Openings::from_book(8, 1))?.with_max_moves(10);
//! let tally = short.play(Serial, None, |game| println!("{}", game.sheet))?;
//! assert_eq!(tally.games(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adjudication;
mod cross_table;
mod openings;
mod player;
mod report;
mod round_robin;
mod stand_in;
mod tally;

use std::sync::Arc;
use std::time::Duration;

use thiserror::Error;

use crate::game::{Outcome, Scoresheet, Side, TimeControl, player_name};
use crate::{Config, Error, Executor};
pub use cross_table::CrossTable;
pub use openings::Openings;
pub use player::{Entrant, OutsideProgram, Player, illegal_answer};
pub use round_robin::RoundRobin;
pub use stand_in::StandsFor;
pub use tally::{Elo, Tally};

/// One side of a match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contestant {
    /// What the PGN calls it.
    pub name: String,
    /// What it plays with.
    pub entrant: Entrant,
    /// Its time.
    pub control: TimeControl,
    /// What that stands for, if it came from [`as_nodes`](Self::as_nodes).
    pub stands_for: Option<StandsFor>,
}

impl Contestant {
    /// An engine under its own name.
    pub fn new(config: Config, control: TimeControl) -> Self {
        Self {
            name: player_name(&config),
            entrant: Entrant::Engine(config.into()),
            control,
            stands_for: None,
        }
    }

    /// A program of the host, under this name.
    pub fn outside(name: String, program: Arc<dyn OutsideProgram>, control: TimeControl) -> Self {
        Self {
            name,
            entrant: Entrant::Outside(program),
            control,
            stands_for: None,
        }
    }

    fn check(&self) -> Result<(), Error> {
        let Some(config) = self.entrant.config() else {
            return Ok(());
        };
        if config.machine().family().is_none() && self.control.is_timed() {
            return Err(Error::Config(format!(
                "a native build has no simulated time: give {} a control such as 20000nodes",
                config.engine().name()
            )));
        }
        config.boot().map(drop)
    }
}

/// A game that has been played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlayedGame {
    /// Its place in the event, from 1.
    pub round: usize,
    /// The places of its two players among the contestants.
    pub pairing: [usize; 2],
    /// The side that the first of them had.
    pub first_plays: Side,
    /// Its record.
    pub sheet: Scoresheet,
    /// How it ended.
    pub outcome: Outcome,
    /// The time that the simulated machines spent on their moves.
    pub simulated: Duration,
}

impl PlayedGame {
    /// The names of White and Black.
    pub fn players(&self) -> [&str; 2] {
        Side::BOTH.map(|side| self.sheet.tag(&side.to_string()).unwrap_or_default())
    }
}

/// What can stop a match. A guest that fails only forfeits its game.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum MatchError {
    /// An engine cannot be booted.
    #[error(transparent)]
    Engine(#[from] Error),
    /// The games cannot be written.
    #[error(transparent)]
    Log(#[from] LogError),
}

/// Where the games of an event are kept, such as a PGN file.
pub trait GameLog: Send {
    /// Adds the PGN of a finished game.
    fn append(&mut self, game: &str) -> Result<(), LogError>;

    /// Sorts the games that were added, given a key for each.
    fn sort(&mut self, keys: &[usize]) -> Result<(), LogError>;
}

/// Why a [`GameLog`] cannot be written.
pub type LogError = Box<dyn std::error::Error + Send + Sync>;

/// All that the result of a match depends on. Each opening is played twice, once with each colour.
#[derive(Clone, Debug)]
pub struct Match(RoundRobin);

impl Match {
    /// Checks that each contestant boots, and that its time does not depend on the host.
    pub fn new(
        contestants: [Contestant; 2],
        games: usize,
        openings: Openings,
    ) -> Result<Self, Error> {
        RoundRobin::new(contestants.into(), games, openings).map(Self)
    }

    /// Draws a game in which each side has made so many moves.
    pub fn with_max_moves(self, moves: usize) -> Self {
        Self(self.0.with_max_moves(moves))
    }

    /// Ends a game once the scores of both sides say that it is won or drawn, or plays it out.
    pub fn with_adjudication(self, adjudicates: bool) -> Self {
        Self(self.0.with_adjudication(adjudicates))
    }

    /// The two sides, with names that differ.
    pub fn contestants(&self) -> &[Contestant; 2] {
        self.0.contestants().try_into().expect("there are two")
    }

    /// Plays every game, as [`RoundRobin::play`] does, and scores them for the first contestant.
    pub fn play(
        &self,
        executor: impl Executor,
        log: Option<Box<dyn GameLog>>,
        on_game: impl Fn(&PlayedGame) + Sync,
    ) -> Result<Tally, MatchError> {
        Ok(self.0.play(executor, log, on_game)?.between(0, 1))
    }
}
