//! From the text of a format to its steps.
//!
//! Blanks and case count only in strings. A comma only separates, so it may be left out wherever
//! the next descriptor cannot be taken for more of the last.

use std::iter::{Peekable, Take};

use super::{Cause, Descriptor, Format, FormatError, Notation, Radix, RealField, Step};
use crate::limits;
use crate::unit::Blanks;

type Result<T> = std::result::Result<T, FormatError>;

/// Reads up to the closing bracket, and no further.
pub(super) fn parse(source: impl Iterator<Item = u8>) -> Result<Format> {
    let mut parser = Parser {
        source: source.take(limits::TEXT).peekable(),
        text: Vec::new(),
        steps: Vec::new(),
        last_group: 0,
    };
    parser.expect(b'(', "an opening bracket")?;
    parser.list(1)?;
    let Parser {
        text,
        mut steps,
        last_group,
        ..
    } = parser;
    steps.push(Step::End);
    let edits = (steps[last_group..].iter()).any(|step| matches!(step, Step::Edit(_)));
    Ok(Format {
        text,
        steps,
        reversion: edits.then_some(last_group),
    })
}

struct Parser<I: Iterator> {
    source: Peekable<Take<I>>,
    /// What has been read.
    text: Vec<u8>,
    steps: Vec<Step>,
    /// The first step of the group that was closed last.
    last_group: usize,
}

impl<I: Iterator<Item = u8>> Parser<I> {
    /// What follows an opening bracket.
    fn list(&mut self, depth: usize) -> Result<()> {
        if depth > limits::FORMAT_DEPTH {
            return Err(self.error(Cause::TooDeep));
        }
        while !self.accept(b')') {
            if !self.accept(b',') {
                self.item(depth)?;
            }
        }
        Ok(())
    }

    fn item(&mut self, depth: usize) -> Result<()> {
        let start = self.next_offset();
        let fault = |cause| FormatError {
            offset: start,
            cause,
        };
        let is_negative = self.accept(b'-');
        let is_signed = is_negative || self.accept(b'+');
        let count = self.optional_number()?;
        if let Some(scale) = count.filter(|_| self.accept(b'P')) {
            let sign = if is_negative { -1 } else { 1 };
            self.steps.push(Step::Scale(sign * scale as i64));
            return Ok(());
        }
        if is_signed {
            return Err(fault(Cause::Expected("a scale factor, such as -1P")));
        }
        if count == Some(0) {
            return Err(fault(Cause::Zero));
        }

        let (offset, times) = (self.next_offset(), count.unwrap_or(1));
        let letter = self.take(Cause::Unclosed)?.to_ascii_uppercase();
        match letter {
            b'(' => self.group(times, depth)?,
            b'X' => self.steps.push(Step::Right(times)),
            b'H' if count.is_some() => self.hollerith(times)?,
            _ => match (self.step(letter)?, count) {
                (Some(step), None) => self.steps.push(step),
                (Some(step @ (Step::Edit(_) | Step::Slash)), _) => {
                    self.steps.extend([Step::Open(times), step, Step::Close]);
                }
                (Some(_), _) => return Err(fault(Cause::Unrepeatable)),
                (None, _) => {
                    let cause = Cause::Expected("an edit descriptor");
                    return Err(FormatError { offset, cause });
                }
            },
        }
        Ok(())
    }

    fn group(&mut self, times: usize, depth: usize) -> Result<()> {
        let first = self.steps.len();
        self.steps.push(Step::Open(times));
        self.list(depth + 1)?;
        self.steps.push(Step::Close);
        self.last_group = first;
        Ok(())
    }

    /// The descriptor that begins with `letter`, if any does.
    fn step(&mut self, letter: u8) -> Result<Option<Step>> {
        Ok(Some(match letter {
            b'I' => self.integer(Radix::Decimal)?,
            b'O' => self.integer(Radix::Octal)?,
            b'Z' => self.integer(Radix::Hexadecimal)?,
            b'F' => self.real(Notation::Fixed)?,
            b'E' => self.real(Notation::Exponential)?,
            b'D' => self.real(Notation::Double)?,
            b'G' => self.real(Notation::General)?,
            b'L' => Step::Edit(Descriptor::Logical(self.positive("a width")?)),
            b'R' => Step::Edit(Descriptor::RightText(self.positive("a width")?)),
            b'A' if self.is_at_digit() => {
                Step::Edit(Descriptor::Text(Some(self.positive("a width")?)))
            }
            b'A' => Step::Edit(Descriptor::Text(None)),
            b'\'' | b'"' => self.string(letter)?,
            b'T' if self.accept(b'L') => Step::Left(self.positive("a distance")?),
            b'T' if self.accept(b'R') => Step::Right(self.positive("a distance")?),
            b'T' => Step::Tab(self.positive("a column")? - 1),
            b'S' if self.accept(b'S') => Step::Plus(false),
            b'S' => Step::Plus(self.accept(b'P')),
            b'B' if self.accept(b'N') => Step::Blanks(Blanks::Null),
            b'B' if self.accept(b'Z') => Step::Blanks(Blanks::Zero),
            b'/' => Step::Slash,
            b':' => Step::Colon,
            b'$' => Step::Dollar,
            _ => return Ok(None),
        }))
    }

    fn integer(&mut self, radix: Radix) -> Result<Step> {
        let width = self.number("a width")?;
        let digits = match self.accept(b'.') {
            true => self.number("a number of digits")?,
            false => 1,
        };
        Ok(Step::Edit(Descriptor::Integer {
            radix,
            width,
            digits,
        }))
    }

    fn real(&mut self, notation: Notation) -> Result<Step> {
        let width = match notation {
            Notation::Fixed => self.number("a width")?,
            _ => self.positive("a width")?,
        };
        self.expect(b'.', "a point and the number of decimal places")?;
        let places = self.number("the number of decimal places")?;
        let takes_exponent = matches!(notation, Notation::Exponential | Notation::General);
        let exponent_digits = match takes_exponent && self.accept(b'E') {
            true => Some(self.positive("the number of digits in the exponent")?),
            false => None,
        };
        Ok(Step::Edit(Descriptor::Real(RealField {
            notation,
            width,
            places,
            exponent_digits,
        })))
    }

    fn string(&mut self, quote: u8) -> Result<Step> {
        let mut characters = Vec::new();
        loop {
            let character = self.take(Cause::UnclosedString)?;
            if character == quote && self.take_if(|next| next == quote).is_none() {
                return Ok(Step::Literal(characters.into()));
            }
            characters.push(character);
        }
    }

    fn hollerith(&mut self, length: usize) -> Result<()> {
        let characters = (0..length).map(|_| self.take(Cause::UnclosedString));
        let literal = Step::Literal(characters.collect::<Result<_>>()?);
        self.steps.push(literal);
        Ok(())
    }

    fn positive(&mut self, what: &'static str) -> Result<usize> {
        let (offset, cause) = (self.next_offset(), Cause::Zero);
        match self.number(what)? {
            0 => Err(FormatError { offset, cause }),
            number => Ok(number),
        }
    }

    fn number(&mut self, what: &'static str) -> Result<usize> {
        (self.optional_number()?).ok_or_else(|| self.error(Cause::Expected(what)))
    }

    fn optional_number(&mut self) -> Result<Option<usize>> {
        let (offset, cause) = (self.next_offset(), Cause::LargeNumber);
        let mut number = None;
        while self.is_at_digit() {
            let value = number.unwrap_or(0) * 10 + usize::from(self.take(Cause::Unclosed)? - b'0');
            if value > limits::FORMAT_NUMBER {
                return Err(FormatError { offset, cause });
            }
            number = Some(value);
        }
        Ok(number)
    }

    fn is_at_digit(&mut self) -> bool {
        self.next_offset();
        self.source.peek().is_some_and(u8::is_ascii_digit)
    }

    fn expect(&mut self, wanted: u8, what: &'static str) -> Result<()> {
        match self.accept(wanted) {
            true => Ok(()),
            false => Err(self.error(Cause::Expected(what))),
        }
    }

    fn accept(&mut self, wanted: u8) -> bool {
        self.next_offset();
        (self.take_if(|next| next.to_ascii_uppercase() == wanted)).is_some()
    }

    /// Passes blanks, and gives the offset of what follows them.
    fn next_offset(&mut self) -> usize {
        while self.take_if(|next| matches!(next, b' ' | b'\t')).is_some() {}
        self.text.len()
    }

    fn take(&mut self, at_end: Cause) -> Result<u8> {
        self.take_if(|_| true).ok_or_else(|| self.error(at_end))
    }

    fn take_if(&mut self, is_wanted: impl FnOnce(u8) -> bool) -> Option<u8> {
        let character = self.source.next_if(|&next| is_wanted(next))?;
        self.text.push(character);
        Some(character)
    }

    fn error(&self, cause: Cause) -> FormatError {
        let offset = self.text.len();
        let is_cut = offset == limits::TEXT;
        FormatError {
            offset,
            cause: if is_cut { Cause::TooLong } else { cause },
        }
    }
}
