//! Numeric constants: `17`, `O'17`, `5S3`, `2.5E3`.

use super::{Kind, Value};
use crate::assembler::Problem;
use crate::assembler::line::{excerpt, is_name_character, split_name};
use crate::float;

/// How a number with no prefix is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Base {
    #[default]
    Decimal,
    Octal,
    /// Octal, except for counts of statements, bits and characters.
    Mixed,
}

impl Base {
    pub fn radix(self) -> u32 {
        match self {
            Self::Decimal => 10,
            Self::Octal | Self::Mixed => 8,
        }
    }

    pub fn for_counts(self) -> Self {
        match self {
            Self::Mixed => Self::Decimal,
            other => other,
        }
    }
}

/// Reads a number from the front of `text`, if there is one. A minus sign is part of a
/// floating-point number, as those are not two's complement, and is no part of an integer.
pub fn parse(text: &str, base: Base) -> Result<Option<(Value, &str)>, Problem> {
    let (is_negative, unsigned) = match text.strip_prefix('-') {
        Some(unsigned) => (true, unsigned),
        None => (false, text),
    };
    let (prefix, body) = match unsigned.as_bytes() {
        [b'O', b'\'', ..] => (Some(8), &unsigned[2..]),
        [b'D', b'\'', ..] => (Some(10), &unsigned[2..]),
        [b'X', b'\'', ..] => (Some(16), &unsigned[2..]),
        [b'0'..=b'9' | b'.', ..] => (None, unsigned),
        _ => return Ok(None),
    };
    let radix = prefix.unwrap_or(base.radix());
    let (digits, rest) = split_digits(body, radix);
    let (value, rest) = if radix != 16 && (rest.starts_with('.') || power(rest, 'E').is_some()) {
        let (number, rest) = real(body, prefix.unwrap_or(10));
        let number = number.map(|number| if is_negative { -number } else { number });
        let word = number.and_then(float::from_f64);
        (word.map(|w| Value::new(w.cast_signed(), Kind::Float)), rest)
    } else if is_negative {
        return Ok(None);
    } else {
        let (scale, rest) = scale(rest, radix);
        let word = integer(digits, radix, scale);
        (word.map(|word| Value::plain(word.cast_signed())), rest)
    };
    match value.filter(|_| !rest.starts_with(is_name_character)) {
        Some(value) => Ok(Some((value, rest))),
        None => {
            let written = &body[..body.len() - split_name(rest).1.len()];
            Err(Problem::BadNumber(excerpt(written)))
        }
    }
}

/// Takes an 8 or a 9 in an octal number too, so that it is refused.
pub fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    let end = text.find(|character: char| !character.is_digit(radix.max(10)));
    text.split_at(end.unwrap_or(text.len()))
}

/// Reads a letter and an exponent, which may be signed.
fn power(text: &str, letter: char) -> Option<(&str, &str)> {
    let signed = text.strip_prefix(letter)?;
    let (digits, rest) = split_digits(signed.strip_prefix(['+', '-']).unwrap_or(signed), 10);
    (!digits.is_empty()).then(|| signed.split_at(signed.len() - rest.len()))
}

/// The power of two that `S3` multiplies by, which is 0 if there is none.
fn scale(text: &str, radix: u32) -> (Option<i32>, &str) {
    match power(text, 'S') {
        Some((exponent, rest)) => (i32::from_str_radix(exponent, radix).ok(), rest),
        None => (Some(0), text),
    }
}

fn integer(digits: &str, radix: u32, scale: Option<i32>) -> Option<u64> {
    let (number, scale) = (u64::from_str_radix(digits, radix).ok()?, scale?);
    match u32::try_from(scale) {
        Ok(left) => number.checked_mul(1_u64.checked_shl(left)?),
        Err(_) => Some(number.unbounded_shr(scale.unsigned_abs())),
    }
}

/// Only a decimal number may have a power of ten.
fn real(text: &str, radix: u32) -> (Option<f64>, &str) {
    let (whole, rest) = split_digits(text, radix);
    let (fraction, rest) = (rest.strip_prefix('.')).map_or(("", rest), |f| split_digits(f, radix));
    let (number, rest) = if radix == 10 {
        let rest = power(rest, 'E').map_or(rest, |(_, rest)| rest);
        (text[..text.len() - rest.len()].parse().ok(), rest)
    } else {
        let digits = u128::from_str_radix(&[whole, fraction].concat(), radix).ok();
        let unit = f64::from(radix).powi(fraction.len() as i32);
        (digits.map(|digits| digits as f64 / unit), rest)
    };
    let (scale, rest) = scale(rest, radix);
    let scaled = |(number, scale): (f64, i32)| number * 2_f64.powi(scale);
    (number.zip(scale).map(scaled), rest)
}
