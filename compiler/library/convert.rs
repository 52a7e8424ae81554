//! Conversions.

use crate::intrinsics::is_signed;
use crate::marker::Integer;
use crate::num::TryFromIntError;

pub trait From<T> {
    fn from(value: T) -> Self;
}
pub trait Into<T> {
    fn into(self) -> T;
}
pub trait TryFrom<T> {
    type Error;
    fn try_from(value: T) -> Result<Self, Self::Error>;
}
pub trait TryInto<T> {
    type Error;
    fn try_into(self) -> Result<T, Self::Error>;
}

/// Whether another integer type holds every value of this one, by a rule of the compiler's.
trait Widens<T> {}

impl<T> From<T> for T {
    #[intrinsic(same)]
    fn from(value: T) -> T {}
}
impl<T: Widens<U>, U: Integer> From<T> for U {
    #[intrinsic(cast)]
    fn from(value: T) -> U {}
}
impl From<u8> for char {
    #[intrinsic(cast)]
    fn from(value: u8) -> char {}
}
impl<T, U: From<T>> Into<U> for T {
    fn into(self) -> U {
        U::from(self)
    }
}

impl<T: Integer, U: Integer> TryFrom<T> for U {
    type Error = TryFromIntError;
    fn try_from(value: T) -> Result<U, TryFromIntError> {
        if fits::<T, U>(value) {
            Ok(value as U)
        } else {
            Err(TryFromIntError(()))
        }
    }
}
impl<T: Copy, const N: usize> TryFrom<&[T]> for [T; N] {
    type Error = crate::array::TryFromSliceError;
    fn try_from(slice: &[T]) -> Result<Self, Self::Error> {
        if slice.len() != N {
            return Err(crate::array::TryFromSliceError(()));
        }
        Ok(crate::array::from_fn(|at| slice[at]))
    }
}
impl<T, U: TryFrom<T>> TryInto<U> for T {
    type Error = U::Error;
    fn try_into(self) -> Result<U, U::Error> {
        U::try_from(self)
    }
}

fn fits<T: Integer, U: Integer>(value: T) -> bool {
    if value < 0 {
        if is_signed::<U>() {
            value as i64 >= U::MIN as i64
        } else {
            false
        }
    } else {
        value as u64 <= U::MAX as u64
    }
}

pub trait AsRef<T> {
    fn as_ref(&self) -> &T;
}
pub trait AsMut<T> {
    fn as_mut(&mut self) -> &mut T;
}

impl<T, U: AsRef<T>> AsRef<T> for &U {
    fn as_ref(&self) -> &T {
        U::as_ref(*self)
    }
}
impl<T> AsRef<[T]> for [T] {
    fn as_ref(&self) -> &[T] {
        self
    }
}
impl<T, const N: usize> AsRef<[T]> for [T; N] {
    fn as_ref(&self) -> &[T] {
        self
    }
}
impl<T, const N: usize> AsMut<[T]> for [T; N] {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}
impl AsRef<str> for str {
    fn as_ref(&self) -> &str {
        self
    }
}
impl AsRef<[u8]> for str {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infallible {}

pub fn identity<T>(value: T) -> T {
    value
}
