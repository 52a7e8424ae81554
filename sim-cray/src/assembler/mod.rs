//! The CAL assembler.
//!
//! The first `pass` reads a file once. It takes lines from `text`, which supplies included files
//! and expansions, and gives each statement to `layout`, which binds the symbols known so far. A
//! constant that is not yet known gets the long encoding. The result is an `object` for each
//! module, whose addresses are offsets in its sections. The second pass takes an object, the
//! addresses of those sections and the values of its external names, and makes the words.

// What callers see.
mod assembly;
mod module;
mod place;

// Errors.
mod error;
mod problem;

// The parts of a line.
mod comment;
mod directive;
mod expression;
mod line;
mod statement;

// The two passes.
mod layout;
mod object;
mod pass;
mod symbols;
mod text;

use std::str::FromStr;
use std::sync::Arc;

use sim_core::{Definition, Includes, Source};

use crate::{Instruction, InstructionSet, Model, WordAddress, link};
pub use assembly::{Assembly, ListingLine, MapKind, MapRow, Symbol};
pub(crate) use error::Errors;
pub use error::{AssemblyError, Diagnostic};
pub use module::{Common, Imports, Module, Named, modules};
pub(crate) use object::{CONSOLE, Claim, Object};
pub use place::Place;
pub(crate) use place::Site;
pub(crate) use problem::Problem;

/// The words below this are left for exchange packages.
const DEFAULT_ORIGIN: WordAddress = WordAddress::new(0o200);

/// Assembles and links the modules of a CAL text for the X-MP/48.
///
/// # Errors
/// The faults in the source, each with its line.
pub fn assemble(source: &str) -> Result<Assembly, AssemblyError> {
    assemble_with(source, &AssemblyOptions::default())
}

/// What is decided outside a source.
#[derive(Clone, Debug, Default)]
pub struct AssemblyOptions {
    /// The machine, which decides the encodings and the boundary of `ALIGN`.
    pub model: Model,
    /// For a program that shares memory with another: where it starts. Nothing of it may lie lower.
    pub origin: Option<WordAddress>,
    /// Symbols that have these values, whether or not the source gives them others with `=`.
    pub definitions: Vec<Definition>,
    /// Where `INCLUDE` looks. Without it, `INCLUDE` is an error.
    pub includes: Option<Arc<dyn Includes>>,
}

impl AssemblyOptions {
    /// Where the first module starts.
    pub(crate) fn first_word(&self) -> WordAddress {
        self.origin.unwrap_or(DEFAULT_ORIGIN)
    }
}

/// As [`assemble`], with options. The text's path is empty.
///
/// # Errors
/// The faults in the source, each with its line.
pub fn assemble_with(source: &str, options: &AssemblyOptions) -> Result<Assembly, AssemblyError> {
    let source = Source {
        path: String::new(),
        text: source.to_owned(),
    };
    let objects = pass::read(source, options, pass::Reading::Whole)?;
    let modules: Vec<_> = objects.into_iter().map(Module::new).collect();
    link(&modules, options)
}

impl FromStr for Instruction {
    type Err = AssemblyError;

    /// As [`Instruction::parse`], for the X-MP/48.
    fn from_str(text: &str) -> Result<Self, AssemblyError> {
        Self::parse(text, InstructionSet::default())
    }
}

impl Instruction {
    /// Reads one instruction with no label and no symbols, such as `S1 100,A2`.
    ///
    /// # Errors
    /// If it is not one.
    pub fn parse(text: &str, set: InstructionSet) -> Result<Self, AssemblyError> {
        let parse = || {
            let line = format!(" {text}");
            let fields = line::Head::split(&line)?.into_fields()?;
            if comment::continuation(&fields).is_some() {
                return Err(Problem::SplitOperand(line::excerpt(fields.comment.trim())));
            }
            let symbols = symbols::Symbols::default();
            let scope = expression::Scope {
                symbols: &symbols,
                base: expression::Base::default(),
                counters: &layout::Counters::default(),
            };
            statement::Statement::parse(&fields.result, &fields.operand, scope, set)?
                .encode(&symbols)
        };
        let alone = |cause| AssemblyError::new(vec![Diagnostic::new(1, cause)]);
        parse().map_err(|cause| alone(cause).expect("there is an error"))
    }
}
