//! From a file of any kind to a [`Program`].

use std::sync::Arc;

use ironmate_compiler::{Folder, IntermediateRegister, Package};
use sim_core::{Includes, Source};
use sim_cray::Image;
use sim_nova::Tape;

use super::assembly::assemble;
use super::file::source_text;
use super::includes::Folders;
use super::{AssemblySource, Code, Definition, Format, Program, ProgramError, Result, compiled};
use crate::{Family, Machine};

/// Compiles, assembles or just reads a program, as its file requires.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loader {
    /// The machines to load for. If none is named, it follows from the file.
    pub family: Option<Family>,
    /// The Cray for which source is compiled and assembled, if it is for a Cray at all.
    pub cray: sim_cray::Model,
    /// Whether compiled code is optimised. It is unless turned off.
    pub optimise: bool,
    /// Whether the loops of optimised Fortran are vectorised. They are unless turned off.
    pub vectorise: bool,
    /// Whether Fortran's `DOUBLE PRECISION` may have two words. If this is turned off, it is `REAL`.
    pub double_precision: bool,
    /// Whether compiled code gets a debug build, which is slow but keeps its variables where a debugger
    /// can show them. It does not unless turned on.
    pub debug: bool,
    /// Whether overflow in checked guest Rust is a guest fault. It is unless turned off.
    pub check_overflow: bool,
    /// Whether the program is checked as it runs: guest Rust as in rustc's checked builds,
    /// Fortran for its subscripts, and any Cray program for a missing `CMR`. It is unless turned off.
    pub checks: bool,
    /// Whether a name in Nova assembly may match its definition by the first five characters alone,
    /// as in period source. It may not unless turned on.
    pub five_character_names: bool,
    /// How compiled code and CAL are put together.
    pub linking: Linking,
}

/// The choices that linking leaves to the user.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Linking {
    /// Which of several main programs of Fortran to run, by its name or its file's.
    pub main: Option<String>,
    /// Each B register that starts with the address of a common block, and that block's name.
    pub presets: Vec<(u32, String)>,
    /// The registers that compiled code leaves alone, besides those that the assembly writes.
    pub reserved: Vec<IntermediateRegister>,
}

/// What a program is given besides its own file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Additions {
    /// Where guest Rust finds its modules and data files, and other source what it includes: the
    /// folder that [`Loader::folder_of`] names.
    pub folder: Option<Arc<dyn Folder>>,
    /// The name and the contents of each other file of Fortran or assembly.
    pub linked: Vec<(String, Vec<u8>)>,
    /// The folders of those, each with the path that [`Loader::folder_of`] gives it.
    pub linked_folders: Vec<(String, Arc<dyn Folder>)>,
    /// Constants, parameters and symbols of assembly, with the values that they are to have.
    pub definitions: Vec<Definition>,
}

impl Additions {
    fn includes(&self, name: &str) -> Arc<dyn Includes> {
        let own = self
            .folder
            .clone()
            .map(|it| (Loader::folder_of(name).to_owned(), it));
        Arc::new(Folders(
            own.into_iter().chain(self.linked_folders.clone()).collect(),
        ))
    }
}

impl Default for Loader {
    fn default() -> Self {
        Self {
            family: None,
            cray: sim_cray::Model::default(),
            optimise: true,
            vectorise: true,
            double_precision: true,
            debug: false,
            check_overflow: true,
            checks: true,
            five_character_names: false,
            linking: Linking::default(),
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

    /// The folder of the program that starts in the file called `name`.
    pub fn folder_of(name: &str) -> &str {
        Package::folder_of(name)
    }

    /// As [`Self::load`], with more files, or with constants set.
    pub fn load_with(&self, name: &str, bytes: &[u8], additions: &Additions) -> Result<Program> {
        if bytes.is_empty() && additions.linked.is_empty() {
            return Err(ProgramError::in_file(name, "the file is empty"));
        }
        let text = || text_of(name, bytes);
        let format = Format::of_file(name, bytes, self.family)?;
        let (code, assembly, compiled) = match format {
            Format::Assembly(Family::Nova) | Format::Binary(_) if !additions.linked.is_empty() => {
                let cause = "only guest Rust, Fortran and CAL can be linked with other files";
                return Err(ProgramError::in_file(name, cause));
            }
            Format::Assembly(_) | Format::Binary(_) if self.linking != Linking::default() => {
                let cause = "--main, --preset and --reserve are for programs that are compiled";
                return Err(ProgramError::in_file(name, cause));
            }
            Format::Binary(_) if !additions.definitions.is_empty() => {
                let cause = "this is assembled already, so it has no constants to set";
                return Err(ProgramError::in_file(name, cause));
            }
            Format::Rust | Format::Fortran => {
                let (package, loader) = self.clone().package(name, format, &text()?, additions)?;
                let (family, binary, text, origin) = compiled::compile(package, loader)?;
                let assembly = AssemblySource {
                    files: vec![Source {
                        path: name.to_owned(),
                        text,
                    }],
                    cray: self.cray.clone(),
                    ..AssemblySource::default()
                };
                let code = read_binary(name, family, &binary)?;
                (code, Some(assembly), Some(origin))
            }
            Format::Assembly(family) => {
                self.require(name, family)?;
                let mut files = vec![Source {
                    path: name.to_owned(),
                    text: text()?,
                }];
                for (path, bytes) in &additions.linked {
                    if Format::of_file(path, bytes, self.family)? != format {
                        return Err(ProgramError::in_file(
                            path,
                            "only CAL can be linked with CAL",
                        ));
                    }
                    files.push(Source {
                        path: path.clone(),
                        text: text_of(path, bytes)?,
                    });
                }
                let source = AssemblySource {
                    files,
                    includes: Some(additions.includes(name)),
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
            compiled,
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
            compiled: None,
            checks: self.checks,
        })
    }

    /// The package with its additions, and a loader for the machine that its files are for.
    fn package(
        mut self,
        name: &str,
        format: Format,
        text: &str,
        additions: &Additions,
    ) -> Result<(Package, Self)> {
        let mut package = if format == Format::Fortran {
            self.settle_on(name, Family::Cray)?;
            (self.linking.main.iter())
                .fold(Package::fortran(name, text), |it, main| it.with_main(main))
        } else {
            (additions.folder.iter().cloned()).fold(Package::file(name, text), Package::with_folder)
        };
        for (name, bytes) in &additions.linked {
            package = match (Format::of_file(name, bytes, self.family)?, format) {
                (Format::Assembly(family), _) => {
                    self.settle_on(name, family)?;
                    package.with_assembly(name, &text_of(name, bytes)?)
                }
                (Format::Fortran, Format::Fortran) => {
                    package.with_fortran(name, &text_of(name, bytes)?)
                }
                (_, Format::Fortran) => {
                    let cause = "only Fortran and CAL can be linked with Fortran";
                    return Err(ProgramError::in_file(name, cause));
                }
                _ => {
                    let cause = "only assembly source (.cal or .sr) can be linked with guest Rust";
                    return Err(ProgramError::in_file(name, cause));
                }
            };
        }
        let Linking {
            presets, reserved, ..
        } = &self.linking;
        package = (presets.iter()).fold(package, |it, (register, block)| {
            it.with_preset(*register, block)
        });
        package = reserved
            .iter()
            .copied()
            .fold(package, Package::with_reserved);
        package = (additions.definitions.iter().cloned()).fold(package, Package::with_definition);
        Ok((package.with_includes(additions.includes(name)), self))
    }

    fn settle_on(&mut self, name: &str, family: Family) -> Result<()> {
        self.require(name, family)?;
        self.family = Some(family);
        Ok(())
    }

    fn require(&self, name: &str, family: Family) -> Result<()> {
        match self.family {
            Some(asked) if asked != family => Err(mismatch(name, family, &format!("a {asked}"))),
            _ => Ok(()),
        }
    }
}

/// The text of a file of source that messages will call `name`, however it was saved.
pub fn text_of(name: &str, bytes: &[u8]) -> Result<String> {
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
