//! List-directed output (13.6.2), laid out as gfortran does for integers and reals of eight bytes.

use std::iter::{once, repeat_n};

use sim_cray::Memory;

use super::Host;
use super::record::Record;
use crate::binary::Precision;
use crate::condition::Result;
use crate::edit::{Modes, output};
use crate::format::{Notation, Radix, RealField};
use crate::guest::Element;
use crate::real::Decimal;
use crate::request::Item;

/// The characters of `E+000`, which are blanks after a number that needs no exponent.
const EXPONENT_WIDTH: usize = 5;
const INTEGER_WIDTH: usize = 20;

fn real_width(precision: Precision) -> usize {
    precision.digits() + EXPONENT_WIDTH + 3
}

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
            Item::Real | Item::Double => {
                (real(element, host.memory)?, real_width(element.precision()))
            }
            Item::Complex => {
                let [left, right] = element.parts().map(|part| real(part, host.memory));
                let pair = left?.zip(right?).map(|(left, right)| {
                    [b"(", left.trim_ascii(), b",", right.trim_ascii(), b")"].concat()
                });
                (pair, 2 * real_width(Precision::Single) + 3)
            }
        };
        record.put(output::justified(shown, width).into_iter())
    }
}

/// With the digits that its precision always holds, so a constant is shown as it was written.
fn real(element: Element, memory: &Memory) -> Result<output::Shown> {
    let (digits, width) = (
        element.precision().digits(),
        real_width(element.precision()),
    );
    let Some(value) = Decimal::from_words(element.words(memory)) else {
        return Ok(None);
    };
    let value = value.rounded(digits as i64);
    let modes = Modes {
        scale: 1,
        ..Modes::default()
    };
    let point = if value.is_zero() { 1 } else { value.point() };
    if let Ok(whole) = usize::try_from(point)
        && whole <= digits
    {
        let mut text = output::fixed(&value, width, digits - whole, modes);
        text.extend(repeat_n(b' ', EXPONENT_WIDTH));
        return Ok(Some(text));
    }
    let field = RealField {
        notation: Notation::Exponential,
        width,
        places: digits - 1,
        exponent_digits: Some(if (point - 1).abs() < 1000 { 3 } else { 4 }),
    };
    output::exponential(&value, field, modes)
}
