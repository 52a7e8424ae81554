//! Constants: numbers, bit patterns, strings and Hollerith.

use std::rc::Rc;

use ironmate_fortran_io::binary::Precision;
use ironmate_fortran_io::real;

use super::{Parser, is_name_character};
use crate::diagnostic::{Diagnostic, Result};
use crate::fortran::cards::FOREIGN;
use crate::fortran::syntax::Form;
use crate::fortran::tree::{FALSE, TRUE, Type};

impl Parser<'_> {
    /// An unsigned constant, if one comes next.
    pub(super) fn literal(&mut self) -> Result<Option<Form>> {
        let start = self.next_column();
        let mut after_point = *self;
        if self.sees_digit() || after_point.eat(".") && after_point.sees_digit() {
            return self.number(start).map(Some);
        }
        for (spelling, value) in [
            (".TRUE.", TRUE),
            (".T.", TRUE),
            (".FALSE.", FALSE),
            (".F.", FALSE),
        ] {
            if self.eat(spelling) {
                return Ok(Some(Form::Word(Type::Logical, value)));
            }
        }
        let prefix = self.attempt(|this| this.radix().filter(|_| this.sees_quote()));
        if !self.sees_quote() {
            return Ok(None);
        }
        let text = self.string()?;
        Ok(Some(match prefix.or_else(|| self.radix()) {
            Some(radix) => self.bits(&String::from_utf8_lossy(&text), radix, start)?,
            None => match self.take_if(|it| b"HLR".contains(&it)) {
                Some(justification) => self.justified(&text, justification, start)?,
                None => Form::Text(text),
            },
        }))
    }

    fn radix(&mut self) -> Option<u32> {
        let radixes = [("B", 2), ("O", 8), ("X", 16), ("Z", 16)];
        radixes.into_iter().find(|it| self.eat(it.0)).map(|it| it.1)
    }

    pub(super) fn sees_quote(&self) -> bool {
        matches!(self.peek(), Some(b'\'' | b'"'))
    }

    /// A doubled quote stands for one.
    pub(super) fn string(&mut self) -> Result<Rc<[u8]>> {
        let (start, columns) = (self.next_column(), &self.cards.text);
        let (quote, mut text) = (columns[start], Vec::new());
        self.at = start + 1;
        loop {
            let Some(&character) = columns.get(self.at) else {
                let opening = self.cards.span(start, start + 1);
                return Err(Diagnostic::new(
                    opening,
                    "this string has no closing quote by column 72",
                ));
            };
            self.at += 1;
            if character == quote {
                if columns.get(self.at) != Some(&quote) {
                    return self.ascii(&text, start);
                }
                self.at += 1;
            }
            text.push(character);
        }
    }

    pub(super) fn ascii(&self, text: &[u8], start: usize) -> Result<Rc<[u8]>> {
        match text.contains(&FOREIGN) {
            true => Err(Diagnostic::new(
                self.since(start),
                "the Cray's characters are ASCII",
            )),
            false => Ok(text.into()),
        }
    }

    fn number(&mut self, start: usize) -> Result<Form> {
        let whole = self.digits();
        if let Some(justification) = self.take_if(|it| b"HLR".contains(&it)) {
            let rest = &self.cards.text[self.at..];
            let text = whole.parse().ok().and_then(|length| rest.get(..length));
            let Some(text @ [_, ..]) = text else {
                let message = "the statement has not so many characters for this constant";
                return Err(Diagnostic::new(self.since(start), message));
            };
            self.at += text.len();
            return self.justified(&self.ascii(text, start)?, justification, start);
        }
        let ends_name = |this: &Self| !this.peek().is_some_and(is_name_character);
        if (self.attempt(|this| (this.eat("B") && ends_name(this)).then_some(()))).is_some() {
            return self.bits(&whole, 8, start);
        }
        // The point in `1.EQ.I` is the operator's.
        let has_point = self.clone().binary_operator().is_none() && self.eat(".");
        let fraction = if has_point {
            self.digits()
        } else {
            String::new()
        };
        let exponent = self.attempt(|this| {
            let letter = this.take_if(|it| b"DEQ".contains(&it))?;
            let sign = this
                .take_if(|it| b"+-".contains(&it))
                .map_or('+', char::from);
            this.sees_digit()
                .then(|| (letter, format!("{sign}{}", this.digits())))
        });
        let (ty, word) = match exponent {
            None if !has_point => (Type::Integer, whole.parse().ok()),
            _ => {
                let (letter, power) = exponent.unwrap_or((b'E', "0".into()));
                let numeral = format!("{whole}.{fraction}E{power}").into();
                if letter != b'E' {
                    let is_quadruple = letter == b'Q';
                    return Ok(Form::Double {
                        numeral,
                        is_quadruple,
                    });
                }
                let words = real::parse(&numeral, Precision::Single);
                (Type::Real, words.map(|[word, _]| word.cast_signed()))
            }
        };
        let too_large =
            || Diagnostic::new(self.since(start), "this number is too large for a word");
        Ok(Form::Word(ty, word.ok_or_else(too_large)?))
    }

    fn bits(&self, digits: &str, radix: u32, start: usize) -> Result<Form> {
        let word = u64::from_str_radix(digits, radix).map_err(|_| {
            let message = format!("this is not a number of at most 64 bits in base {radix}");
            Diagnostic::new(self.since(start), message)
        })?;
        Ok(Form::Word(Type::Boolean, word.cast_signed()))
    }

    /// `H` fills with blanks, as any text does that is used as a number. `L` and `R` fill with zeros.
    fn justified(&self, text: &[u8], justification: u8, start: usize) -> Result<Form> {
        let mut word = [0; 8];
        let place = match (justification, word.len().checked_sub(text.len())) {
            (b'H', _) => return Ok(Form::Text(text.into())),
            (b'L', Some(_)) => &mut word[..text.len()],
            (_, Some(spare)) => &mut word[spare..],
            (_, None) => {
                let message = "a word holds only eight characters";
                return Err(Diagnostic::new(self.since(start), message));
            }
        };
        place.copy_from_slice(text);
        Ok(Form::Word(Type::Boolean, i64::from_be_bytes(word)))
    }
}
