//! What `match` and `tournament` share: the sides, the conditions, and playing the games.

use std::path::PathBuf;

use clap::value_parser;
use indicatif::FormattedDuration;
use itertools::Itertools;

use ironmate::files::{find_machine, read_source};
use ironmate::game::{Settings, TimeControl, short_name};
use ironmate::pgn_file::PgnFile;
use ironmate::report::counted;
use ironmate::tournament::{
    Contestant, CrossTable, MatchError, Openings, PlayedGame, RoundRobin, Tally,
};
use ironmate::uci::{OUTSIDE_PREFIX, UciProgram, end_outside_programs_on_signals};
use ironmate::{Config, Engine, Error, Report, engines};

use super::args::{ChecksArgs, DamageArgs, JobsArgs, PgnArgs, SettingsArgs};
use super::output::FormatArgs;
use super::{Failure, Outcome, files, warn};

const BOOK_PLIES: usize = 8;

pub const SIDES_HELP: &str = "\
A side is an engine's name or path, with any settings of its own after commas: machine=, cpus=, tc=,
name=, generator=, detector=, set.PARAMETER= or an option of the engine. The flags apply to every side.

uci:PATH is an outside UCI program, whose time is the host's. Its settings are tc=, depth=, nodes=,
name=, arg=, timeout= and option.NAME=, as in uci:stockfish,depth=6,option.Hash=64.";

#[derive(clap::Args)]
pub struct ContestArgs {
    /// Games between two sides. Each opening is played twice, with the colours changed
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// Simulated time: 40/2h, 40/2h:20/1h, 5m+3s, 3m/move, 20000nodes or 4ply
    #[arg(long, value_name = "CONTROL", default_value = "1m+1s")]
    tc: TimeControl,
    /// Play natively, each engine at the nodes that its machine searches in a --tc such as 5s/move
    #[arg(long)]
    as_nodes: bool,
    /// End a game once both sides have scored it for some moves as won by six pawns, or as level
    #[arg(long)]
    adjudicate: bool,
    /// Draw a game after so many moves
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u16).range(1..=2000))]
    max_moves: u16,
    /// Start from the positions or games of this file, instead of the book's lines
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Plies of each opening line to play [default: 8 of the book's, all of a file's]
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Take the file's openings in an order that --seed decides
    #[arg(long, requires = "openings")]
    shuffle: bool,
    #[command(flatten)]
    damage: DamageArgs,
    #[command(flatten)]
    pgn: PgnArgs,
    /// Novas, or CPUs of a Cray, for each side that does not say
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Machine")]
    pub cpus: usize,
    #[command(flatten)]
    pub settings: SettingsArgs,
    #[command(flatten)]
    checks: ChecksArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    jobs: JobsArgs,
}

impl ContestArgs {
    /// Plays the event among these sides, and prints its `report`.
    pub fn run(
        &self,
        sides: &[String],
        report: fn(&RoundRobin, &CrossTable, u64) -> Result<Report, Error>,
    ) -> Outcome {
        let event = self.round_robin(sides)?;
        let results = self.play(&event)?;
        self.format.print(&report(&event, &results, self.seed())?)?;
        verdict(&results.overall())
    }

    /// The event among these sides, each as the user wrote it.
    fn round_robin(&self, sides: &[String]) -> Result<RoundRobin, Failure> {
        let is_outside = |side: &String| side.trim_start().starts_with(OUTSIDE_PREFIX);
        if sides.iter().any(is_outside) {
            end_outside_programs_on_signals().map_err(Failure::usage)?;
        }
        let usual = self.settings.machine.machine.as_ref();
        let engine_of = |side: &String| match is_outside(side) {
            true => Ok(None),
            false => settings_of(side)?.engine(&engines::find, usual).map(Some),
        };
        let engines: Vec<_> = sides.iter().map(engine_of).try_collect()?;
        let field = Vec::from_iter(engines.iter().flatten().cloned());
        let contestants = sides
            .iter()
            .zip(engines)
            .map(|(side, engine)| match engine {
                Some(engine) => self.contestant(settings_of(side)?, engine, &field),
                None => UciProgram::contestant(side, &self.tc),
            });
        let mut contestants: Vec<_> = contestants.try_collect()?;
        let openings = self.openings()?;
        if self.as_nodes {
            contestants = self.stand_ins(&contestants)?;
        }
        let event = RoundRobin::new(contestants, self.games as usize, openings)?;
        let event = event.with_max_moves(self.max_moves.into());
        Ok(event.with_adjudication(self.adjudicate))
    }

    /// Measures each side's rate, to give it nodes in place of its time.
    fn stand_ins(&self, sides: &[Contestant]) -> Result<Vec<Contestant>, Error> {
        let searches = sides.iter().map(Contestant::searches_for_a_rate).sum();
        self.jobs.run(searches, |batch| {
            sides.iter().map(|side| side.as_nodes(batch)).collect()
        })
    }

    /// Plays it, announcing each game as it ends.
    fn play(&self, event: &RoundRobin) -> Result<CrossTable, Failure> {
        let destination = self.pgn.destination(self.openings.as_deref().as_slice())?;
        let file = destination.map(|(path, existing)| PgnFile::open(&path, existing));
        let file = file.transpose()?.map(|file| Box::new(file) as _);
        let played = self.jobs.run_with_notes(event.games(), |batch, note| {
            event.play(batch, file, |game| note(&announcement(game, event.games())))
        });
        played.map_err(|error| match error {
            MatchError::Engine(error) => Failure::from(error),
            other => Failure::Input(other.to_string()),
        })
    }

    fn seed(&self) -> u64 {
        self.settings.seed.unwrap_or(0)
    }

    fn contestant(
        &self,
        mut own: Settings,
        engine: Engine,
        field: &[Engine],
    ) -> Result<Contestant, Error> {
        let own_control = own.remove("tc").map(|text| text.parse()).transpose()?;
        let control: TimeControl = own_control.unwrap_or(self.tc.clone());
        let name = own.remove("name");
        let config = self
            .checks
            .apply_to(Config::new(engine), control.is_timed());
        let config = self.settings.config_among(config, field)?;
        let mut side = Contestant::new(own.apply_to(config, self.cpus)?, control);
        side.name = name.unwrap_or(side.name);
        Ok(side)
    }

    fn openings(&self) -> Result<Openings, Failure> {
        let openings = match &self.openings {
            None => Openings::from_book(self.plies.unwrap_or(BOOK_PLIES), self.seed()),
            Some(path) => {
                let collection = self.damage.read(&read_source(path)?, None)?;
                let shuffle = self.shuffle.then(|| self.seed());
                let openings = Openings::from_collection(&collection, self.plies, shuffle);
                openings.map_err(|error| files::failure(path, error))?
            }
        };
        let pairs = self.games.div_ceil(2) as usize;
        let distinct = openings.distinct(pairs);
        if distinct < pairs {
            warn(&format!(
                "warning: {pairs} pairs of games share {}, so games may repeat and the error be \
                 understated",
                counted(distinct, "opening")
            ));
        }
        Ok(openings)
    }
}

fn settings_of(side: &str) -> Result<Settings, Error> {
    Settings::parse(side)?.with_machines(&find_machine)
}

fn announcement(game: &PlayedGame, games: usize) -> String {
    let [white, black] = game.players().map(short_name);
    let (round, time) = (game.round, FormattedDuration(game.simulated));
    let (result, cause) = (game.outcome.result(), &game.outcome.termination);
    format!("game {round}/{games}  {white} - {black}  {result} ({cause})  simulated {time}")
}

/// Fails if an engine or an outside program did.
fn verdict(tally: &Tally) -> Outcome {
    match tally.illegal_moves + tally.faults {
        0 => Ok(()),
        forfeits => Err(Failure::Guest(format!(
            "error: a side failed in {}",
            counted(forfeits, "game")
        ))),
    }
}
