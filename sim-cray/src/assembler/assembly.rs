//! An assembled program, and what can be told about it.

use std::collections::BTreeMap;
use std::sync::Arc;

use sim_core::Source;

use super::Place;
use crate::{Image, ParcelAddress, WordAddress};

/// An assembled module, or a linked program.
#[derive(Clone, Debug)]
pub struct Assembly {
    pub(crate) image: Image,
    pub(crate) symbols: BTreeMap<String, Symbol>,
    pub(crate) listing: Vec<ListingLine>,
    pub(crate) sources: Arc<[Source]>,
    pub(crate) load_map: Vec<MapRow>,
    pub(crate) end: u32,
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

    /// The address of the word after the highest that is placed or reserved. Common blocks count
    /// only in a linked program.
    pub fn end(&self) -> u32 {
        self.end
    }

    /// The symbols, in upper case and in alphabetical order. A module has those that it defines,
    /// and those of the options that it uses. A linked program has its entries and named common
    /// blocks, and every other name on whose value the modules agree.
    pub fn symbols(&self) -> &BTreeMap<String, Symbol> {
        &self.symbols
    }

    /// One symbol, named in either case.
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.symbols.get(&name.to_ascii_uppercase()).copied()
    }

    /// What each statement that makes code or data became, in the order of assembly.
    pub fn listing(&self) -> &[ListingLine] {
        &self.listing
    }

    /// Every file that was read, each once.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Each module followed by its entries, and then the common blocks of a linked program.
    pub fn load_map(&self) -> &[MapRow] {
        &self.load_map
    }

    /// The line that made a word of the image.
    pub(crate) fn place_of(&self, word: WordAddress) -> Option<Place> {
        let before = self.listing.iter().filter(|line| line.word <= word);
        let ListingLine { source, line, .. } = *before.max_by_key(|line| line.word)?;
        Some(Place::start_of(&self.sources[source].path, source).at(line))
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

impl Symbol {
    /// Where a jump to it would go. Period CAL puts its labels on `BSS 0`, which makes them words.
    pub fn code_address(self) -> Option<u32> {
        match self {
            Self::Parcel(address) => Some(address.get()),
            Self::Word(word) => word.get().checked_mul(4),
            Self::Value(_) => None,
        }
    }
}

/// What one statement became. All that a macro makes has the line of the outermost call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListingLine {
    /// The file, as an index of [`Assembly::sources`].
    pub source: usize,
    /// The line number, from 1.
    pub line: usize,
    /// The word that holds its first bit.
    pub word: WordAddress,
    /// Its address if it is an instruction.
    pub address: Option<ParcelAddress>,
    /// Its parcels; four to a word of data.
    pub parcels: Vec<u16>,
}

/// A row of a load map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapRow {
    /// What it describes.
    pub kind: MapKind,
    /// It is empty for blank common, and for a module with no `IDENT`.
    pub name: String,
    /// Where it is defined. For a common block that is the largest declaration.
    pub place: Place,
    /// The first word of a module or block, or the value of an entry.
    pub address: Symbol,
    /// The length of a module, or of one copy of a block.
    pub words: Option<u32>,
}

/// What a row of a load map describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapKind {
    /// A module, with its own sections and literals.
    Module,
    /// An entry of the module before it.
    Entry,
    /// A common block.
    Common,
    /// The first CPU's copy of a task common block.
    TaskCommon,
}
