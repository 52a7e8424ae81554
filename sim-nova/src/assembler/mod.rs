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

/// An assembled program.
#[derive(Clone, Debug)]
pub struct Assembly {
    tape: Tape,
    symbols: BTreeMap<String, u16>,
    listing: Vec<ListingLine>,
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

    /// Every name that the source defines, in upper case, with its value.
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

/// As [`assemble`], with a choice of how names are matched.
pub fn assemble_with(source: &str, matching: NameMatching) -> Result<Assembly, AssemblyError> {
    let mut symbols = Symbols::new(matching);
    let lines = lexer::lex(source, &mut symbols);
    symbols.match_abbreviations();
    let mut passes = 0;
    let (listing, start, errors) = loop {
        let before = symbols.values();
        let (listing, start, mut errors) = Pass::new(&mut symbols).run(&lines);
        passes += 1;
        match symbols.unsettled_since(&before) {
            None => break (listing, start, errors),
            Some(error) if passes == MAX_PASSES => {
                errors.add_unsettled(error);
                break (listing, start, errors);
            }
            Some(_) => {}
        }
    };
    errors.into_result()?;
    let words = listing.iter().flat_map(|line| {
        let addresses = (line.address.value()..).map(Address::new);
        addresses.zip(line.words.iter().copied())
    });
    Ok(Assembly {
        tape: Tape::new(words, start),
        symbols: symbols.into_table(),
        listing,
    })
}
