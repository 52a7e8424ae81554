//! `Cell`. The compiler assumes nothing of what a `&` leads to, so this needs no help from it.

use crate::intrinsics::mutable;
use crate::mem;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell<T> {
    value: T,
}

impl<T> Cell<T> {
    pub fn new(value: T) -> Self {
        Cell { value }
    }
    pub fn get(&self) -> T
    where
        T: Copy,
    {
        self.value
    }
    pub fn set(&self, value: T) {
        *mutable(&self.value) = value;
    }
    pub fn replace(&self, value: T) -> T {
        mem::replace(mutable(&self.value), value)
    }
    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.replace(T::default())
    }
    pub fn update(&self, f: impl FnOnce(T) -> T)
    where
        T: Copy,
    {
        self.set(f(self.value));
    }
    pub fn into_inner(self) -> T {
        self.value
    }
}
