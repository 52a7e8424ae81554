//! The iterators' traits, with the methods that consume an iterator.

pub use crate::adapters::{
    Chain, Cloned, Copied, Cycle, Enumerate, Filter, FilterMap, Flatten, FromFn, Fuse, Inspect,
    Map, MapWhile, Peekable, Repeat, Rev, Scan, Skip, SkipWhile, StepBy, Successors, Take,
    TakeWhile, Zip, empty, from_fn, once, repeat, repeat_n, repeat_with, successors, zip,
};
use crate::cmp::Ordering;
use crate::marker::Integer;
use crate::{array, slice};

pub trait Iterator {
    type Item;

    fn next(&mut self) -> Option<Self::Item>;

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, None)
    }
    fn nth(&mut self, count: usize) -> Option<Self::Item> {
        for _ in 0..count {
            self.next()?;
        }
        self.next()
    }
    /// The next item of `step_by`. A range skips ahead at once, as nothing can tell that it did.
    fn next_stepping(&mut self, step: usize, has_begun: &mut bool) -> Option<Self::Item> {
        let skipped = if *has_begun { step - 1 } else { 0 };
        *has_begun = true;
        self.nth(skipped)
    }

    fn by_ref(&mut self) -> &mut Self {
        self
    }
    fn map<B, F: FnMut(Self::Item) -> B>(self, f: F) -> Map<Self, F> {
        Map { f, inner: self }
    }
    fn filter<F: FnMut(&Self::Item) -> bool>(self, test: F) -> Filter<Self, F> {
        Filter { test, inner: self }
    }
    fn filter_map<B, F: FnMut(Self::Item) -> Option<B>>(self, f: F) -> FilterMap<Self, F> {
        FilterMap { f, inner: self }
    }
    fn map_while<B, F: FnMut(Self::Item) -> Option<B>>(self, f: F) -> MapWhile<Self, F> {
        MapWhile { f, inner: self }
    }
    fn inspect<F: FnMut(&Self::Item)>(self, f: F) -> Inspect<Self, F> {
        Inspect { f, inner: self }
    }
    fn scan<S, B, F: FnMut(&mut S, Self::Item) -> Option<B>>(
        self,
        state: S,
        f: F,
    ) -> Scan<Self, S, F> {
        Scan {
            f,
            state,
            inner: self,
        }
    }
    fn flat_map<U: IntoIterator, F: FnMut(Self::Item) -> U>(
        self,
        f: F,
    ) -> Flatten<Map<Self, F>, U::IntoIter> {
        Flatten {
            front: None,
            back: None,
            inner: self.map(f),
        }
    }
    fn flatten(self) -> Flatten<Self, <Self::Item as IntoIterator>::IntoIter>
    where
        Self::Item: IntoIterator,
    {
        Flatten {
            front: None,
            back: None,
            inner: self,
        }
    }
    fn enumerate(self) -> Enumerate<Self> {
        Enumerate {
            count: 0,
            inner: self,
        }
    }
    fn zip<U: IntoIterator>(self, other: U) -> Zip<Self, U::IntoIter> {
        Zip {
            first: self,
            second: other.into_iter(),
        }
    }
    fn chain<U: IntoIterator<Item = Self::Item>>(self, other: U) -> Chain<Self, U::IntoIter> {
        Chain {
            first: self.fuse(),
            second: other.into_iter(),
        }
    }
    fn rev(self) -> Rev<Self>
    where
        Self: DoubleEndedIterator,
    {
        Rev(self)
    }
    fn step_by(self, step: usize) -> StepBy<Self> {
        assert!(step != 0, "the step of `step_by` is zero");
        StepBy {
            step,
            has_begun: false,
            inner: self,
        }
    }
    fn skip(self, count: usize) -> Skip<Self> {
        Skip { count, inner: self }
    }
    fn take(self, count: usize) -> Take<Self> {
        Take { count, inner: self }
    }
    fn skip_while<F: FnMut(&Self::Item) -> bool>(self, test: F) -> SkipWhile<Self, F> {
        SkipWhile {
            test,
            is_done: false,
            inner: self,
        }
    }
    fn take_while<F: FnMut(&Self::Item) -> bool>(self, test: F) -> TakeWhile<Self, F> {
        TakeWhile {
            test,
            is_done: false,
            inner: self,
        }
    }
    fn copied<T>(self) -> Copied<Self>
    where
        Self: Iterator<Item = &T>,
    {
        Copied(self)
    }
    fn cloned<T: Clone>(self) -> Cloned<Self>
    where
        Self: Iterator<Item = &T>,
    {
        Cloned(self)
    }
    fn peekable(self) -> Peekable<Self> {
        Peekable {
            peeked: None,
            inner: self,
        }
    }
    fn fuse(self) -> Fuse<Self> {
        Fuse {
            is_done: false,
            inner: self,
        }
    }
    fn cycle(self) -> Cycle<Self>
    where
        Self: Clone,
    {
        Cycle {
            inner: self.clone(),
            original: self,
        }
    }

    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut total: B, f: F) -> B {
        while let Some(item) = self.next() {
            total = f(total, item);
        }
        total
    }
    fn try_fold<B, F: FnMut(B, Self::Item) -> R, R: Try<Success = B>>(
        &mut self,
        mut total: B,
        f: F,
    ) -> R {
        while let Some(item) = self.next() {
            match f(total, item).branch() {
                Ok(next) => total = next,
                Err(failure) => return failure,
            }
        }
        R::success(total)
    }
    fn for_each<F: FnMut(Self::Item)>(self, f: F) {
        self.fold((), |(), item| f(item));
    }
    fn try_for_each<F: FnMut(Self::Item) -> R, R: Try<Success = ()>>(&mut self, f: F) -> R {
        Self::try_fold(self, (), |(), item| f(item))
    }
    fn reduce<F: FnMut(Self::Item, Self::Item) -> Self::Item>(
        mut self,
        f: F,
    ) -> Option<Self::Item> {
        let first = self.next()?;
        Some(self.fold(first, f))
    }
    fn count(self) -> usize {
        self.fold(0, |count, _| count + 1)
    }
    fn last(self) -> Option<Self::Item> {
        self.fold(None, |_, item| Some(item))
    }
    fn collect<C: FromIterator<Self::Item>>(self) -> C {
        C::from_iter(self)
    }
    fn sum<S: Sum<Self::Item>>(self) -> S {
        <S as Sum<Self::Item>>::sum(self)
    }
    fn product<P: Product<Self::Item>>(self) -> P {
        <P as Product<Self::Item>>::product(self)
    }
    fn any<F: FnMut(Self::Item) -> bool>(&mut self, test: F) -> bool {
        while let Some(item) = self.next() {
            if test(item) {
                return true;
            }
        }
        false
    }
    fn all<F: FnMut(Self::Item) -> bool>(&mut self, test: F) -> bool {
        !self.any(|item| !test(item))
    }
    fn find<F: FnMut(&Self::Item) -> bool>(&mut self, test: F) -> Option<Self::Item> {
        loop {
            let item = self.next()?;
            if test(&item) {
                return Some(item);
            }
        }
    }
    fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, f: F) -> Option<B> {
        loop {
            if let Some(found) = f(self.next()?) {
                return Some(found);
            }
        }
    }
    fn position<F: FnMut(Self::Item) -> bool>(&mut self, test: F) -> Option<usize> {
        let mut at = 0;
        while !test(self.next()?) {
            at += 1;
        }
        Some(at)
    }
    fn rposition<F: FnMut(Self::Item) -> bool>(&mut self, test: F) -> Option<usize>
    where
        Self: ExactSizeIterator + DoubleEndedIterator,
    {
        while !test(self.next_back()?) {}
        Some(self.len())
    }
    fn max(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.max_by(Ord::cmp)
    }
    fn min(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.min_by(Ord::cmp)
    }
    fn max_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(
        self,
        order: F,
    ) -> Option<Self::Item> {
        self.reduce(|best, item| {
            if order(&best, &item).is_gt() {
                best
            } else {
                item
            }
        })
    }
    fn min_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(
        self,
        order: F,
    ) -> Option<Self::Item> {
        self.reduce(|best, item| {
            if order(&best, &item).is_gt() {
                item
            } else {
                best
            }
        })
    }
    fn max_by_key<K: Ord, F: FnMut(&Self::Item) -> K>(self, key: F) -> Option<Self::Item> {
        Some(
            self.map(|item| (key(&item), item))
                .max_by(|a, b| a.0.cmp(&b.0))?
                .1,
        )
    }
    fn min_by_key<K: Ord, F: FnMut(&Self::Item) -> K>(self, key: F) -> Option<Self::Item> {
        Some(
            self.map(|item| (key(&item), item))
                .min_by(|a, b| a.0.cmp(&b.0))?
                .1,
        )
    }
    fn eq<U: IntoIterator>(mut self, other: U) -> bool
    where
        Self::Item: PartialEq<U::Item>,
    {
        let mut other = other.into_iter();
        self.all(|item| other.next().is_some_and(|other| item == other)) && other.next().is_none()
    }
    fn ne<U: IntoIterator>(self, other: U) -> bool
    where
        Self::Item: PartialEq<U::Item>,
    {
        !Iterator::eq(self, other)
    }
    fn is_sorted(mut self) -> bool
    where
        Self::Item: PartialOrd,
    {
        let Some(mut last) = self.next() else {
            return true;
        };
        self.all(|item| crate::mem::replace(&mut last, item) <= item)
    }
}

pub trait DoubleEndedIterator: Iterator {
    fn next_back(&mut self) -> Option<Self::Item>;

    fn nth_back(&mut self, count: usize) -> Option<Self::Item> {
        for _ in 0..count {
            self.next_back()?;
        }
        self.next_back()
    }
    fn rfind<F: FnMut(&Self::Item) -> bool>(&mut self, test: F) -> Option<Self::Item> {
        Rev(self).find(test)
    }
    fn rfold<B, F: FnMut(B, Self::Item) -> B>(self, total: B, f: F) -> B {
        Rev(self).fold(total, f)
    }
}

pub trait ExactSizeIterator: Iterator {
    fn len(&self) -> usize {
        self.size_hint().0
    }
}

impl<I: Iterator> Iterator for &mut I {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        I::next(*self)
    }
}
impl<I: DoubleEndedIterator> DoubleEndedIterator for &mut I {
    fn next_back(&mut self) -> Option<I::Item> {
        I::next_back(*self)
    }
}
impl<I: ExactSizeIterator> ExactSizeIterator for &mut I {
    fn len(&self) -> usize {
        I::len(*self)
    }
}

pub trait IntoIterator {
    type Item;
    type IntoIter: Iterator<Item = Self::Item>;
    fn into_iter(self) -> Self::IntoIter;
}

impl<I: Iterator> IntoIterator for I {
    type Item = I::Item;
    type IntoIter = I;
    #[intrinsic(same)]
    fn into_iter(self) -> I {}
}
impl<T, const N: usize> IntoIterator for [T; N] {
    type Item = T;
    type IntoIter = array::IntoIter<T, N>;
    fn into_iter(self) -> Self::IntoIter {
        array::IntoIter {
            front: 0,
            back: N,
            elements: self,
        }
    }
}
impl<'a, T> IntoIterator for &'a [T] {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
impl<'a, T> IntoIterator for &'a mut [T] {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
impl<'a, T, const N: usize> IntoIterator for &'a [T; N] {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
impl<'a, T, const N: usize> IntoIterator for &'a mut [T; N] {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

/// Only a program's own types implement these two.
pub trait FromIterator<A> {
    fn from_iter<I: IntoIterator<Item = A>>(items: I) -> Self;
}
pub trait Extend<A> {
    fn extend<I: IntoIterator<Item = A>>(&mut self, items: I);
}

pub trait Sum<A = Self> {
    fn sum<I: Iterator<Item = A>>(items: I) -> Self;
}
pub trait Product<A = Self> {
    fn product<I: Iterator<Item = A>>(items: I) -> Self;
}

impl<T: Integer> Sum<T> for T {
    fn sum<I: Iterator<Item = T>>(items: I) -> T {
        items.fold(0, |total: T, item| total + item)
    }
}
impl<T: Integer> Sum<&T> for T {
    fn sum<I: Iterator<Item = &T>>(items: I) -> T {
        items.fold(0, |total: T, item| total + item)
    }
}
impl<T: Integer> Product<T> for T {
    fn product<I: Iterator<Item = T>>(items: I) -> T {
        items.fold(1, |total: T, item| total * item)
    }
}
impl<T: Integer> Product<&T> for T {
    fn product<I: Iterator<Item = &T>>(items: I) -> T {
        items.fold(1, |total: T, item| total * item)
    }
}

/// An `Option` or a `Result`, for the methods that stop at a failure.
trait Try {
    type Success;
    fn success(value: Self::Success) -> Self;
    fn branch(self) -> Result<Self::Success, Self>;
}
impl<T> Try for Option<T> {
    type Success = T;
    fn success(value: T) -> Self {
        Some(value)
    }
    fn branch(self) -> Result<T, Self> {
        self.ok_or(None)
    }
}
impl<T, E> Try for Result<T, E> {
    type Success = T;
    fn success(value: T) -> Self {
        Ok(value)
    }
    fn branch(self) -> Result<T, Self> {
        self.map_err(Err)
    }
}
