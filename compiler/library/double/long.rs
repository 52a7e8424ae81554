//! Floating point with 120 bits and any exponent, in which double precision is worked out.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::fraction::Fraction;

pub const SIGN: u64 = 1 << 63;
pub const FRACTION: u64 = (1 << 48) - 1;
const BIAS: i64 = 0o40000;
const LEAST_EXPONENT: i64 = -0o20000;
/// The least exponent that has overflowed.
pub const OVERFLOW_EXPONENT: i64 = 0o20000;

/// The fraction is from a half to 1, unless it is zero.
#[derive(Clone, Copy)]
pub struct Long {
    /// `SIGN` or 0.
    pub sign: u64,
    pub exponent: i64,
    pub fraction: Fraction,
}

impl Long {
    /// Its exponent is so low that no operation needs to treat it apart.
    pub const ZERO: Self = Self::constant(-1 << 20, 0, 0);
    pub const HALF: Self = Self::constant(0, 1 << 59, 0);
    pub const ONE: Self = Self::constant(1, 1 << 59, 0);
    pub const TWO: Self = Self::constant(2, 1 << 59, 0);

    pub const fn constant(exponent: i64, high: u64, low: u64) -> Self {
        Self { sign: 0, exponent, fraction: Fraction { high, low } }
    }

    /// Normalises a fraction that is below 2.
    #[inline(always)]
    pub fn new(sign: u64, mut exponent: i64, mut fraction: Fraction) -> Self {
        if fraction.high >> 60 != 0 {
            return Self { sign, exponent: exponent + 1, fraction: fraction.shifted_right(1) };
        }
        if fraction.high == 0 {
            if fraction.low == 0 {
                return Self::ZERO;
            }
            (exponent, fraction) = (exponent - 60, Fraction { high: fraction.low, low: 0 });
        }
        let zeros = fraction.high.leading_zeros() as i64 - 4;
        Self { sign, exponent: exponent - zeros, fraction: fraction.shifted_left(zeros) }
    }

    /// The value of a double's two words. One that is not normalised counts as zero.
    #[inline(always)]
    pub fn unpack(first: u64, second: u64) -> Self {
        if (first << 16) as i64 >= 0 {
            return Self::ZERO;
        }
        let fraction = Fraction { high: first << 16 >> 4 | second << 16 >> 52, low: second << 28 >> 4 };
        Self { sign: first & SIGN, exponent: (first << 1 >> 49) as i64 - BIAS, fraction }
    }

    /// The words of the nearest double, or of the even one of two.
    #[inline(always)]
    pub fn pack(self) -> (u64, u64) {
        let half = Fraction { high: 0, low: (1 << 23) - 1 + (self.fraction.low >> 24 & 1) };
        let Fraction { high, low } = self.fraction.plus(half);
        let carry = high >> 60;
        let exponent = self.exponent + carry as i64;
        if exponent - LEAST_EXPONENT < 0 {
            return (0, 0);
        }
        let exponent = if exponent - OVERFLOW_EXPONENT < 0 { exponent } else { OVERFLOW_EXPONENT };
        (self.sign | ((exponent + BIAS) as u64) << 48 | high << 4 >> 16 | carry << 47, high << 52 >> 16 | low >> 24)
    }

    #[inline(never)]
    pub fn from_integer(number: i64) -> Self {
        let magnitude = number.wrapping_abs() as u64;
        Self::new(number as u64 & SIGN, 120, Fraction { high: magnitude >> 60, low: magnitude << 4 >> 4 })
    }

    /// Rounds towards zero, and stops at the ends of the type.
    #[inline(never)]
    pub fn to_integer(self) -> i64 {
        if self.exponent > 63 {
            return if self.is_negative() { i64::MIN } else { i64::MAX };
        }
        let top = self.fraction.high << 4 | self.fraction.low >> 56;
        let magnitude = if self.exponent > 0 { (top >> (64 - self.exponent)) as i64 } else { 0 };
        if self.is_negative() { -magnitude } else { magnitude }
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.fraction.high == 0
    }

    #[inline(always)]
    pub fn is_negative(self) -> bool {
        (self.sign as i64) < 0
    }

    #[inline(always)]
    pub fn with_sign(self, sign: u64) -> Self {
        Self { sign, ..self }
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.with_sign(0)
    }

    /// Times a power of two.
    #[inline(always)]
    pub fn scaled(self, doublings: i64) -> Self {
        Self { exponent: self.exponent + doublings, ..self }
    }

    #[inline(always)]
    pub fn is_smaller_than(self, other: Self) -> bool {
        match self.exponent - other.exponent {
            0 => self.fraction.minus(other.fraction).is_negative(),
            difference => difference < 0,
        }
    }

    #[inline(never)]
    pub fn truncated(self) -> Self {
        match self.exponent {
            ..=0 => Self::ZERO,
            120.. => self,
            places => Self { fraction: self.fraction.cut(places), ..self },
        }
    }

    pub fn rounded(self) -> Self {
        (self + Self::HALF.with_sign(self.sign)).truncated()
    }

    #[inline(always)]
    pub fn sum(self, other: Self) -> Self {
        let (large, small) = if self.is_smaller_than(other) { (other, self) } else { (self, other) };
        let aligned = small.fraction.shifted_right(large.exponent - small.exponent);
        let total = if self.sign == other.sign { large.fraction.plus(aligned) } else { large.fraction.minus(aligned) };
        Self::new(large.sign, large.exponent, total)
    }

    #[inline(always)]
    pub fn product(self, other: Self) -> Self {
        Self::new(self.sign ^ other.sign, self.exponent + other.exponent, self.fraction.times(other.fraction))
    }

    #[inline(always)]
    pub fn quotient(self, divisor: Self) -> Self {
        let fraction = self.fraction.shifted_right(1).over(divisor.fraction);
        Self::new(self.sign ^ divisor.sign, self.exponent - divisor.exponent + 1, fraction)
    }

    /// Exact, by long division of the fractions.
    pub fn remainder(self, divisor: Self) -> Self {
        if self.is_smaller_than(divisor) {
            return self;
        }
        let mut rest = self.fraction;
        for _ in divisor.exponent..=self.exponent {
            let less = rest.minus(divisor.fraction);
            rest = (if less.is_negative() { rest } else { less }).shifted_left(1);
        }
        Self::new(self.sign, divisor.exponent - 1, rest)
    }
}

impl Neg for Long {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.with_sign(self.sign ^ SIGN)
    }
}

impl Add for Long {
    type Output = Self;
    #[inline(never)]
    fn add(self, other: Self) -> Self {
        self.sum(other)
    }
}

impl Sub for Long {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Long {
    type Output = Self;
    #[inline(never)]
    fn mul(self, other: Self) -> Self {
        self.product(other)
    }
}

impl Div for Long {
    type Output = Self;
    #[inline(never)]
    fn div(self, divisor: Self) -> Self {
        self.quotient(divisor)
    }
}
