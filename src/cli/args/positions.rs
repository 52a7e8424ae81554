//! The arguments that name positions and games.

use std::path::{Path, PathBuf};

use clap::value_parser;
use ironmate::chess::{Collection, Position, ReadOptions, Record, Source, held_out_sample};
use ironmate::files::read_source;

use crate::cli::{Failure, warn};

/// What to do about damage in a file of positions or games.
#[derive(clap::Args)]
pub struct DamageArgs {
    /// Pass over each damaged game or line of the file, with a warning that names it
    #[arg(long)]
    skip_bad: bool,
}

impl DamageArgs {
    /// The options for reading a whole file, or only the `game` that the user picked.
    pub fn options(&self, game: Option<&str>) -> ReadOptions {
        let mut options = ReadOptions::default();
        (options.skip_bad, options.game) = (self.skip_bad, game.map(Into::into));
        options
    }

    /// Reads `source` with those options, and prints any warnings.
    pub fn read(&self, source: &Source, game: Option<&str>) -> Result<Collection, Failure> {
        Ok(with_warnings(source.collection(&self.options(game))?))
    }
}

/// Prints the warnings of a collection.
pub fn with_warnings(collection: Collection) -> Collection {
    collection.warnings().iter().for_each(warn);
    collection
}

/// The positions to work on.
#[derive(clap::Args)]
#[command(next_help_heading = "Positions")]
pub struct PositionsArgs {
    /// One position
    #[arg(long, conflicts_with_all = ["positions", "game"])]
    fen: Option<String>,
    /// A file of FEN lines, EPD or PGN, or - for standard input
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    /// Only the file's game of this number, or those with this in their players, event, site or date
    #[arg(long, value_name = "WHICH", requires = "positions")]
    game: Option<String>,
    /// The 60 built-in positions on which nothing was tuned, or the first N of them
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "60",
        value_parser = value_parser!(u8).range(1..=60), conflicts_with_all = ["fen", "positions"])]
    held_out: Option<u8>,
    #[command(flatten)]
    damage: DamageArgs,
}

impl PositionsArgs {
    /// Whether any position is named.
    pub fn is_given(&self) -> bool {
        self.fen.is_some() || self.positions.is_some() || self.held_out.is_some()
    }

    /// The file named, if any.
    pub fn file(&self) -> Option<&Path> {
        self.positions.as_deref()
    }

    /// Reads the positions named, or else makes the `default` ones, and prints any warnings.
    pub fn or(&self, default: fn() -> Collection) -> Result<Collection, Failure> {
        match (&self.fen, &self.positions, self.held_out) {
            (Some(fen), ..) => Ok(with_warnings(Collection::from_line("--fen", fen)?)),
            (_, Some(path), _) => self.damage.read(&read_source(path)?, self.game.as_deref()),
            (.., Some(count)) => Ok(held_out_sample().records().take(count.into()).collect()),
            _ => Ok(default()),
        }
    }
}

pub fn initial_position() -> Collection {
    Collection::from_iter([Record::new(Position::initial())])
}
