//! Groups of arguments that several commands share.

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{
    NonEmptyStringValueParser, PossibleValue, PossibleValuesParser, TypedValueParser,
};
use clap::{Arg, Command, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use ironmate::chess::{Collection, Position, ReadOptions, Record, Source, held_out_sample};
use ironmate::files::{find_machine, read_source};
use ironmate::game::option_value;
use ironmate::movegen::{Job, Method};
pub use ironmate::parse_time;
use ironmate::pgn_file::Existing;
use ironmate::program::{Format, Program};
use ironmate::{Batch, Config, Engine, Error, Limits, Machine, Report, engines};

use super::output::FormatArgs;
use super::{Failure, files, warn};

/// What the help says of an engine's path.
pub const PATH_HELP: &str =
    "or the path of your own: a folder with an engine.toml, or a program, tape or image";

/// Reads the name of a built-in engine, and lists them in the help.
pub fn built_in_parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(built_in_values()).try_map(|name| Engine::named(&name))
}

fn built_in_values() -> impl Iterator<Item = PossibleValue> {
    Engine::all().iter().map(|engine| {
        let help = format!("{}, for the {}", engine.title(), engine.family());
        PossibleValue::new(engine.name()).help(help)
    })
}

/// Takes any name or path, and lists the built-in engines in the help.
#[derive(Clone)]
pub struct EngineParser;

impl TypedValueParser for EngineParser {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> clap::error::Result<String> {
        NonEmptyStringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(built_in_values()))
    }
}

/// Whether an engine runs with the compiler's run-time checks.
#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct ChecksArgs {
    /// Check the engine as it runs [default: for your own, unless time is measured or limits its search]
    #[arg(long, conflicts_with = "no_checks")]
    checks: bool,
    /// Run the bare code
    #[arg(long)]
    pub no_checks: bool,
}

impl ChecksArgs {
    /// `config` as the flags ask. Unasked, a user's engine is checked unless that would count
    /// against it because the run `is_timed`.
    pub fn apply_to(&self, config: Config, is_timed: bool) -> Config {
        let is_usual = !is_timed && !config.engine().is_built_in();
        config.with_checks(self.checks || (is_usual && !self.no_checks))
    }
}

/// Reads the name of a generator or of a detector, and lists them in the help.
pub fn method_parser(job: Job) -> impl TypedValueParser<Value = Method<'static>> {
    let describe = |method: Method<'static>| {
        let usual = method
            .is_default()
            .then_some(" (default, where the machine allows)");
        let usual = usual.unwrap_or_default();
        PossibleValue::new(method.name).help(format!("{}{usual}", method.summary))
    };
    PossibleValuesParser::new(job.all_methods().map(describe))
        .try_map(move |name| job.method(&name))
}

pub fn parse_assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

pub fn parse_option(text: &str) -> Result<(String, u64), String> {
    let (name, value) = parse_assignment(text)?;
    Ok((name, option_value(&value)?))
}

pub fn parse_switches(text: &str) -> Result<u16, &'static str> {
    let digits = text.trim().trim_start_matches("0o");
    u16::from_str_radix(digits, 8).map_err(|_| "expected an octal number from 0 to 177777")
}

/// A machine model and changes to it.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Machine")]
pub struct MachineArgs {
    /// A model that `ironmate machines` lists, a machine's file, or `native` [default: supernova or xmp48, or an image's own]
    #[arg(long, value_name = "MODEL", value_parser = find_machine)]
    pub machine: Option<Machine>,
    /// Change one machine parameter, such as banks=16 or chaining=off
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_assignment)]
    pub parameters: Vec<(String, String)>,
}

impl MachineArgs {
    /// The machine chosen, or else the program's usual one, with no changes made.
    pub fn model_for(&self, program: &Program) -> Machine {
        self.machine
            .clone()
            .unwrap_or_else(|| match program.format() {
                Format::Binary(_) => program.machine(),
                _ => program.family().default_machine(),
            })
    }

    /// The machine chosen, or else `default`, with the changes made.
    pub fn or(&self, default: Machine) -> Result<Machine, Error> {
        let mut machine = self.machine.clone().unwrap_or(default);
        for (name, value) in &self.parameters {
            machine.set(name, value)?;
        }
        Ok(machine)
    }
}

/// How to run an engine, but for which one and on how many processors.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Engine")]
pub struct SettingsArgs {
    /// Set an option of the engine; its page in the manual lists them
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option)]
    options: Vec<(String, u64)>,
    /// Give the transposition table 2^BITS entries, or none for 0
    #[arg(long, value_name = "BITS")]
    hash: Option<u64>,
    /// The move generator, which must be one of the engine's own
    #[arg(long, value_name = "G", value_parser = method_parser(Job::Generator), ignore_case = true)]
    generator: Option<Method<'static>>,
    /// The attack detector, likewise
    #[arg(long, value_name = "D", value_parser = method_parser(Job::Detector), ignore_case = true)]
    detector: Option<Method<'static>>,
    /// Seed the choice among book moves
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Do not use the opening book
    #[arg(long)]
    no_book: bool,
    /// Compile the engine now, instead of booting its built-in image
    #[arg(long)]
    pub recompile: bool,
    /// Compile the engine now, without the optimiser
    #[arg(long)]
    pub no_optimise: bool,
    /// Fail if one search or perft runs longer than this [default: 24h on a Nova, else 1h]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub limit: Option<Duration>,
    #[command(flatten)]
    pub machine: MachineArgs,
}

impl SettingsArgs {
    /// The engine of this name or path.
    pub fn engine(&self, name: &str) -> Result<Engine, Error> {
        engines::find(
            name,
            self.machine.machine.as_ref().and_then(Machine::family),
        )
    }

    /// `config`, with only those changes that the flags ask for, and compiled if they ask for that.
    pub fn config(&self, config: Config) -> Result<Config, Error> {
        self.recompiled(self.applied_to(config)?)
    }

    /// The engine with those changes, and not compiled even if that is asked for.
    pub fn built_in_config(&self, engine: &Engine) -> Result<Config, Error> {
        self.applied_to(Config::new(engine))
    }

    /// `config`, with only those changes that the flags ask for.
    pub fn applied_to(&self, config: Config) -> Result<Config, Error> {
        let mut methods = self.generator.iter().chain(&self.detector);
        methods.try_fold(self.plain_config(config)?, |config, method| {
            method.apply_to(config)
        })
    }

    /// For one of a `field` of engines. A generator or detector goes only to the engine that has it,
    /// unless that is not there.
    pub fn config_among(&self, config: Config, field: &[Engine]) -> Result<Config, Error> {
        let engine = config.engine().clone();
        let is_for_another = |method: &Method| {
            let has_it = |it: &Engine| method.engine == it || method.namesake_in(it).is_some();
            !has_it(&engine) && field.iter().any(has_it)
        };
        let methods = self.generator.into_iter().chain(self.detector);
        let mut own = methods.filter(|method| !is_for_another(method));
        let plain = self.plain_config(config)?;
        self.recompiled(own.try_fold(plain, |config, method| method.apply_to(config))?)
    }

    fn recompiled(&self, config: Config) -> Result<Config, Error> {
        if !self.recompile && !self.no_optimise {
            return Ok(config);
        }
        let build = config.build(!self.no_optimise)?;
        Ok(config.with_rom(build.rom))
    }

    fn plain_config(&self, config: Config) -> Result<Config, Error> {
        let machine = self.machine.or(config.machine().clone())?;
        let mut config = config.with_machine(machine)?;
        if let Some(bits) = self.hash {
            config = config.with_option("HASH", bits)?;
        }
        if let Some(seed) = self.seed {
            config = config.with_seed(seed);
        }
        if self.no_book {
            config = config.without_book();
        }
        for (name, value) in &self.options {
            config = config.with_option(name, *value)?;
        }
        if let Some(limit) = self.limit {
            config = config.with_limit(limit);
        }
        Ok(config)
    }

    /// Whether anything is asked for that only an engine has.
    pub fn has_engine_options(&self) -> bool {
        let has_method = self.generator.or(self.detector).is_some();
        has_method || !self.options.is_empty() || self.hash.or(self.seed).is_some() || self.no_book
    }
}

/// One engine, and how to run it.
#[derive(clap::Args)]
pub struct EngineArgs {
    #[arg(help = format!("The engine to run, {PATH_HELP}"), value_parser = EngineParser)]
    pub engine: String,
    /// Share the search among so many Novas, or CPUs of a Cray
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Machine")]
    pub cpus: usize,
    #[command(flatten)]
    pub settings: SettingsArgs,
    #[command(flatten)]
    pub checks: ChecksArgs,
}

impl EngineArgs {
    /// The engine as it is to run, in a run that `is_timed` or not.
    pub fn config(&self, is_timed: bool) -> Result<Config, Error> {
        let config = Config::new(self.settings.engine(&self.engine)?);
        let config = self
            .settings
            .config(self.checks.apply_to(config, is_timed))?;
        // Compiled here once, and not by each thread that boots it.
        config
            .machine()
            .family()
            .map(|_| config.rom())
            .transpose()?;
        config.with_cpus(self.cpus)
    }
}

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

/// How to use the host.
#[derive(clap::Args)]
#[command(next_help_heading = "Host")]
pub struct JobsArgs {
    /// Host threads, which change no result [default: one a core, up to 8]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

impl JobsArgs {
    /// Each thread may hold a Cray's memory, so a large host does not get one a core unasked.
    pub fn threads(&self) -> NonZeroUsize {
        let usual = Batch::default().threads().min(8);
        let threads = self.jobs.map_or(usual, usize::from);
        NonZeroUsize::new(threads).unwrap_or(NonZeroUsize::MIN)
    }

    /// Does `work`, which makes so many `runs`, under a progress bar if there is a terminal.
    pub fn run<R>(&self, runs: usize, work: impl FnOnce(Batch) -> R) -> R {
        self.run_with_notes(runs, |batch, _| work(batch))
    }

    /// The same, with a way to print a line on standard error that does not upset the bar.
    pub fn run_with_notes<R>(
        &self,
        runs: usize,
        work: impl FnOnce(Batch, &(dyn Fn(&str) + Sync)) -> R,
    ) -> R {
        let style = ProgressStyle::with_template("{spinner} {bar:40} {pos}/{len} {elapsed}");
        let bar = ProgressBar::new(runs as u64).with_style(style.expect("the template is valid"));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        let note = |line: &str| bar.suspend(|| warn(&line));
        let advance = || bar.inc(1);
        let outcome = work(Batch::new(self.threads()).with_progress(&advance), &note);
        bar.finish_and_clear();
        outcome
    }
}
