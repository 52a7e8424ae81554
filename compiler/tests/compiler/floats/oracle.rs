//! The Cray's arithmetic, worked bit by bit from its description. It shares no code with the
//! simulator or the compiler.

/// `fraction / 2^48 * 2^exponent`. The tests stay within the range of the exponent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cray {
    is_negative: bool,
    exponent: i32,
    fraction: u64,
}

impl Cray {
    pub const ZERO: Self = Self {
        is_negative: false,
        exponent: -0o40000,
        fraction: 0,
    };

    /// Shifts a fraction of any width into place, dropping the bits that fall off.
    fn normalised(is_negative: bool, mut exponent: i32, mut fraction: u128) -> Self {
        if fraction == 0 {
            return Self::ZERO;
        }
        while fraction >= 1 << 48 {
            (fraction, exponent) = (fraction / 2, exponent + 1);
        }
        while fraction < 1 << 47 {
            (fraction, exponent) = (fraction * 2, exponent - 1);
        }
        Self {
            is_negative,
            exponent,
            fraction: fraction as u64,
        }
    }

    pub fn nearest(value: f64) -> Self {
        if value == 0.0 {
            return Self::ZERO;
        }
        let exponent = (value.to_bits() >> 52 & 0x7ff) as i32 - 1022;
        let fraction = (value.abs() * 2f64.powi(48 - exponent)).round();
        Self::normalised(value < 0.0, exponent, fraction as u128)
    }

    pub fn word(self) -> u64 {
        u64::from(self.is_negative) << 63 | ((self.exponent + 0o40000) as u64) << 48 | self.fraction
    }

    pub fn of_word(word: u64) -> Self {
        Self {
            is_negative: word >> 63 == 1,
            exponent: (word >> 48 & 0x7fff) as i32 - 0o40000,
            fraction: word % (1 << 48),
        }
    }

    /// Exact, as 48 bits fit in 53.
    pub fn value(self) -> f64 {
        let sign = if self.is_negative { -1.0 } else { 1.0 };
        sign * self.fraction as f64 * 2f64.powi(self.exponent.max(-1000) - 48)
    }

    pub fn negated(self) -> Self {
        Self::normalised(!self.is_negative, self.exponent, self.fraction.into())
    }

    /// There is no guard bit.
    pub fn plus(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        let aligned = |x: Self| {
            let magnitude = i128::from(x.fraction) >> (exponent - x.exponent).min(100);
            if x.is_negative { -magnitude } else { magnitude }
        };
        let sum = aligned(self) + aligned(other);
        Self::normalised(sum < 0, exponent, sum.unsigned_abs())
    }

    /// Sums the pyramid's columns from 2^40 up, and lets `finish` add the constant of the instruction.
    fn product(self, other: Self, finish: fn(i128) -> i128) -> Self {
        if self == Self::ZERO || other == Self::ZERO {
            return Self::ZERO;
        }
        let ones = |x: Self| (0..48).filter(move |bit| x.fraction >> bit & 1 == 1);
        let columns = ones(self).flat_map(|i| ones(other).map(move |j| i + j));
        let sum = columns
            .filter(|&column| column >= 40)
            .map(|column| 1 << (column - 40));
        Self::normalised(
            self.is_negative != other.is_negative,
            self.exponent + other.exponent - 8,
            finish(sum.sum()).rem_euclid(1 << 56) as u128,
        )
    }

    /// `*R`.
    pub fn times(self, other: Self) -> Self {
        self.product(other, |sum| sum + 105)
    }

    /// `(a *F r) *F (r *I b)`, where `r` is the reciprocal of `b` in 33 bits, from below.
    pub fn over(self, divisor: Self) -> Self {
        let reciprocal = Self {
            exponent: 1 - divisor.exponent,
            fraction: (((1_u128 << 80) - 1) / u128::from(divisor.fraction)) as u64 * (1 << 15),
            ..divisor
        };
        let correction = reciprocal.product(divisor, |sum| 198 - sum);
        let unrounded = |a: Self, b: Self| a.product(b, |sum| sum + 9);
        unrounded(unrounded(self, reciprocal), correction)
    }

    /// The nearest to the true root.
    pub fn root(self) -> Self {
        let odd = self.exponent.rem_euclid(2);
        let twice = (u128::from(self.fraction) << (50 - odd)).isqrt();
        Self::normalised(false, (self.exponent + odd) / 2, twice.div_ceil(2))
    }
}
