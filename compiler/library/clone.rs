//! `Clone`.

use crate::marker::Primitive;

pub trait Clone {
    fn clone(&self) -> Self;
    fn clone_from(&mut self, source: &Self) {
        *self = source.clone();
    }
}

impl<T: Primitive> Clone for T {
    fn clone(&self) -> T {
        *self
    }
}
impl<T> Clone for &T {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T: Clone, const N: usize> Clone for [T; N] {
    fn clone(&self) -> Self {
        crate::array::from_fn(|at| self[at].clone())
    }
}
