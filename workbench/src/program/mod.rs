//! Users' own programs and period software: loading a file of any kind, and running it.
//!
//! ```
//! use ironmate_workbench::program::{Ending, Keyboard, Loader, Setup};
//!
//! let source = "
//!         .LOC 400
//! START:  SKPDN TTI
//!         JMP .-1
//!         DIAC 0,TTI
//!         INC 0,0
//!         DOAS 0,TTO
//!         HALT
//!         .END START";
//! let program = Loader::default().load("next.sr", source.as_bytes())?;
//! let setup = Setup::new(program.machine());
//! let mut paper = Vec::new();
//! let run = program.run(&setup, &mut Keyboard::script(&b"H"[..]), &mut paper)?;
//! assert!(matches!(run.ending, Ending::Halted { .. }));
//! assert_eq!(paper, b"I");
//! # Ok::<(), ironmate_workbench::program::ProgramError>(())
//! ```

// From a file to a program, and back to text.
mod assembly;
mod compiled;
mod cray_target;
mod error;
mod file;
mod includes;
mod listing;
mod load;
mod map;

// Running it.
mod check;
mod keyboard;
mod outcome;
mod power_on;
mod run;
mod setup;

use ironmate_compiler::{LineTable, TrapSite};
use sim_cray::Image;
use sim_nova::Tape;

use crate::isa::Isa;
use crate::{Family, Machine};
pub(crate) use assembly::AssemblySource;
pub use cray_target::cray_target;
pub use error::{ProgramError, SourceErrors};
pub use file::{Format, MAX_FILE_BYTES};
pub use ironmate_compiler::{
    Constant, Definition, Dump, Folder, IntermediateRegister, Pass, Symbol, SymbolKind,
};
pub use ironmate_fortran_io::{Station, Store, UnkeptFile, limits::FILE as MAX_DATA_FILE_BYTES};
pub use keyboard::{Arrival, KeySource, Keyboard};
pub use load::{Additions, Linking, Loader, text_of};
pub use map::SymbolMap;
pub use run::{Ending, Run};
pub use setup::{Setup, Start};

type Result<T> = std::result::Result<T, ProgramError>;

/// A program that is ready for its machine. A [`Loader`] makes one.
#[derive(Clone, Debug)]
pub struct Program {
    /// The file's name, for messages.
    name: String,
    format: Format,
    code: Code,
    /// Those of compiled code, in whatever form it came.
    traps: Vec<TrapSite>,
    /// What it was assembled from.
    assembly: Option<AssemblySource>,
    compiled: Option<compiled::Origin>,
    /// Whether it is checked as it runs.
    checks: bool,
}

#[derive(Clone, Debug)]
enum Code {
    Tape(Tape),
    /// The frames of a tape that only its own loader can read.
    SelfLoading(Vec<u8>),
    Image(Image),
}

impl Code {
    fn traps(&self) -> Vec<TrapSite> {
        match self {
            Self::Tape(tape) => TrapSite::all_in(tape.words().map(|(_, word)| word.into())),
            Self::SelfLoading(_) => Vec::new(),
            Self::Image(image) => TrapSite::all_in(image.words().map(|(_, word)| word)),
        }
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Tape(tape) => tape.words().next().is_none(),
            Self::SelfLoading(frames) => frames.is_empty(),
            Self::Image(image) => image.words().next().is_none(),
        }
    }
}

impl Program {
    /// The kind of file that it came from.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The machines that it runs on.
    pub fn family(&self) -> Family {
        match self.code {
            Code::Tape(_) | Code::SelfLoading(_) => Family::Nova,
            Code::Image(_) => Family::Cray,
        }
    }

    /// The machine that it was compiled or assembled for. For an image, that is the first of ours
    /// that suits it.
    pub fn machine(&self) -> Machine {
        match (&self.code, &self.assembly) {
            (Code::Image(_), Some(source)) => Machine::Cray(source.cray.clone()),
            (Code::Image(image), None) => Machine::Cray(image.usual_model().unwrap_or_default()),
            _ => Family::Nova.into(),
        }
    }

    pub(crate) fn isa_on(&self, machine: &Machine) -> Isa {
        let set = match (&self.code, machine) {
            (Code::Image(image), Machine::Cray(model)) => image.instruction_set_on(model).ok(),
            _ => None,
        };
        Isa {
            family: self.family(),
            set: set.unwrap_or_default(),
        }
    }

    /// The program as a loadable file: a tape, or a Cray image.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.code {
            Code::Tape(tape) => tape.to_bytes(),
            Code::SelfLoading(frames) => frames.clone(),
            Code::Image(image) => image.to_bytes(),
        }
    }

    /// Its assembly source, as the user or the compiler wrote it. A binary file has none.
    pub fn assembly(&self) -> Option<&str> {
        Some(&self.assembly.as_ref()?.files[0].text)
    }

    /// That source, with the address and the words of each line.
    pub fn listing(&self) -> Option<String> {
        listing::of(self.family(), self.assembly.as_ref()?)
    }

    /// Source that assembles to the same words. A self-loading tape has none until it has run.
    pub fn disassembly(&self) -> Option<String> {
        match &self.code {
            Code::Tape(tape) => Some(sim_nova::disassemble(tape)),
            Code::SelfLoading(_) => None,
            Code::Image(image) => Some(sim_cray::disassemble(image)),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn assembly_source(&self) -> Option<&AssemblySource> {
        self.assembly.as_ref()
    }

    /// Where its routines and variables are, if it was compiled.
    pub fn symbols(&self) -> Option<&SymbolMap> {
        self.compiled.as_ref().map(|it| &it.symbols)
    }

    /// The same, or for CAL alone where its entries and common blocks are.
    pub fn load_map(&self) -> Option<SymbolMap> {
        match (self.symbols(), self.family()) {
            (Some(symbols), _) => Some(symbols.clone()),
            (None, Family::Cray) => Some(SymbolMap::of_modules(
                self.assembly.as_ref()?.cray()?.load_map(),
            )),
            (None, Family::Nova) => None,
        }
    }

    /// The compiler's warnings and the linker's notes, as they are to be printed.
    pub fn remarks(&self) -> &[String] {
        self.compiled.as_ref().map_or(&[], |it| &it.remarks)
    }

    /// What each trap of compiled code means.
    pub fn traps(&self) -> &[TrapSite] {
        &self.traps
    }

    /// The source line of each instruction, if it was compiled.
    pub fn line_table(&self) -> Option<&LineTable> {
        self.compiled.as_ref().map(|it| &it.lines)
    }

    pub(crate) fn returns_value(&self) -> bool {
        self.compiled.as_ref().is_some_and(|it| it.returns_value)
    }

    fn error(&self, cause: impl ToString) -> ProgramError {
        ProgramError::in_file(&self.name, cause)
    }
}
