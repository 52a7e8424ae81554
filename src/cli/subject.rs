//! The arguments that `trace` and `debug` share: an engine or a program file, on a machine.

use std::path::{Path, PathBuf};

use ironmate::chess::{Collection, Position};
use ironmate::inspect::{InspectError, Subject};
use ironmate::program::{Setup, Start};
use ironmate::sweep::{Point, Sweep};
use ironmate::{Engine, engines};
use itertools::Itertools;

use super::args::{SettingsArgs, parse_switches};
use super::files::OverwriteArgs;
use super::load::{Files, ProgramArgs, only_point};

use super::{Failure, files, warn};

#[derive(clap::Args)]
pub struct SubjectArgs {
    /// An engine's name or folder, or a file as for `run`: .rs, .sr, .cal, a tape or a Cray image
    #[arg(value_name = "ENGINE|FILE")]
    name: PathBuf,
    /// Assembly to link with guest Rust
    #[arg(value_name = "ASSEMBLY")]
    linked: Vec<PathBuf>,
    /// Start a program file at this address
    #[arg(long, value_name = "OCTAL", help_heading = "Machine")]
    start: Option<Start>,
    /// Set a Nova's data switches for a program file
    #[arg(long, value_name = "OCTAL", value_parser = parse_switches, help_heading = "Machine")]
    switches: Option<u16>,
    /// Use so many CPUs of a Cray, or Novas in a network
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Machine")]
    cpus: usize,
    /// The engine's position [default: the initial one]
    #[arg(long, help_heading = "Engine")]
    fen: Option<String>,
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    pub settings: SettingsArgs,
}

impl SubjectArgs {
    /// Whether an engine is named. A file is one only if it is given a position.
    pub fn is_engine(&self) -> bool {
        Engine::named(&self.name.to_string_lossy()).is_ok()
            || engines::is_project(&self.name)
            || (self.fen.is_some() && self.name.is_file())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.name]
            .into_iter()
            .chain(&self.linked)
            .map(PathBuf::as_path)
    }

    pub fn sweep(&self) -> Result<Sweep, Failure> {
        self.program.sweep(&self.settings.machine.parameters)
    }

    /// The debugger's subject. A user's own Rust is a debug build, unless it is to `optimise` or
    /// cannot be one.
    pub fn load_for_debugging(&self, optimise: bool) -> Result<Subject, Failure> {
        let sweep = self.sweep()?;
        let point = only_point(&sweep)?;
        let is_built_in = Engine::named(&self.name.to_string_lossy()).is_ok();
        if optimise || (is_built_in && !self.settings.no_optimise) {
            return self.load_at(point, false);
        }
        self.load_as(point, false, true).or_else(|_| {
            let subject = self.load_at(point, false)?;
            warn(&"warning: a debug build of this does not fit or does not compile, so variables are optimised out");
            Ok(subject)
        })
    }

    /// A user's engine is checked as it runs, unless the run `is_timed`.
    pub fn load_at(&self, point: &Point, is_timed: bool) -> Result<Subject, Failure> {
        self.load_as(point, is_timed, false)
    }

    fn load_as(&self, point: &Point, is_timed: bool, is_debug: bool) -> Result<Subject, Failure> {
        match self.is_engine() {
            true => Ok(self.limited(self.boot(point, is_timed, is_debug)?)),
            false => self.read_as(&self.name, &self.linked, point, is_debug),
        }
    }

    fn limited(&self, mut subject: Subject) -> Subject {
        if let Some(limit) = self.settings.limit {
            subject.set_limit(limit);
        }
        subject
    }

    /// The images carry no source lines, so that no other command pays for them: the engine is
    /// compiled again, which gives the same image.
    fn boot(&self, point: &Point, is_timed: bool, is_debug: bool) -> Result<Subject, Failure> {
        if self.start.is_some() || self.switches.is_some() {
            return Err(Failure::usage(
                "--start and --switches are for program files",
            ));
        }
        if self.program.is_for_program_only() || !self.linked.is_empty() {
            return Err(Failure::usage(
                "the options under Program in the help are for program files",
            ));
        }
        let position = match &self.fen {
            Some(fen) => Collection::from_line("--fen", fen)?.records().next(),
            None => None,
        };
        let position = position.map_or_else(Position::initial, |record| record.position);
        let mut settings = self.settings.clone();
        settings.machine.parameters.clone_from(&point.parameters);
        let engine = &settings.engine(&self.name.to_string_lossy())?;
        let checks = !engine.is_built_in() && !is_timed && !self.program.no_checks;
        let config = settings.built_in_config(engine)?.without_book();
        let mut config = config.with_checks(checks).with_cpus(self.cpus)?;
        if config.machine().family().is_none() {
            return Err(Failure::usage(
                "only a simulated machine can be looked into",
            ));
        }
        let build = match is_debug {
            true => engine.build_for_debugging(config.machine(), checks)?,
            false => engine.build_for(config.machine(), !settings.no_optimise, checks)?,
        };
        if !engine.is_built_in() || settings.recompile || settings.no_optimise {
            config = config.with_rom(build.rom.clone());
        }
        let lines = (config.rom()?.image == build.rom.image).then_some(&build.lines);
        if lines.is_none() {
            warn(
                &"warning: the built-in image is older than its source, so there are no source lines; use --recompile",
            );
        }
        Ok(config.inspect(&position, lines)?)
    }

    /// Loads a program file with these arguments.
    pub fn read(&self, path: &Path, linked: &[PathBuf], point: &Point) -> Result<Subject, Failure> {
        self.read_as(path, linked, point, false)
    }

    fn read_as(
        &self,
        path: &Path,
        linked: &[PathBuf],
        point: &Point,
        is_debug: bool,
    ) -> Result<Subject, Failure> {
        if !path.exists() {
            let engines = Engine::all().iter().map(Engine::name).join(", ");
            let cause = format!("no such file, and the engines are {engines}");
            return Err(files::failure(path, cause));
        }
        if self.settings.has_engine_options() {
            return Err(Failure::usage(
                "a program file takes none of an engine's options, unless --fen makes it an engine",
            ));
        }
        let machine = &self.settings.machine;
        let mut loader =
            (self.program).loader(machine.machine.as_ref(), !self.settings.no_optimise)?;
        loader.debug = is_debug;
        let (files, link) = (Files::read(path, linked)?, &self.program.link);
        let program = files.load(&loader, point)?;
        link.announce(&program, &files, &OverwriteArgs::default())?;
        let mut setup = Setup::new(point.machine(machine.model_for(&program))?);
        (setup.cpus, setup.start, setup.switches) = (self.cpus, self.start, self.switches);
        setup.files = link.store()?;
        let mut subject = Subject::program(&program, &setup)?;
        (point.definitions.iter()).for_each(|it| subject.qualify(&it.to_string()));
        Ok(self.limited(subject))
    }
}

/// The failure, with its message after `place`.
pub fn located(place: &str, error: &InspectError) -> Failure {
    let message = format!("{place}: {error}");
    match error {
        InspectError::Missed(_) => Failure::Check(message),
        InspectError::Guest(_) => Failure::Guest(message),
        _ => Failure::Input(message),
    }
}
