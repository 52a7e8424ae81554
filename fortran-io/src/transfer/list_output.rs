//! List-directed output (13.6.2), laid out as gfortran does for integers and reals of eight bytes.

use std::iter::{once, repeat_n};

use super::Host;
use super::record::Record;
use crate::condition::Result;
use crate::edit::{Modes, output};
use crate::format::{Notation, Radix, RealField};
use crate::guest::Element;
use crate::real::Decimal;
use crate::request::Item;

/// Any decimal of so many digits survives in 48 bits, so a constant is shown as it was written.
const DIGITS: usize = 14;
/// The characters of `E+000`, which are blanks after a number that needs no exponent.
const EXPONENT_WIDTH: usize = 5;
const INTEGER_WIDTH: usize = 20;
const REAL_WIDTH: usize = DIGITS + EXPONENT_WIDTH + 3;
const COMPLEX_WIDTH: usize = 2 * REAL_WIDTH + 3;

#[derive(Default)]
pub(super) struct ListOutput {
    follows_text: bool,
}

impl ListOutput {
    pub fn write(&mut self, element: Element, record: &mut Record, host: &Host) -> Result<()> {
        let is_text = element.item == Item::Character;
        let follows_text = std::mem::replace(&mut self.follows_text, is_text);
        if !(is_text && follows_text) {
            record.put(once(b' '))?;
        }
        let word = |element: Element| element.span.word(host.memory);
        let (shown, width) = match element.item {
            Item::Character => return record.put(element.span.bytes(host.memory)),
            Item::Integer | Item::Boolean => {
                let digits = output::integer(word(element), Radix::Decimal, 1, Modes::default());
                (Some(digits), INTEGER_WIDTH)
            }
            Item::Logical => (Some(output::logical(word(element))), 1),
            Item::Real => (real(word(element))?, REAL_WIDTH),
            Item::Complex => {
                let [left, right] = element.parts().map(word);
                let pair = real(left)?.zip(real(right)?).map(|(left, right)| {
                    [b"(", left.trim_ascii(), b",", right.trim_ascii(), b")"].concat()
                });
                (pair, COMPLEX_WIDTH)
            }
        };
        record.put(output::justified(shown, width).into_iter())
    }
}

fn real(word: u64) -> Result<output::Shown> {
    let Some(value) = Decimal::from_word(word) else {
        return Ok(None);
    };
    let value = value.rounded(DIGITS as i64);
    let modes = Modes {
        scale: 1,
        ..Modes::default()
    };
    let point = if value.is_zero() { 1 } else { value.point() };
    if let Ok(whole @ ..=DIGITS) = usize::try_from(point) {
        let mut text = output::fixed(&value, REAL_WIDTH, DIGITS - whole, modes);
        text.extend(repeat_n(b' ', EXPONENT_WIDTH));
        return Ok(Some(text));
    }
    let field = RealField {
        notation: Notation::Exponential,
        width: REAL_WIDTH,
        places: DIGITS - 1,
        exponent_digits: Some(if (point - 1).abs() < 1000 { 3 } else { 4 }),
    };
    output::exponential(&value, field, modes)
}
