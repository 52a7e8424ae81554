//! An oracle for double precision: fixed point with 600 bits after the point, and the schoolbook series.

use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use num_bigint::{BigInt, Sign};

const PLACES: i64 = 600;
const BIAS: i64 = 0o40000;
const FRACTION: u64 = (1 << 48) - 1;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exact(BigInt);

macro_rules! operators {
    ($($name:ident $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl $name for Exact {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($result)
            }
        }
    )*};
}

operators! {
    Add add |a, b| a + b;
    Sub sub |a, b| a - b;
    Mul mul |a, b| a * b / (BigInt::from(1) << PLACES);
    Div div |a, b| (a << PLACES) / b;
    Rem rem |a, b| a % b;
}

impl Neg for Exact {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

pub fn whole(number: i64) -> Exact {
    Exact::new(number, 0)
}

impl Exact {
    /// An integer times a power of two.
    pub fn new(integer: impl Into<BigInt>, doublings: i64) -> Self {
        Self(integer.into() << (PLACES + doublings))
    }

    pub fn from_words([first, second]: [u64; 2]) -> Self {
        let fraction = u128::from(first & FRACTION) << 48 | u128::from(second);
        match (first >> 63, (first >> 48 & 0x7fff) as i64 - BIAS - 96) {
            _ if first == 0 => Self::new(second, 0),
            (0, doublings) => Self::new(fraction, doublings),
            (_, doublings) => -Self::new(fraction, doublings),
        }
    }

    /// The nearest double, or the even one of two.
    pub fn to_words(&self) -> [u64; 2] {
        let (size, bits) = (self.0.magnitude(), self.0.bits());
        if bits == 0 {
            return [0; 2];
        }
        let mut fraction = u128::try_from(size >> (bits - 96)).unwrap();
        let is_tie = size.trailing_zeros() == Some(bits - 97);
        fraction += u128::from(size.bit(bits - 97) && (!is_tie || fraction % 2 == 1));
        let carry = (fraction >> 96) as i64;
        let (sign, exponent) = (
            self.0.sign() == Sign::Minus,
            BIAS + bits as i64 - PLACES + carry,
        );
        let first =
            u64::from(sign) << 63 | (exponent as u64) << 48 | (fraction >> carry >> 48) as u64;
        [first, fraction as u64 & FRACTION]
    }

    /// How far a result is from this, in thousandths of the last place of a double.
    pub fn error_of(&self, result: Self) -> BigInt {
        ((result - self.clone()).abs().0 * 1000) >> self.0.bits().saturating_sub(96)
    }

    pub fn abs(self) -> Self {
        self.clone().max(-self)
    }

    pub fn trunc(self) -> Self {
        self.clone() - self % whole(1)
    }

    pub fn sqrt(self) -> Self {
        Self((self.0 << PLACES).sqrt())
    }

    /// The sum of terms that are each the last times `x`, and times a ratio of integers.
    fn series(first: Self, x: &Self, ratio: impl Fn(i64) -> (i64, i64)) -> Self {
        let (mut sum, mut term) = (whole(0), first);
        for (above, below) in (1..).map(ratio) {
            if term == whole(0) {
                break;
            }
            sum = sum + term.clone();
            term = Self((term * x.clone()).0 * above / below);
        }
        sum
    }

    pub fn exp(self) -> Self {
        let root = Self::series(whole(1), &(self / whole(1 << 20)), |n| (1, n));
        (0..20).fold(root, |power, _| power.clone() * power)
    }

    pub fn ln(self) -> Self {
        let excess = (0..24).fold(self, |root, _| root.sqrt()) - whole(1);
        Self::series(excess.clone(), &excess, |n| (-n, n + 1)) * whole(1 << 24)
    }

    pub fn atan(self) -> Self {
        let bisected = |x: Self, _| x.clone() / (whole(1) + (whole(1) + x.clone() * x).sqrt());
        let x = (0..8).fold(self, bisected);
        Self::series(x.clone(), &(x.clone() * x), |n| (1 - 2 * n, 2 * n + 1)) * whole(1 << 8)
    }

    pub fn pi() -> Self {
        whole(1).atan() * whole(4)
    }

    pub fn sin(self) -> Self {
        let x = self % (Self::pi() * whole(2));
        Self::series(x.clone(), &(x.clone() * x), |n| (-1, 2 * n * (2 * n + 1)))
    }

    pub fn cos(self) -> Self {
        (self + Self::pi() / whole(2)).sin()
    }
}
