//! A loadable program, and its file format.
//!
//! The format is our own. Numbers are big-endian and have 32 bits, except for the words.
//!
//! ```text
//! "XMPIMAGE"  version  start  console (all ones if none)  segment count
//! each segment, in rising order:  word address  1 if code, else 0  word count  words
//! ```

use std::collections::BTreeMap;

use crate::address::ADDRESS_MASK;
use crate::{ParcelAddress, WordAddress};

const MAGIC: &[u8; 8] = b"XMPIMAGE";
const VERSION: u32 = 1;
const NO_CONSOLE: u32 = u32::MAX;
const ADDRESS_SPACE: u32 = ADDRESS_MASK + 1;

/// The size of the console's mailbox.
pub(crate) const MAILBOX_WORDS: u32 = 3;

/// A program ready to load. Memory that no segment covers is zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    segments: Vec<Segment>,
    start: ParcelAddress,
    console: Option<WordAddress>,
}

/// A run of consecutive words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segment {
    /// Where the first word goes.
    pub address: WordAddress,
    /// Whether the words are instructions. Only the disassembler cares.
    pub is_code: bool,
    /// The words.
    pub words: Vec<u64>,
}

impl Segment {
    /// Joins up words that come in rising order, each saying whether it is code.
    pub(crate) fn gather(words: impl Iterator<Item = (WordAddress, u64, bool)>) -> Vec<Self> {
        let mut segments: Vec<Self> = Vec::new();
        for (address, word, is_code) in words {
            match segments.last_mut() {
                Some(last) if last.end() == address.get() && last.is_code == is_code => {
                    last.words.push(word);
                }
                _ => segments.push(Self {
                    address,
                    is_code,
                    words: vec![word],
                }),
            }
        }
        segments
    }

    pub(crate) fn end(&self) -> u32 {
        self.address.get() + self.words.len() as u32
    }
}

/// Why some bytes are not an image.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("byte {offset}: {cause}")]
pub struct ImageError {
    offset: usize,
    cause: String,
}

impl ImageError {
    /// Where in the file the fault is.
    pub fn offset(&self) -> usize {
        self.offset
    }
}

impl Image {
    /// These words, taken as code, with no console. Of two at one address, the later stands.
    pub fn new(words: impl IntoIterator<Item = (WordAddress, u64)>, start: ParcelAddress) -> Self {
        let words: BTreeMap<_, _> = words.into_iter().collect();
        let words = words
            .into_iter()
            .map(|(address, word)| (address, word, true));
        Self::from_parts(Segment::gather(words), start, None)
    }

    pub(crate) fn from_parts(
        segments: Vec<Segment>,
        start: ParcelAddress,
        console: Option<WordAddress>,
    ) -> Self {
        Self {
            segments,
            start,
            console,
        }
    }

    /// Where every CPU begins.
    pub fn start(&self) -> ParcelAddress {
        self.start
    }

    /// The console's mailbox, if the program has one.
    pub fn console(&self) -> Option<WordAddress> {
        self.console
    }

    /// The segments, in rising order.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// Every word with its address, in rising order.
    pub fn words(&self) -> impl Iterator<Item = (WordAddress, u64)> {
        self.segments.iter().flat_map(|segment| {
            let addresses = (0..).map(|offset| segment.address.offset(offset));
            addresses.zip(segment.words.iter().copied())
        })
    }

    /// Whether a file starts as an image does.
    pub fn is_image(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// The image as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let console = self.console.map_or(NO_CONSOLE, WordAddress::get);
        let header = [
            VERSION,
            self.start.get(),
            console,
            self.segments.len() as u32,
        ];
        let mut bytes = MAGIC.to_vec();
        bytes.extend(header.into_iter().flat_map(u32::to_be_bytes));
        for segment in &self.segments {
            let header = [
                segment.address.get(),
                segment.is_code.into(),
                segment.words.len() as u32,
            ];
            bytes.extend(header.into_iter().flat_map(u32::to_be_bytes));
            bytes.extend(segment.words.iter().flat_map(|word| word.to_be_bytes()));
        }
        bytes
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If it is not an image, is of another version, or is cut short or inconsistent.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ImageError> {
        let mut reader = Reader { bytes, offset: 0 };
        if !Self::is_image(bytes) {
            return Err(reader.error("not a Cray image"));
        }
        reader.offset = MAGIC.len();
        reader.number("format version", |version| version == VERSION)?;
        let start = reader.number("start address", |start| start < ADDRESS_SPACE)?;
        let console = reader.number("console address", |console| {
            console == NO_CONSOLE || console <= ADDRESS_SPACE - MAILBOX_WORDS
        })?;
        let mut segments: Vec<Segment> = Vec::new();
        for _ in 0..reader.number("segment count", |count| count <= ADDRESS_SPACE)? {
            segments.push(reader.segment(segments.last().map_or(0, Segment::end))?);
        }
        if reader.offset < bytes.len() {
            return Err(reader.error("there is more after the last segment"));
        }
        let console = (console != NO_CONSOLE).then_some(WordAddress::new(console));
        let start = ParcelAddress::new(start);
        Ok(Self::from_parts(segments, start, console))
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl Reader<'_> {
    fn error(&self, cause: impl Into<String>) -> ImageError {
        ImageError {
            offset: self.offset,
            cause: cause.into(),
        }
    }

    fn peek<const N: usize>(&self, what: &str) -> Result<[u8; N], ImageError> {
        let chunk = self.bytes[self.offset..].first_chunk().copied();
        chunk.ok_or_else(|| self.error(format!("the file ends where a {what} should be")))
    }

    fn number(&mut self, what: &str, valid: impl Fn(u32) -> bool) -> Result<u32, ImageError> {
        let number = u32::from_be_bytes(self.peek(what)?);
        if !valid(number) {
            return Err(self.error(format!("{number} is not a usable {what}")));
        }
        self.offset += 4;
        Ok(number)
    }

    fn segment(&mut self, lowest: u32) -> Result<Segment, ImageError> {
        let address = self.number("segment address", |a| (lowest..ADDRESS_SPACE).contains(&a))?;
        let is_code = self.number("segment kind", |kind| kind <= 1)? == 1;
        let length = self.number("segment length", |n| n <= ADDRESS_SPACE - address)?;
        let mut words = Vec::new();
        for _ in 0..length {
            words.push(u64::from_be_bytes(self.peek("word")?));
            self.offset += 8;
        }
        Ok(Segment {
            address: WordAddress::new(address),
            is_code,
            words,
        })
    }
}
