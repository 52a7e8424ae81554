//! Vectors of floats. Natively they are IEEE's, so their last bits differ from the Cray's.

use std::ops::{Add, Div, DivAssign, Mul, MulAssign, Neg, Sub};

use super::vector::sealed::Bits;
use super::{Lane, Vector, WideLane};

impl Bits for f64 {
    /// The Cray has no negative zero, and adding zero does away with it.
    #[inline]
    fn to_bits(self) -> u64 {
        f64::to_bits(self + 0.0)
    }

    #[inline]
    fn from_bits(bits: u64) -> Self {
        f64::from_bits(bits)
    }

    #[inline]
    fn sum(left: u64, right: u64) -> u64 {
        (f64::from_bits(left) + f64::from_bits(right)).to_bits()
    }

    #[inline]
    fn difference(left: u64, right: u64) -> u64 {
        (f64::from_bits(left) - f64::from_bits(right)).to_bits()
    }
}

impl Lane for f64 {}
impl WideLane for f64 {}

impl Vector<i64> {
    /// Each lane as a float. It must be from -2^46 up to 2^46.
    #[inline]
    pub fn to_f64(self) -> Vector<f64> {
        self.lanes().build(|lane| {
            let integer = self.get(lane);
            assert!((-1 << 46..1 << 46).contains(&integer), "lane out of range");
            (integer as f64).to_bits()
        })
    }
}

impl Vector<f64> {
    /// The magnitude of each lane.
    #[inline]
    pub fn abs(self) -> Self {
        self.map(|lane| self.get(lane).abs())
    }

    /// The square root of each lane, of which none may be negative.
    ///
    /// ```
    /// use ironmate_machine::cray::Lanes;
    ///
    /// let sides = Lanes::new(2).load(&[3.0, -4.0], 0);
    /// assert_eq!((sides * sides).sqrt().sum(), 7.0);
    /// assert_eq!((1.0 - 12.0 / sides).abs().get(1), 4.0);
    /// ```
    #[inline]
    pub fn sqrt(self) -> Self {
        self.map(|lane| self.get(lane).sqrt())
    }

    #[inline]
    fn map(self, value: impl Fn(usize) -> f64) -> Self {
        self.lanes().build(|lane| {
            let value = value(lane);
            assert!(value.is_finite(), "a lane has no finite value");
            value.to_bits()
        })
    }
}

impl Neg for Vector<f64> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        0.0 - self
    }
}

macro_rules! products {
    ($($operator:ident $method:ident, $assign:ident $assign_method:ident;)*) => {$(
        impl $operator for Vector<f64> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                assert_eq!(self.lanes(), other.lanes(), "operands of different lengths");
                self.map(|lane| self.get(lane).$method(other.get(lane)))
            }
        }

        impl $operator<f64> for Vector<f64> {
            type Output = Self;

            #[inline]
            fn $method(self, scalar: f64) -> Self {
                self.$method(self.lanes().splat(scalar))
            }
        }

        impl<Other> $assign<Other> for Vector<f64>
        where
            Self: $operator<Other, Output = Self>,
        {
            #[inline]
            fn $assign_method(&mut self, other: Other) {
                *self = $operator::$method(*self, other);
            }
        }
    )*};
}

products! {
    Mul mul, MulAssign mul_assign;
    Div div, DivAssign div_assign;
}

macro_rules! scalar_on_the_left {
    ($($operator:ident $method:ident)*) => {$(
        impl $operator<Vector<f64>> for f64 {
            type Output = Vector<f64>;

            #[inline]
            fn $method(self, vector: Vector<f64>) -> Vector<f64> {
                vector.lanes().splat(self).$method(vector)
            }
        }
    )*};
}

scalar_on_the_left!(Add add Sub sub Mul mul Div div);
