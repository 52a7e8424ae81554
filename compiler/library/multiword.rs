//! What the Nova's 32-bit and 64-bit integers need beyond sums, comparisons and constant shifts.
//!
//! The compiler calls these for `*`, `/`, `%`, `<<` and `>>`, so those may be used here only on
//! single words, or with a constant count. It has checked each divisor and count.

use crate::intrinsics::is_signed;
use crate::marker::Integer;
use crate::runtime::Int;

fn multiply<T: Integer>(one: T, other: T) -> T {
    let (result, has_overflowed) = product(one, other);
    assert!(!has_overflowed, "attempt to multiply with overflow");
    result
}

fn wrapping_multiply<T: Integer>(one: T, other: T) -> T {
    product(one, other).0
}

fn divide<T: Integer>(dividend: T, divisor: T) -> T {
    division(dividend, divisor).0
}

fn remainder<T: Integer>(dividend: T, divisor: T) -> T {
    division(dividend, divisor).1
}

/// The wrapped product, and whether it has overflowed.
fn product<T: Integer>(one: T, other: T) -> (T, bool) {
    if is_signed::<T>() {
        signed_product(one, other)
    } else {
        unsigned_product(one, other)
    }
}

#[outline]
fn signed_product<T: Integer>(one: T, other: T) -> (T, bool) {
    let (size, has_overflowed) = unsigned_product(one.unsigned_abs(), other.unsigned_abs());
    let is_negative = (one < 0) != (other < 0);
    let result = signed::<T>(size, is_negative);
    (
        result,
        has_overflowed || result != 0 && (result < 0) != is_negative,
    )
}

#[outline]
fn unsigned_product<T: Integer>(one: T, other: T) -> (T, bool) {
    let (mut large, mut small) = if one < other {
        (other, one)
    } else {
        (one, other)
    };
    if large < 0x1_0000 && small < 0x100 {
        let (large, small) = (large as u16, small as u16);
        let (high, low) = (
            (large >> 8).wrapping_mul(small),
            (large & 0xff).wrapping_mul(small),
        );
        return (((high as T) << 8).wrapping_add(low as T), false);
    }
    let (mut sum, mut has_overflowed): (T, _) = (0, false);
    loop {
        if small as u16 & 1 != 0 {
            sum = sum.wrapping_add(large);
            has_overflowed |= sum < large;
        }
        small >>= 1;
        if small == 0 {
            return (sum, has_overflowed);
        }
        has_overflowed |= has_top_bit(large);
        large = large.wrapping_add(large);
    }
}

/// The quotient and the remainder.
fn division<T: Integer>(dividend: T, divisor: T) -> (T, T) {
    if is_signed::<T>() {
        signed_division(dividend, divisor)
    } else {
        unsigned_division(dividend, divisor)
    }
}

#[outline]
fn signed_division<T: Integer>(dividend: T, divisor: T) -> (T, T) {
    let (quotient, rest) = unsigned_division(dividend.unsigned_abs(), divisor.unsigned_abs());
    (
        signed(quotient, (dividend < 0) != (divisor < 0)),
        signed(rest, dividend < 0),
    )
}

#[outline]
fn unsigned_division<T: Integer>(mut rest: T, mut divisor: T) -> (T, T) {
    if rest < 0x1_0000 && divisor < 0x1_0000 {
        return (
            (rest as u16 / divisor as u16) as T,
            (rest as u16 % divisor as u16) as T,
        );
    }
    let (mut quotient, mut steps): (T, u16) = (0, 1);
    while divisor < rest && !has_top_bit(divisor) {
        divisor = divisor.wrapping_add(divisor);
        steps = steps.wrapping_add(1);
    }
    for _ in 0..steps {
        quotient = quotient.wrapping_add(quotient);
        if rest >= divisor {
            rest = rest.wrapping_sub(divisor);
            quotient |= 1;
        }
        divisor >>= 1;
    }
    (quotient, rest)
}

fn has_top_bit<T: Integer>(number: T) -> bool {
    ((number >> (T::BITS - 16)) as i16) < 0
}

fn signed<T: Integer>(size: T::Unsigned, is_negative: bool) -> T {
    (if is_negative {
        size.wrapping_neg()
    } else {
        size
    }) as T
}

#[outline]
fn shift_left<T: Integer>(mut number: T, count: Int) -> T {
    for _ in 0..count >> 4 {
        number <<= 16;
    }
    for _ in 0..count & 15 {
        number = number.wrapping_add(number);
    }
    number
}

#[outline]
fn shift_right<T: Integer>(mut number: T, count: Int) -> T {
    for _ in 0..count >> 4 {
        number >>= 16;
    }
    for _ in 0..count & 15 {
        number >>= 1;
    }
    number
}
