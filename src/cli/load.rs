//! Reading a program file, and the arguments that say how it is loaded.

use std::path::Path;
use std::sync::Arc;

use ironmate::Machine;
use ironmate::files::{ProgramFolder, program_file};
use ironmate::program::{Additions, Loader, MAX_FILE_BYTES, Program};

use super::Failure;
use super::files::failure;

/// The heading of these arguments in the help.
const HEADING: &str = "Program";

/// The bytes of a program or a paper tape.
pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    ironmate::files::read(path, MAX_FILE_BYTES as u64).map_err(|error| failure(path, error))
}

pub fn program(loader: Loader, path: &Path) -> Result<Program, Failure> {
    let path = &program_file(path).map_err(|error| failure(path, error))?;
    let mut additions = Additions::default();
    additions.folder = Some(Arc::new(ProgramFolder::of(path)));
    Ok(loader.load_with(&path.display().to_string(), &read(path)?, &additions)?)
}

/// How to load a program file.
#[derive(clap::Args)]
pub struct LoadArgs {
    /// Compile guest Rust without the optimiser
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
}

/// The part that engines do not have. A command that also takes an engine has `--no-optimise`
/// among the engine's settings.
#[derive(clap::Args, Default, PartialEq)]
pub struct ProgramArgs {
    /// Do not check the program as it runs: the bare code, for timing
    #[arg(long, help_heading = HEADING)]
    pub no_checks: bool,
    /// Let integers wrap, an i32 at the Cray's 24 bits, but keep the other checks
    #[arg(long, help_heading = HEADING)]
    no_overflow_checks: bool,
    /// Let a name in Nova assembly match by its first five characters, as period source may need
    #[arg(long, help_heading = HEADING)]
    five_char_names: bool,
}

impl ProgramArgs {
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
        let native = || Failure::usage(cause);
        let mut loader = Loader::default();
        loader.family = (machine.map(|machine| machine.family().ok_or_else(native))).transpose()?;
        loader.optimise = optimise;
        loader.checks = !self.no_checks;
        loader.check_overflow = !self.no_overflow_checks;
        loader.five_character_names = self.five_char_names;
        Ok(loader)
    }
}
