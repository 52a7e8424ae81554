//! Cray floating point: a sign, a 15-bit exponent and a 48-bit fraction with no hidden bit.
//!
//! Modelled to the bit: add, and multiply with its truncated pyramid of partial products.
//! Not modelled: the reciprocal unit's table and iterations. Ours is the true reciprocal cut to
//! the same 33 bits, so its last bit or two can differ from the hardware's.

const SIGN: u64 = 1 << 63;
const FRACTION: u64 = (1 << 48) - 1;
const NORMAL_BIT: u64 = 1 << 47;
const BIAS: i64 = 0o40000;
const LEAST_EXPONENT: i64 = 0o20000;
const OVERFLOW_EXPONENT: i64 = 0o60000;

/// 0.75 x 2^48, 0.5, 1, 2 and 4: the constants of 071i30 to 071i70.
pub(super) const CONSTANTS: [u64; 5] = [
    pack(0, BIAS + 48, 3 << 46),
    pack(0, BIAS, NORMAL_BIT),
    pack(0, BIAS + 1, NORMAL_BIT),
    pack(0, BIAS + 2, NORMAL_BIT),
    pack(0, BIAS + 3, NORMAL_BIT),
];

/// What a floating-point unit gives.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// The result.
    pub word: u64,
    /// Whether the result or an operand is out of range, which after `EFI` is a fault.
    pub overflowed: bool,
}

impl Outcome {
    const fn in_range(word: u64) -> Self {
        Self {
            word,
            overflowed: false,
        }
    }

    fn overflow(sign: u64, fraction: u64) -> Self {
        Self {
            word: pack(sign, OVERFLOW_EXPONENT, fraction),
            overflowed: true,
        }
    }
}

/// The four multiplies: `*F`, `*H`, `*R` and `*I`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// Truncated to 48 bits.
    Full,
    /// Rounded to 29 bits.
    Half,
    /// Rounded to 48 bits.
    Rounded,
    /// Two less the product, for a number and its approximate reciprocal.
    Iteration,
}

const fn pack(sign: u64, exponent: i64, fraction: u64) -> u64 {
    sign | (exponent as u64) << 48 | fraction
}

fn exponent(word: u64) -> i64 {
    (word >> 48 & 0x7fff) as i64
}

/// An integer as `+FAk` presents it.
pub(super) fn unnormalised(integer: i64) -> u64 {
    pack(integer as u64 & SIGN, BIAS + 48, integer.unsigned_abs())
}

/// The nearest Cray number. None for what a normal `f64` cannot hold.
pub fn from_f64(value: f64) -> Option<u64> {
    if value == 0.0 {
        return Some(0);
    }
    let bits = value.is_normal().then_some(value.to_bits())?;
    let significand = bits & ((1 << 52) - 1) | 1 << 52;
    let rounded = (significand + 16) >> 5;
    let carry = rounded >> 48;
    let exponent = (bits >> 52 & 0x7ff) as i64 - 1022 + carry as i64;
    Some(pack(bits & SIGN, BIAS + exponent, rounded >> carry))
}

/// The value of a Cray number. It is exact, unless it is beyond the range of an `f64`.
pub fn to_f64(word: u64) -> f64 {
    let half_scale = (exponent(word) - BIAS - 48) as f64 / 2.0;
    let magnitude = match word & FRACTION {
        0 => 0.0,
        fraction => fraction as f64 * half_scale.floor().exp2() * half_scale.ceil().exp2(),
    };
    f64::from_bits(word & SIGN | magnitude.to_bits())
}

/// `+F`.
pub fn add(a: u64, b: u64) -> Outcome {
    let larger = exponent(a).max(exponent(b));
    // There is no guard bit: what is shifted out is lost.
    let aligned = |word: u64| {
        let magnitude = (word & FRACTION).unbounded_shr((larger - exponent(word)) as u32) as i64;
        if word & SIGN == 0 {
            magnitude
        } else {
            -magnitude
        }
    };
    let sum = aligned(a) + aligned(b);
    let (sign, magnitude) = (sum as u64 & SIGN, sum.unsigned_abs());
    let fraction = magnitude.unbounded_shl(magnitude.leading_zeros()) >> 16;
    let exponent = larger + 16 - i64::from(magnitude.leading_zeros());
    if larger.max(exponent) >= OVERFLOW_EXPONENT {
        Outcome::overflow(sign, fraction)
    } else if sum == 0 || exponent < LEAST_EXPONENT {
        Outcome::in_range(0)
    } else {
        Outcome::in_range(pack(sign, exponent, fraction))
    }
}

/// `-F`.
pub fn subtract(a: u64, b: u64) -> Outcome {
    add(a, b ^ SIGN)
}

/// `*F`, `*H`, `*R` or `*I`.
pub fn multiply(a: u64, b: u64, kind: Product) -> Outcome {
    let sum = pyramid(a & FRACTION, b & FRACTION);
    // The constants make up, on average, for the columns that the pyramid lacks.
    let product = match kind {
        Product::Full => sum + 9,
        Product::Rounded => sum + 105,
        Product::Half => sum + 9 + (3 << 24),
        Product::Iteration => 198_u64.wrapping_sub(sum),
    } & ((1 << 56) - 1);
    let kept = if kind == Product::Half { !0 << 19 } else { !0 };
    let sign = (a ^ b) & SIGN;
    let (ea, eb) = (exponent(a), exponent(b));
    match (ea, eb) {
        // Two zero exponents ask for an integer product, which is not normalised.
        (0, 0) => return Outcome::in_range(sign | product >> 8 & kept),
        (0, _) | (_, 0) => return Outcome::in_range(0),
        _ => {}
    }
    let shortfall = 1 - (product >> 55);
    let fraction = product >> (8 - shortfall) & kept;
    let exponent = ea + eb - BIAS;
    if exponent.max(ea).max(eb) >= OVERFLOW_EXPONENT {
        Outcome::overflow(sign, fraction)
    } else if exponent < LEAST_EXPONENT {
        Outcome::in_range(0)
    } else {
        Outcome::in_range(pack(sign, exponent - shortfall as i64, fraction))
    }
}

/// The sum of the partial products, each without its low 40 bits.
fn pyramid(a: u64, b: u64) -> u64 {
    // Rows from here up lose nothing, so one multiplication sums them.
    let first_exact = 40_u32.saturating_sub(a.trailing_zeros());
    let exact_rows = b >> first_exact << first_exact;
    let mut sum = ((u128::from(a) * u128::from(exact_rows)) >> 40) as u64;
    let mut rows = b ^ exact_rows;
    while rows != 0 {
        sum += a >> (40 - rows.trailing_zeros());
        rows &= rows - 1;
    }
    sum
}

/// `/H`. The operand is taken to be normalised, as the hardware takes it.
pub fn reciprocal(word: u64) -> Outcome {
    let quotient = ((1 << 95) - 1) / u128::from(word & FRACTION | NORMAL_BIT);
    let fraction = quotient as u64 & !0 << 15;
    match exponent(word) {
        exponent if (LEAST_EXPONENT + 2..OVERFLOW_EXPONENT).contains(&exponent) => {
            Outcome::in_range(pack(word & SIGN, 2 * BIAS + 1 - exponent, fraction))
        }
        _ => Outcome::overflow(word & SIGN, fraction),
    }
}
