//! Comparison and order.

use self::Ordering::{Equal, Greater, Less};
use crate::marker::Primitive;

pub trait PartialEq<Rhs = Self> {
    fn eq(&self, other: &Rhs) -> bool;
    fn ne(&self, other: &Rhs) -> bool {
        !PartialEq::eq(self, other)
    }
}

pub trait Eq: PartialEq {}

pub trait PartialOrd<Rhs = Self>: PartialEq<Rhs> {
    fn partial_cmp(&self, other: &Rhs) -> Option<Ordering>;
    fn lt(&self, other: &Rhs) -> bool {
        matches!(self.partial_cmp(other), Some(Less))
    }
    fn le(&self, other: &Rhs) -> bool {
        matches!(self.partial_cmp(other), Some(Less | Equal))
    }
    fn gt(&self, other: &Rhs) -> bool {
        matches!(self.partial_cmp(other), Some(Greater))
    }
    fn ge(&self, other: &Rhs) -> bool {
        matches!(self.partial_cmp(other), Some(Greater | Equal))
    }
}

pub trait Ord: Eq + PartialOrd {
    fn cmp(&self, other: &Self) -> Ordering;
    fn max(self, other: Self) -> Self {
        if other < self { self } else { other }
    }
    fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }
    fn clamp(self, low: Self, high: Self) -> Self {
        assert!(low <= high, "the minimum of `clamp` is above its maximum");
        if self < low {
            low
        } else if self > high {
            high
        } else {
            self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ordering {
    Less = -1,
    Equal = 0,
    Greater = 1,
}

impl Ordering {
    pub fn is_eq(self) -> bool {
        self == Equal
    }
    pub fn is_ne(self) -> bool {
        self != Equal
    }
    pub fn is_lt(self) -> bool {
        self == Less
    }
    pub fn is_le(self) -> bool {
        self != Greater
    }
    pub fn is_gt(self) -> bool {
        self == Greater
    }
    pub fn is_ge(self) -> bool {
        self != Less
    }
    pub fn reverse(self) -> Ordering {
        match self {
            Less => Greater,
            Equal => Equal,
            Greater => Less,
        }
    }
    pub fn then(self, next: Ordering) -> Ordering {
        if self == Equal { next } else { self }
    }
    pub fn then_with(self, next: impl FnOnce() -> Ordering) -> Ordering {
        if self == Equal { next() } else { self }
    }
}

pub fn max<T: Ord>(one: T, other: T) -> T {
    one.max(other)
}
pub fn min<T: Ord>(one: T, other: T) -> T {
    one.min(other)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reverse<T>(pub T);

impl<T: PartialOrd> PartialOrd for Reverse<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        other.0.partial_cmp(&self.0)
    }
}
impl<T: Ord> Ord for Reverse<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.cmp(&self.0)
    }
}

// Derived methods call these.
fn tie() -> Ordering {
    Equal
}
fn is_tie(order: Ordering) -> bool {
    order == Equal
}
fn partial_tie() -> Option<Ordering> {
    Some(Equal)
}
fn is_partial_tie(order: Option<Ordering>) -> bool {
    matches!(order, Some(Equal))
}

// An instance for a primitive has the machine's comparisons in place of these operators.
impl<T: Primitive> PartialEq for T {
    fn eq(&self, other: &T) -> bool {
        *self == *other
    }
}
impl<T: Primitive> Eq for T {}
impl<T: Primitive> PartialOrd for T {
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        Some(Ord::cmp(self, other))
    }
}
impl<T: Primitive> Ord for T {
    fn cmp(&self, other: &T) -> Ordering {
        if *self < *other {
            Less
        } else if *self == *other {
            Equal
        } else {
            Greater
        }
    }
}

impl<A: PartialEq<B>, B> PartialEq<&B> for &A {
    fn eq(&self, other: &&B) -> bool {
        A::eq(*self, *other)
    }
}
impl<A: PartialEq<B>, B> PartialEq<&mut B> for &mut A {
    fn eq(&self, other: &&mut B) -> bool {
        A::eq(*self, *other)
    }
}
impl<T: Eq> Eq for &T {}
impl<A: PartialOrd<B>, B> PartialOrd<&B> for &A {
    fn partial_cmp(&self, other: &&B) -> Option<Ordering> {
        A::partial_cmp(*self, *other)
    }
    fn lt(&self, other: &&B) -> bool {
        A::lt(*self, *other)
    }
}
impl<T: Ord> Ord for &T {
    fn cmp(&self, other: &&T) -> Ordering {
        T::cmp(*self, *other)
    }
}

impl<T: PartialEq> PartialEq for [T] {
    #[outline]
    fn eq(&self, other: &[T]) -> bool {
        if self.len() != other.len() {
            return false;
        }
        for at in 0..self.len() {
            if self[at] != *crate::intrinsics::element(other, at) {
                return false;
            }
        }
        true
    }
}
impl<T: Eq> Eq for [T] {}
impl<T: PartialOrd> PartialOrd for [T] {
    #[outline]
    fn partial_cmp(&self, other: &[T]) -> Option<Ordering> {
        for at in 0..self.len().min(other.len()) {
            match self[at].partial_cmp(&other[at]) {
                Some(Equal) => {}
                order => return order,
            }
        }
        self.len().partial_cmp(&other.len())
    }
}
impl<T: Ord> Ord for [T] {
    #[outline]
    fn cmp(&self, other: &[T]) -> Ordering {
        for at in 0..self.len().min(other.len()) {
            match self[at].cmp(&other[at]) {
                Equal => {}
                order => return order,
            }
        }
        self.len().cmp(&other.len())
    }
}

impl<T: PartialEq, const N: usize> PartialEq for [T; N] {
    fn eq(&self, other: &Self) -> bool {
        <[T]>::eq(self, other.as_slice())
    }
}
impl<T: PartialEq, const N: usize> PartialEq<[T]> for [T; N] {
    fn eq(&self, other: &[T]) -> bool {
        <[T]>::eq(self, other)
    }
}
impl<T: PartialEq, const N: usize> PartialEq<&[T]> for [T; N] {
    fn eq(&self, other: &&[T]) -> bool {
        <[T]>::eq(self, *other)
    }
}
impl<T: PartialEq, const N: usize> PartialEq<[T; N]> for [T] {
    fn eq(&self, other: &[T; N]) -> bool {
        <[T]>::eq(self, other.as_slice())
    }
}
impl<T: PartialEq, const N: usize> PartialEq<[T; N]> for &[T] {
    fn eq(&self, other: &[T; N]) -> bool {
        <[T]>::eq(*self, other.as_slice())
    }
}
impl<T: PartialEq, const N: usize> PartialEq<[T; N]> for &mut [T] {
    fn eq(&self, other: &[T; N]) -> bool {
        <[T]>::eq(*self, other.as_slice())
    }
}
impl<T: Eq, const N: usize> Eq for [T; N] {}
impl<T: PartialOrd, const N: usize> PartialOrd for [T; N] {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.as_slice().partial_cmp(other.as_slice())
    }
}
impl<T: Ord, const N: usize> Ord for [T; N] {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_slice().cmp(other.as_slice())
    }
}

impl PartialEq for str {
    fn eq(&self, other: &str) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}
impl Eq for str {}
impl PartialOrd for str {
    fn partial_cmp(&self, other: &str) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
impl Ord for str {
    fn cmp(&self, other: &str) -> Ordering {
        self.as_bytes().cmp(other.as_bytes())
    }
}
