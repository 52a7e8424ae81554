//! The positions of a file of FEN, EPD or PGN, which are told apart by their content.

use super::problem::Notes;
use super::{Game, InputError, Record, Warning, epd};
use crate::text;

/// Positions to work on. Those of games are made as they are asked for, so a large file stays small.
#[derive(Clone, Debug, Default)]
pub struct Collection {
    pub(super) records: Vec<Record>,
    pub(super) games: Vec<Game>,
    pub(super) warnings: Vec<Warning>,
}

impl Collection {
    /// Reads one line that must be a FEN or an EPD record, such as an argument called `name`.
    pub fn from_line(name: &str, line: &str) -> Result<Self, InputError> {
        let line = text::decode(line.as_bytes()).replace('\n', " ");
        let mut notes = Notes::default();
        let record = epd::read_line(&line, 1, &mut notes)
            .map_err(|problem| InputError::new(name, None, problem.cause))?;
        Ok(Self {
            warnings: notes.into_line_warnings(name),
            ..Self::from_iter([record])
        })
    }

    /// Every position, in the order of the file.
    pub fn records(&self) -> impl Iterator<Item = Record> + Send {
        let of_games = (self.games.iter()).flat_map(|game| {
            game.positions()
                .map(|at| Record::named(game.label(&at), at))
        });
        self.records.iter().cloned().chain(of_games)
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        let in_games = self.games.iter().map(|game| game.moves().len() + 1);
        self.records.len() + in_games.sum::<usize>()
    }

    /// Whether there is no position.
    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.games.is_empty()
    }

    /// The games, if the file was PGN.
    pub fn games(&self) -> &[Game] {
        &self.games
    }

    /// What was repaired or passed over.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl FromIterator<Record> for Collection {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        Self {
            records: records.into_iter().collect(),
            ..Self::default()
        }
    }
}
