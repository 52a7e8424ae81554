//! From a word to a field.

use std::iter::repeat_n;

use super::Modes;
use crate::binary::Words;
use crate::condition::{Condition, Result};
use crate::format::{Notation, Radix, RealField};
use crate::real::Decimal;

/// The characters of a value before they are fitted to a field, or None if it cannot be shown.
pub(crate) type Shown = Option<Vec<u8>>;

/// A field with the value at its right, or full of asterisks if that does not fit (13.5.9).
pub(crate) fn justified(shown: Shown, width: usize) -> Vec<u8> {
    match shown {
        Some(text) if width == 0 => text,
        Some(text) if text.len() <= width => padded(&text, width, b' '),
        _ => vec![b'*'; width.max(1)],
    }
}

/// The text, with `fill` in front to bring it up to `width`.
pub(crate) fn padded(text: &[u8], width: usize, fill: u8) -> Vec<u8> {
    let padding = repeat_n(fill, width.saturating_sub(text.len()));
    padding.chain(text.iter().copied()).collect()
}

/// `I`, and also `O` and `Z`, which show the word's bits and no sign.
pub(crate) fn integer(word: u64, radix: Radix, digits: usize, modes: Modes) -> Vec<u8> {
    let value = word.cast_signed();
    let (sign, magnitude) = match radix {
        _ if (word, digits) == (0, 0) => return Vec::new(),
        Radix::Decimal => (sign(value < 0, modes), value.unsigned_abs().to_string()),
        Radix::Octal => (None, format!("{word:o}")),
        Radix::Hexadecimal => (None, format!("{word:X}")),
    };
    let magnitude = padded(magnitude.as_bytes(), digits, b'0');
    sign.into_iter().chain(magnitude).collect()
}

/// `L`.
pub(crate) fn logical(word: u64) -> Vec<u8> {
    vec![if word == 0 { b'F' } else { b'T' }]
}

/// `F`, `E`, `D` and `G`.
pub(crate) fn real(words: Words, field: RealField, modes: Modes) -> Result<Shown> {
    let Some(value) = Decimal::from_words(words) else {
        return Ok(None);
    };
    match field.notation {
        Notation::Fixed => {
            let value = value.scaled(modes.scale);
            Ok(Some(fixed(&value, field.width, field.places, modes)))
        }
        Notation::Exponential | Notation::Double => exponential(&value, field, modes),
        Notation::General => general(&value, field, modes),
    }
}

/// 13.5.9.2.1.
pub(crate) fn fixed(value: &Decimal, width: usize, places: usize, modes: Modes) -> Vec<u8> {
    let value = value.rounded(value.point() + places as i64);
    mantissa(&value, value.point(), places as i64, width, modes)
}

/// 13.5.9.2.2. The scale factor is the number of significant digits before the point.
pub(crate) fn exponential(value: &Decimal, field: RealField, modes: Modes) -> Result<Shown> {
    let (scale, places) = (modes.scale, field.places as i64);
    if scale <= -places || scale > places + 1 {
        return Err(Condition::Scale(scale, field.places));
    }
    let places = if scale > 0 {
        places + 1 - scale
    } else {
        places
    };
    let value = value.rounded(scale + places);
    let power = if value.is_zero() {
        0
    } else {
        value.point() - scale
    };
    Ok(exponent(power, field).map(|exponent| {
        let width = field.width.saturating_sub(exponent.len());
        [mantissa(&value, scale, places, width, modes), exponent].concat()
    }))
}

/// 13.5.9.2.3. The magnitude is that after rounding, so there are always as many digits as asked.
fn general(value: &Decimal, field: RealField, modes: Modes) -> Result<Shown> {
    let rounded = value.rounded(field.places as i64);
    match usize::try_from(rounded.point()) {
        Ok(whole) if whole <= field.places && field.places > 0 && !value.is_zero() => {
            let blanks = field.exponent_digits.unwrap_or(2) + 2;
            let width = field.width.saturating_sub(blanks);
            let mut text = fixed(&rounded, width, field.places - whole, modes);
            text.extend(repeat_n(b' ', blanks));
            Ok(Some(text))
        }
        _ => exponential(value, field, modes),
    }
}

/// The sign and the digits, with the point after `whole` of them. The zero before the point is left
/// out only if there is no room for it.
fn mantissa(value: &Decimal, whole: i64, places: i64, width: usize, modes: Modes) -> Vec<u8> {
    let mut text = Vec::from_iter(sign(value.is_negative(), modes));
    let has_room = text.len() + 2 + places as usize <= width;
    if whole <= 0 && (has_room || places == 0) {
        text.push(b'0');
    }
    text.extend(value.characters(0..whole));
    text.push(b'.');
    text.extend(value.characters(whole..whole + places));
    text
}

/// Unless its width is given, an exponent of more than two digits takes the letter's place.
fn exponent(power: i64, field: RealField) -> Shown {
    let letter = if field.notation == Notation::Double {
        b'D'
    } else {
        b'E'
    };
    let sign = if power < 0 { b'-' } else { b'+' };
    let width = field.exponent_digits.unwrap_or(2);
    let digits = padded(power.unsigned_abs().to_string().as_bytes(), width, b'0');
    match (digits.len() == width, field.exponent_digits) {
        (true, _) => Some([vec![letter, sign], digits].concat()),
        (false, None) => Some([vec![sign], digits].concat()),
        (false, Some(_)) => None,
    }
}

fn sign(is_negative: bool, modes: Modes) -> Option<u8> {
    match is_negative {
        true => Some(b'-'),
        false => modes.has_plus.then_some(b'+'),
    }
}
