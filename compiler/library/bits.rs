//! The integers' limits, and those of their methods that the compiler lowers in place.

use crate::intrinsics::{bits, highest, lowest};
use crate::marker::Integer;

impl<T: Integer> T {
    pub const MIN: T = lowest::<T>();
    pub const MAX: T = highest::<T>();
    pub const BITS: u32 = bits::<T>();

    #[intrinsic(integer_abs)]
    pub fn abs(self) -> T {}
    #[intrinsic(integer_signum)]
    pub fn signum(self) -> T {}
    #[intrinsic(integer_wrapping_neg)]
    pub fn wrapping_neg(self) -> T {}
    #[intrinsic(integer_wrapping_abs)]
    pub fn wrapping_abs(self) -> T {}
    #[intrinsic(integer_min)]
    pub fn min(self, other: T) -> T {}
    #[intrinsic(integer_max)]
    pub fn max(self, other: T) -> T {}
    #[intrinsic(integer_wrapping_add)]
    pub fn wrapping_add(self, other: T) -> T {}
    #[intrinsic(integer_wrapping_sub)]
    pub fn wrapping_sub(self, other: T) -> T {}
    #[intrinsic(integer_wrapping_mul)]
    pub fn wrapping_mul(self, other: T) -> T {}
    #[intrinsic(integer_wrapping_div)]
    pub fn wrapping_div(self, other: T) -> T {}
    #[intrinsic(integer_wrapping_rem)]
    pub fn wrapping_rem(self, other: T) -> T {}
    #[intrinsic(integer_clamp)]
    pub fn clamp(self, low: T, high: T) -> T {}
    #[intrinsic(integer_pow)]
    pub fn pow(self, count: u32) -> T {}
    #[intrinsic(integer_wrapping_shl)]
    pub fn wrapping_shl(self, count: u32) -> T {}
    #[intrinsic(integer_wrapping_shr)]
    pub fn wrapping_shr(self, count: u32) -> T {}
    #[intrinsic(integer_rotate_left)]
    pub fn rotate_left(self, count: u32) -> T {}
    #[intrinsic(integer_rotate_right)]
    pub fn rotate_right(self, count: u32) -> T {}
    #[intrinsic(integer_count_ones)]
    pub fn count_ones(self) -> u32 {}
    #[intrinsic(integer_leading_zeros)]
    pub fn leading_zeros(self) -> u32 {}
    #[intrinsic(integer_trailing_zeros)]
    pub fn trailing_zeros(self) -> u32 {}
}
