//! From a file of any kind to a [`Program`].

use std::sync::Arc;

use ironmate_compiler::{Folder, Package};
use sim_cray::Image;
use sim_nova::Tape;

use super::assembly::assemble;
use super::file::source_text;
use super::{AssemblySource, Code, Definition, Format, Program, ProgramError, Result, rust};
use crate::{Family, Machine};

/// Compiles, assembles or just reads a program, as its file requires.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loader {
    /// The machines to load for. If none is named, it follows from the file.
    pub family: Option<Family>,
    /// The Cray for which source is compiled and assembled, if it is for a Cray at all.
    pub cray: sim_cray::Model,
    /// Whether guest Rust is optimised. It is unless turned off.
    pub optimise: bool,
    /// Whether guest Rust gets a debug build, which is slow but keeps its variables where a debugger
    /// can show them. It does not unless turned on.
    pub debug: bool,
    /// Whether overflow in checked guest Rust is a guest fault. It is unless turned off.
    pub check_overflow: bool,
    /// Whether the program is checked as it runs: guest Rust as in rustc's checked builds, and any
    /// Cray program for a missing `CMR`. It is unless turned off.
    pub checks: bool,
    /// Whether a name in Nova assembly may match its definition by the first five characters alone,
    /// as in period source. It may not unless turned on.
    pub five_character_names: bool,
}

/// What a program is given besides its own file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Additions {
    /// Where guest Rust finds its modules and data files: the folder that [`Loader::folder_of`]
    /// names.
    pub folder: Option<Arc<dyn Folder>>,
    /// The name and the contents of each file of assembly that is linked with guest Rust.
    pub assembly: Vec<(String, Vec<u8>)>,
    /// Constants of guest Rust and symbols of assembly, with the values that they are to have.
    pub definitions: Vec<Definition>,
}

impl Default for Loader {
    fn default() -> Self {
        Self {
            family: None,
            cray: sim_cray::Model::default(),
            optimise: true,
            debug: false,
            check_overflow: true,
            checks: true,
            five_character_names: false,
        }
    }
}

impl Loader {
    /// Has programs loaded for this machine, as its parameters stand.
    pub fn aim_at(&mut self, machine: &Machine) {
        self.family = machine.family();
        if let Machine::Cray(model) = machine {
            self.cray.clone_from(model);
        }
    }

    /// Loads the contents of a file called `name`.
    pub fn load(&self, name: &str, bytes: &[u8]) -> Result<Program> {
        self.load_with(name, bytes, &Additions::default())
    }

    /// The folder of the guest Rust program that starts in the file called `name`.
    pub fn folder_of(name: &str) -> &str {
        Package::folder_of(name)
    }

    /// As [`Self::load`], with more files, or with constants set.
    pub fn load_with(&self, name: &str, bytes: &[u8], additions: &Additions) -> Result<Program> {
        if bytes.is_empty() {
            return Err(ProgramError::in_file(name, "the file is empty"));
        }
        let text = || text_of(name, bytes);
        let format = Format::of_file(name, bytes, self.family)?;
        let (code, assembly, rust) = match format {
            Format::Assembly(_) | Format::Binary(_) if !additions.assembly.is_empty() => {
                let cause = "only guest Rust can be linked with other files";
                return Err(ProgramError::in_file(name, cause));
            }
            Format::Binary(_) if !additions.definitions.is_empty() => {
                let cause = "this is assembled already, so it has no constants to set";
                return Err(ProgramError::in_file(name, cause));
            }
            Format::Rust => {
                let folder = additions.folder.iter().cloned();
                let package = folder.fold(Package::file(name, &text()?), Package::with_folder);
                let (package, loader) = self.clone().linked(package, additions)?;
                let (family, binary, text, origin) = rust::compile(package, loader)?;
                let assembly = AssemblySource {
                    text,
                    definitions: Vec::new(),
                    cray: self.cray.clone(),
                };
                let code = read_binary(name, family, &binary)?;
                (code, Some(assembly), Some(origin))
            }
            Format::Assembly(family) => {
                self.require(name, family)?;
                let source = AssemblySource {
                    text: text()?,
                    definitions: additions.definitions.clone(),
                    cray: self.cray.clone(),
                };
                (assemble(name, family, &source, self)?, Some(source), None)
            }
            Format::Binary(family) => {
                let code = read_binary(name, family, bytes)?;
                self.require(name, family)?;
                (code, None, None)
            }
        };
        Ok(Program {
            name: name.to_owned(),
            format,
            traps: code.traps(),
            code,
            assembly,
            rust,
            checks: self.checks,
        })
    }

    /// Takes a tape for the Nova's PROGRAM LOAD switch. One of plain absolute binary has no loader
    /// of its own to start, and is loaded as [`Loader::load`] would load it.
    pub fn load_for_boot(&self, name: &str, frames: &[u8]) -> Result<Program> {
        self.require(name, Family::Nova)?;
        if frames.iter().all(|&frame| frame == 0) {
            return Err(ProgramError::in_file(name, "the tape is blank"));
        }
        let code = match Tape::from_bytes(frames) {
            Ok(tape) if begins_with_a_block(frames) => Code::Tape(tape),
            _ if Image::is_image(frames) || is_plain_text(frames) => {
                let cause = "this is not a paper tape; run it without --boot";
                return Err(ProgramError::in_file(name, cause));
            }
            _ => Code::SelfLoading(frames.to_vec()),
        };
        Ok(Program {
            name: name.to_owned(),
            format: Format::Binary(Family::Nova),
            traps: code.traps(),
            code,
            assembly: None,
            rust: None,
            checks: self.checks,
        })
    }

    /// The package with its additions, and a loader for the machine that its assembly is for.
    fn linked(mut self, mut package: Package, additions: &Additions) -> Result<(Package, Self)> {
        for (name, bytes) in &additions.assembly {
            let Format::Assembly(family) = Format::of_file(name, bytes, self.family)? else {
                let cause = "only assembly source (.cal or .sr) can be linked with guest Rust";
                return Err(ProgramError::in_file(name, cause));
            };
            self.require(name, family)?;
            self.family = Some(family);
            package = package.with_assembly(name, &text_of(name, bytes)?);
        }
        let definitions = additions.definitions.iter().cloned();
        Ok((definitions.fold(package, Package::with_definition), self))
    }

    fn require(&self, name: &str, family: Family) -> Result<()> {
        match self.family {
            Some(asked) if asked != family => Err(mismatch(name, family, &format!("a {asked}"))),
            _ => Ok(()),
        }
    }
}

fn text_of(name: &str, bytes: &[u8]) -> Result<String> {
    let cause = "a NUL character: the name says that this is source, but it is not text";
    source_text(bytes).map_err(|line| ProgramError::at_line(name, line, cause))
}

pub(super) fn mismatch(name: &str, family: Family, asked: &str) -> ProgramError {
    let usual = Machine::from(family).base();
    let cause = format!("this is a {family} program, and cannot run on {asked}; try {usual}");
    ProgramError::in_file(name, cause)
}

pub(super) fn read_binary(name: &str, family: Family, bytes: &[u8]) -> Result<Code> {
    match family {
        Family::Nova => Tape::from_bytes(bytes).map(Code::Tape).map_err(|error| {
            let advice = "`run --boot` takes a tape that loads itself";
            ProgramError::in_file(name, format!("{error} ({advice})"))
        }),
        Family::Cray => Image::from_bytes(bytes)
            .map(Code::Image)
            .map_err(|error| ProgramError::in_file(name, error)),
    }
}

/// Whether the first word is a data block's count, -1 to -16.
fn begins_with_a_block(frames: &[u8]) -> bool {
    let leader = frames.iter().take_while(|&&frame| frame == 0).count();
    matches!(frames[leader..], [0o360..=0o377, 0o377, ..])
}

fn is_plain_text(bytes: &[u8]) -> bool {
    let is_plain = |character: char| character.is_whitespace() || !character.is_control();
    source_text(bytes).is_ok_and(|text| text.chars().all(is_plain))
}
