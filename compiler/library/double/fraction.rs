//! Unsigned fixed point, with 120 bits after the point.
//!
//! The floating units lose the low bits of a sum or a product, so this is all integer arithmetic.
//! Whatever drops bits sets the lowest bit that it keeps, so that a later rounding is still right.

use crate::piece_product;

/// The bits of the fraction in each word.
const HALF: u64 = (1 << 60) - 1;
const DIGIT: u64 = (1 << 24) - 1;
/// Where the multiplier takes a digit of 24 bits, if the product is to be exact.
const PIECE: u64 = DIGIT << 24;

/// The top four bits of `high` take a carry or a sign.
#[derive(Clone, Copy)]
pub struct Fraction {
    pub high: u64,
    pub low: u64,
}

#[inline(always)]
fn sticky(lost: u64) -> u64 {
    lost.wrapping_neg() >> 63
}

impl Fraction {
    pub const ZERO: Self = Self { high: 0, low: 0 };

    /// For tables. The divisor is below 2^32.
    pub const fn over_integer(self, divisor: u64) -> Self {
        let upper = self.high % divisor << 30 | self.low >> 30;
        let lower = upper % divisor << 30 | self.low & (1 << 30) - 1;
        Self { high: self.high / divisor, low: upper / divisor << 30 | lower / divisor }
    }

    #[inline(always)]
    pub fn is_negative(self) -> bool {
        (self.high as i64) < 0
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        let low = self.low + other.low;
        Self { high: self.high + other.high + (low >> 60), low: low & HALF }
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        let low = self.low.wrapping_sub(other.low);
        Self { high: self.high.wrapping_sub(other.high).wrapping_sub(low >> 63), low: low & HALF }
    }

    /// By at most 60 places.
    #[inline(always)]
    pub fn shifted_left(self, places: i64) -> Self {
        Self { high: self.high << places | self.low >> (60 - places), low: self.low << places & HALF }
    }

    #[inline(always)]
    pub fn shifted_right(mut self, mut places: i64) -> Self {
        if places - 60 > 0 {
            self = Self { high: 0, low: self.high | sticky(self.low) };
            places = if places - 120 > 0 { 60 } else { places - 60 };
        }
        let lost = self.low << (60 - places) & HALF;
        Self { high: self.high >> places, low: self.high << (60 - places) & HALF | self.low >> places | sticky(lost) }
    }

    /// Without any bit after so many places, which are fewer than 120.
    #[inline(always)]
    pub fn cut(self, places: i64) -> Self {
        if places < 60 {
            Self { high: self.high & !(HALF >> places), low: 0 }
        } else {
            Self { high: self.high, low: self.low & !(HALF >> (places - 60)) }
        }
    }

    /// The five digits, from the top.
    #[inline(always)]
    fn pieces(self) -> (u64, u64, u64, u64, u64) {
        let (high, low) = (self.high, self.low);
        (high >> 12 & PIECE, high << 12 & PIECE, (high << 36 | low >> 24) & PIECE, low & PIECE, low << 24 & PIECE)
    }

    /// Only the smallest products of the fifth digits are left out, so none are for factors of 96 bits.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        let (a0, a1, a2, a3, a4) = self.pieces();
        let (b0, b1, b2, b3, b4) = other.pieces();
        let c6 = piece_product(a3, b3);
        let c5 = (c6 >> 24) + piece_product(a2, b3) + piece_product(a3, b2);
        let fifths = piece_product(a0, b4) + piece_product(a4, b0);
        let c4 = (c5 >> 24) + fifths + piece_product(a1, b3) + piece_product(a2, b2) + piece_product(a3, b1);
        let c3 = (c4 >> 24) + piece_product(a0, b3) + piece_product(a1, b2) + piece_product(a2, b1) + piece_product(a3, b0);
        let c2 = (c3 >> 24) + piece_product(a0, b2) + piece_product(a1, b1) + piece_product(a2, b0);
        let c1 = (c2 >> 24) + piece_product(a0, b1) + piece_product(a1, b0);
        Self {
            high: (piece_product(a0, b0) << 12) + (c1 >> 12),
            low: c1 << 48 & HALF | (c2 & DIGIT) << 24 | c3 & DIGIT | sticky((c4 | c5 | c6) & DIGIT),
        }
    }

    /// Long division by a larger number, of at least a half. The floating units guess each digit,
    /// and the guess is right or one too small.
    #[inline(always)]
    pub fn over(self, divisor: Self) -> Self {
        const UNDER_RADIX: f64 = 16777215.9999;
        let (b0, b1, b2, b3, b4) = divisor.pieces();
        let reciprocal = UNDER_RADIX / divisor.leading_bits();
        let (mut rest, mut quotient) = (self, Self::ZERO);
        for _ in 0..5 {
            let mut digit = (rest.leading_bits() * reciprocal + crate::FIXING_BIAS).to_bits() & DIGIT;
            let piece = digit << 24;
            let (p2, p3) = (piece_product(piece, b2), piece_product(piece, b3));
            let low = piece_product(piece, b4) + (p3 << 24 & HALF) + (p2 << 48 & HALF);
            // What overflows here also overflows from the remainder.
            let high = (piece_product(piece, b0) << 36)
                .wrapping_add((piece_product(piece, b1) << 12) + (p2 >> 12) + (p3 >> 36) + (low >> 60));
            rest = rest.shifted_left(24).minus(Self { high, low: low & HALF });
            let less = rest.minus(divisor);
            if !less.is_negative() {
                (rest, digit) = (less, digit + 1);
            }
            quotient = quotient.shifted_left(24);
            quotient.low |= digit;
        }
        quotient.low |= sticky(rest.high | rest.low);
        quotient
    }

    #[inline(always)]
    fn leading_bits(self) -> f64 {
        (self.high >> 14 & (1 << 46) - 1) as f64
    }
}
