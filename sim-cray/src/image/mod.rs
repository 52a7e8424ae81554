//! A loadable program.

mod file;
mod needs;

use std::collections::BTreeMap;

use itertools::Itertools;

pub use file::ImageError;
pub use needs::Mismatch;

use crate::address::parcels_of;
use crate::{Instruction, InstructionSet, Mode, ParcelAddress, WordAddress};

/// The size of the console's mailbox.
pub(crate) const MAILBOX_WORDS: u32 = 3;

/// A program ready to load. Memory that no segment covers is zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    segments: Vec<Segment>,
    start: ParcelAddress,
    console: Option<WordAddress>,
    set: InstructionSet,
}

/// A run of consecutive words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segment {
    /// Where the first word goes.
    pub address: WordAddress,
    /// Whether the words are instructions. Executing them does not depend on it.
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

    /// The words as instructions, each with the number of its parcels that the segment holds.
    pub(crate) fn instructions(&self, mode: Mode) -> impl Iterator<Item = (Instruction, usize)> {
        let parcels: Vec<u16> = self.words.iter().copied().flat_map(parcels_of).collect();
        let mut next = 0;
        std::iter::from_fn(move || {
            let rest = Some(&parcels[next..]).filter(|rest| !rest.is_empty())?;
            let instruction = Instruction::decode(mode, rest);
            let present = instruction.parcels().len().min(rest.len());
            next += present;
            Some((instruction, present))
        })
    }

    pub(crate) fn end(&self) -> u32 {
        self.address.get() + self.words.len() as u32
    }
}

impl Image {
    /// These words, taken as code for the X-MP/48, with no console. Of two at one address, the
    /// later stands.
    pub fn new(words: impl IntoIterator<Item = (WordAddress, u64)>, start: ParcelAddress) -> Self {
        let words: BTreeMap<_, _> = words.into_iter().collect();
        let words = words
            .into_iter()
            .map(|(address, word)| (address, word, true));
        Self::from_parts(
            Segment::gather(words),
            start,
            None,
            InstructionSet::default(),
        )
    }

    pub(crate) fn from_parts(
        segments: Vec<Segment>,
        start: ParcelAddress,
        console: Option<WordAddress>,
        set: InstructionSet,
    ) -> Self {
        Self {
            segments,
            start,
            console,
            set,
        }
    }

    /// The instruction set that it was made for.
    pub fn instruction_set(&self) -> InstructionSet {
        self.set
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
        (self.marked_words()).map(|(address, word, _)| (address, word))
    }

    /// As [`Self::words`], with whether each is code.
    pub(crate) fn marked_words(&self) -> impl Iterator<Item = (WordAddress, u64, bool)> {
        self.segments.iter().flat_map(|segment| {
            let words = (0..).zip(&segment.words);
            words.map(|(offset, &word)| (segment.address.offset(offset), word, segment.is_code))
        })
    }

    /// This image with the words of another. The start, console and instruction set stay its own.
    ///
    /// # Errors
    /// The first word that both have.
    pub fn merged(self, other: &Self) -> Result<Self, WordAddress> {
        let words = || self.marked_words().merge(other.marked_words());
        let mut pairs = words().map(|(address, ..)| address).tuple_windows();
        match pairs.find(|(one, next)| one == next) {
            Some((shared, _)) => Err(shared),
            None => Ok(Self {
                segments: Segment::gather(words()),
                ..self
            }),
        }
    }
}
