//! The guest's variables. Each is checked against the size of memory once, when it is named.

use std::iter::repeat;

use sim_cray::{Memory, WordAddress};

use crate::binary::{Precision, Words};
use crate::condition::{BadRequest, Result};
use crate::request::Item;

/// The bytes in a word.
pub(crate) const WORD: usize = 8;

/// The word for a logical value.
pub(crate) fn logical(truth: bool) -> u64 {
    if truth { u64::MAX } else { 0 }
}

/// Some bytes within memory.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub address: usize,
    pub length: usize,
}

impl Span {
    /// The text at a byte address. A negative length is that of an empty substring.
    pub fn text(memory: &Memory, address: i64, length: i64) -> Result<Self, BadRequest> {
        let span = Self::clipped(memory, address, length);
        match span.length as i64 >= length {
            true => Ok(span),
            false => Err(BadRequest::OutsideMemory),
        }
    }

    /// As much of a text as is within memory.
    pub fn clipped(memory: &Memory, address: i64, length: i64) -> Self {
        let end = memory.size() * WORD;
        let address = usize::try_from(address).map_or(end, |address| address.min(end));
        let length = length.clamp(0, (end - address) as i64) as usize;
        Self { address, length }
    }

    /// The words at a word address.
    pub fn words(memory: &Memory, address: i64, count: i64) -> Result<Self, BadRequest> {
        let [address, length] = [address, count].map(|words| words.saturating_mul(WORD as i64));
        Self::text(memory, address, length)
    }

    /// The part that is `index` lengths from the start.
    pub fn part(self, index: usize, length: usize) -> Self {
        let address = self.address + index * length;
        Self { address, length }
    }

    pub fn bytes(self, memory: &Memory) -> impl ExactSizeIterator<Item = u8> {
        let words = memory.words();
        (self.address..self.address + self.length)
            .map(|address| words[address / WORD].to_be_bytes()[address % WORD])
    }

    /// Stores text as an assignment does, cut short or filled with blanks.
    pub fn assign(self, memory: &mut Memory, text: &[u8]) {
        let filled = text.iter().copied().chain(repeat(b' '));
        for (address, byte) in (self.address..self.address + self.length).zip(filled) {
            let word = word_at(memory, address);
            let mut bytes = word.to_be_bytes();
            bytes[address % WORD] = byte;
            *word = u64::from_be_bytes(bytes);
        }
    }

    /// The first of its words.
    pub fn word(self, memory: &Memory) -> u64 {
        memory.words()[self.address / WORD]
    }

    pub fn set_word(self, memory: &mut Memory, value: u64) {
        *word_at(memory, self.address) = value;
    }
}

/// `Memory::words_mut` would have the simulator check all its decoded code again.
fn word_at(memory: &mut Memory, byte_address: usize) -> &mut u64 {
    let address = WordAddress::new((byte_address / WORD) as u32);
    memory.get_mut(address).expect("a span is within memory")
}

/// A variable, or an element of an array.
#[derive(Clone, Copy)]
pub(crate) struct Element {
    pub item: Item,
    pub span: Span,
}

impl Element {
    /// The real and imaginary parts of a complex element.
    pub fn parts(self) -> [Self; 2] {
        [0, 1].map(|index| Self {
            item: Item::Real,
            span: self.span.part(index, WORD),
        })
    }

    pub fn precision(self) -> Precision {
        match self.item {
            Item::Double => Precision::Double,
            _ => Precision::Single,
        }
    }

    /// Its first word, and a double's second.
    pub fn words(self, memory: &Memory) -> Words {
        let second = (self.item == Item::Double).then(|| self.span.part(1, WORD).word(memory));
        [self.span.word(memory), second.unwrap_or(0)]
    }

    /// Only a double takes the second word.
    pub fn set_words(self, memory: &mut Memory, [first, second]: Words) {
        self.span.set_word(memory, first);
        if self.item == Item::Double {
            self.span.part(1, WORD).set_word(memory, second);
        }
    }

    /// What it holds as text. A number holds a word of Hollerith.
    pub fn characters(self) -> Span {
        match self.item {
            Item::Character => self.span,
            _ => self.span.part(0, WORD),
        }
    }
}

/// Elements that follow one another: an item of a list, or the records of an internal file.
#[derive(Clone, Copy)]
pub(crate) struct Array {
    pub item: Item,
    pub count: usize,
    /// The bytes in an element.
    pub size: usize,
    span: Span,
}

impl Array {
    /// The address and the size are in characters for text, and otherwise in words.
    pub fn new(
        memory: &Memory,
        item: Item,
        [address, count, size]: [i64; 3],
    ) -> Result<Self, BadRequest> {
        let count = count.max(0);
        let total = count.saturating_mul(size.max(0));
        let span = match (item, size) {
            (Item::Character, _) => Span::text(memory, address, total)?,
            (Item::Complex | Item::Double, ..2) | (_, ..1) => {
                return Err(BadRequest::ElementSize(size));
            }
            _ => Span::words(memory, address, total)?,
        };
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        Ok(Self {
            item,
            count,
            size: span.length.checked_div(count).unwrap_or(0),
            span,
        })
    }

    pub fn get(&self, index: usize) -> Option<Element> {
        (index < self.count).then(|| Element {
            item: self.item,
            span: self.span.part(index, self.size),
        })
    }
}
