//! `Hash`, which can be derived and named in bounds. Nothing here hashes.

use crate::marker::Primitive;

pub trait Hash {}
impl<T: Primitive> Hash for T {}
impl<T: Hash> Hash for &T {}
impl<T: Hash, const N: usize> Hash for [T; N] {}
impl<T: Hash> Hash for [T] {}
impl Hash for str {}
