//! `ironmate play`

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::{env, fs};

use ironmate::chess::Collection;
use ironmate::files::read_saved_game;
use ironmate::fresh_seed;
use ironmate::game::SavedGame;
use ironmate::game::{Side, TimeControl};
use ironmate::play::{PlayError, Setup};
use ironmate::{Config, Engine, Error, engines};

use super::args::{
    ChecksArgs, DamageArgs, EngineParser, PATH_HELP, PgnArgs, SettingsArgs, with_warnings,
};
use super::output::print;
use super::{Failure, Outcome, files, warn};

#[derive(clap::Args)]
pub struct Args {
    #[arg(
        help = format!("The engine to play, {PATH_HELP} [default: that of the game resumed, or else the first]"),
        value_parser = EngineParser,
        required_unless_present = "resume"
    )]
    engine: Option<String>,
    /// Play White [default: the side to move]
    #[arg(long, conflicts_with = "black")]
    white: bool,
    /// Play Black
    #[arg(long)]
    black: bool,
    /// Both sides' time: 40/2h, 5m+3s, 10s/move, 20000nodes or 4ply [default: 5m+3s]
    #[arg(long, visible_alias = "level", value_name = "CONTROL")]
    tc: Option<TimeControl>,
    /// A percentage of period speed, or 0 for no waiting [default: 100, or 0 for a script]
    #[arg(long, value_name = "PERCENT")]
    speed: Option<u32>,
    /// Start from this position
    #[arg(long, conflicts_with = "resume")]
    fen: Option<String>,
    /// Take up the last unfinished game saved in this PGN file, with its opponent and clocks
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Take up the game of this number instead, or one with this in its players, event, site or date
    #[arg(long, value_name = "WHICH", requires = "resume")]
    game: Option<String>,
    #[command(flatten)]
    damage: DamageArgs,
    #[command(flatten)]
    pgn: PgnArgs,
    /// Your name, for the PGN
    #[arg(long)]
    name: Option<String>,
    /// Print plain lines, as when there is no terminal
    #[arg(long)]
    plain: bool,
    /// Share the search among so many Novas, or CPUs of a Cray [default: 1]
    #[arg(long, value_name = "N", help_heading = "Machine")]
    cpus: Option<usize>,
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    checks: ChecksArgs,
}

pub fn run(args: &Args) -> Outcome {
    let mut game = args.setup()?.begin()?;
    let has_screen = io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && env::var_os("TERM").is_none_or(|term| term != "dumb");
    let outcome = match has_screen && !args.plain {
        true => game.play_on_screen(),
        false => game.play_in_lines(io::stdin().lock(), io::stdout()),
    };
    if let Some(pgn) = game.unsaved_game() {
        print(format!("\n{pgn}").as_bytes())?;
    }
    Ok(outcome?)
}

impl Args {
    fn setup(&self) -> Result<Setup, Failure> {
        let options = self.damage.options(self.game.as_deref());
        let read = |path| read_saved_game(path, &options);
        let saved = self.resume.as_deref().map(read).transpose()?;
        saved.iter().flat_map(SavedGame::warnings).for_each(warn);
        let mut setup = self.opponent(saved.as_ref())?;
        let unpaced = (!io::stdin().is_terminal()).then_some(0);
        setup.speed = self.speed.or(unpaced).unwrap_or(setup.speed);
        setup.control = self.tc.clone();
        setup.side = self.side();
        setup.name = self.name.clone();
        setup.resume = saved;
        if let Some(fen) = &self.fen {
            let collection = with_warnings(Collection::from_line("--fen", fen)?);
            let record = collection.records().next();
            setup.start = record.map(|r| r.position).unwrap_or_default();
        }
        setup.file = self.pgn.destination(&[])?;
        Ok(setup)
    }

    fn side(&self) -> Option<Side> {
        (self.white.then_some(Side::White)).or(self.black.then_some(Side::Black))
    }

    /// The engine named. The game records the whole of its path, to be resumed from any folder.
    fn engine(&self) -> Result<Option<Engine>, Error> {
        let find = |name: &String| match fs::canonicalize(name) {
            Ok(path) if Engine::named(name).is_err() => {
                self.settings.engine(&path.to_string_lossy())
            }
            _ => self.settings.engine(name),
        };
        self.engine.as_ref().map(find).transpose()
    }

    /// A game against the engine named or the one recorded, with any changes that the flags make.
    fn opponent(&self, saved: Option<&SavedGame>) -> Result<Setup, Failure> {
        let file = self.resume.clone().unwrap_or_default();
        let named = self.engine()?;
        let recorded = saved.map_or(Ok(None), |saved| {
            saved.opponent(named.as_ref(), self.side(), &engines::find)
        });
        let recorded = recorded
            .map_err(|error| files::failure(&file, format!("the game's engine: {error}")))?;
        let was_optimised = recorded.is_none() || saved.is_none_or(SavedGame::is_optimised);
        let engine = named.as_ref().unwrap_or(&Engine::all()[0]);
        let config = recorded.unwrap_or_else(|| Config::new(engine));
        let config = self.checks.apply_to(config, false);

        // The new machine and the new number of processors are judged together.
        let cpus = self.cpus.unwrap_or(config.cpus());
        let mut config = (self.settings.applied_to(config.with_cpus(1)?)?).with_cpus(cpus)?;
        if config.option("SEED").is_none() {
            config = config.with_seed(fresh_seed());
        }
        let is_optimised = !self.settings.no_optimise && (was_optimised || self.settings.recompile);
        if self.settings.recompile || !is_optimised {
            let build = config.build(is_optimised)?;
            config = config.with_rom(build.rom);
        }
        let mut setup = Setup::new(config);
        setup.is_optimised = is_optimised;
        Ok(setup)
    }
}

impl From<PlayError> for Failure {
    fn from(error: PlayError) -> Self {
        match error {
            PlayError::Engine(error) => error.into(),
            PlayError::File(error) => error.into(),
            PlayError::Input(error) => error.into(),
            other => Self::Input(other.to_string()),
        }
    }
}
