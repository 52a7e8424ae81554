//! The positions of a file of FEN, EPD or PGN, which are told apart by their content.

use std::collections::BTreeMap;
use std::fmt;

use thiserror::Error;

use super::{Game, Move, Position, Source, epd};
use crate::text;

/// The most repairs that are listed. Every game or line that is cut or passed over is named.
const MAX_WARNINGS: usize = 100;

/// A position, and what its file says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The position, with its history if it comes from a game.
    pub position: Position,
    /// EPD's `id`, or the players and the move number.
    pub id: Option<String>,
    /// EPD's `bm`.
    pub best_moves: Vec<Move>,
    /// EPD's `am`.
    pub avoid_moves: Vec<Move>,
    /// EPD's `D1`, `D2` and so on: the number of move paths of each length.
    pub perft_counts: BTreeMap<u8, u64>,
}

impl Record {
    /// A position about which nothing is said.
    pub fn new(position: Position) -> Self {
        Self {
            position,
            id: None,
            best_moves: Vec::new(),
            avoid_moves: Vec::new(),
            perft_counts: BTreeMap::new(),
        }
    }

    /// What to call the position in a table: its id, or else its FEN.
    pub fn label(&self) -> String {
        self.id.clone().unwrap_or_else(|| self.position.fen())
    }

    pub(super) fn of_game(game: &Game, position: Position) -> Self {
        Self {
            id: Some(game.label(&position)),
            ..Self::new(position)
        }
    }

    /// Whether `chosen` meets the record's `bm` and `am`, if it has either.
    pub fn is_solved_by(&self, chosen: Option<Move>) -> Option<bool> {
        let is_test = !(self.best_moves.is_empty() && self.avoid_moves.is_empty());
        is_test.then_some(chosen.is_some_and(|chosen| {
            (self.best_moves.is_empty() || self.best_moves.contains(&chosen))
                && !self.avoid_moves.contains(&chosen)
        }))
    }
}

/// A file that cannot be used. It displays as `file:line: cause`.
#[derive(Debug, Error)]
#[error("{name}{}: {cause}", line.map_or(String::new(), |line| format!(":{line}")))]
pub struct InputError {
    name: String,
    line: Option<usize>,
    cause: String,
    is_skippable: bool,
}

impl InputError {
    /// Refuses a file of more than `limit` bytes, which is a whole number of MiB.
    pub(crate) fn check_size(file: &str, bytes: &[u8], limit: u64) -> Result<(), Self> {
        if bytes.len() as u64 > limit {
            let cause = format!("it is larger than the limit of {} MiB", limit >> 20);
            return Err(Self::new(file, None, cause));
        }
        Ok(())
    }

    /// A fault in the file `name`, and in one of its lines if that is known.
    pub fn new(name: &str, line: Option<usize>, cause: impl fmt::Display) -> Self {
        Self {
            name: name.to_owned(),
            line,
            cause: cause.to_string(),
            is_skippable: false,
        }
    }

    pub(super) fn skippable(mut self) -> Self {
        self.is_skippable = true;
        self
    }

    /// Whether the fault is in one game or line, which [`ReadOptions::skip_bad`] would pass over.
    pub fn is_skippable(&self) -> bool {
        self.is_skippable
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

/// Something that was repaired or passed over. It displays as `file:line: warning: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(String);

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Which parts of a file to read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Pass over a damaged game or line with a warning, instead of refusing the file.
    pub skip_bad: bool,
    /// Read only the game of this number, or those with this in their [titles](Game::title).
    pub game: Option<String>,
}

/// An error or a warning that does not yet know its file.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(super) line: usize,
    pub(super) cause: String,
}

impl Problem {
    pub(super) fn new(line: usize, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { line, cause }
    }

    pub(super) fn in_file(self, name: &str) -> InputError {
        InputError::new(name, Some(self.line), self.cause)
    }
}

/// Gathers warnings while a file is read.
#[derive(Default)]
pub(super) struct Notes {
    warnings: Vec<(usize, String)>,
    warning_count: usize,
    first_text_line: usize,
    text_lines: usize,
    /// Why the first game or line that was passed over could not be read.
    pub(super) first_passed_over: Option<Problem>,
}

impl Notes {
    pub(super) fn warn(&mut self, line: usize, cause: impl Into<String>) {
        self.warning_count += 1;
        if self.warning_count <= MAX_WARNINGS {
            self.warnings.push((line, cause.into()));
        }
    }

    pub(super) fn cut(&mut self, problem: Problem) {
        self.warnings.push((problem.line, problem.cause));
    }

    pub(super) fn pass_over(&mut self, problem: Problem) {
        (self.warnings).push((problem.line, format!("skipped: {}", problem.cause)));
        self.first_passed_over.get_or_insert(problem);
    }

    pub(super) fn skip_text_of(&mut self, other: &Self) {
        (self.first_text_line, self.text_lines) = (other.first_text_line, other.text_lines);
    }

    pub(super) fn skip_text(&mut self, line: usize) {
        if self.text_lines == 0 {
            self.first_text_line = line;
        }
        self.text_lines += 1;
    }

    pub(super) fn into_warnings(mut self, name: &str) -> Vec<Warning> {
        if let Some(&(line, _)) = self.warnings.last()
            && self.warning_count > MAX_WARNINGS
        {
            let more = self.warning_count - MAX_WARNINGS;
            self.warnings.push((line, format!("and {more} more")));
        }
        match self.text_lines {
            0 => {}
            1 => (self.warnings).push((self.first_text_line, "skipped 1 line of text".into())),
            count => {
                let cause = format!("skipped {count} lines of text, of which this is the first");
                self.warnings.push((self.first_text_line, cause));
            }
        }
        let named = |(line, cause)| Warning(format!("{name}:{line}: warning: {cause}"));
        self.warnings.into_iter().map(named).collect()
    }
}

/// Positions to work on. Those of games are made as they are asked for, so a large file stays small.
#[derive(Clone, Debug, Default)]
pub struct Collection {
    pub(super) records: Vec<Record>,
    pub(super) games: Vec<Game>,
    pub(super) warnings: Vec<Warning>,
}

impl Collection {
    /// Reads the contents of a file that messages will call `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, InputError> {
        Source::from_bytes(name, bytes)?.collection(&ReadOptions::default())
    }

    /// Reads one line that must be a FEN or an EPD record, such as an argument called `name`.
    pub fn from_line(name: &str, line: &str) -> Result<Self, InputError> {
        let line = text::decode(line.as_bytes()).replace('\n', " ");
        let mut notes = Notes::default();
        let record = epd::read_line(&line, 1, &mut notes)
            .map_err(|problem| InputError::new(name, None, problem.cause))?;
        let named = |(_, cause)| Warning(format!("{name}: warning: {cause}"));
        Ok(Self {
            warnings: notes.warnings.into_iter().map(named).collect(),
            ..Self::from_iter([record])
        })
    }

    /// Every position, in the order of the file.
    pub fn records(&self) -> impl Iterator<Item = Record> + Send {
        let of_games = (self.games.iter())
            .flat_map(|game| game.positions().map(|at| Record::of_game(game, at)));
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
