//! The file format of an image, which is our own. Numbers are big-endian and have 32 bits, except
//! for the words.
//!
//! ```text
//! "XMPIMAGE"  version  vector length  features  start  console (all ones if none)  segment count
//! each segment, in rising order:  word address  1 if code, else 0  word count  words
//! ```
//!
//! Version 1 has no vector length and no features, and is for the X-MP/48.

use super::{Image, MAILBOX_WORDS, Segment};
use crate::address::PARCEL_MASK;
use crate::{InstructionSet, ParcelAddress, WordAddress};

const MAGIC: &[u8; 8] = b"XMPIMAGE";
const VERSION: u32 = 2;
const NO_CONSOLE: u32 = u32::MAX;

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
    /// Whether a file starts as an image does.
    pub fn is_image(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// The image as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let console = self.console.map_or(NO_CONSOLE, WordAddress::get);
        let header = [
            VERSION,
            self.set.vector_length() as u32,
            self.set.bits(),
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
        let set = match reader.number("format version", |n| (1..=VERSION).contains(&n))? {
            1 => InstructionSet::default(),
            _ => reader.instruction_set()?,
        };
        let space = set.mode().address_space();
        let start = reader.number("start address", |start| start <= PARCEL_MASK)?;
        let console = reader.number("console address", |console| {
            console == NO_CONSOLE || console <= space - MAILBOX_WORDS
        })?;
        let mut segments: Vec<Segment> = Vec::new();
        for _ in 0..reader.number("segment count", |count| count <= space)? {
            segments.push(reader.segment(segments.last().map_or(0, Segment::end), space)?);
        }
        if reader.offset < bytes.len() {
            return Err(reader.error("there is more after the last segment"));
        }
        let console = (console != NO_CONSOLE).then_some(WordAddress::new(console));
        let start = ParcelAddress::new(start);
        Ok(Self::from_parts(segments, start, console, set))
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

    fn instruction_set(&mut self) -> Result<InstructionSet, ImageError> {
        let most = InstructionSet::MAX_VECTOR_LENGTH as u32;
        let length = self.number("vector length", |n| n.is_power_of_two() && n <= most)?;
        let set = |features| InstructionSet::from_bits(features, length as usize);
        let features = self.number("set of features", |features| set(features).is_some())?;
        Ok(set(features).expect("the features were checked"))
    }

    fn segment(&mut self, lowest: u32, space: u32) -> Result<Segment, ImageError> {
        let address = self.number("segment address", |a| (lowest..space).contains(&a))?;
        let is_code = self.number("segment kind", |kind| kind <= 1)? == 1;
        let length = self.number("segment length", |n| n <= space - address)?;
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
