//! The CAL assembler.
//!
//! It reads the source once, laying out each statement and binding the symbols known so far, and
//! then fills in the forward references. A constant that is not yet known gets the long encoding.

mod comment;
mod error;
mod expression;
mod layout;
mod line;
mod output;
mod statement;
mod symbols;

use std::collections::BTreeMap;
use std::str::FromStr;

use sim_core::Definition;

use crate::{Image, Instruction, InstructionSet, Model, ParcelAddress, WordAddress};
use error::Problem;
pub use error::{AssemblyError, Diagnostic};

/// Assembles one CAL module for the X-MP/48.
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
    /// For a module that is linked with others: where it starts. Nothing of it may lie lower.
    pub origin: Option<WordAddress>,
    /// Symbols that have these values, whether or not the source gives them others with `=`.
    pub definitions: Vec<Definition>,
}

/// As [`assemble`], with options.
///
/// # Errors
/// The faults in the source, each with its line.
pub fn assemble_with(source: &str, options: &AssemblyOptions) -> Result<Assembly, AssemblyError> {
    // Editors add a byte-order mark, and old tools a closing control-Z.
    let source = source.trim_start_matches('\u{feff}');
    let source = source.trim_end_matches(['\u{1a}', '\r', '\n']);
    let mut layout = layout::Layout::new(options);
    let lines = source.lines().flat_map(|line| line.split('\r'));
    for (number, text) in (1..).zip(lines) {
        if layout.add_line(number, text).is_break() {
            break;
        }
    }
    layout.finish()
}

/// An assembled program.
#[derive(Clone, Debug)]
pub struct Assembly {
    image: Image,
    symbols: BTreeMap<String, Symbol>,
    listing: Vec<ListingLine>,
    end: u32,
}

impl Assembly {
    /// The loadable program.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The loadable program alone.
    pub fn into_image(self) -> Image {
        self.image
    }

    /// The address of the word after the highest that is placed or reserved.
    pub fn end(&self) -> u32 {
        self.end
    }

    /// Every symbol that the source defines or uses, in upper case and in alphabetical order.
    pub fn symbols(&self) -> &BTreeMap<String, Symbol> {
        &self.symbols
    }

    /// One symbol, named in either case.
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.symbols.get(&name.to_ascii_uppercase()).copied()
    }

    /// What each source line that makes code or data became, in source order.
    pub fn listing(&self) -> &[ListingLine] {
        &self.listing
    }
}

/// The value of a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    /// A plain number.
    Value(i64),
    /// A label on data.
    Word(WordAddress),
    /// A label on an instruction.
    Parcel(ParcelAddress),
}

/// What one source line became.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListingLine {
    /// The line number, from 1.
    pub line: usize,
    /// The word that holds its first bit.
    pub word: WordAddress,
    /// Its address if it is an instruction.
    pub address: Option<ParcelAddress>,
    /// Its parcels; four to a word of data.
    pub parcels: Vec<u16>,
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
            let fields = line::Fields::split(&line)?;
            if comment::continuation(&fields).is_some() {
                return Err(Problem::SplitOperand(line::excerpt(fields.comment.trim())));
            }
            let symbols = symbols::Symbols::default();
            let scope = expression::Scope {
                symbols: &symbols,
                radix: 10,
                here: 0,
            };
            statement::Statement::parse(&fields.result, &fields.operand, scope, set)?
                .encode(&symbols)
        };
        let alone = |cause| AssemblyError::new(vec![Diagnostic::new(1, cause)]);
        parse().map_err(|cause| alone(cause).expect("there is an error"))
    }
}
