//! Reading a program file, and the arguments that say how it is loaded.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ironmate::Machine;
use ironmate::files::{ProgramFolder, program_files};
use ironmate::program::{Additions, Format, Loader, MAX_FILE_BYTES, Program};
use ironmate::sweep::{Point, Sweep, Variable};
use itertools::Itertools;

use super::Failure;
use super::args::MachineArgs;
use super::files::failure;
use super::link::LinkArgs;

/// The heading of these arguments in the help.
const HEADING: &str = "Program";

/// The bytes of a program or a paper tape.
pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    ironmate::files::read(path, MAX_FILE_BYTES as u64).map_err(|error| failure(path, error))
}

/// The files of one program, read once for all the points of a sweep.
pub struct Files {
    pub name: String,
    bytes: Vec<u8>,
    additions: Additions,
    paths: Vec<PathBuf>,
}

impl Files {
    /// The program is the first file of guest Rust, or else of Fortran, or else the first file. Any
    /// more Rust is left for its `mod` items to find.
    pub fn read(first: &Path, rest: &[PathBuf]) -> Result<Self, Failure> {
        let mut paths = Vec::new();
        for path in [first].into_iter().chain(rest.iter().map(PathBuf::as_path)) {
            paths.extend(program_files(path).map_err(|error| failure(path, error))?);
        }
        let paths = Vec::from_iter(paths.into_iter().unique());
        let first_of = |format| paths.iter().find(|it| Format::of_path(it) == Some(format));
        let main = first_of(Format::Rust)
            .or(first_of(Format::Fortran))
            .unwrap_or(&paths[0]);
        let mut additions = Additions::default();
        additions.folder = Some(Arc::new(ProgramFolder::of(main)));
        for path in paths.iter().filter(|&path| path != main) {
            let (name, bytes) = (path.display().to_string(), read(path)?);
            let folder = Loader::folder_of(&name).to_owned();
            if additions.linked_folders.iter().all(|(it, _)| *it != folder) {
                (additions.linked_folders).push((folder, Arc::new(ProgramFolder::of(path))));
            }
            if Format::of_path(path) != Some(Format::Rust) {
                additions.linked.push((name, bytes));
            }
        }
        Ok(Self {
            name: main.display().to_string(),
            bytes: read(main)?,
            additions,
            paths,
        })
    }

    pub fn paths(&self) -> Vec<&Path> {
        self.paths.iter().map(PathBuf::as_path).collect()
    }

    /// The program, for the loader's machine with the point's parameters.
    pub fn load(&self, loader: &Loader, point: &Point) -> Result<Program, Failure> {
        let mut loader = loader.clone();
        // The parameters may be a Nova's. Whoever sets the machine up reports a wrong one.
        if let Ok(Machine::Cray(model)) = point.machine(Machine::Cray(loader.cray.clone())) {
            loader.cray = model;
        }
        let mut additions = self.additions.clone();
        additions.definitions.clone_from(&point.definitions);
        let program = loader.load_with(&self.name, &self.bytes, &additions);
        program.map_err(|error| match point.label().as_str() {
            "" => error.into(),
            label => Failure::Input(format!("{error}\nnote: this is with {label}")),
        })
    }
}

/// The point of a command that makes one run.
pub fn only_point(sweep: &Sweep) -> Result<&Point, Failure> {
    match sweep.points() {
        [only] => Ok(only),
        _ => Err(Failure::usage(
            "only `run` and `trace` take a list or a range of values",
        )),
    }
}

/// How to load a program file.
#[derive(clap::Args)]
pub struct LoadArgs {
    /// Compile without the optimiser
    #[arg(long, help_heading = HEADING)]
    no_optimise: bool,
    #[command(flatten)]
    program: ProgramArgs,
}

impl LoadArgs {
    /// A loader for the machine that the user named, if any.
    pub fn loader(&self, machine: Option<&Machine>) -> Result<Loader, Failure> {
        self.program.loader(machine, !self.no_optimise)
    }

    pub fn link(&self) -> &LinkArgs {
        &self.program.link
    }

    pub fn sweep(&self, parameters: &[(String, String)]) -> Result<Sweep, Failure> {
        self.program.sweep(parameters)
    }

    /// Loads a program for a command that does not run it.
    pub fn program(&self, machine: &MachineArgs, files: &Files) -> Result<Program, Failure> {
        let (loader, sweep) = (
            self.loader(machine.machine.as_ref())?,
            self.sweep(&machine.parameters)?,
        );
        let program = files.load(&loader, only_point(&sweep)?)?;
        machine.or(machine.model_for(&program))?;
        Ok(program)
    }
}

/// The part that engines do not have. A command that also takes an engine has `--no-optimise`
/// among the engine's settings.
#[derive(clap::Args, Default, PartialEq)]
pub struct ProgramArgs {
    /// Set a `const` of guest Rust, a `PARAMETER` or a symbol of assembly. In `run` and `trace`, a list or range
    /// such as 1,2,4 or 64..1024:64 or 1..1024:x2 sweeps it
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE", help_heading = HEADING)]
    constants: Vec<Variable>,
    /// Do not check the program as it runs: the bare code, for timing
    #[arg(long, help_heading = HEADING)]
    pub no_checks: bool,
    /// Let integers wrap, an i32 at the width of the Cray's addresses, but keep the other checks
    #[arg(long, help_heading = HEADING)]
    no_overflow_checks: bool,
    /// Let a name in Nova assembly match by its first five characters, as period source may need
    #[arg(long, help_heading = HEADING)]
    five_char_names: bool,
    #[command(flatten)]
    pub link: LinkArgs,
}

impl ProgramArgs {
    /// The values of `-D`, combined with those of `--set`.
    pub fn sweep(&self, parameters: &[(String, String)]) -> Result<Sweep, Failure> {
        Ok(Sweep::new(&self.constants, parameters)?)
    }

    /// Whether anything is asked for that an engine does not take.
    pub fn is_for_program_only(&self) -> bool {
        let no_checks = self.no_checks;
        *self
            != Self {
                no_checks,
                ..Self::default()
            }
    }

    /// As [`LoadArgs::loader`].
    pub fn loader(&self, machine: Option<&Machine>, optimise: bool) -> Result<Loader, Failure> {
        let cause = "only the engines are built natively; a program file needs a simulated machine";
        let mut loader = Loader::default();
        match machine {
            Some(Machine::Native) => return Err(Failure::usage(cause)),
            Some(machine) => loader.aim_at(machine),
            None => {}
        }
        loader.optimise = optimise;
        loader.checks = !self.no_checks;
        loader.check_overflow = !self.no_overflow_checks;
        loader.five_character_names = self.five_char_names;
        self.link.configure(&mut loader);
        Ok(loader)
    }
}
