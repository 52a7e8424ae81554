//! Arrays. Most of their methods are those of slices.

use crate::adapters::Copied;
use crate::intrinsics::{element, zeroed};
use crate::slice::Iter;

pub fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(f: F) -> [T; N] {
    let mut array: [T; N] = zeroed();
    for at in 0..N {
        array[at] = f(at);
    }
    array
}

/// What `for` iterates over, given an array that cannot change meanwhile.
fn values<T, const N: usize>(array: &[T; N]) -> Copied<Iter<T>> {
    Copied(array.iter())
}

impl<T, const N: usize> [T; N] {
    pub fn map<F: FnMut(T) -> U, U>(self, f: F) -> [U; N] {
        from_fn(|at| f(self[at]))
    }
    pub fn as_slice(&self) -> &[T] {
        self
    }
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }
}

#[derive(Clone)]
pub struct IntoIter<T, const N: usize> {
    front: usize,
    back: usize,
    elements: [T; N],
}

impl<T, const N: usize> Iterator for IntoIter<T, N> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        if self.front >= self.back {
            return None;
        }
        let item = *element(&self.elements, self.front);
        self.front += 1;
        Some(item)
    }
}
impl<T, const N: usize> DoubleEndedIterator for IntoIter<T, N> {
    fn next_back(&mut self) -> Option<T> {
        if self.front >= self.back {
            return None;
        }
        self.back -= 1;
        Some(*element(&self.elements, self.back))
    }
}
impl<T, const N: usize> ExactSizeIterator for IntoIter<T, N> {
    fn len(&self) -> usize {
        self.back - self.front
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TryFromSliceError(());
