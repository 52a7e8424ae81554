//! Slices.

use crate::cmp::Ordering;
use crate::intrinsics::{element, mutable, subslice};
use crate::mem;
use crate::range::Bounds;

/// Up to this length `sort_unstable` sorts by insertion, as Rust's does.
const SHORT_SORT: usize = 20;

/// A position or a range of them.
trait SliceIndex<T> {
    type Output;
    fn try_part_of(self, slice: &[T]) -> Option<&Self::Output>;
    fn part_of(self, slice: &[T]) -> &Self::Output;
}

impl<T> SliceIndex<T> for usize {
    type Output = T;
    fn try_part_of(self, slice: &[T]) -> Option<&T> {
        if self < slice.len() {
            Some(element(slice, self))
        } else {
            None
        }
    }
    fn part_of(self, slice: &[T]) -> &T {
        &slice[self]
    }
}

impl<T, R: Bounds> SliceIndex<T> for R {
    type Output = [T];
    fn try_part_of(self, slice: &[T]) -> Option<&[T]> {
        let (start, end) = self.ends(slice.len());
        if start <= end && end <= slice.len() {
            Some(subslice(slice, start, end - start))
        } else {
            None
        }
    }
    fn part_of(self, slice: &[T]) -> &[T] {
        let (start, end) = self.ends(slice.len());
        debug_assert!(
            end <= slice.len(),
            "the range ends out of bounds of the slice"
        );
        debug_assert!(start <= end, "the range starts after its end");
        subslice(slice, start, end - start)
    }
}

impl<T> [T] {
    #[intrinsic(length)]
    pub fn len(&self) -> usize {}
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
    pub fn get<I: SliceIndex<T>>(&self, index: I) -> Option<&I::Output> {
        index.try_part_of(self)
    }
    pub fn get_mut<I: SliceIndex<T>>(&mut self, index: I) -> Option<&mut I::Output> {
        Some(mutable(index.try_part_of(self)?))
    }
    pub fn first(&self) -> Option<&T> {
        if let [first, ..] = self {
            Some(first)
        } else {
            None
        }
    }
    pub fn first_mut(&mut self) -> Option<&mut T> {
        if let [first, ..] = self {
            Some(first)
        } else {
            None
        }
    }
    pub fn last(&self) -> Option<&T> {
        if let [.., last] = self {
            Some(last)
        } else {
            None
        }
    }
    pub fn last_mut(&mut self) -> Option<&mut T> {
        if let [.., last] = self {
            Some(last)
        } else {
            None
        }
    }
    pub fn split_first(&self) -> Option<(&T, &[T])> {
        if let [first, rest @ ..] = self {
            Some((first, rest))
        } else {
            None
        }
    }
    pub fn split_first_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        if let [first, rest @ ..] = self {
            Some((first, rest))
        } else {
            None
        }
    }
    pub fn split_last(&self) -> Option<(&T, &[T])> {
        if let [rest @ .., last] = self {
            Some((last, rest))
        } else {
            None
        }
    }
    pub fn split_last_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        if let [rest @ .., last] = self {
            Some((last, rest))
        } else {
            None
        }
    }
    pub fn split_at(&self, middle: usize) -> (&[T], &[T]) {
        debug_assert!(middle <= self.len(), "the slice is split beyond its end");
        (
            subslice(self, 0, middle),
            subslice(self, middle, self.len() - middle),
        )
    }
    pub fn split_at_mut(&mut self, middle: usize) -> (&mut [T], &mut [T]) {
        let (front, back) = self.split_at(middle);
        (mutable(front), mutable(back))
    }

    pub fn iter(&self) -> Iter<T> {
        Iter {
            slice: self,
            front: 0,
            back: self.len(),
        }
    }
    pub fn iter_mut(&mut self) -> IterMut<T> {
        IterMut(self.iter())
    }
    pub fn windows(&self, size: usize) -> Windows<T> {
        assert!(size != 0, "the size of a window is zero");
        Windows { rest: self, size }
    }
    pub fn chunks(&self, size: usize) -> Chunks<T> {
        assert!(size != 0, "the size of a chunk is zero");
        Chunks {
            rest: self,
            size,
            remainder: &[],
        }
    }
    pub fn chunks_exact(&self, size: usize) -> Chunks<T> {
        assert!(size != 0, "the size of a chunk is zero");
        let (rest, remainder) = self.split_at(self.len() - self.len() % size);
        Chunks {
            rest,
            size,
            remainder,
        }
    }
    pub fn chunks_mut(
        &mut self,
        size: usize,
    ) -> impl DoubleEndedIterator<Item = &mut [T]> + ExactSizeIterator {
        self.chunks(size).map(mutable)
    }
    pub fn chunks_exact_mut(
        &mut self,
        size: usize,
    ) -> impl DoubleEndedIterator<Item = &mut [T]> + ExactSizeIterator {
        self.chunks_exact(size).map(mutable)
    }
    pub fn chunk_by(&self, belong: impl FnMut(&T, &T) -> bool) -> impl Iterator<Item = &[T]> {
        let mut rest = self;
        crate::iter::from_fn(move || {
            rest.first()?;
            let length = 1 + rest
                .windows(2)
                .take_while(|pair| belong(&pair[0], &pair[1]))
                .count();
            let chunk;
            (chunk, rest) = rest.split_at(length);
            Some(chunk)
        })
    }
    pub fn split(&self, is_separator: impl FnMut(&T) -> bool) -> impl Iterator<Item = &[T]> {
        let mut rest = Some(self);
        crate::iter::from_fn(move || {
            let all = rest.take()?;
            let Some(at) = all.iter().position(&is_separator) else {
                return Some(all);
            };
            rest = Some(&all[at + 1..]);
            Some(&all[..at])
        })
    }

    pub fn contains(&self, wanted: &T) -> bool
    where
        T: PartialEq,
    {
        self.iter().any(|item| item == wanted)
    }
    pub fn starts_with(&self, prefix: &[T]) -> bool
    where
        T: PartialEq,
    {
        prefix.len() <= self.len() && subslice(self, 0, prefix.len()) == prefix
    }
    pub fn ends_with(&self, suffix: &[T]) -> bool
    where
        T: PartialEq,
    {
        suffix.len() <= self.len()
            && subslice(self, self.len() - suffix.len(), suffix.len()) == suffix
    }
    pub fn is_sorted(&self) -> bool
    where
        T: PartialOrd,
    {
        self.windows(2).all(|pair| pair[0] <= pair[1])
    }
    pub fn binary_search(&self, wanted: &T) -> Result<usize, usize>
    where
        T: Ord,
    {
        self.binary_search_by(|item| item.cmp(wanted))
    }
    pub fn binary_search_by_key<K: Ord>(
        &self,
        wanted: &K,
        key: impl FnMut(&T) -> K,
    ) -> Result<usize, usize> {
        self.binary_search_by(|item| key(item).cmp(wanted))
    }
    /// Among equal elements this finds the last, as Rust's does.
    pub fn binary_search_by(&self, order: impl FnMut(&T) -> Ordering) -> Result<usize, usize> {
        let after = self.partition_point(|item| order(item).is_le());
        if after > 0 && order(element(self, after - 1)).is_eq() {
            Ok(after - 1)
        } else {
            Err(after)
        }
    }
    pub fn partition_point(&self, is_before: impl FnMut(&T) -> bool) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low + (high - low) / 2;
            if is_before(element(self, middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    pub fn swap(&mut self, one: usize, other: usize) {
        mem::swap(&mut self[one], &mut self[other]);
    }
    pub fn reverse(&mut self) {
        let mut ends = self.iter_mut();
        while let Some(front) = ends.next()
            && let Some(back) = ends.next_back()
        {
            mem::swap(front, back);
        }
    }
    #[outline]
    pub fn rotate_left(&mut self, count: usize) {
        let (front, back) = self.split_at_mut(count);
        front.reverse();
        back.reverse();
        self.reverse();
    }
    pub fn rotate_right(&mut self, count: usize) {
        self.rotate_left(self.len() - count);
    }
    pub fn fill(&mut self, value: T)
    where
        T: Clone,
    {
        self.fill_with(|| value.clone());
    }
    pub fn fill_with(&mut self, value: impl FnMut() -> T) {
        for at in 0..self.len() {
            *mutable(element(self, at)) = value();
        }
    }
    pub fn copy_from_slice(&mut self, source: &[T])
    where
        T: Copy,
    {
        self.pair_with(source, |to, from| *to = *from);
    }
    pub fn clone_from_slice(&mut self, source: &[T])
    where
        T: Clone,
    {
        self.pair_with(source, |to, from| *to = T::clone(from));
    }
    pub fn swap_with_slice(&mut self, other: &mut [T]) {
        self.pair_with(other, |own, other| mem::swap(own, mutable(other)));
    }
    fn pair_with(&mut self, other: &[T], f: impl FnMut(&mut T, &T)) {
        assert!(self.len() == other.len(), "the slices' lengths differ");
        for at in 0..self.len() {
            f(mutable(element(self, at)), element(other, at));
        }
    }
    pub fn copy_within<R: Bounds>(&mut self, source: R, destination: usize)
    where
        T: Copy,
    {
        let (start, end) = source.ends(self.len());
        let (from, to) = (
            &self[start..end],
            mutable(&self[destination..][..end - start]),
        );
        if destination <= start {
            to.copy_from_slice(from);
        } else {
            (0..from.len()).rev().for_each(|at| to[at] = from[at]);
        }
    }

    pub fn sort(&mut self)
    where
        T: Ord,
    {
        insertion_sort(self, T::lt);
    }
    pub fn sort_by(&mut self, order: impl FnMut(&T, &T) -> Ordering) {
        insertion_sort(self, |one, other| order(one, other).is_lt());
    }
    pub fn sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        insertion_sort(self, |one, other| key(one) < key(other));
    }
    pub fn sort_unstable(&mut self)
    where
        T: Ord,
    {
        unstable_sort(self, T::lt);
    }
    pub fn sort_unstable_by(&mut self, order: impl FnMut(&T, &T) -> Ordering) {
        unstable_sort(self, |one, other| order(one, other).is_lt());
    }
    pub fn sort_unstable_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        unstable_sort(self, |one, other| key(one) < key(other));
    }
}

impl [u8] {
    pub fn is_ascii(&self) -> bool {
        self.iter().all(u8::is_ascii)
    }
    pub fn make_ascii_lowercase(&mut self) {
        self.iter_mut().for_each(u8::make_ascii_lowercase);
    }
    pub fn make_ascii_uppercase(&mut self) {
        self.iter_mut().for_each(u8::make_ascii_uppercase);
    }
    pub fn eq_ignore_ascii_case(&self, other: &[u8]) -> bool {
        self.len() == other.len()
            && self
                .iter()
                .zip(other)
                .all(|(own, other)| own.eq_ignore_ascii_case(other))
    }
}

impl<T, const N: usize> [[T; N]] {
    pub fn as_flattened(&self) -> &[T] {
        subslice(element(self, 0), 0, self.len() * N)
    }
}

/// The stable sort. There is no heap to merge in.
#[outline]
fn insertion_sort<T>(slice: &mut [T], is_less: impl FnMut(&T, &T) -> bool) {
    for end in 1..slice.len() {
        let (item, mut hole) = (*element(slice, end), end);
        while hole > 0 && is_less(&item, element(slice, hole - 1)) {
            *mutable(element(slice, hole)) = *element(slice, hole - 1);
            hole -= 1;
        }
        *mutable(element(slice, hole)) = item;
    }
}

fn unstable_sort<T>(slice: &mut [T], is_less: impl FnMut(&T, &T) -> bool) {
    if slice.len() <= SHORT_SORT {
        insertion_sort(slice, is_less)
    } else {
        heap_sort(slice, is_less)
    }
}

#[outline]
fn heap_sort<T>(slice: &mut [T], is_less: impl FnMut(&T, &T) -> bool) {
    let (mut unbuilt, mut end) = (slice.len() / 2, slice.len());
    while end > 1 {
        if unbuilt > 0 {
            unbuilt -= 1;
        } else {
            end -= 1;
            slice.swap(0, end);
        }
        let mut parent = unbuilt;
        while parent < end / 2 {
            let mut child = 2 * parent + 1;
            if child + 1 < end && is_less(&slice[child], &slice[child + 1]) {
                child += 1;
            }
            if !is_less(&slice[parent], &slice[child]) {
                break;
            }
            slice.swap(parent, child);
            parent = child;
        }
    }
}

/// It counts rather than moves a pointer, so that the optimiser still sees which array is read.
pub struct Iter<'a, T> {
    slice: &'a [T],
    front: usize,
    back: usize,
}

impl<'a, T> Iter<'a, T> {
    pub fn as_slice(&self) -> &'a [T] {
        subslice(self.slice, self.front, self.back - self.front)
    }
}
impl<T> Clone for Iter<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<'a, T> Iterator for Iter<'a, T> {
    type Item = &'a T;
    fn next(&mut self) -> Option<&'a T> {
        if self.front >= self.back {
            return None;
        }
        let item = element(self.slice, self.front);
        self.front += 1;
        Some(item)
    }
    fn nth(&mut self, count: usize) -> Option<&'a T> {
        self.front += count.min(self.back - self.front);
        self.next()
    }
}
impl<'a, T> DoubleEndedIterator for Iter<'a, T> {
    fn next_back(&mut self) -> Option<&'a T> {
        if self.front >= self.back {
            return None;
        }
        self.back -= 1;
        Some(element(self.slice, self.back))
    }
}
impl<T> ExactSizeIterator for Iter<'_, T> {
    fn len(&self) -> usize {
        self.back - self.front
    }
}

pub struct IterMut<'a, T>(Iter<'a, T>);

impl<'a, T> Iterator for IterMut<'a, T> {
    type Item = &'a mut T;
    fn next(&mut self) -> Option<&'a mut T> {
        Some(mutable(self.0.next()?))
    }
}
impl<'a, T> DoubleEndedIterator for IterMut<'a, T> {
    fn next_back(&mut self) -> Option<&'a mut T> {
        Some(mutable(self.0.next_back()?))
    }
}
impl<T> ExactSizeIterator for IterMut<'_, T> {
    fn len(&self) -> usize {
        self.0.len()
    }
}

#[derive(Clone)]
pub struct Windows<'a, T> {
    rest: &'a [T],
    size: usize,
}

impl<'a, T> Iterator for Windows<'a, T> {
    type Item = &'a [T];
    fn next(&mut self) -> Option<&'a [T]> {
        let window = self.rest.get(..self.size)?;
        self.rest = subslice(self.rest, 1, self.rest.len() - 1);
        Some(window)
    }
}
impl<'a, T> DoubleEndedIterator for Windows<'a, T> {
    fn next_back(&mut self) -> Option<&'a [T]> {
        let window = subslice(
            self.rest,
            self.rest.len().checked_sub(self.size)?,
            self.size,
        );
        self.rest = subslice(self.rest, 0, self.rest.len() - 1);
        Some(window)
    }
}
impl<T> ExactSizeIterator for Windows<'_, T> {
    fn len(&self) -> usize {
        (self.rest.len() + 1).saturating_sub(self.size)
    }
}

#[derive(Clone)]
pub struct Chunks<'a, T> {
    rest: &'a [T],
    size: usize,
    remainder: &'a [T],
}

impl<'a, T> Chunks<'a, T> {
    pub fn remainder(&self) -> &'a [T] {
        self.remainder
    }
}
impl<'a, T> Iterator for Chunks<'a, T> {
    type Item = &'a [T];
    fn next(&mut self) -> Option<&'a [T]> {
        self.rest.first()?;
        let chunk;
        (chunk, self.rest) = self.rest.split_at(self.size.min(self.rest.len()));
        Some(chunk)
    }
}
impl<'a, T> DoubleEndedIterator for Chunks<'a, T> {
    fn next_back(&mut self) -> Option<&'a [T]> {
        let last = self.rest.len().checked_sub(1)?;
        let chunk;
        (self.rest, chunk) = self.rest.split_at(last - last % self.size);
        Some(chunk)
    }
}
impl<T> ExactSizeIterator for Chunks<'_, T> {
    fn len(&self) -> usize {
        self.rest.len().div_ceil(self.size)
    }
}
