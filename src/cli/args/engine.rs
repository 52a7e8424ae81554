//! The arguments that name an engine, and say how to run it.

use std::ffi::OsStr;
use std::time::Duration;

use clap::builder::{
    NonEmptyStringValueParser, PossibleValue, PossibleValuesParser, TypedValueParser,
};
use clap::{Arg, Command};
use ironmate::game::option_value;
use ironmate::movegen::{Job, Method};
use ironmate::{Config, Engine, Error, Machine, engines, parse_time};

use super::{MachineArgs, parse_assignment};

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

fn parse_option(text: &str) -> Result<(String, u64), String> {
    let (name, value) = parse_assignment(text)?;
    Ok((name, option_value(&value)?))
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
