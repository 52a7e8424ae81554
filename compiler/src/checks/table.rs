//! The trap table, by which a tape or image says what each of its `HALT`s or `ERR`s means.
//!
//! It is part of the program's words, so it survives disassembly, and needs no format of file.
//!
//! ```text
//! "IRONMATE TRAPS 1"  count
//! each trap:          address  line (0 if unknown)  offset of path  offset of cause
//! texts:              UTF-8, two bytes to a word, high first, each ended by a zero word
//! ```
//!
//! Offsets count words from the first text.

use std::collections::HashMap;
use std::fmt;

use crate::ir::Trap;
use crate::source::SourceMap;
use crate::target::Target;

const SIGNATURE: &str = "IRONMATE TRAPS 1";
const ENTRY_WORDS: usize = 4;

/// An instruction that ends a faulty run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrapSite {
    /// The instruction's address: in words on the Nova, and parcels on the Cray.
    pub address: u32,
    /// The name of the check's file, and its line. Unchecked code has none.
    pub place: Option<(String, usize)>,
    /// What went wrong, such as `division by zero`.
    pub cause: String,
}

impl TrapSite {
    /// The traps of a compiled program, found in its words, in order of address. Any other program
    /// has none.
    pub fn all_in(words: impl IntoIterator<Item = u64>) -> Vec<Self> {
        let words: Vec<_> = words.into_iter().collect();
        let signature: Vec<_> = pack(SIGNATURE).map(u64::from).collect();
        let mut windows = words.windows(signature.len());
        let start = windows.position(|window| window == signature);
        start
            .and_then(|start| Self::decode(&words[start + signature.len()..]))
            .unwrap_or_default()
    }

    fn decode(table: &[u64]) -> Option<Vec<Self>> {
        let (&count, rest) = table.split_first()?;
        let (entries, texts) = rest.split_at_checked((count as usize).checked_mul(ENTRY_WORDS)?)?;
        let text = |offset: u64| {
            let words = texts.get(offset as usize..)?.iter();
            let words = words.take_while(|&&word| word != 0);
            let bytes = words.flat_map(|&word| (word as u16).to_be_bytes());
            let text = String::from_utf8(bytes.collect()).ok()?;
            Some(text.replace(char::is_control, ""))
        };
        let (entries, _) = entries.as_chunks::<ENTRY_WORDS>();
        let site = |&[address, line, path, cause]: &[u64; ENTRY_WORDS]| {
            Some(Self {
                address: address.try_into().ok()?,
                place: (line != 0).then_some((text(path)?, line as usize)),
                cause: text(cause)?,
            })
        };
        entries.iter().map(site).collect()
    }
}

/// As a compiler's error begins: `file:line: cause`.
impl fmt::Display for TrapSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some((path, line)) => write!(f, "{path}:{line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

/// One word of the table.
pub enum Cell {
    Number(u32),
    /// The address of this label.
    Label(String),
}

/// Words of the table that belong together, and a remark for the listing.
pub struct Row {
    pub cells: Vec<Cell>,
    pub remark: String,
}

/// A table that is being written.
pub struct TrapTable<'a> {
    sources: &'a SourceMap,
    target: Target,
    entries: Vec<Row>,
    texts: Vec<Row>,
    offsets: HashMap<String, u32>,
    text_words: u32,
}

impl<'a> TrapTable<'a> {
    pub fn new(target: Target, sources: &'a SourceMap) -> Self {
        Self {
            sources,
            target,
            entries: Vec::new(),
            texts: Vec::new(),
            offsets: HashMap::new(),
            text_words: 0,
        }
    }

    /// Enters the trap at `label`, and returns the name for its symbol.
    pub fn add(&mut self, label: &str, trap: Trap) -> String {
        let line = trap.place.map(|span| self.sources.line(span));
        let line = line.filter(|line| self.target == Target::Cray || line.number < 1 << 16);
        let site = TrapSite {
            address: 0,
            place: line.map(|line| (line.file_name(), line.number)),
            cause: trap.cause.describe(self.sources),
        };
        let (path, number) = site.place.clone().unwrap_or_default();
        let numbers = [
            number as u32,
            self.text(path),
            self.text(site.cause.clone()),
        ];
        let address = Cell::Label(label.to_owned());
        self.entries.push(Row {
            cells: [address]
                .into_iter()
                .chain(numbers.map(Cell::Number))
                .collect(),
            remark: site.to_string(),
        });
        site.to_string()
    }

    fn text(&mut self, text: String) -> u32 {
        *self.offsets.entry(text).or_insert_with_key(|text| {
            let (offset, row) = (self.text_words, text_row(text, 0));
            self.text_words += row.cells.len() as u32;
            self.texts.push(row);
            offset
        })
    }

    /// The whole table. A program with no traps needs none.
    pub fn into_rows(self) -> Vec<Row> {
        if self.entries.is_empty() {
            return Vec::new();
        }
        let header = text_row(SIGNATURE, self.entries.len() as u32);
        let rows = [header].into_iter().chain(self.entries).chain(self.texts);
        rows.collect()
    }
}

fn text_row(text: &str, last: u32) -> Row {
    let words = pack(text).map(u32::from).chain([last]);
    Row {
        cells: words.map(Cell::Number).collect(),
        remark: text.to_owned(),
    }
}

fn pack(text: &str) -> impl Iterator<Item = u16> {
    let pairs = text.as_bytes().chunks(2);
    pairs.map(|pair| u16::from_be_bytes([pair[0], pair.get(1).copied().unwrap_or(0)]))
}
