//! `Default`.

use crate::intrinsics::zeroed;
use crate::marker::Primitive;

pub trait Default {
    fn default() -> Self;
}

impl<T: Primitive> Default for T {
    fn default() -> T {
        zeroed()
    }
}
impl<T: Default, const N: usize> Default for [T; N] {
    fn default() -> Self {
        crate::array::from_fn(|_| T::default())
    }
}
impl Default for &str {
    fn default() -> Self {
        ""
    }
}
impl<T> Default for &[T] {
    fn default() -> Self {
        &[]
    }
}
impl<T> Default for &mut [T] {
    fn default() -> Self {
        &mut []
    }
}
