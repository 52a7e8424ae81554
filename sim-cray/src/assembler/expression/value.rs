//! Values, and the arithmetic of addresses that are not final.

use crate::address::PARCEL_MASK;
use crate::assembler::layout::SectionId;
use crate::assembler::{Problem, Symbol};
use crate::{ParcelAddress, WordAddress};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Plain,
    Float,
    Word,
    Parcel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unary {
    Negate,
    Complement,
    ToWord,
    ToParcel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value {
    number: i64,
    pub kind: Kind,
    /// What the number is an offset in. Only an address has a section other than the absolute one.
    pub section: SectionId,
}

impl Value {
    pub fn new(number: i64, kind: Kind) -> Self {
        Self::offset(number, kind, SectionId::ABSOLUTE)
    }

    pub fn plain(number: i64) -> Self {
        Self::new(number, Kind::Plain)
    }

    pub fn offset(number: i64, kind: Kind, section: SectionId) -> Self {
        Self {
            number,
            kind,
            section,
        }
    }

    pub fn is_address(self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Parcel)
    }

    /// The address, when its section starts at word `base`.
    pub fn based(self, base: u64) -> Self {
        let scale = if self.kind == Kind::Parcel { 4 } else { 1 };
        Self::new(self.number.wrapping_add(base as i64 * scale), self.kind)
    }

    pub fn as_number(self) -> Result<i64, Problem> {
        match self.section {
            SectionId::ABSOLUTE => Ok(self.number),
            _ => Err(Problem::Unplaced),
        }
    }

    pub fn as_parcel(self) -> Result<i64, Problem> {
        self.unary(Unary::ToParcel)?.as_number()
    }

    pub fn as_word(self) -> Result<i64, Problem> {
        self.word_offset()?;
        self.as_number()
    }

    /// The number of a word in its section.
    pub fn word_offset(self) -> Result<i64, Problem> {
        match self.kind {
            Kind::Parcel => Err(Problem::ParcelForWord),
            _ => Ok(self.number),
        }
    }

    /// Two numbers that differ as the values do, wherever their sections are placed.
    pub fn comparable(self, other: Self) -> Result<(i64, i64), Problem> {
        match (self.section, self.kind) == (other.section, other.kind) {
            true => Ok((self.number, other.number)),
            false => Ok((self.as_number()?, other.as_number()?)),
        }
    }

    pub fn unary(self, operator: Unary) -> Result<Self, Problem> {
        let with = |number, kind| Self::offset(number, kind, self.section);
        Ok(match (operator, self.kind) {
            (Unary::Negate, Kind::Float) if self.number == 0 => self,
            (Unary::Negate, Kind::Float) => with(self.number ^ i64::MIN, Kind::Float),
            (Unary::Negate, _) => Self::plain(self.as_number()?.wrapping_neg()),
            (Unary::Complement, _) => Self::plain(!self.as_number()?),
            (Unary::ToWord, Kind::Parcel) => with(self.number >> 2, Kind::Word),
            (Unary::ToWord, _) => with(self.number, Kind::Word),
            (Unary::ToParcel, Kind::Word) => with(self.number.wrapping_mul(4), Kind::Parcel),
            (Unary::ToParcel, _) => with(self.number, Kind::Parcel),
        })
    }

    pub fn binary(self, operator: char, right: Self) -> Result<Self, Problem> {
        let moved = |address: Self, number| Self { number, ..address };
        Ok(match (operator, self.kind, right.kind) {
            (_, Kind::Float, _) | (_, _, Kind::Float) => return Err(Problem::FloatArithmetic),
            ('+' | '-', Kind::Word, Kind::Parcel) | ('+' | '-', Kind::Parcel, Kind::Word) => {
                return Err(Problem::MixedAddresses);
            }
            ('+', _, Kind::Plain) => moved(self, self.number.wrapping_add(right.number)),
            ('+', Kind::Plain, _) => moved(right, self.number.wrapping_add(right.number)),
            ('-', _, Kind::Plain) => moved(self, self.number.wrapping_sub(right.number)),
            ('-', ..) => {
                let (left, right) = self.comparable(right)?;
                Self::plain(left.wrapping_sub(right))
            }
            _ => Self::plain(match (operator, self.as_number()?, right.as_number()?) {
                ('+', left, right) => left.wrapping_add(right),
                ('*', left, right) => left.wrapping_mul(right),
                (_, _, 0) => return Err(Problem::DivisionByZero),
                (_, left, right) => left.wrapping_div(right),
            }),
        })
    }

    /// The value as callers see it, if it is final.
    pub fn to_symbol(self) -> Option<Symbol> {
        let number = self.as_number().ok()?;
        Some(match (self.kind, u32::try_from(number)) {
            (Kind::Word, Ok(word)) => Symbol::Word(WordAddress::new(word)),
            (Kind::Parcel, Ok(p @ ..=PARCEL_MASK)) => Symbol::Parcel(ParcelAddress::new(p)),
            _ => Symbol::Value(number),
        })
    }
}

impl From<Symbol> for Value {
    fn from(symbol: Symbol) -> Self {
        match symbol {
            Symbol::Value(number) => Self::plain(number),
            Symbol::Word(word) => Self::new(word.get().into(), Kind::Word),
            Symbol::Parcel(parcel) => Self::new(parcel.get().into(), Kind::Parcel),
        }
    }
}
