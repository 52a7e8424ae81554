//! The elementary functions of `f64`. Each reduces its argument and sums a series.
//!
//! A subtraction has no guard bit, so those that cancel are arranged to lose none.

use crate::consts::*;
use crate::float::{compose, exponent, fraction, scaled};

/// The leading parts have trailing zeros, so that their multiples are exact.
const LN_2_PARTS: [f64; 2] = [0.6931471803691238, 1.9082149292705877e-10];
const HALF_PI_PARTS: [f64; 3] = [1.570796251296997, 7.549789415861596e-8, 5.390302858158119e-15];
const SQRT_3: f64 = 1.7320508075688772;

/// The largest argument of `exp` whose result the machine can hold.
const MOST_LOGARITHM: f64 = 5677.0;

impl f64 {
    /// The nearest number to the true root.
    pub fn sqrt(self) -> f64 {
        assert!(self >= 0.0, "the square root of a negative number");
        root(self)
    }

    pub fn cbrt(self) -> f64 {
        if self == 0.0 {
            return self;
        }
        let guess = exponential(logarithm(self.abs()) / 3.0).copysign(self);
        guess + (self / (guess * guess) - guess) / 3.0
    }

    pub fn hypot(self, other: f64) -> f64 {
        root(self * self + other * other)
    }

    pub fn powi(self, power: i32) -> f64 {
        let product = raised(self, (power as i64).abs());
        if power < 0 { 1.0 / product } else { product }
    }

    pub fn powf(self, power: f64) -> f64 {
        if power.fract() == 0.0 && (power.abs() <= 64.0 || self < 0.0) {
            let product = raised(self, power.abs() as i64);
            return if power < 0.0 { 1.0 / product } else { product };
        }
        if self == 0.0 && power > 0.0 {
            return self;
        }
        if power == 0.5 { self.sqrt() } else { (self.ln() * power).exp() }
    }

    pub fn exp(self) -> f64 {
        assert!(self <= MOST_LOGARITHM, "floating-point overflow");
        exponential(self)
    }

    pub fn exp2(self) -> f64 {
        assert!(self < 8190.0, "floating-point overflow");
        scaled(exponential(self.fract() * LN_2), self.max(-9000.0) as i64)
    }

    pub fn exp_m1(self) -> f64 {
        if self.abs() < 0.35 { exponential_less_one(self) } else { self.exp() - 1.0 }
    }

    pub fn ln(self) -> f64 {
        assert!(self > 0.0, "the logarithm of a number that is not positive");
        logarithm(self)
    }

    pub fn ln_1p(self) -> f64 {
        if self.abs() < 0.29 { twice_artanh(self / (2.0 + self)) } else { (1.0 + self).ln() }
    }

    pub fn log2(self) -> f64 {
        let logarithm = self.ln() * LOG2_E;
        if fraction(self) == 1 << 47 { logarithm.round() } else { logarithm }
    }

    pub fn log10(self) -> f64 {
        let logarithm = self.ln() * LOG10_E;
        let whole = logarithm.round();
        let is_power = whole >= 0.0 && whole <= 20.0 && raised(10.0, whole as i64) == self;
        if is_power { whole } else { logarithm }
    }

    pub fn log(self, base: f64) -> f64 {
        self.ln() / base.ln()
    }

    pub fn sin(self) -> f64 {
        sine(self, 0)
    }

    pub fn cos(self) -> f64 {
        sine(self, 1)
    }

    pub fn sin_cos(self) -> (f64, f64) {
        (self.sin(), self.cos())
    }

    pub fn tan(self) -> f64 {
        self.sin() / self.cos()
    }

    pub fn asin(self) -> f64 {
        self.atan2(self.other_side())
    }

    pub fn acos(self) -> f64 {
        self.other_side().atan2(self)
    }

    /// The third side of a right triangle whose hypotenuse is 1.
    fn other_side(self) -> f64 {
        assert!(self.abs() <= 1.0, "a sine or cosine outside -1 to 1");
        root((0.5 - self.abs() + 0.5) * (1.0 + self.abs()))
    }

    pub fn atan(self) -> f64 {
        angle(self, 1.0)
    }

    pub fn atan2(self, other: f64) -> f64 {
        angle(self, other)
    }

    pub fn sinh(self) -> f64 {
        let less_one = self.abs().exp_m1();
        (0.5 * (less_one + less_one / (less_one + 1.0))).copysign(self)
    }

    pub fn cosh(self) -> f64 {
        let power = self.abs().exp();
        0.5 * (power + 1.0 / power)
    }

    pub fn tanh(self) -> f64 {
        if self.abs() > 20.0 {
            return self.signum();
        }
        let less_one = (2.0 * self.abs()).exp_m1();
        (less_one / (less_one + 2.0)).copysign(self)
    }
}

/// Three steps of Newton's method, and then the last bits from the exact remainder.
#[outline]
fn root(x: f64) -> f64 {
    if x == 0.0 {
        return x;
    }
    let odd = exponent(x) & 1;
    let square = compose(-odd, fraction(x));
    let mut guess = 0.34314 + 0.68629 * square;
    for _ in 0..3 {
        guess = 0.5 * (guess + square / guess);
    }
    let mut root = scaled(guess, 48) as i64;
    let mut remainder = ((fraction(x) << (48 - odd)) as i64).wrapping_sub(root.wrapping_mul(root));
    while remainder > root {
        remainder -= 2 * root + 1;
        root += 1;
    }
    while remainder <= -root {
        root -= 1;
        remainder += 2 * root + 1;
    }
    scaled(root as f64, ((exponent(x) + odd) >> 1) - 48)
}

#[outline]
fn raised(mut base: f64, mut power: i64) -> f64 {
    let mut product = 1.0;
    loop {
        if power & 1 == 1 {
            product *= base;
        }
        power >>= 1;
        if power == 0 {
            return product;
        }
        base *= base;
    }
}

/// Horner's rule. The highest power comes first.
fn polynomial<const N: usize>(x: f64, coefficients: &[f64; N]) -> f64 {
    let mut sum = coefficients[0];
    for term in 1..N {
        sum = sum * x + coefficients[term];
    }
    sum
}

/// For an argument of up to about ln 2 / 2.
#[outline]
fn exponential_less_one(x: f64) -> f64 {
    const TERMS: [f64; 11] = [2.08767569878681e-9, 2.505210838544172e-8, 2.755731922398589e-7, 2.7557319223985893e-6, 2.48015873015873e-5, 0.0001984126984126984, 0.001388888888888889, 0.008333333333333333, 0.041666666666666664, 0.16666666666666666, 0.5];
    x + x * x * polynomial(x, &TERMS)
}

#[outline]
fn exponential(x: f64) -> f64 {
    if x < -MOST_LOGARITHM {
        return 0.0;
    }
    let doublings = (x * LOG2_E).round();
    let half = 0.5 * doublings * LN_2_PARTS[0];
    let rest = x - half - half - doublings * LN_2_PARTS[1];
    scaled(1.0 + exponential_less_one(rest), doublings as i64)
}

/// The logarithm of `(1 + x) / (1 - x)`, for an argument of up to about 0.17.
#[outline]
fn twice_artanh(x: f64) -> f64 {
    const TERMS: [f64; 9] = [0.10526315789473684, 0.11764705882352941, 0.13333333333333333, 0.15384615384615385, 0.18181818181818182, 0.2222222222222222, 0.2857142857142857, 0.4, 0.6666666666666666];
    2.0 * x + x * x * x * polynomial(x * x, &TERMS)
}

#[outline]
fn logarithm(x: f64) -> f64 {
    let is_low = (compose(0, fraction(x)) < FRAC_1_SQRT_2) as i64;
    let (near_one, doublings) = (compose(is_low, fraction(x)), (exponent(x) - is_low) as f64);
    let rest = twice_artanh((near_one - 0.5 - 0.5) / (near_one + 1.0));
    doublings * LN_2_PARTS[1] + rest + doublings * LN_2_PARTS[0]
}

/// The sine of `x` plus so many right angles.
#[outline]
fn sine(x: f64, right_angles: i64) -> f64 {
    const SINE: [f64; 7] = [-7.647163731819816e-13, 1.6059043836821613e-10, -2.505210838544172e-8, 2.7557319223985893e-6, -0.0001984126984126984, 0.008333333333333333, -0.16666666666666666];
    const COSINE: [f64; 8] = [4.779477332387385e-14, -1.1470745597729725e-11, 2.08767569878681e-9, -2.755731922398589e-7, 2.48015873015873e-5, -0.001388888888888889, 0.041666666666666664, -0.5];
    assert!(exponent(x) <= 40, "the angle is too large to have a sine");
    let turns = (x * FRAC_2_PI).round();
    let half = 0.5 * turns * HALF_PI_PARTS[0];
    let rest = x - half - half - turns * HALF_PI_PARTS[1] - turns * HALF_PI_PARTS[2];
    let (quadrant, square) = (turns as i64 + right_angles, rest * rest);
    let magnitude = match quadrant & 1 {
        0 => rest + rest * square * polynomial(square, &SINE),
        _ => 1.0 + square * polynomial(square, &COSINE),
    };
    if quadrant & 2 == 0 { magnitude } else { -magnitude }
}

/// The angle of the point `(x, y)`.
#[outline]
fn angle(y: f64, x: f64) -> f64 {
    const TERMS: [f64; 12] = [0.04, -0.043478260869565216, 0.047619047619047616, -0.05263157894736842, 0.058823529411764705, -0.06666666666666667, 0.07692307692307693, -0.09090909090909091, 0.1111111111111111, -0.14285714285714285, 0.2, -0.3333333333333333];
    if y == 0.0 {
        return if x < 0.0 { PI } else { 0.0 };
    }
    let (mut tangent, mut angle) = (y.abs().min(x.abs()) / y.abs().max(x.abs()), 0.0);
    if tangent > 0.268 {
        (tangent, angle) = ((tangent * SQRT_3 - 1.0) / (tangent + SQRT_3), FRAC_PI_6);
    }
    let square = tangent * tangent;
    angle += tangent + tangent * square * polynomial(square, &TERMS);
    if y.abs() > x.abs() {
        angle = FRAC_PI_2 - angle;
    }
    (if x < 0.0 { PI - angle } else { angle }).copysign(y)
}
