//! The integers' other methods.
//!
//! The machine's own operators stop where a short type is too narrow, so the methods that tell of
//! overflow leave that case to them.

use crate::fmt::{self, Debug, Display, Formatter};
use crate::intrinsics::{is_short, is_signed};
use crate::marker::Integer;
use crate::ops;

impl<T: Integer> T {
    fn add_overflows(self, other: T) -> bool {
        if is_short::<T>() {
            false
        } else if other < 0 {
            self < T::MIN - other
        } else {
            self > T::MAX - other
        }
    }
    fn sub_overflows(self, other: T) -> bool {
        if !is_signed::<T>() {
            self < other
        } else if is_short::<T>() {
            false
        } else if other < 0 {
            self > T::MAX + other
        } else {
            self < T::MIN + other
        }
    }
    #[outline]
    fn mul_overflows(self, other: T) -> bool {
        if is_short::<T>() {
            false
        } else {
            self != 0
                && (other.div_overflows(self)
                    || self.wrapping_mul(other).wrapping_div(self) != other)
        }
    }
    fn div_overflows(self, other: T) -> bool {
        if !is_signed::<T>() {
            false
        } else if is_short::<T>() {
            false
        } else {
            self == T::MIN && other == -1
        }
    }
    /// The limit of the type in one direction, which a short type never reaches.
    fn limit(is_low: bool) -> T {
        if is_short::<T>() {
            0
        } else if is_low {
            T::MIN
        } else {
            T::MAX
        }
    }

    pub fn checked_add(self, other: T) -> Option<T> {
        if self.add_overflows(other) {
            None
        } else {
            Some(self + other)
        }
    }
    pub fn checked_sub(self, other: T) -> Option<T> {
        if self.sub_overflows(other) {
            None
        } else {
            Some(self - other)
        }
    }
    pub fn checked_mul(self, other: T) -> Option<T> {
        if self.mul_overflows(other) {
            None
        } else {
            Some(self * other)
        }
    }
    pub fn checked_div(self, other: T) -> Option<T> {
        if other == 0 || self.div_overflows(other) {
            None
        } else {
            Some(self / other)
        }
    }
    pub fn checked_rem(self, other: T) -> Option<T> {
        if other == 0 || self.div_overflows(other) {
            None
        } else {
            Some(self % other)
        }
    }
    pub fn checked_neg(self) -> Option<T> {
        T::checked_sub(0, self)
    }
    pub fn checked_abs(self) -> Option<T> {
        if self < 0 {
            self.checked_neg()
        } else {
            Some(self)
        }
    }
    pub fn checked_shl(self, count: u32) -> Option<T> {
        if count < T::BITS {
            Some(self << count)
        } else {
            None
        }
    }
    pub fn checked_shr(self, count: u32) -> Option<T> {
        if count < T::BITS {
            Some(self >> count)
        } else {
            None
        }
    }
    pub fn checked_add_signed<S: Integer>(self, other: S) -> Option<T> {
        let step = other.unsigned_abs() as T;
        if other < 0 {
            self.checked_sub(step)
        } else {
            self.checked_add(step)
        }
    }
    #[outline]
    pub fn checked_pow(mut self, mut exponent: u32) -> Option<T> {
        let mut result: T = 1;
        while exponent > 0 {
            if exponent % 2 == 1 {
                result = result.checked_mul(self)?;
            }
            exponent /= 2;
            if exponent > 0 {
                self = self.checked_mul(self)?;
            }
        }
        Some(result)
    }

    pub fn saturating_add(self, other: T) -> T {
        self.checked_add(other).unwrap_or(T::limit(other < 0))
    }
    pub fn saturating_sub(self, other: T) -> T {
        self.checked_sub(other).unwrap_or(T::limit(other >= 0))
    }
    pub fn saturating_mul(self, other: T) -> T {
        self.checked_mul(other)
            .unwrap_or(T::limit((self < 0) != (other < 0)))
    }
    pub fn saturating_neg(self) -> T {
        T::saturating_sub(0, self)
    }
    pub fn saturating_abs(self) -> T {
        self.checked_abs().unwrap_or(T::limit(false))
    }
    pub fn saturating_add_signed<S: Integer>(self, other: S) -> T {
        self.checked_add_signed(other)
            .unwrap_or(T::limit(other < 0))
    }
    pub fn saturating_pow(self, exponent: u32) -> T {
        self.checked_pow(exponent)
            .unwrap_or(T::limit(self < 0 && exponent % 2 == 1))
    }

    pub fn overflowing_add(self, other: T) -> (T, bool) {
        (self.wrapping_add(other), self.add_overflows(other))
    }
    pub fn overflowing_sub(self, other: T) -> (T, bool) {
        (self.wrapping_sub(other), self.sub_overflows(other))
    }
    pub fn overflowing_mul(self, other: T) -> (T, bool) {
        (self.wrapping_mul(other), self.mul_overflows(other))
    }
    pub fn wrapping_add_signed<S: Integer>(self, other: S) -> T {
        self.wrapping_add(other as T)
    }
    #[outline]
    pub fn wrapping_pow(mut self, mut exponent: u32) -> T {
        let mut result: T = 1;
        while exponent > 0 {
            if exponent % 2 == 1 {
                result = result.wrapping_mul(self);
            }
            (self, exponent) = (self.wrapping_mul(self), exponent / 2);
        }
        result
    }

    pub fn is_positive(self) -> bool {
        self > 0
    }
    pub fn is_negative(self) -> bool {
        self < 0
    }
    pub fn abs_diff(self, other: T) -> T::Unsigned {
        let (low, high) = if self < other {
            (self, other)
        } else {
            (other, self)
        };
        if is_short::<T>() {
            (high - low) as T::Unsigned
        } else {
            high.wrapping_sub(low) as T::Unsigned
        }
    }
    pub fn unsigned_abs(self) -> T::Unsigned {
        if is_signed::<T>() {
            self.abs_diff(0)
        } else {
            self as T::Unsigned
        }
    }
    pub fn cast_unsigned(self) -> T::Unsigned {
        self as T::Unsigned
    }
    pub fn rem_euclid(self, other: T) -> T {
        let rest = self % other;
        if rest >= 0 {
            rest
        } else if other < 0 {
            rest - other
        } else {
            rest + other
        }
    }
    pub fn div_euclid(self, other: T) -> T {
        let quotient = self / other;
        if self % other < 0 {
            quotient - other.signum()
        } else {
            quotient
        }
    }
    pub fn div_ceil(self, other: T) -> T {
        self / other + (self % other != 0) as T
    }
    pub fn next_multiple_of(self, other: T) -> T {
        self.div_ceil(other) * other
    }
    pub fn is_multiple_of(self, other: T) -> bool {
        if other == 0 {
            self == 0
        } else {
            self % other == 0
        }
    }
    pub fn midpoint(self, other: T) -> T {
        let floor = (self & other) + ((self ^ other) >> 1);
        if floor < 0 {
            floor + ((self ^ other) & 1)
        } else {
            floor
        }
    }
    #[outline]
    pub fn isqrt(self) -> T {
        assert!(self >= 0, "the argument of `isqrt` is negative");
        let (mut root, mut next) = (self, self - self / 2);
        while next < root {
            root = next;
            next = root.midpoint(self / root);
        }
        root
    }
    pub fn ilog(mut self, base: T) -> u32 {
        assert!(
            self > 0 && base > 1,
            "a logarithm needs a positive number and a base above 1"
        );
        let mut count: u8 = 0;
        while self >= base {
            self /= base;
            count += 1;
        }
        count as u32
    }
    pub fn ilog2(self) -> u32 {
        assert!(self > 0, "a logarithm needs a positive number");
        T::BITS - 1 - self.leading_zeros()
    }
    pub fn ilog10(self) -> u32 {
        self.ilog(10)
    }
    pub fn checked_ilog2(self) -> Option<u32> {
        if self > 0 { Some(self.ilog2()) } else { None }
    }
    pub fn checked_ilog10(self) -> Option<u32> {
        if self > 0 { Some(self.ilog10()) } else { None }
    }
    pub fn is_power_of_two(self) -> bool {
        self > 0 && self & (self - 1) == 0
    }
    pub fn next_power_of_two(self) -> T {
        let mut power: T = 1;
        while power < self {
            power += power;
        }
        power
    }

    pub fn count_zeros(self) -> u32 {
        T::BITS - self.count_ones()
    }
    pub fn leading_ones(self) -> u32 {
        (!self).leading_zeros()
    }
    pub fn trailing_ones(self) -> u32 {
        (!self).trailing_zeros()
    }
    pub fn swap_bytes(self) -> T {
        let (mut rest, mut swapped) = (self as T::Unsigned, 0 as T::Unsigned);
        for _ in 0..T::BITS / 8 {
            swapped = swapped.wrapping_shl(8) | (rest & 0xff);
            rest = rest.wrapping_shr(8);
        }
        swapped as T
    }
    pub fn reverse_bits(self) -> T {
        let (mut rest, mut reversed) = (self as T::Unsigned, 0 as T::Unsigned);
        for _ in 0..T::BITS {
            reversed = reversed.wrapping_shl(1) | (rest & 1);
            rest >>= 1;
        }
        reversed as T
    }

    #[outline]
    pub fn from_str_radix(text: &str, radix: u32) -> Result<T, ParseIntError> {
        let error = |kind| ParseIntError { kind };
        let (digits, is_negative) = match text.as_bytes() {
            [] => return Err(error(IntErrorKind::Empty)),
            [b'+' | b'-'] => return Err(error(IntErrorKind::InvalidDigit)),
            [b'-', digits @ ..] if is_signed::<T>() => (digits, true),
            [b'+', digits @ ..] | digits => (digits, false),
        };
        let overflow = if is_negative {
            IntErrorKind::NegOverflow
        } else {
            IntErrorKind::PosOverflow
        };
        let mut number: T = 0;
        for &byte in digits {
            let digit = (byte as char)
                .to_digit(radix)
                .ok_or(error(IntErrorKind::InvalidDigit))? as T;
            let raised = number.checked_mul(radix as T).ok_or(error(overflow))?;
            let next = if is_negative {
                raised.checked_sub(digit)
            } else {
                raised.checked_add(digit)
            };
            number = next.ok_or(error(overflow))?;
        }
        Ok(number)
    }
}

/// An integer of `N` bytes.
trait Bytes<const N: usize> {}
impl Bytes<1> for u8 {}
impl Bytes<1> for i8 {}
impl Bytes<2> for u16 {}
impl Bytes<2> for i16 {}
impl Bytes<4> for u32 {}
impl Bytes<4> for i32 {}
impl Bytes<8> for u64 {}
impl Bytes<8> for i64 {}

impl<T: Integer + Bytes<N>, const N: usize> T {
    pub fn to_le_bytes(self) -> [u8; N] {
        crate::array::from_fn(|at| (self >> (8 * at)) as u8)
    }
    pub fn to_be_bytes(self) -> [u8; N] {
        crate::array::from_fn(|at| (self >> (8 * (N - 1 - at))) as u8)
    }
    pub fn from_le_bytes(mut bytes: [u8; N]) -> T {
        bytes.reverse();
        T::from_be_bytes(bytes)
    }
    pub fn from_be_bytes(bytes: [u8; N]) -> T {
        let mut number = 0 as T::Unsigned;
        for byte in bytes {
            number = number.wrapping_shl(8) | byte as T::Unsigned;
        }
        number as T
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TryFromIntError(());

impl Display for TryFromIntError {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad("out of range integral type conversion attempted")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntErrorKind {
    Empty,
    InvalidDigit,
    PosOverflow,
    NegOverflow,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseIntError {
    kind: IntErrorKind,
}

impl ParseIntError {
    pub fn kind(&self) -> &IntErrorKind {
        &self.kind
    }
}

impl Display for ParseIntError {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(match self.kind {
            IntErrorKind::Empty => "cannot parse integer from empty string",
            IntErrorKind::InvalidDigit => "invalid digit found in string",
            IntErrorKind::PosOverflow => "number too large to fit in target type",
            IntErrorKind::NegOverflow => "number too small to fit in target type",
        })
    }
}

/// An integer whose operators wrap.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wrapping<T>(pub T);
impl<T: Debug> Debug for Wrapping<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Debug::fmt(&self.0, f)
    }
}
impl<T: Display> Display for Wrapping<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(&self.0, f)
    }
}
impl<T: Integer> ops::Add for Wrapping<T> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Wrapping(self.0.wrapping_add(other.0))
    }
}
impl<T: Integer> ops::AddAssign for Wrapping<T> {
    fn add_assign(&mut self, other: Self) {
        self.0 = self.0.wrapping_add(other.0);
    }
}
impl<T: Integer> ops::Sub for Wrapping<T> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Wrapping(self.0.wrapping_sub(other.0))
    }
}
impl<T: Integer> ops::SubAssign for Wrapping<T> {
    fn sub_assign(&mut self, other: Self) {
        self.0 = self.0.wrapping_sub(other.0);
    }
}
impl<T: Integer> ops::Mul for Wrapping<T> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Wrapping(self.0.wrapping_mul(other.0))
    }
}
impl<T: Integer> ops::MulAssign for Wrapping<T> {
    fn mul_assign(&mut self, other: Self) {
        self.0 = self.0.wrapping_mul(other.0);
    }
}
impl<T: Integer> ops::BitXor for Wrapping<T> {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        Wrapping(self.0 ^ other.0)
    }
}
impl<T: Integer> ops::BitXorAssign for Wrapping<T> {
    fn bitxor_assign(&mut self, other: Self) {
        self.0 = self.0 ^ other.0;
    }
}
