//! `DOUBLE PRECISION`, as compiled code calls it. A routine that `REAL` also has keeps its name.
//!
//! A double is a `REAL`, and then a word with 48 more bits of its fraction at the bottom. It is passed
//! as those two words, and a result goes to the address that comes last. Only what may be a fault is
//! in line.

mod elementary;
mod fraction;
mod long;

use crate::poke;
use long::{FRACTION, Long, SIGN};

const ONE: u64 = 0o40001 << 48 | 1 << 47;
/// 2^48.
const LARGEST_ANGLE: u64 = 0o40061 << 48 | 1 << 47;

/// Gives the first word too.
#[inline(always)]
fn give(value: Long, result: i64) -> u64 {
    let (first, second) = value.pack();
    poke(result, first as i64);
    poke(result + 1, second as i64);
    first
}

/// Unpacks the argument of a function, and packs its result.
#[inline(never)]
fn unary(function: impl Fn(Long) -> Long, x: u64, x_low: u64, result: i64) -> u64 {
    give(function(Long::unpack(x, x_low)), result)
}

#[inline(never)]
fn binary(function: impl Fn(Long, Long) -> Long, x: u64, x_low: u64, y: u64, y_low: u64, result: i64) -> u64 {
    give(function(Long::unpack(x, x_low), Long::unpack(y, y_low)), result)
}

#[inline(always)]
fn require_in_range(first: u64) {
    assert!((first << 1 & first << 2) as i64 >= 0, "floating-point overflow");
}

#[inline(always)]
fn is_zero(first: u64) -> bool {
    (first << 16) as i64 >= 0
}

#[inline(always)]
fn is_negative(first: u64) -> bool {
    (first as i64) < 0
}

// Arithmetic.

#[inline(never)]
fn sum(x: u64, x_low: u64, y: u64, y_low: u64, result: i64) -> u64 {
    give(Long::unpack(x, x_low).sum(Long::unpack(y, y_low)), result)
}

#[inline(never)]
fn product(x: u64, x_low: u64, y: u64, y_low: u64, result: i64) -> u64 {
    give(Long::unpack(x, x_low).product(Long::unpack(y, y_low)), result)
}

#[inline(never)]
fn quotient(x: u64, x_low: u64, y: u64, y_low: u64, result: i64) -> u64 {
    give(Long::unpack(x, x_low).quotient(Long::unpack(y, y_low)), result)
}

#[inline(always)]
fn add(x: u64, x_low: u64, y: u64, y_low: u64, result: i64) {
    require_in_range(sum(x, x_low, y, y_low, result));
}

#[inline(always)]
fn subtract(x: u64, x_low: u64, y: u64, y_low: u64, result: i64) {
    add(x, x_low, y ^ SIGN, y_low, result);
}

#[inline(always)]
fn multiply(x: u64, x_low: u64, y: u64, y_low: u64, result: i64) {
    require_in_range(product(x, x_low, y, y_low, result));
}

#[inline(always)]
fn divide(x: u64, x_low: u64, y: u64, y_low: u64, result: i64) {
    assert!(!is_zero(y), "division by zero");
    require_in_range(quotient(x, x_low, y, y_low, result));
}

#[inline(always)]
fn real_remainder(x: u64, x_low: u64, y: u64, y_low: u64, result: i64) {
    assert!(!is_zero(y), "division by zero");
    binary(Long::remainder, x, x_low, y, y_low, result);
}

/// Has the sign of the left less the right. It takes the words as they are, so Hollerith compares too.
fn compare(x: u64, x_low: u64, y: u64, y_low: u64) -> i64 {
    if is_negative(x ^ y) {
        return x as i64 | 1;
    }
    let excess = if x == y && x != 0 { (x_low & FRACTION).wrapping_sub(y_low & FRACTION) } else { x.wrapping_sub(y) };
    if is_negative(x) { -(excess as i64) } else { excess as i64 }
}

// Conversions.

#[inline(never)]
fn fix(x: u64, x_low: u64) -> i64 {
    Long::unpack(x, x_low).to_integer()
}

#[inline(never)]
fn float(number: i64, result: i64) {
    give(Long::from_integer(number), result);
}

/// The nearest `REAL`, or the even one of two.
#[inline(always)]
fn single(x: u64, x_low: u64) -> u64 {
    if is_zero(x) || ((x_low & FRACTION) + (x & 1) + (FRACTION >> 1)) >> 48 == 0 {
        return x;
    }
    // A carry out of the fraction goes into the exponent.
    let rounded = x + 1 | 1 << 47;
    require_in_range(rounded);
    rounded
}

fn truncate(x: u64, x_low: u64, result: i64) {
    unary(Long::truncated, x, x_low, result);
}

fn round(x: u64, x_low: u64, result: i64) {
    unary(Long::rounded, x, x_low, result);
}

// The elementary functions.

#[inline(always)]
fn real_power(x: u64, x_low: u64, power: u64, power_low: u64, result: i64) {
    assert!(!is_zero(x) || !is_negative(power), "division by zero");
    assert!(!is_negative(x) || is_whole(power, power_low), "a fractional power of a negative number");
    require_in_range(binary(elementary::raised, x, x_low, power, power_low, result));
}

#[inline(never)]
fn is_whole(x: u64, x_low: u64) -> bool {
    elementary::is_whole(Long::unpack(x, x_low))
}

#[inline(always)]
fn real_integer_power(x: u64, x_low: u64, power: i64, result: i64) {
    assert!(!is_zero(x) || power >= 0, "division by zero");
    require_in_range(raised(x, x_low, power, result));
}

#[inline(never)]
fn raised(x: u64, x_low: u64, power: i64, result: i64) -> u64 {
    give(elementary::raised(Long::unpack(x, x_low), Long::from_integer(power)), result)
}

#[inline(always)]
fn square_root(x: u64, x_low: u64, result: i64) {
    assert!(!is_negative(x), "the square root of a negative number");
    unary(elementary::square_root, x, x_low, result);
}

#[inline(always)]
fn exponential(x: u64, x_low: u64, result: i64) {
    require_in_range(unary(elementary::exponential, x, x_low, result));
}

#[inline(always)]
fn require_logarithm(x: u64) {
    assert!(!is_negative(x) && !is_zero(x), "the logarithm of a number that is not positive");
}

#[inline(always)]
fn logarithm(x: u64, x_low: u64, result: i64) {
    require_logarithm(x);
    unary(elementary::logarithm, x, x_low, result);
}

#[inline(always)]
fn common_logarithm(x: u64, x_low: u64, result: i64) {
    require_logarithm(x);
    unary(elementary::common_logarithm, x, x_low, result);
}

#[inline(always)]
fn require_angle(x: u64) {
    assert!(is_negative((x & !SIGN).wrapping_sub(LARGEST_ANGLE)), "the angle is too large to have a sine");
}

#[inline(always)]
fn sine(x: u64, x_low: u64, result: i64) {
    require_angle(x);
    unary(elementary::sine, x, x_low, result);
}

#[inline(always)]
fn cosine(x: u64, x_low: u64, result: i64) {
    require_angle(x);
    unary(elementary::cosine, x, x_low, result);
}

#[inline(always)]
fn tangent(x: u64, x_low: u64, result: i64) {
    require_angle(x);
    unary(elementary::tangent, x, x_low, result);
}

#[inline(always)]
fn require_sine(x: u64, x_low: u64) {
    assert!(compare(x & !SIGN, x_low, ONE, 0) <= 0, "a sine or cosine outside -1 to 1");
}

#[inline(always)]
fn arcsine(x: u64, x_low: u64, result: i64) {
    require_sine(x, x_low);
    unary(elementary::arcsine, x, x_low, result);
}

#[inline(always)]
fn arccosine(x: u64, x_low: u64, result: i64) {
    require_sine(x, x_low);
    unary(elementary::arccosine, x, x_low, result);
}

fn arctangent(x: u64, x_low: u64, result: i64) {
    unary(elementary::arctangent, x, x_low, result);
}

fn angle(y: u64, y_low: u64, x: u64, x_low: u64, result: i64) {
    binary(elementary::angle, y, y_low, x, x_low, result);
}

#[inline(always)]
fn hyperbolic_sine(x: u64, x_low: u64, result: i64) {
    require_in_range(unary(elementary::hyperbolic_sine, x, x_low, result));
}

#[inline(always)]
fn hyperbolic_cosine(x: u64, x_low: u64, result: i64) {
    require_in_range(unary(elementary::hyperbolic_cosine, x, x_low, result));
}

fn hyperbolic_tangent(x: u64, x_low: u64, result: i64) {
    unary(elementary::hyperbolic_tangent, x, x_low, result);
}
