//! Groups of arguments that several commands share.

mod engine;
mod jobs;
mod machine;
mod positions;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::value_parser;
use ironmate::chess::Collection;
pub use ironmate::parse_time;
use ironmate::pgn_file::Existing;
use ironmate::{Batch, Config, Error, Limits, Report};

use super::output::FormatArgs;
use super::{Failure, files};
pub use engine::{
    ChecksArgs, EngineArgs, EngineParser, PATH_HELP, SettingsArgs, built_in_parser, method_parser,
};
pub use jobs::JobsArgs;
pub use machine::{MachineArgs, parse_assignment, parse_switches};
pub use positions::{DamageArgs, PositionsArgs, initial_position, with_warnings};

/// An engine, and the positions that it is put to one by one.
#[derive(clap::Args)]
pub struct SuiteArgs {
    #[command(flatten)]
    pub engine: EngineArgs,
    #[command(flatten)]
    pub positions: PositionsArgs,
    #[command(flatten)]
    pub format: FormatArgs,
    #[command(flatten)]
    jobs: JobsArgs,
}

impl SuiteArgs {
    /// Measures the engine on the positions named, or else the `default` ones, and prints the report.
    pub fn run(
        &self,
        default: fn() -> Collection,
        is_timed: bool,
        measure: impl FnOnce(&Config, &Collection, Batch) -> Result<Report, Error>,
    ) -> Result<Report, Failure> {
        let (config, positions) = (self.engine.config(is_timed)?, self.positions.or(default)?);
        let report =
            (self.jobs).run(positions.len(), |batch| measure(&config, &positions, batch))?;
        self.format.print(&report).map(|()| report)
    }
}

/// When each search ends.
#[derive(clap::Args)]
#[group(id = "limits")]
#[command(next_help_heading = "Limits of each search (the first reached ends it)")]
pub struct LimitsArgs {
    /// Plies of full-width search
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=9_999))]
    depth: Option<u16>,
    /// Legal moves made, quiescence included
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..1_000_000_000_000))]
    nodes: Option<u64>,
    /// Time by the machine's own clock, such as 500ms, 180s or 3m
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
}

impl LimitsArgs {
    /// The limits, if any was given.
    pub fn given(&self) -> Option<Limits> {
        let mut limits = Limits::default();
        (limits.depth, limits.nodes, limits.time) = (self.depth, self.nodes, self.time);
        (limits != Limits::default()).then_some(limits)
    }
}

/// Where games are written.
#[derive(clap::Args)]
pub struct PgnArgs {
    /// Write the play to this file as it goes on
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Add to that file if it exists
    #[arg(long, requires = "pgn", conflicts_with = "overwrite")]
    append: bool,
    /// Replace that file if it exists
    #[arg(long, requires = "pgn")]
    overwrite: bool,
}

impl PgnArgs {
    /// The file, which must be none of the `inputs`, and what to do if it exists.
    pub fn destination(&self, inputs: &[&Path]) -> Result<Option<(PathBuf, Existing)>, Failure> {
        let Some(path) = &self.pgn else {
            return Ok(None);
        };
        if files::is_stdout(path) {
            let cause = "standard output is in use; name a file";
            return Err(files::failure(path, cause));
        }
        files::check_outputs(inputs, &[path])?;
        let existing = match (self.append, self.overwrite) {
            (true, _) => Existing::Append,
            (_, true) => Existing::Overwrite,
            _ => Existing::Refuse,
        };
        Ok(Some((path.clone(), existing)))
    }
}
