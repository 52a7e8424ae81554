//! Turns pieces into words, segments and a listing.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Either;

use crate::assembler::expression::{Expression, Values};
use crate::assembler::layout::{PARCEL, Position, WORD};
use crate::assembler::problem::in_range;
use crate::assembler::statement::Statement;
use crate::assembler::{Errors, ListingLine, Place, Problem, Site};
use crate::{Instruction, Mode, ParcelAddress, Segment, WordAddress};

/// From 1 to 64 bits of the program.
pub struct Piece {
    pub site: Site,
    /// The number of the statement that made it.
    pub statement: usize,
    pub position: Position,
    pub width: u64,
    pub content: Content,
}

pub enum Content {
    Instruction(Statement),
    Filler(u16),
    /// A field of `VWD` that is part of an instruction, if it stands among others.
    Field(Expression),
    Value(Expression),
    Literal(Expression),
}

impl Piece {
    pub fn end(&self) -> Position {
        let bit = self.position.bit + self.width;
        Position {
            bit,
            ..self.position
        }
    }

    pub fn is_instruction(&self) -> bool {
        matches!(self.content, Content::Instruction(_))
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        use Content::*;
        match &self.content {
            Instruction(statement) => Either::Left(statement.expressions()),
            Filler(_) => Either::Right(None.into_iter()),
            Field(value) | Value(value) | Literal(value) => Either::Right(Some(value).into_iter()),
        }
    }

    /// A value that is at fault or not yet known is taken as zero.
    fn bits(&self, values: &impl Values, errors: &mut Errors) -> u64 {
        match &self.content {
            Content::Instruction(statement) => {
                let instruction = errors.check(&self.site, statement.encode(values));
                let instruction = instruction.unwrap_or_else(|| statement.outline());
                let parcels = instruction.parcels().iter();
                parcels.fold(0, |bits, &parcel| bits << 16 | u64::from(parcel))
            }
            Content::Filler(parcel) => u64::from(*parcel),
            Content::Field(value) | Content::Value(value) | Content::Literal(value) => {
                // A field takes either a signed or an unsigned value.
                let least = i64::MIN >> (64 - self.width);
                let greatest = i64::MAX >> 63_u64.saturating_sub(self.width);
                let number = (value.evaluate(values))
                    .and_then(|value| in_range(value.as_number()?, least, greatest));
                errors.check(&self.site, number).unwrap_or(0) as u64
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

pub struct Output<'a> {
    pieces: &'a [Piece],
    bases: &'a [Option<u64>],
    words: BTreeMap<u64, Word>,
}

impl<'a> Output<'a> {
    pub fn build(
        pieces: &'a [Piece],
        bases: &'a [Option<u64>],
        values: &impl Values,
        errors: &mut Errors,
    ) -> Self {
        let words = BTreeMap::new();
        let mut output = Self {
            pieces,
            bases,
            words,
        };
        // A run of pieces that overlap others is one mistake.
        let mut end_of_overlap = None;
        for piece in pieces {
            if let Err(problem) = output.write(piece, piece.bits(values, errors))
                && end_of_overlap.replace(piece.end()) != Some(piece.position)
            {
                errors.add(&piece.site, problem);
            }
        }
        output
    }

    /// A piece's bits, counted from the top of word 0. A section that has no address yet is kept
    /// apart from the others, above all memory.
    fn span(&self, piece: &Piece) -> Range<u64> {
        let section = piece.position.section.index();
        let base = self.bases[section].unwrap_or((section as u64) << u32::BITS);
        let start = base * WORD + piece.position.bit;
        start..start + piece.width
    }

    fn write(&mut self, piece: &Piece, bits: u64) -> Result<(), Problem> {
        // A piece may straddle two words, so it is lined up in a double word.
        let start = self.span(piece).start;
        let line_up = |bits: u64| u128::from(bits) << (128 - piece.width) >> (start % WORD);
        let (bits, mask) = (line_up(bits), line_up(u64::MAX));
        for (offset, shift) in [(0, 64), (1, 0)] {
            let (bits, mask) = ((bits >> shift) as u64, (mask >> shift) as u64);
            if mask == 0 {
                continue;
            }
            let address = start / WORD + offset;
            let word = self.words.entry(address).or_default();
            if word.filled & mask != 0 {
                return Err(Problem::Overlap(WordAddress::new(address as u32)));
            }
            word.bits |= bits;
            word.filled |= mask;
            word.is_code |= matches!(piece.content, Content::Instruction(_) | Content::Filler(_));
        }
        Ok(())
    }

    pub fn segments(&self) -> Vec<Segment> {
        let words = self.words.iter();
        Segment::gather(
            words.map(|(&at, word)| (WordAddress::new(at as u32), word.bits, word.is_code)),
        )
    }

    pub fn listing(&self) -> Vec<ListingLine> {
        let written: Vec<_> = (self.pieces.iter())
            .filter(|piece| !matches!(piece.content, Content::Filler(_) | Content::Literal(_)))
            .collect();
        let list = |pieces: &[&Piece]| {
            let (first, last) = (pieces[0], pieces[pieces.len() - 1]);
            let parcels = self.span(first).start / PARCEL..self.span(last).end.div_ceil(PARCEL);
            let address = ParcelAddress::new(parcels.start as u32);
            ListingLine {
                source: first.site.place().source(),
                line: first.site.place().line(),
                word: WordAddress::new((parcels.start / 4) as u32),
                address: first.is_instruction().then_some(address),
                parcels: parcels.map(|parcel| self.parcel(parcel)).collect(),
            }
        };
        let statements = written.chunk_by(|a, b| a.statement == b.statement);
        statements.map(list).collect()
    }

    /// The instructions, with those that fields of `VWD` spell next to them.
    pub fn instructions(&self, mode: Mode) -> Vec<(Instruction, Place)> {
        let may_be_code =
            |p: &Piece| matches!(p.content, Content::Instruction(_) | Content::Field(_));
        let runs = (self.pieces)
            .chunk_by(|a, b| may_be_code(a) && may_be_code(b) && a.end() == b.position)
            .filter(|run| run.iter().any(Piece::is_instruction));
        let mut instructions = Vec::new();
        for run in runs {
            let mut next = 0;
            for piece in run {
                let span = self.span(piece);
                let first = span.start.div_ceil(PARCEL);
                // An instruction may be the tail of one that is written with fields.
                next = if piece.is_instruction() {
                    first
                } else {
                    first.max(next)
                };
                while next * PARCEL < span.end {
                    let parcels = [0, 1, 2].map(|offset| self.parcel(next + offset));
                    let instruction = Instruction::decode(mode, &parcels);
                    next += instruction.parcels().len() as u64;
                    instructions.push((instruction, piece.site.place().clone()));
                }
            }
        }
        instructions.retain(|(instruction, _)| instruction.is_defined());
        instructions
    }

    fn parcel(&self, parcel: u64) -> u16 {
        let word = self.words.get(&(parcel / 4)).map_or(0, |word| word.bits);
        ParcelAddress::new(parcel as u32).parcel_of(word)
    }
}
