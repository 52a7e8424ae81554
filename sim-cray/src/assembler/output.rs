//! The second pass: turns placed pieces into words, segments and a listing.

use std::collections::BTreeMap;

use super::error::{Errors, in_range};
use super::expression::Expression;
use super::statement::Statement;
use super::symbols::Symbols;
use super::{ListingLine, Problem};
use crate::{ParcelAddress, Segment, WordAddress};

/// From 1 to 64 bits of the program. Its position counts bits from the top of word 0.
pub(super) struct Piece {
    pub line: usize,
    pub position: u64,
    pub width: u64,
    pub content: Content,
}

pub(super) enum Content {
    Instruction(Statement),
    Filler(u16),
    Value(Expression),
    Literal(Expression),
}

impl Piece {
    pub fn end(&self) -> u64 {
        self.position + self.width
    }

    pub fn is_instruction(&self) -> bool {
        matches!(self.content, Content::Instruction(_))
    }

    fn bits(&self, symbols: &Symbols) -> Result<u64, Problem> {
        match &self.content {
            Content::Instruction(statement) => {
                let instruction = statement.encode(symbols)?;
                let parcels = instruction.parcels().iter();
                Ok(parcels.fold(0, |bits, &parcel| bits << 16 | u64::from(parcel)))
            }
            Content::Filler(parcel) => Ok(u64::from(*parcel)),
            Content::Value(expression) | Content::Literal(expression) => {
                let value = expression.evaluate(symbols)?.number;
                // A field takes either a signed or an unsigned value.
                let least = i64::MIN >> (64 - self.width);
                let greatest = i64::MAX >> 63_u64.saturating_sub(self.width);
                in_range(value, least, greatest).map(i64::cast_unsigned)
            }
        }
    }
}

#[derive(Default)]
struct Word {
    bits: u64,
    filled: u64,
    is_code: bool,
}

#[derive(Default)]
pub(super) struct Output {
    words: BTreeMap<WordAddress, Word>,
}

impl Output {
    pub fn build(pieces: &[Piece], symbols: &Symbols, errors: &mut Errors) -> Self {
        let mut output = Self::default();
        // A run of pieces that overlap others is one mistake.
        let mut end_of_overlap = None;
        for piece in pieces {
            let bits = piece.bits(symbols).unwrap_or_else(|problem| {
                errors.add(piece.line, problem);
                0
            });
            if let Err(problem) = output.write(piece, bits)
                && end_of_overlap.replace(piece.end()) != Some(piece.position)
            {
                errors.add(piece.line, problem);
            }
        }
        output
    }

    fn write(&mut self, piece: &Piece, bits: u64) -> Result<(), Problem> {
        // A piece may straddle two words, so it is lined up in a double word.
        let line_up = |bits: u64| u128::from(bits) << (128 - piece.width) >> (piece.position % 64);
        let (bits, mask) = (line_up(bits), line_up(u64::MAX));
        for (offset, shift) in [(0, 64), (1, 0)] {
            let (bits, mask) = ((bits >> shift) as u64, (mask >> shift) as u64);
            if mask == 0 {
                continue;
            }
            let address = word_at(piece.position).offset(offset);
            let word = self.words.entry(address).or_default();
            if word.filled & mask != 0 {
                return Err(Problem::Overlap(address));
            }
            word.bits |= bits;
            word.filled |= mask;
            word.is_code |= matches!(piece.content, Content::Instruction(_) | Content::Filler(_));
        }
        Ok(())
    }

    pub fn segments(&self) -> Vec<Segment> {
        let words = self.words.iter();
        Segment::gather(words.map(|(&address, word)| (address, word.bits, word.is_code)))
    }

    pub fn listing(&self, pieces: &[Piece]) -> Vec<ListingLine> {
        let written: Vec<_> = (pieces.iter())
            .filter(|piece| matches!(piece.content, Content::Instruction(_) | Content::Value(_)))
            .collect();
        let list = |pieces: &[&Piece]| {
            let (first, last) = (pieces[0], pieces[pieces.len() - 1]);
            let parcels = first.position / 16..last.end().div_ceil(16);
            let address = ParcelAddress::new(parcels.start as u32);
            ListingLine {
                line: first.line,
                word: word_at(first.position),
                address: first.is_instruction().then_some(address),
                parcels: parcels.map(|parcel| self.parcel(parcel)).collect(),
            }
        };
        written
            .chunk_by(|a, b| a.line == b.line)
            .map(list)
            .collect()
    }

    fn parcel(&self, parcel: u64) -> u16 {
        ParcelAddress::new(parcel as u32).parcel_of(self.words[&word_at(parcel * 16)].bits)
    }
}

fn word_at(position: u64) -> WordAddress {
    WordAddress::new((position / 64) as u32)
}
