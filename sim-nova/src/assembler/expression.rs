//! Operands. Arithmetic is on 16 bits, in two's complement, and operators apply strictly from left
//! to right.

use std::ops::RangeInclusive;

use super::error::Cause;
use super::lexer::Token;
use super::symbols::{Meaning, Symbols};

const MAX_NESTING: usize = 64;

/// The tokens of a statement that are still to be read, and what gives them values.
pub(super) struct Operands<'a> {
    pub tokens: &'a [Token<'a>],
    pub symbols: &'a Symbols,
    pub here: u16,
    pub radix: u32,
}

impl<'a> Operands<'a> {
    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    pub fn finish(&self) -> Result<(), Cause> {
        match self.tokens {
            [] => Ok(()),
            [Token::Mark(mark), ..] if *mark != ',' => Err(Cause::Misplaced(*mark)),
            _ => Err(Cause::TooManyOperands),
        }
    }

    /// The next operand, described as `what` should it be missing.
    pub fn value(&mut self, what: &'static str) -> Result<u16, Cause> {
        let value = self.expression(what, 0)?;
        self.accept(Token::Mark(','));
        Ok(value)
    }

    pub fn within(&mut self, what: &'static str, range: RangeInclusive<u16>) -> Result<u16, Cause> {
        let (value, (least, most)) = (self.value(what)?, range.clone().into_inner());
        if range.contains(&value) {
            Ok(value)
        } else {
            Err(Cause::Range {
                what,
                value,
                least,
                most,
            })
        }
    }

    /// An operand that may be left out, and is then zero.
    pub fn optional(&mut self, what: &'static str, most: u16) -> Result<u16, Cause> {
        if self.is_empty() {
            Ok(0)
        } else {
            self.within(what, 0..=most)
        }
    }

    pub fn accumulator(&mut self) -> Result<u16, Cause> {
        // In `LDA 0 -1 2` the sign begins the next operand.
        self.accept(Token::Gap);
        let end = if self.tokens.get(1) == Some(&Token::Gap) {
            1
        } else {
            self.tokens.len()
        };
        let tokens = self.tokens;
        self.tokens = &tokens[..end];
        self.refuse("an accumulator", &[Meaning::Skip, Meaning::Device])?;
        let ac = self.within("an accumulator", 0..=3)?;
        self.tokens = &tokens[end - self.tokens.len()..];
        Ok(ac)
    }

    /// Fails if the next operand is a lone name with one of these meanings. Its number might fit,
    /// as that of `SZC` does in `MOVL# 0,SZC`, but would not be what was meant.
    pub fn refuse(&self, expected: &'static str, meanings: &[Meaning]) -> Result<(), Cause> {
        let ([Token::Name(name)] | [Token::Name(name), Token::Mark(','), ..]) = *self.tokens else {
            return Ok(());
        };
        match self.symbols.meaning(name) {
            Some(meaning) if meanings.contains(&meaning) => Err(Cause::WrongKind {
                expected,
                name: self.symbols.text(name),
                found: meaning.description(),
            }),
            _ => Ok(()),
        }
    }

    fn take(&mut self) -> Option<Token<'a>> {
        self.tokens.split_off_first().copied()
    }

    fn accept(&mut self, token: Token<'_>) -> bool {
        self.tokens.first() == Some(&token) && self.take().is_some()
    }

    fn expression(&mut self, what: &'static str, depth: usize) -> Result<u16, Cause> {
        let mut left = self.term(what, depth)?;
        loop {
            self.accept(Token::Gap);
            let Some(&Token::Mark(operator @ ('+' | '-' | '*' | '/' | '&' | '!'))) =
                self.tokens.first()
            else {
                return Ok(left);
            };
            self.take();
            let right = self.term("a value after the operator", depth)?;
            left = match operator {
                '+' => left.wrapping_add(right),
                '-' => left.wrapping_sub(right),
                '*' => left.wrapping_mul(right),
                '/' if right == 0 => return Err(Cause::DivisionByZero),
                '/' => (left.cast_signed().wrapping_div(right.cast_signed())).cast_unsigned(),
                '&' => left & right,
                _ => left | right,
            };
        }
    }

    fn term(&mut self, what: &'static str, depth: usize) -> Result<u16, Cause> {
        let mut negative = false;
        let value = loop {
            match self.take() {
                Some(Token::Gap | Token::Mark('+')) => {}
                Some(Token::Mark('-')) => negative = !negative,
                Some(Token::Here) => break self.here,
                Some(Token::Character(code)) => break code.into(),
                Some(Token::Name(name)) => break self.symbols.value(name)?,
                Some(Token::Number(text)) => break number(text, self.radix)?,
                Some(Token::Mark('(')) if depth == MAX_NESTING => {
                    return Err(Cause::TooDeep(depth));
                }
                Some(Token::Mark('(')) => {
                    let value = self.expression(what, depth + 1)?;
                    if !self.accept(Token::Mark(')')) {
                        return Err(Cause::Expected("`)`"));
                    }
                    break value;
                }
                Some(Token::Mark(_)) | None => return Err(Cause::Expected(what)),
            }
        };
        Ok(if negative {
            value.wrapping_neg()
        } else {
            value
        })
    }
}

/// `17` in the current radix, `15.` in decimal, or `3B7`: a 3 that ends at (decimal) bit 7.
fn number(text: &str, radix: u32) -> Result<u16, Cause> {
    let malformed = || Cause::Number(text.to_owned(), radix);
    let too_big = || Cause::TooBig(text.to_owned());
    let (digits, bit) = match text.split_once(['B', 'b']) {
        Some((digits, bit)) => (
            digits,
            bit.parse()
                .ok()
                .filter(|&bit| bit < 16)
                .ok_or_else(malformed)?,
        ),
        None => (text, 15_u32),
    };
    let (digits, base) = digits
        .strip_suffix('.')
        .map_or((digits, radix), |digits| (digits, 10));
    if !digits.chars().all(|c| c.is_digit(base)) {
        return Err(malformed());
    }
    let value = u16::from_str_radix(digits, base).map_err(|_| too_big())?;
    value.checked_mul(1 << (15 - bit)).ok_or_else(too_big)
}
