//! Exact conversion between decimal numbers and Cray words, whose range is beyond an `f64`'s.

use std::ops::Range;

use num_bigint::BigUint;

use crate::binary::{Binary, Precision, Words};

/// No word is as large as ten to this power, or as small as its reciprocal.
const DECIMAL_RANGE: i64 = 2467;
/// More than it takes to write any number that is halfway between two doubles.
const DECISIVE_DIGITS: usize = 6000;

/// The nearest number to an unsigned constant, such as `1.5E-3`, `2.D0` or `.5`. It is zero if the
/// constant is too small, and None if it is too large or is no constant.
pub fn parse(text: &str, precision: Precision) -> Option<Words> {
    let numeral = Numeral::scan(text.as_bytes()).filter(Numeral::has_digits)?;
    numeral.value(0, 0).to_words(precision)
}

/// A number to the digits that its precision is good for, in the style of Rust's `{:?}`. None if it
/// has overflowed.
pub fn show(words: Words, precision: Precision) -> Option<String> {
    let value = Decimal::from_words(words)?.rounded(precision.digits() as i64);
    let text = |places| String::from_iter(value.characters(places).map(char::from));
    let (sign, length) = (
        if value.is_negative { "-" } else { "" },
        value.digits.len() as i64,
    );
    Some(match value.point {
        point @ -3..=0 => format!("{sign}0.{}", text(point..length.max(1))),
        point @ 1..=16 => format!(
            "{sign}{}.{}",
            text(0..point),
            text(point..length.max(point + 1))
        ),
        point if length == 1 => format!("{sign}{}e{}", text(0..1), point - 1),
        point => format!("{sign}{}.{}e{}", text(0..1), text(1..length), point - 1),
    })
}

/// An unsigned number as it is written (13.5.9.2.1).
pub(crate) struct Numeral<'a> {
    whole: &'a [u8],
    /// Present if there is a point.
    fraction: Option<&'a [u8]>,
    exponent: Option<i64>,
}

impl<'a> Numeral<'a> {
    pub fn scan(text: &'a [u8]) -> Option<Self> {
        let (whole, rest) = split_digits(text);
        let (fraction, rest) = match rest.strip_prefix(b".").map(split_digits) {
            Some((fraction, rest)) => (Some(fraction), rest),
            None => (None, rest),
        };
        let exponent = match rest {
            [] => None,
            [b'E' | b'e' | b'D' | b'd', signed @ ..] | signed => Some(scan_exponent(signed)?),
        };
        Some(Self {
            whole,
            fraction,
            exponent,
        })
    }

    pub fn has_digits(&self) -> bool {
        !self.whole.is_empty() || self.fraction.is_some_and(|digits| !digits.is_empty())
    }

    /// Its value, given the places to assume if it has no point, and the scale factor that applies
    /// if it has no exponent.
    pub fn value(&self, places: usize, scale: i64) -> Decimal {
        let digits = self.whole.iter().chain(self.fraction.unwrap_or_default());
        let assumed = if self.fraction.is_some() { 0 } else { places };
        let point = self.whole.len() as i64 - assumed as i64 + self.exponent.unwrap_or(-scale);
        Decimal::new(digits.map(|digit| digit - b'0').collect(), point)
    }
}

/// Whether a number begins with a minus, and what follows any sign.
pub(crate) fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] | rest => (false, rest),
    }
}

/// The digits that a text begins with, and the rest.
pub(crate) fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|c| c.is_ascii_digit()).count())
}

/// The value of some digits, which stops growing far beyond any count or exponent that matters.
pub(crate) fn saturated(digits: &[u8]) -> i64 {
    let append = |value: i64, digit: &u8| (value * 10 + i64::from(digit - b'0')).min(1 << 56);
    digits.iter().fold(0, append)
}

fn scan_exponent(text: &[u8]) -> Option<i64> {
    let (is_negative, unsigned) = split_sign(text);
    let (digits @ [_, ..], []) = split_digits(unsigned) else {
        return None;
    };
    Some(saturated(digits) * if is_negative { -1 } else { 1 })
}

/// A number in decimal: 0.`digits` times ten to the power `point`. Zero is never negative.
#[derive(Clone, Default)]
pub(crate) struct Decimal {
    /// From 0 to 9, with no zero at either end.
    digits: Vec<u8>,
    point: i64,
    is_negative: bool,
}

impl Decimal {
    fn new(mut digits: Vec<u8>, point: i64) -> Self {
        let Some(first) = digits.iter().position(|&digit| digit != 0) else {
            return Self::default();
        };
        digits.drain(..first);
        while digits.pop_if(|digit| *digit == 0).is_some() {}
        Self {
            digits,
            point: point - first as i64,
            is_negative: false,
        }
    }

    /// Every digit of a number's value, unless it has overflowed.
    pub fn from_words(words: Words) -> Option<Self> {
        let value = Binary::from_words(words)?;
        let fraction = BigUint::from(value.integer);
        // To halve is to multiply by five and move the point.
        let (integer, places) = match value.doublings {
            doublings @ 0.. => (fraction << doublings, 0),
            halvings => (fraction * power(5, -halvings), -halvings),
        };
        let digits = integer.to_radix_be(10);
        let point = digits.len() as i64 - places;
        Some(Self::new(digits, point).with_sign(value.is_negative))
    }

    /// The nearest number, or the even one of two. None if that is too large.
    pub fn to_words(&self, precision: Precision) -> Option<Words> {
        if self.is_zero() || self.point.abs() > DECIMAL_RANGE {
            return (self.point <= 0).then_some([0; 2]);
        }
        let digits = &self.digits[..self.digits.len().min(DECISIVE_DIGITS)];
        let tens = self.point - digits.len() as i64;
        let dividend = BigUint::from_radix_be(digits, 10)? * power(10, tens.max(0));
        let divisor = power(10, (-tens).max(0));

        // The quotient is to have two or three bits more than a fraction.
        let shift =
            i64::from(precision.bits()) + 2 + divisor.bits() as i64 - dividend.bits() as i64;
        let (dividend, divisor) = (dividend << shift.max(0), divisor << (-shift).max(0));
        let quotient = u128::try_from(&dividend / &divisor).ok()?;
        let is_inexact = digits.len() < self.digits.len() || divisor * quotient != dividend;
        let value = Binary {
            is_negative: self.is_negative,
            integer: quotient | u128::from(is_inexact),
            doublings: -shift,
        };
        value.to_words(precision)
    }

    pub fn with_sign(mut self, is_negative: bool) -> Self {
        self.is_negative = is_negative && !self.is_zero();
        self
    }

    /// Multiplied by a power of ten.
    pub fn scaled(mut self, tens: i64) -> Self {
        if !self.is_zero() {
            self.point += tens;
        }
        self
    }

    /// Rounded to so many significant digits, with a tie going to the even one.
    pub fn rounded(&self, significant: i64) -> Self {
        let Ok(kept) = usize::try_from(significant) else {
            return Self::default();
        };
        let Some((head, tail)) = self.digits.split_at_checked(kept) else {
            return self.clone();
        };
        let rounds_up = match tail {
            [5] => head.last().is_some_and(|digit| digit % 2 == 1),
            _ => tail.first().is_some_and(|&digit| digit >= 5),
        };
        // The zero in front takes any carry.
        let mut digits = [&[0], head].concat();
        if rounds_up {
            while digits.pop_if(|digit| *digit == 9).is_some() {}
            *digits.last_mut().expect("the zero is left") += 1;
        }
        Self::new(digits, self.point + 1).with_sign(self.is_negative)
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    pub fn is_negative(&self) -> bool {
        self.is_negative
    }

    /// How many digits come before the point.
    pub fn point(&self) -> i64 {
        self.point
    }

    /// The characters at some places, of which 0 is the first significant one.
    pub fn characters(&self, places: Range<i64>) -> impl Iterator<Item = u8> {
        let digit = |place| self.digits.get(usize::try_from(place).ok()?);
        places.map(move |place| b'0' + digit(place).unwrap_or(&0))
    }
}

fn power(base: u8, exponent: i64) -> BigUint {
    BigUint::from(base).pow(exponent as u32)
}
