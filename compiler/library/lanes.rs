//! The methods of `Vector` that take several instructions.

use crate::cray::{Lanes, VECTOR_LENGTH, Vector};
use crate::float::{BIAS, FIXING_BIAS};

impl<T> Vector<T> {
    /// Adds the last half of the lanes to the first, until one is left.
    pub fn sum(self) -> T {
        let mut room: [T; VECTOR_LENGTH];
        self.store(&mut room, 0);
        let mut left = self.lanes().count();
        while left > 1 {
            let half = Lanes::new(left >> 1);
            left -= half.count();
            (half.load(&room, 0) + half.load(&room, left)).store(&mut room, 0);
        }
        room[0]
    }

    #[intrinsic(vector_retype)]
    fn as_f64(self) -> Vector<f64> {}
}

impl Vector<i64> {
    pub fn to_f64(self) -> Vector<f64> {
        debug_assert!(
            ((self + (1 << 46)).as_u64() >> 47).nonzero_mask() == 0,
            "a lane of `to_f64` has more than 46 bits"
        );
        (self + FIXING_BIAS).as_f64() - f64 { word: FIXING_BIAS }
    }
}

impl Vector<f64> {
    pub fn abs(self) -> Self {
        (self.as_i64() & i64::MAX).as_f64()
    }

    /// Newton's method, from the power of two that has half the exponent.
    pub fn sqrt(self) -> Self {
        debug_assert!(self.negative_mask() == 0, "the square root of a negative number");
        let zeros = self.zero_mask();
        let square = self.lanes().splat(1.0).merge(zeros, self);
        let mut root = ((square.as_u64() >> 49 << 48) + ((BIAS as u64 / 2 + 1) << 48 | 1 << 47)).as_f64();
        for _ in 0..5 {
            root = 0.5 * (root + square / root);
        }
        self.merge(zeros, root)
    }
}
