//! A game between a person and an engine, on a full screen or in plain lines.

mod board;
mod commands;
mod game;
mod lines;
mod screen;
mod terminal;

use std::io;
use std::path::{Path, PathBuf};

use thiserror::Error;

use crate::chess::{InputError, Position};
use crate::game::{ID_TAG, OPTIMISER_TAG, SavedGame, Scoresheet, Side, TimeControl};
use crate::pgn_file::{Existing, FileError, PgnFile};
use crate::random::fresh_id;
use crate::worker::PERIOD_SPEED;
use crate::{Config, Error};
pub use game::Game;

/// What can stop a game from starting or going on.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The engine failed.
    #[error(transparent)]
    Engine(#[from] Error),
    /// The game to be resumed cannot be read.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The game cannot be saved.
    #[error(transparent)]
    File(#[from] FileError),
    /// The terminal failed.
    #[error("the terminal cannot be used: {0}")]
    Terminal(#[from] io::Error),
}

/// How a game is to be played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The engine.
    pub config: Config,
    /// Whether its image was compiled with the optimiser, which the game records.
    pub is_optimised: bool,
    /// A percentage of period speed, or 0 for no waiting. It changes no move.
    pub speed: u32,
    /// Both sides' time. Unless given, it is that of the game resumed, or `5m+3s`.
    pub control: Option<TimeControl>,
    /// The person's side. Unless given, it is as in the game resumed, or the side to move.
    pub side: Option<Side>,
    /// The person's name.
    pub name: Option<String>,
    /// Where a new game begins.
    pub start: Position,
    /// A game to take up instead. If `play` saved it and there is no other `file`, it goes on being
    /// saved where it is.
    pub resume: Option<SavedGame>,
    /// Where to save the game after every move.
    pub file: Option<(PathBuf, Existing)>,
}

impl Setup {
    /// A new game at period speed, with White.
    pub fn new(config: Config) -> Self {
        Self {
            config,
            is_optimised: true,
            speed: PERIOD_SPEED,
            control: None,
            side: None,
            name: None,
            start: Position::initial(),
            resume: None,
            file: None,
        }
    }

    /// Boots the engine and sets out the game.
    pub fn begin(self) -> Result<Game, PlayError> {
        let sheet = self.scoresheet();
        let person = self.resume.as_ref().and_then(SavedGame::person);
        let side = (self.side.or(person)).unwrap_or(Side::to_move(sheet.position()));
        let known_name = person.and_then(|side| sheet.tag(&side.to_string()));
        let name = (self.name.as_deref().or(known_name))
            .unwrap_or("Player")
            .to_owned();
        let (home, transcript, title) = (self.resume).map_or((None, None, None), |saved| {
            (saved.home, saved.transcript, saved.title)
        });
        let mut game = Game::new(self.config, self.speed, sheet, transcript, side, name)?;
        game.news.splice(..0, title);

        let is_home = |path: &Path| home.as_ref().is_some_and(|home| is_same_file(home, path));
        match (self.file.filter(|(path, _)| !is_home(path)), &home) {
            (Some((path, existing)), _) => game.save_in(PgnFile::open(&path, existing)?)?,
            (None, Some(home)) => {
                game.file = Some(PgnFile::holding_game(home));
                game.save_or_tell();
            }
            (None, None) => {}
        }
        Ok(game)
    }

    fn scoresheet(&self) -> Scoresheet {
        let mut sheet = match &self.resume {
            Some(saved) => saved.sheet.clone(),
            None => {
                let now = humantime::format_rfc3339(std::time::SystemTime::now()).to_string();
                Scoresheet::casual(&self.start, &now[..10])
            }
        };
        if let Some(control) = &self.control {
            sheet.set_control(control.clone());
        }
        if (self.resume.as_ref()).is_none_or(|saved| saved.transcript.is_none()) {
            sheet.set_tag(ID_TAG, fresh_id());
        }
        let is_simulated = self.config.machine().family().is_some();
        sheet.set_tag("ClockMode", if is_simulated { "simulated" } else { "host" });
        match self.is_optimised {
            true => sheet.remove_tag(OPTIMISER_TAG),
            false => sheet.set_tag(OPTIMISER_TAG, "off"),
        }
        sheet
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    // The comparison opens both, and opening a pipe would wait for its other end.
    let are_files = one.is_file() && other.is_file();
    one == other || are_files && same_file::is_same_file(one, other).unwrap_or(false)
}
