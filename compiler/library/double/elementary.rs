//! The elementary functions. Each reduces its argument and sums a series, to about 105 bits or more.
//!
//! The callers have checked the domains.

use super::fraction::Fraction;
use super::long::{Long, OVERFLOW_EXPONENT};

const LN_2: Long = Long::constant(0, 0xb17217f7d1cf79a, 0xbc9e3b39803f2f7);
const LOG2_E: Long = Long::constant(1, 0xb8aa3b295c17f0b, 0xbbe87fed0691d3f);
const LOG10_E: Long = Long::constant(-1, 0xde5bd8a93728719, 0x5355baaafad33dc);
const PI: Long = Long::constant(2, 0xc90fdaa22168c23, 0x4c4c6628b80dc1d);
const FRAC_PI_6: Long = Long::constant(0, 0x860a91c16b9b2c2, 0x32dd99707ab3d69);
const FRAC_2_PI: Long = Long::constant(0, 0xa2f9836e4e44152, 0x9fc2757d1f534de);
const SQRT_3: Long = Long::constant(1, 0xddb3d742c265539, 0xd92ba16b83c5c1e);
/// These two only choose between ways, so they are rough.
const FRAC_1_SQRT_2: Long = Long::constant(0, 0xb505 << 44, 0);
const TAN_PI_12: Long = Long::constant(-1, 0x8931 << 44, 0);
/// The leading parts have 70 bits, so that their multiples are exact.
const HALF_PI_PARTS: [Long; 3] = [
    Long::constant(1, 0xc90fdaa22168c23, 0x4c4000000000000),
    Long::constant(-71, 0xc6628b80dc1cd12, 0x900000000000000),
    Long::constant(-141, 0x93822299f31d008, 0x2efa98ec4e6c894),
];

/// A higher power is more accurate by way of its logarithm.
const HIGHEST_PRODUCT_BITS: i64 = 10;

const UNITY: Fraction = Fraction { high: 1 << 60, low: 0 };

/// 1/2!, 1/3!, 1/4! and so on.
const INVERSE_FACTORIALS: [Fraction; 30] = {
    let (mut terms, mut term, mut index) = ([Fraction::ZERO; 30], UNITY, 0);
    while index < 30 {
        term = term.over_integer(index as u64 + 2);
        terms[index] = term;
        index += 1;
    }
    terms
};

/// 1/3, 1/5, 1/7 and so on.
const INVERSE_ODD_NUMBERS: [Fraction; 28] = {
    let (mut terms, mut index) = ([Fraction::ZERO; 28], 0);
    while index < 28 {
        terms[index] = UNITY.over_integer(2 * index as u64 + 3);
        index += 1;
    }
    terms
};

/// The polynomial with every `stride`th of some falling coefficients, for an argument within 1.
/// Every partial sum is a positive fraction, so nothing needs normalising on the way.
#[inline(never)]
fn series(x: Long, coefficients: &[Fraction], stride: usize) -> Long {
    let (size, mut index) = (x.fraction.shifted_right(-x.exponent), coefficients.len() - 1);
    let mut sum = coefficients[index];
    while index > 0 {
        index -= stride;
        let product = sum.times(size);
        sum = if x.is_negative() { coefficients[index].minus(product) } else { coefficients[index].plus(product) };
    }
    Long::new(0, 0, sum)
}

/// The root in single precision, and two steps of Heron's rule.
#[inline(never)]
pub fn square_root(x: Long) -> Long {
    if x.is_zero() {
        return x;
    }
    let odd = x.exponent & 1;
    let square = f64::from_bits((0o40000 + odd as u64) << 48 | x.fraction.high >> 12);
    let mut root = Long::unpack(square.sqrt().to_bits(), 0).scaled(x.exponent >> 1);
    for _ in 0..2 {
        root = (root + x / root).scaled(-1);
    }
    root
}

/// For an argument of up to about ln 2 / 2.
fn exponential_less_one_near_zero(x: Long) -> Long {
    x + x * x * series(x, &INVERSE_FACTORIALS[..23], 1)
}

#[inline(never)]
pub fn exponential(x: Long) -> Long {
    // From 2^13 on, the result is far out of range.
    if x.exponent > 13 {
        return if x.is_negative() { Long::ZERO } else { Long::ONE.scaled(2 * OVERFLOW_EXPONENT) };
    }
    let doublings = (x * LOG2_E).rounded();
    (Long::ONE + exponential_less_one_near_zero(x - doublings * LN_2)).scaled(doublings.to_integer())
}

#[inline(never)]
fn exponential_less_one(x: Long) -> Long {
    if x.exponent < -1 { exponential_less_one_near_zero(x) } else { exponential(x) - Long::ONE }
}

/// Of the magnitude, by the series for twice artanh((x - 1) / (x + 1)).
#[inline(never)]
pub fn logarithm(x: Long) -> Long {
    let is_low = x.scaled(-x.exponent).is_smaller_than(FRAC_1_SQRT_2);
    let doublings = x.exponent - is_low as i64;
    let near_one = x.abs().scaled(-doublings);
    let ratio = (near_one - Long::ONE) / (near_one + Long::ONE);
    let square = ratio * ratio;
    let artanh = ratio + ratio * square * series(square, &INVERSE_ODD_NUMBERS[..22], 1);
    Long::from_integer(doublings) * LN_2 + artanh.scaled(1)
}

pub fn common_logarithm(x: Long) -> Long {
    logarithm(x) * LOG10_E
}

#[inline(never)]
pub fn raised(x: Long, power: Long) -> Long {
    if power.is_zero() {
        return Long::ONE;
    }
    if x.is_zero() {
        return x;
    }
    if power.exponent > HIGHEST_PRODUCT_BITS || !is_whole(power) {
        let sign = if is_whole(power.scaled(-1)) { 0 } else { x.sign };
        return exponential(power * logarithm(x)).with_sign(sign);
    }
    let mut product = x;
    for place in 1..power.exponent {
        product = product * product;
        if power.fraction.high >> (59 - place) & 1 == 1 {
            product = product * x;
        }
    }
    if power.is_negative() { Long::ONE / product } else { product }
}

pub fn is_whole(x: Long) -> bool {
    !x.truncated().is_smaller_than(x)
}

/// The sine of `x` plus so many right angles. The argument is below 2^48.
#[inline(never)]
fn turned_sine(x: Long, right_angles: i64) -> Long {
    let (turns, mut rest) = ((x * FRAC_2_PI).rounded(), x);
    if !turns.is_zero() {
        for part in HALF_PI_PARTS {
            rest = rest - turns * part;
        }
    }
    let (quadrant, square) = (turns.to_integer() + right_angles, -(rest * rest));
    let magnitude = match quadrant & 1 {
        0 => rest + rest * square * series(square, &INVERSE_FACTORIALS[1..28], 2),
        _ => Long::ONE + square * series(square, &INVERSE_FACTORIALS[..29], 2),
    };
    if quadrant & 2 == 0 { magnitude } else { -magnitude }
}

pub fn sine(x: Long) -> Long {
    turned_sine(x, 0)
}

pub fn cosine(x: Long) -> Long {
    turned_sine(x, 1)
}

pub fn tangent(x: Long) -> Long {
    sine(x) / cosine(x)
}

/// The angle of the point `(x, y)`.
#[inline(never)]
pub fn angle(y: Long, x: Long) -> Long {
    if y.is_zero() {
        return if x.is_negative() { PI } else { y };
    }
    let is_steep = x.is_smaller_than(y);
    let (mut tangent, mut angle) = ((if is_steep { x / y } else { y / x }).abs(), Long::ZERO);
    if TAN_PI_12.is_smaller_than(tangent) {
        (tangent, angle) = ((tangent * SQRT_3 - Long::ONE) / (tangent + SQRT_3), FRAC_PI_6);
    }
    let square = -(tangent * tangent);
    angle = angle + tangent + tangent * square * series(square, &INVERSE_ODD_NUMBERS, 1);
    if is_steep {
        angle = PI.scaled(-1) - angle;
    }
    (if x.is_negative() { PI - angle } else { angle }).with_sign(y.sign)
}

pub fn arctangent(x: Long) -> Long {
    angle(x, Long::ONE)
}

/// The third side of a right triangle whose hypotenuse is 1.
fn other_side(x: Long) -> Long {
    square_root((Long::ONE - x) * (Long::ONE + x))
}

pub fn arcsine(x: Long) -> Long {
    angle(x, other_side(x))
}

pub fn arccosine(x: Long) -> Long {
    angle(other_side(x), x)
}

pub fn hyperbolic_sine(x: Long) -> Long {
    let less_one = exponential_less_one(x.abs());
    (less_one + less_one / (less_one + Long::ONE)).scaled(-1).with_sign(x.sign)
}

pub fn hyperbolic_cosine(x: Long) -> Long {
    let power = exponential(x.abs());
    (power + Long::ONE / power).scaled(-1)
}

pub fn hyperbolic_tangent(x: Long) -> Long {
    let less_one = exponential_less_one(x.abs().scaled(1));
    (less_one / (less_one + Long::TWO)).with_sign(x.sign)
}
