//! The Cray's two floating formats, and rounding to them.

use std::ops::Range;

const SIGN: u64 = 1 << 63;
/// The bits of the fraction in each word.
const WORD_BITS: u32 = 48;
const FRACTION: u64 = (1 << WORD_BITS) - 1;
const BIAS: i64 = 0o40000;
/// Below these a word is zero to the hardware, and above them it has overflowed.
const EXPONENTS: Range<i64> = 0o20000..0o60000;

/// A `REAL`, and a word with the next 48 bits of its fraction at the bottom. Together they are a
/// `DOUBLE PRECISION`. In single precision the second is zero.
pub type Words = [u64; 2];

/// How many words a floating number has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// One.
    Single,
    /// Two.
    Double,
}

impl Precision {
    /// The bits of the fraction.
    pub fn bits(self) -> u32 {
        match self {
            Self::Single => WORD_BITS,
            Self::Double => 2 * WORD_BITS,
        }
    }

    /// Any decimal of so many digits survives in those bits.
    pub fn digits(self) -> usize {
        match self {
            Self::Single => 14,
            Self::Double => 28,
        }
    }
}

/// An integer times a power of two.
#[derive(Clone, Copy, Debug, Default)]
pub struct Binary {
    /// The sign.
    pub is_negative: bool,
    /// Below 2^127. If bits have been dropped, the lowest is set, so that rounding is still right.
    pub integer: u128,
    /// The power.
    pub doublings: i64,
}

impl Binary {
    /// The value of some words, unless it has overflowed.
    pub fn from_words([first, second]: Words) -> Option<Self> {
        let exponent = ((first & !SIGN) >> WORD_BITS) as i64;
        if !EXPONENTS.contains(&exponent) {
            return (exponent < EXPONENTS.start).then(Self::default);
        }
        Some(Self {
            is_negative: first & SIGN != 0,
            integer: u128::from(first & FRACTION) << WORD_BITS | u128::from(second & FRACTION),
            doublings: exponent - BIAS - i64::from(Precision::Double.bits()),
        })
    }

    /// The nearest normalised number, or the even one of two. It is zero if this is too small, and
    /// None if it is too large.
    pub fn to_words(self, precision: Precision) -> Option<Words> {
        let Some(top) = self.integer.checked_ilog2() else {
            return Some([0; 2]);
        };
        let (full, spare) = (self.integer << (126 - top), 127 - precision.bits());
        let (just_under_half, is_odd) = ((1 << (spare - 1)) - 1, full >> spare & 1);
        let rounded = (full + just_under_half + is_odd) >> spare;
        let carry = (rounded >> precision.bits()) as u32;
        let exponent = BIAS + self.doublings + i64::from(top + 1 + carry);
        if !EXPONENTS.contains(&exponent) {
            return (exponent < EXPONENTS.start).then_some([0; 2]);
        }
        let fraction = rounded >> carry << (Precision::Double.bits() - precision.bits());
        let sign = if self.is_negative { SIGN } else { 0 };
        let first = sign | (exponent as u64) << WORD_BITS | (fraction >> WORD_BITS) as u64;
        Some([first, fraction as u64 & FRACTION])
    }
}

impl From<i64> for Binary {
    fn from(number: i64) -> Self {
        Self {
            is_negative: number < 0,
            integer: number.unsigned_abs().into(),
            doublings: 0,
        }
    }
}
