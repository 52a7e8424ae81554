//! Vectors as values. Each operation is one instruction, once its address and length are set up.

use std::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl,
    ShlAssign, Shr, ShrAssign, Sub, SubAssign,
};

use super::VECTOR_LENGTH;

pub(super) mod sealed {
    pub trait Bits: Copy {
        fn to_bits(self) -> u64;
        fn from_bits(bits: u64) -> Self;

        #[inline]
        fn sum(left: u64, right: u64) -> u64 {
            left.wrapping_add(right)
        }

        #[inline]
        fn difference(left: u64, right: u64) -> u64 {
            left.wrapping_sub(right)
        }
    }

    pub trait Integer: Copy {
        fn to_i32(self) -> i32;
    }
}

/// What a vector can hold: `f64`, `u64`, `i64`, or `i32` of which only the low 24 bits mean anything.
pub trait Lane: sealed::Bits {}

/// A lane whose 64 bits all count, so that it can be tested.
pub trait WideLane: Lane {}

/// A length, an index or a stride: an `i32` or a `usize`.
pub trait LaneIndex: sealed::Integer {}

impl LaneIndex for i32 {}
impl LaneIndex for usize {}

impl sealed::Integer for i32 {
    #[inline]
    fn to_i32(self) -> i32 {
        self
    }
}

impl sealed::Integer for usize {
    #[inline]
    fn to_i32(self) -> i32 {
        i32::try_from(self).expect("index out of range")
    }
}

/// The element that a lane reaches. A negative index becomes a huge one, and is out of bounds.
#[inline]
fn element(start: impl LaneIndex, stride: impl LaneIndex, lane: usize) -> usize {
    (start.to_i32() + lane as i32 * stride.to_i32()) as usize
}

macro_rules! lanes {
    ($($lane:ty),*) => {$(
        impl sealed::Bits for $lane {
            #[inline]
            fn to_bits(self) -> u64 {
                self as u64
            }

            #[inline]
            fn from_bits(bits: u64) -> Self {
                bits as Self
            }
        }

        impl Lane for $lane {}

        impl Sub<Vector<$lane>> for $lane {
            type Output = Vector<$lane>;

            #[inline]
            fn sub(self, vector: Vector<$lane>) -> Vector<$lane> {
                vector.lanes.splat(self) - vector
            }
        }
    )*};
}

lanes!(i32, i64, u64);
impl WideLane for i64 {}
impl WideLane for u64 {}

/// A value for the vector length register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lanes(i32);

impl Lanes {
    /// A length from 1 to 64. An empty list must be branched around: the hardware reads 0 as 64.
    #[inline]
    #[track_caller]
    pub fn new(count: impl LaneIndex) -> Self {
        let count = count.to_i32();
        assert!((1..=64).contains(&count), "vector length {count}");
        Self(count)
    }

    /// The length, which is 0 for a compressed index that found nothing.
    #[inline]
    pub fn count(self) -> i32 {
        self.0
    }

    /// The length as a `usize`.
    #[inline]
    #[expect(clippy::len_without_is_empty, reason = "a length is no collection")]
    pub fn len(self) -> usize {
        self.0 as usize
    }

    /// `table[start]`, `table[start + 1]` and so on, of a `Table`, an array or a slice.
    #[inline]
    pub fn load<T: Lane>(self, table: &[T], start: impl LaneIndex) -> Vector<T> {
        self.load_strided(table, start, 1)
    }

    /// `table[start]`, `table[start + stride]` and so on. The stride may be negative.
    #[inline]
    pub fn load_strided<T: Lane>(
        self,
        table: &[T],
        start: impl LaneIndex,
        stride: impl LaneIndex,
    ) -> Vector<T> {
        self.build(|lane| table[element(start, stride, lane)].to_bits())
    }

    /// `value` in every lane.
    #[inline]
    pub fn splat<T: Lane>(self, value: T) -> Vector<T> {
        self.build(|_| value.to_bits())
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        assert!(self.0 > 0, "operation on an empty vector");
        0..self.0 as usize
    }

    #[inline]
    pub(super) fn build<T: Lane>(self, bits: impl Fn(usize) -> u64) -> Vector<T> {
        let mut elements = [T::from_bits(0); VECTOR_LENGTH];
        for lane in self.range() {
            elements[lane] = T::from_bits(bits(lane));
        }
        Vector {
            lanes: self,
            elements,
        }
    }
}

/// A V register, and the length that it was computed under.
///
/// `+`, `-`, `&`, `|` and `^` take a vector of the same length or a scalar. They wrap, but in a
/// checked guest an `i32` lane that outgrows 24 bits is a fault. `<<` and `>>` take one count for
/// all lanes. Floats have `+`, `-`, `*`, `/` and negation, with a scalar on either side. In a mask, lane 0 is the top bit.
#[derive(Clone, Copy, Debug)]
pub struct Vector<T = u64> {
    lanes: Lanes,
    elements: [T; VECTOR_LENGTH],
}

impl<T: Lane> Vector<T> {
    /// The length.
    #[inline]
    pub fn lanes(self) -> Lanes {
        self.lanes
    }

    /// One element. This waits until the whole vector has been computed.
    #[inline]
    pub fn get(self, lane: impl LaneIndex) -> T {
        self.elements[self.lanes.range()][lane.to_i32() as usize]
    }

    /// Writes `table[start]`, `table[start + 1]` and so on.
    #[inline]
    pub fn store(self, table: &mut [T], start: impl LaneIndex) {
        self.store_strided(table, start, 1);
    }

    /// Writes `table[start]`, `table[start + stride]` and so on.
    #[inline]
    pub fn store_strided(self, table: &mut [T], start: impl LaneIndex, stride: impl LaneIndex) {
        for lane in self.lanes.range() {
            table[element(start, stride, lane)] = self.elements[lane];
        }
    }

    /// `table[index]` for the index in each lane.
    #[inline]
    pub fn gather<U: Lane>(self, table: &[U]) -> Vector<U> {
        self.gather_from(table, 0)
    }

    /// `table[start + index]` for the index in each lane.
    #[inline]
    pub fn gather_from<U: Lane>(self, table: &[U], start: impl LaneIndex) -> Vector<U> {
        self.lanes
            .build(|lane| table[(start.to_i32() + self.index(lane)) as usize].to_bits())
    }

    /// Writes each lane to `table[index]`. Of equal indices, the last wins.
    #[inline]
    pub fn scatter<I: Lane>(self, table: &mut [T], indices: Vector<I>) {
        assert_eq!(self.lanes, indices.lanes, "operands of different lengths");
        for lane in self.lanes.range() {
            table[indices.index(lane) as usize] = self.elements[lane];
        }
    }

    /// The sum of the lanes. The last half of them is added to the first, until one is left.
    #[inline]
    pub fn sum(mut self) -> T {
        let mut left = self.lanes.range().end;
        while left > 1 {
            let half = left / 2;
            left -= half;
            for lane in 0..half {
                self.elements[lane] = T::from_bits(T::sum(self.bits(lane), self.bits(left + lane)));
            }
        }
        self.elements[0]
    }

    /// This vector where `mask` has a one, and `otherwise` elsewhere.
    #[inline]
    pub fn merge(self, mask: u64, otherwise: Self) -> Self {
        assert_eq!(self.lanes, otherwise.lanes, "operands of different lengths");
        self.lanes.build(|lane| {
            let chosen = if mask & lane_bit(lane) != 0 {
                &self
            } else {
                &otherwise
            };
            chosen.bits(lane)
        })
    }

    #[inline]
    fn bits(&self, lane: usize) -> u64 {
        self.elements[lane].to_bits()
    }

    #[inline]
    fn index(&self, lane: usize) -> i32 {
        i32::try_from(self.bits(lane) as i64).expect("index out of range")
    }
}

/// Defines the mask and the compressed index for each test that the hardware has.
macro_rules! tests {
    ($($what:literal, $mask:ident, $indices:ident, $test:expr;)*) => {$(
        #[doc = concat!("The mask of the lanes that are ", $what, ".")]
        #[inline]
        pub fn $mask(self) -> u64 {
            self.passing($test).fold(0, |mask, lane| mask | lane_bit(lane))
        }

        #[doc = concat!("The numbers of the lanes that are ", $what, ". There may be none.")]
        #[inline]
        pub fn $indices(self) -> Vector {
            Vector::compress(self.passing($test))
        }
    )*};
}

impl<T: WideLane> Vector<T> {
    tests! {
        "zero", zero_mask, zero_indices, |value| value == 0;
        "not zero", nonzero_mask, nonzero_indices, |value| value != 0;
        "negative as `i64`", negative_mask, negative_indices, |value| value < 0;
        "not negative as `i64`", non_negative_mask, non_negative_indices, |value| value >= 0;
    }

    /// The number of ones in each lane.
    #[inline]
    pub fn count_ones(self) -> Self {
        self.lanes.build(|lane| self.bits(lane).count_ones().into())
    }

    /// The same register as `i32`, which every lane must fit. No instruction is needed.
    #[inline]
    pub fn as_i32(self) -> Vector<i32> {
        self.lanes.build(|lane| self.index(lane) as u64)
    }

    /// The same register as `i64`. No instruction is needed.
    #[inline]
    pub fn as_i64(self) -> Vector<i64> {
        self.lanes.build(|lane| self.bits(lane))
    }

    /// The same register as `u64`. No instruction is needed.
    #[inline]
    pub fn as_u64(self) -> Vector {
        self.lanes.build(|lane| self.bits(lane))
    }

    #[inline]
    fn passing(&self, test: impl Fn(i64) -> bool) -> impl Iterator<Item = usize> {
        self.lanes
            .range()
            .filter(move |&lane| test(self.bits(lane) as i64))
    }
}

impl Vector<i32> {
    /// The low 24 bits of each lane, which is its value unless that is negative.
    #[inline]
    pub fn widen(self) -> Vector {
        self.lanes.build(|lane| self.bits(lane) & 0xff_ffff)
    }
}

impl Vector {
    #[inline]
    fn compress(passing: impl Iterator<Item = usize>) -> Self {
        let mut found = Self {
            lanes: Lanes(0),
            elements: [0; VECTOR_LENGTH],
        };
        for lane in passing {
            found.elements[found.lanes.0 as usize] = lane as u64;
            found.lanes.0 += 1;
        }
        found
    }
}

#[inline]
fn lane_bit(lane: usize) -> u64 {
    1 << (VECTOR_LENGTH - 1 - lane)
}

macro_rules! lanewise {
    ($($operator:ident $method:ident, $assign:ident $assign_method:ident, $function:expr;)*) => {$(
        impl<T: Lane> $operator for Vector<T> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                assert_eq!(self.lanes, other.lanes, "operands of different lengths");
                self.lanes.build(|lane| $function(self.bits(lane), other.bits(lane)))
            }
        }

        impl<T: Lane> $operator<T> for Vector<T> {
            type Output = Self;

            #[inline]
            fn $method(self, scalar: T) -> Self {
                self.lanes.build(|lane| $function(self.bits(lane), scalar.to_bits()))
            }
        }

        impl<T: Lane, Other> $assign<Other> for Vector<T>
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

lanewise! {
    Add add, AddAssign add_assign, T::sum;
    Sub sub, SubAssign sub_assign, T::difference;
    BitAnd bitand, BitAndAssign bitand_assign, BitAnd::bitand;
    BitOr bitor, BitOrAssign bitor_assign, BitOr::bitor;
    BitXor bitxor, BitXorAssign bitxor_assign, BitXor::bitxor;
}

impl<T: Lane> Not for Vector<T> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.lanes.build(|lane| !self.bits(lane))
    }
}

impl<T: Lane> Shl<i32> for Vector<T> {
    type Output = Self;

    #[inline]
    fn shl(self, count: i32) -> Self {
        self.lanes.build(|lane| self.bits(lane) << count)
    }
}

impl<T: Lane> ShlAssign<i32> for Vector<T> {
    #[inline]
    fn shl_assign(&mut self, count: i32) {
        *self = *self << count;
    }
}

/// The hardware shifts zeros in, so only `u64` can be shifted right.
impl Shr<i32> for Vector {
    type Output = Self;

    #[inline]
    fn shr(self, count: i32) -> Self {
        self.lanes.build(|lane| self.bits(lane) >> count)
    }
}

impl ShrAssign<i32> for Vector {
    #[inline]
    fn shr_assign(&mut self, count: i32) {
        *self = *self >> count;
    }
}
