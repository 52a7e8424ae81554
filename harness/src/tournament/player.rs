//! Who plays in a match: an engine on a simulated machine, or a program that the host runs.

use std::fmt::Debug;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::chess::Position;
use crate::fields::config_fields;
use crate::game::{Answer, describe};
use crate::session::legal_moves;
use crate::{Config, Error, Limits, Session, excerpt};

/// One side of one game. Dropping it ends whatever it runs.
pub trait Player {
    /// A legal move in `position`, which has one, and has the game so far as its history.
    fn choose(&mut self, position: &Position, limits: &Limits) -> Result<Answer, Error>;
}

/// A chess program outside Ironmate. Its time is the host's.
pub trait OutsideProgram: Debug + Send + Sync {
    /// The program and its settings in one line, as `match` takes a side.
    fn describe(&self) -> String;

    /// Starts it afresh for one game.
    fn start(&self) -> Result<Box<dyn Player>, Error>;
}

/// What a [`Contestant`](super::Contestant) plays with.
#[derive(Clone, Debug)]
pub enum Entrant {
    /// An engine and its machine. Its seed is that of the first game.
    Engine(Box<Config>),
    /// A program of the host.
    Outside(Arc<dyn OutsideProgram>),
}

impl Entrant {
    pub(super) fn config(&self) -> Option<&Config> {
        match self {
            Self::Engine(config) => Some(config),
            Self::Outside(_) => None,
        }
    }

    pub(super) fn first_seed(&self) -> Option<u64> {
        Some(self.config()?.option("SEED").unwrap_or(0).into())
    }

    /// The same for a game after so many `meetings` with its opponent.
    pub(super) fn after(&self, meetings: usize) -> Self {
        match self.config().cloned().zip(self.first_seed()) {
            Some((config, seed)) => Self::Engine(config.with_seed(seed + meetings as u64).into()),
            None => self.clone(),
        }
    }

    pub(super) fn start(&self) -> Result<Box<dyn Player>, Error> {
        match self {
            Self::Engine(config) => Ok(Box::new(config.boot()?)),
            Self::Outside(program) => program.start(),
        }
    }

    pub(super) fn describe(&self) -> String {
        match self {
            Self::Engine(config) => describe(config),
            Self::Outside(program) => program.describe(),
        }
    }

    pub(super) fn machine_label(&self) -> String {
        match self.config() {
            Some(config) if config.is_checked() => format!("{} (checked)", config.machine_label()),
            Some(config) => config.machine_label(),
            None => "the host".to_owned(),
        }
    }

    pub(super) fn fields(&self) -> Result<Value, Error> {
        match self {
            Self::Engine(config) => config_fields(config),
            Self::Outside(program) => {
                Ok(json!({ "engine": program.describe(), "machine": "host" }))
            }
        }
    }
}

impl Player for Session {
    fn choose(&mut self, position: &Position, limits: &Limits) -> Result<Answer, Error> {
        self.follow(position)?;
        let result = self.search(limits)?;
        let answer = Answer::of(&result, result.usage.map(|usage| usage.time));
        answer.ok_or_else(|| Error::Config("there is no move to choose".into()))
    }
}

/// The error for an outside program that printed `line`, which names no legal move.
pub fn illegal_answer(line: &str, position: &Position) -> Error {
    let (line, fen, legal) = (excerpt(line), position.fen(), legal_moves(position));
    Error::OutsideMove(format!(
        "`{line}` is not legal in {fen}; expected one of {legal}"
    ))
}
