//! An assembler for Data General's assembly language.
//!
//! The source is split into tokens once. Passes over the tokens then repeat until no symbol changes
//! its value, so any name may be used before it is defined; two passes are the rule.

mod directive;
mod error;
mod expression;
mod instruction;
mod lexer;
mod pass;
mod recovery;
mod symbols;

use std::collections::BTreeMap;

use sim_core::Definition;

pub use error::{AssemblyError, Diagnostic};

use crate::address::Address;
use crate::tape::Tape;
use pass::Pass;
use symbols::Symbols;

/// Each pass resolves one more link in a chain of names defined by later names.
const MAX_PASSES: usize = 100;

/// How a name is matched with its definition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NameMatching {
    /// Every character counts.
    #[default]
    Exact,
    /// A name with no exact definition takes the one that shares its first five characters, which
    /// were all that Data General's assembler read.
    FiveCharacters,
}

/// What is decided outside a source.
#[derive(Clone, Debug, Default)]
pub struct AssemblyOptions {
    /// How names are matched.
    pub matching: NameMatching,
    /// For a module that is linked with others: where its sections start. It begins in `.NREL`, and
    /// may have no word below either section's start.
    pub origins: Option<Sections>,
    /// Symbols that have these values, whether or not the source gives them others with `=`.
    pub definitions: Vec<Definition>,
}

impl From<NameMatching> for AssemblyOptions {
    fn from(matching: NameMatching) -> Self {
        Self {
            matching,
            ..Self::default()
        }
    }
}

/// An address in each of the relocatable sections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sections {
    /// In `.ZREL`.
    pub page_zero: u16,
    /// In `.NREL`.
    pub normal: u16,
}

/// The usual origins: above the words that the hardware and the loaders reserve, and above page zero.
impl Default for Sections {
    fn default() -> Self {
        Self {
            page_zero: 0o50,
            normal: 0o400,
        }
    }
}

/// An assembled program.
#[derive(Clone, Debug)]
pub struct Assembly {
    tape: Tape,
    symbols: BTreeMap<String, u16>,
    listing: Vec<ListingLine>,
    ends: Sections,
}

/// What one line of source became.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListingLine {
    /// The line's number, from 1.
    pub line: usize,
    /// The address of its first word.
    pub address: Address,
    /// Its words.
    pub words: Vec<u16>,
}

impl Assembly {
    /// The loadable program.
    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    /// The loadable program alone.
    pub fn into_tape(self) -> Tape {
        self.tape
    }

    /// The first free address on page zero, and above it.
    pub fn ends(&self) -> Sections {
        self.ends
    }

    /// Every name that the source defines or is given, in upper case, with its value.
    pub fn symbols(&self) -> &BTreeMap<String, u16> {
        &self.symbols
    }

    /// The value of a name, given in either case.
    pub fn symbol(&self, name: &str) -> Option<u16> {
        self.symbols.get(&name.to_ascii_uppercase()).copied()
    }

    /// The lines that made words, in source order.
    pub fn listing(&self) -> &[ListingLine] {
        &self.listing
    }
}

/// Assembles a program, or reports its errors.
pub fn assemble(source: &str) -> Result<Assembly, AssemblyError> {
    assemble_with(source, NameMatching::Exact)
}

/// As [`assemble`], with options, or just a choice of how names are matched.
pub fn assemble_with(
    source: &str,
    options: impl Into<AssemblyOptions>,
) -> Result<Assembly, AssemblyError> {
    let options = options.into();
    let mut symbols = Symbols::new(options.matching);
    let lines = lexer::lex(source, &mut symbols);
    (options.definitions.iter()).for_each(|definition| symbols.give(definition));
    symbols.match_abbreviations();
    let mut passes = 0;
    let output = loop {
        let before = symbols.values();
        let mut output = Pass::new(&mut symbols, options.origins).run(&lines);
        passes += 1;
        match symbols.unsettled_since(&before) {
            None => break output,
            Some(error) if passes == MAX_PASSES => {
                output.errors.add_unsettled(error);
                break output;
            }
            Some(_) => {}
        }
    };
    output.errors.into_result()?;
    let words = output.listing.iter().flat_map(|line| {
        let addresses = (line.address.value()..).map(Address::new);
        addresses.zip(line.words.iter().copied())
    });
    Ok(Assembly {
        tape: Tape::new(words, output.start),
        symbols: symbols.into_table(),
        listing: output.listing,
        ends: output.ends,
    })
}
