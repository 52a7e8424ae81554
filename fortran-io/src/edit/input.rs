//! From a field to a word.

use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use super::Modes;
use crate::binary::{Precision, Words};
use crate::condition::{Condition, Result, excerpt};
use crate::format::Radix;
use crate::guest;
use crate::real::{Decimal, Numeral, split_sign};
use crate::unit::Blanks;

/// `I`, `O` and `Z`. The last two can give all 64 bits.
pub(crate) fn integer(field: &[u8], radix: Radix, blanks: Blanks) -> Result<u64> {
    let (noun, range) = match radix {
        Radix::Decimal => ("an integer", i64::MIN.into()..=i64::MAX.into()),
        Radix::Octal => ("an octal number", i64::MIN.into()..=u64::MAX.into()),
        Radix::Hexadecimal => ("a hexadecimal number", i64::MIN.into()..=u64::MAX.into()),
    };
    let text = without_blanks(field, blanks, b"+-");
    match i128::from_str_radix(&String::from_utf8_lossy(&text), radix as u32) {
        Ok(value) if range.contains(&value) => Ok(value as u64),
        Err(error) if !matches!(error.kind(), PosOverflow | NegOverflow) => Err(bad(field, noun)),
        _ => Err(Condition::TooLarge(excerpt(field))),
    }
}

/// `F`, `E`, `D` and `G`, which are alike on input. A field with no digits is zero.
pub(crate) fn real(
    field: &[u8],
    places: usize,
    modes: Modes,
    precision: Precision,
) -> Result<Words> {
    let text = without_blanks(field, modes.blanks, b"+-EeDd");
    real_from(field, &text, precision, |numeral| {
        Some(numeral.value(places, modes.scale))
    })
}

/// A real in list-directed input, where it needs a digit and can hold no blank.
pub(crate) fn real_constant(text: &[u8], precision: Precision) -> Result<Words> {
    real_from(text, text, precision, |numeral| {
        numeral.has_digits().then(|| numeral.value(0, 0))
    })
}

fn real_from(
    field: &[u8],
    text: &[u8],
    precision: Precision,
    value: impl FnOnce(Numeral) -> Option<Decimal>,
) -> Result<Words> {
    let (is_negative, unsigned) = split_sign(text);
    let magnitude = Numeral::scan(unsigned).and_then(value);
    let magnitude = magnitude.ok_or_else(|| bad(field, "a real number"))?;
    (magnitude.with_sign(is_negative).to_words(precision))
        .ok_or_else(|| Condition::TooLarge(excerpt(field)))
}

/// `L`.
pub(crate) fn logical(field: &[u8]) -> Result<u64> {
    let text = field.trim_ascii_start();
    match text.strip_prefix(b".").unwrap_or(text).first() {
        Some(b'T' | b't') => Ok(guest::logical(true)),
        Some(b'F' | b'f') => Ok(guest::logical(false)),
        _ => Err(bad(field, "a logical value")),
    }
}

pub(crate) fn bad(field: &[u8], noun: &'static str) -> Condition {
    Condition::BadValue(excerpt(field), noun)
}

/// A numeric field as `BN` or `BZ` has it read (13.5.8). Blanks where digits are due, which is
/// alone or after one of `openers`, are a zero either way.
fn without_blanks(field: &[u8], blanks: Blanks, openers: &[u8]) -> Vec<u8> {
    let read = |&character: &u8| match character {
        b' ' | b'\t' => (blanks == Blanks::Zero).then_some(b'0'),
        _ => Some(character),
    };
    let mut text: Vec<_> = field.trim_ascii_start().iter().filter_map(read).collect();
    if (text.last()).is_none_or(|last| openers.contains(last) && field.ends_with(b" ")) {
        text.push(b'0');
    }
    text
}
