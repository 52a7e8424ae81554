//! `f64`, in the Cray's own format: a sign, a 15-bit exponent, and a 48-bit fraction from 1/2 to 1.
//!
//! The checker knows its literals, operators and casts. `math` has the elementary functions.

use crate::cmp::Ordering;
use crate::decimal::{Style, write};
use crate::fmt::Formatter;
use crate::intrinsics::{bits, is_short, is_signed};
use crate::marker::Integer;

const BIAS: i64 = 0o40000;
/// The exponents that are in range, without the bias.
const LEAST_EXPONENT: i64 = -0o20000;
const MOST_EXPONENT: i64 = 0o17777;

/// 0.75 x 2^48. An integer of up to 46 bits can be added to its fraction.
const FIXING_BIAS: i64 = (BIAS + 48) << 48 | 3 << 46;

/// Every value is normalised, and there is one zero, so equal values have equal words.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct f64 {
    word: i64,
}

fn exponent(x: f64) -> i64 {
    (x.word as u64 >> 48 & 0x7fff) as i64 - BIAS
}

fn fraction(x: f64) -> u64 {
    x.word as u64 & ((1 << 48) - 1)
}

/// A positive number. The fraction must be normalised.
fn compose(exponent: i64, fraction: u64) -> f64 {
    f64 { word: (exponent + BIAS) << 48 | fraction as i64 }
}

/// `x` times a power of two.
#[outline]
fn scaled(x: f64, doublings: i64) -> f64 {
    if x == 0.0 || exponent(x) + doublings < LEAST_EXPONENT {
        return 0.0;
    }
    assert!(exponent(x) + doublings <= MOST_EXPONENT, "floating-point overflow");
    f64 { word: x.word.wrapping_add(doublings << 48) }
}

// The checker's casts and `%` become calls of these.
fn from_integer<T: Integer>(value: T) -> f64 {
    let number = value as i64;
    let is_small = bits::<T>() <= 32
        || is_short::<T>()
        || number < 1 << 46 && number >= if is_signed::<T>() { -1 << 46 } else { 0 };
    if is_small {
        f64 { word: number.wrapping_add(FIXING_BIAS) } - f64 { word: FIXING_BIAS }
    } else if is_signed::<T>() && number < 0 {
        -rounded(number.wrapping_neg() as u64)
    } else {
        rounded(number as u64)
    }
}

/// The nearest float to a number that is not zero.
#[outline]
fn rounded(magnitude: u64) -> f64 {
    let zeros = magnitude.leading_zeros() as i64;
    let fraction = ((magnitude << zeros >> 15) + 1) >> 1;
    let carry = (fraction >> 48) as i64;
    compose(64 - zeros + carry, fraction >> carry)
}

/// Rounds towards zero, and stops at the ends of the type.
fn to_integer<T: Integer>(x: f64) -> T {
    let (length, most) = (exponent(x), bits::<T>() as i64 - is_signed::<T>() as i64);
    let sign = x.word as u64 >> 63;
    let magnitude: u64 = if length <= 0 || !is_signed::<T>() && sign != 0 {
        0
    } else if length <= most {
        fraction(x) << 16 >> (64 - length)
    } else {
        (u64::MAX >> (64 - most)).wrapping_add(sign)
    };
    (magnitude ^ sign.wrapping_neg()).wrapping_add(sign) as i64 as T
}

/// Exact, by long division of the fractions.
fn remainder(x: f64, divisor: f64) -> f64 {
    assert!(divisor != 0.0, "division by zero");
    long_remainder(x.abs(), divisor.abs()).copysign(x)
}

#[outline]
fn long_remainder(x: f64, divisor: f64) -> f64 {
    if x < divisor {
        return x;
    }
    let mut rest = fraction(x);
    for _ in exponent(divisor)..=exponent(x) {
        if rest >= fraction(divisor) {
            rest -= fraction(divisor);
        }
        rest <<= 1;
    }
    scaled((rest >> 1) as f64, exponent(divisor) - 48)
}

impl f64 {
    pub const RADIX: u32 = 2;
    pub const MANTISSA_DIGITS: u32 = 48;
    pub const DIGITS: u32 = 14;
    pub const EPSILON: f64 = 7.105427357601002e-15;
    /// Rust's own limits, which are well within the machine's.
    pub const MAX: f64 = 1.7976931348623157e308;
    pub const MIN: f64 = -1.7976931348623157e308;
    pub const MIN_POSITIVE: f64 = 2.2250738585072014e-308;
    pub const INFINITY: f64 = panic!("the Cray has no infinity; use `f64::MAX`");
    pub const NEG_INFINITY: f64 = panic!("the Cray has no infinity; use `f64::MIN`");
    pub const NAN: f64 = panic!("the Cray has no NaN; use an `Option<f64>`");

    /// The machine's word, which is not IEEE's.
    pub fn to_bits(self) -> u64 {
        self.word as u64
    }
    /// A word that is not normalised becomes so.
    pub fn from_bits(word: u64) -> f64 {
        let x = f64 { word: word as i64 };
        if word >> 47 & 1 == 1 { x } else { x + 0.0 }
    }

    pub fn is_nan(self) -> bool {
        false
    }
    pub fn is_infinite(self) -> bool {
        false
    }
    pub fn is_finite(self) -> bool {
        true
    }
    pub fn is_sign_negative(self) -> bool {
        self < 0.0
    }
    pub fn is_sign_positive(self) -> bool {
        self >= 0.0
    }

    pub fn abs(self) -> f64 {
        f64 { word: self.word & i64::MAX }
    }
    pub fn copysign(self, sign: f64) -> f64 {
        let sign = if self == 0.0 { 0 } else { sign.word & i64::MIN };
        f64 { word: self.abs().word | sign }
    }
    pub fn signum(self) -> f64 {
        1.0_f64.copysign(self)
    }
    pub fn min(self, other: f64) -> f64 {
        if other < self { other } else { self }
    }
    pub fn max(self, other: f64) -> f64 {
        if other > self { other } else { self }
    }
    pub fn clamp(self, low: f64, high: f64) -> f64 {
        assert!(low <= high, "the minimum of `clamp` is above its maximum");
        self.max(low).min(high)
    }
    pub fn total_cmp(&self, other: &f64) -> Ordering {
        (*self - *other).word.cmp(&0)
    }

    #[outline]
    pub fn trunc(self) -> f64 {
        match exponent(self) {
            ..=0 => 0.0,
            48.. => self,
            length => f64 { word: self.word & -1 << (48 - length) },
        }
    }
    pub fn fract(self) -> f64 {
        self - self.trunc()
    }
    pub fn floor(self) -> f64 {
        let whole = self.trunc();
        if self < 0.0 && whole != self { whole - 1.0 } else { whole }
    }
    pub fn ceil(self) -> f64 {
        let whole = self.trunc();
        if self > 0.0 && whole != self { whole + 1.0 } else { whole }
    }
    /// An addition drops the bits that it cannot hold, so it never rounds up to a half.
    pub fn round(self) -> f64 {
        (self + 0.5_f64.copysign(self)).trunc()
    }

    pub fn recip(self) -> f64 {
        1.0 / self
    }
    pub fn mul_add(self, factor: f64, addend: f64) -> f64 {
        self * factor + addend
    }
    pub fn midpoint(self, other: f64) -> f64 {
        0.5 * (self + other)
    }
    pub fn rem_euclid(self, divisor: f64) -> f64 {
        let rest = self % divisor;
        if rest < 0.0 { rest + divisor.abs() } else { rest }
    }
    pub fn to_degrees(self) -> f64 {
        self * 57.29577951308232
    }
    pub fn to_radians(self) -> f64 {
        self * 0.017453292519943295
    }
}

impl PartialOrd for f64 {
    fn partial_cmp(&self, other: &f64) -> Option<Ordering> {
        Some(self.total_cmp(other))
    }
    fn lt(&self, other: &f64) -> bool {
        *self < *other
    }
    fn le(&self, other: &f64) -> bool {
        *self <= *other
    }
    fn gt(&self, other: &f64) -> bool {
        *self > *other
    }
    fn ge(&self, other: &f64) -> bool {
        *self >= *other
    }
}

impl<T: Integer> From<T> for f64 {
    fn from(value: T) -> f64 {
        value as f64
    }
}

/// A float, or a reference to one.
trait Real {
    fn real(self) -> f64;
}
impl Real for f64 {
    fn real(self) -> f64 {
        self
    }
}
impl Real for &f64 {
    fn real(self) -> f64 {
        *self
    }
}

impl crate::ops::Neg for f64 {
    type Output = f64;
    fn neg(self) -> f64 {
        -self
    }
}
impl<B: Real> crate::ops::Add<B> for f64 {
    type Output = f64;
    fn add(self, other: B) -> f64 {
        self + other.real()
    }
}
impl<B: Real> crate::ops::AddAssign<B> for f64 {
    fn add_assign(&mut self, other: B) {
        *self = *self + other.real();
    }
}
impl<B: Real> crate::ops::Sub<B> for f64 {
    type Output = f64;
    fn sub(self, other: B) -> f64 {
        self - other.real()
    }
}
impl<B: Real> crate::ops::SubAssign<B> for f64 {
    fn sub_assign(&mut self, other: B) {
        *self = *self - other.real();
    }
}
impl<B: Real> crate::ops::Mul<B> for f64 {
    type Output = f64;
    fn mul(self, other: B) -> f64 {
        self * other.real()
    }
}
impl<B: Real> crate::ops::MulAssign<B> for f64 {
    fn mul_assign(&mut self, other: B) {
        *self = *self * other.real();
    }
}
impl<B: Real> crate::ops::Div<B> for f64 {
    type Output = f64;
    fn div(self, other: B) -> f64 {
        self / other.real()
    }
}
impl<B: Real> crate::ops::DivAssign<B> for f64 {
    fn div_assign(&mut self, other: B) {
        *self = *self / other.real();
    }
}
impl<B: Real> crate::ops::Rem<B> for f64 {
    type Output = f64;
    fn rem(self, other: B) -> f64 {
        self % other.real()
    }
}
impl<B: Real> crate::ops::RemAssign<B> for f64 {
    fn rem_assign(&mut self, other: B) {
        *self = *self % other.real();
    }
}

impl<A: Real> crate::iter::Sum<A> for f64 {
    fn sum<I: Iterator<Item = A>>(items: I) -> f64 {
        items.fold(0.0, |total: f64, item| total + item.real())
    }
}
impl<A: Real> crate::iter::Product<A> for f64 {
    fn product<I: Iterator<Item = A>>(items: I) -> f64 {
        items.fold(1.0, |total: f64, item| total * item.real())
    }
}

impl crate::fmt::Display for f64 {
    fn fmt(&self, f: &mut Formatter) -> crate::fmt::Result {
        Ok(write(*self, Style::Plain, f))
    }
}
impl crate::fmt::Debug for f64 {
    fn fmt(&self, f: &mut Formatter) -> crate::fmt::Result {
        Ok(write(*self, Style::Debug, f))
    }
}
impl crate::fmt::LowerExp for f64 {
    fn fmt(&self, f: &mut Formatter) -> crate::fmt::Result {
        Ok(write(*self, Style::Exponent(b'e'), f))
    }
}
impl crate::fmt::UpperExp for f64 {
    fn fmt(&self, f: &mut Formatter) -> crate::fmt::Result {
        Ok(write(*self, Style::Exponent(b'E'), f))
    }
}
