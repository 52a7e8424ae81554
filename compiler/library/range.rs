//! Ranges as values. A `for` over a range that is written out needs none of this.

use crate::fmt::{self, Debug, Formatter};
use crate::intrinsics::{bits, is_short};
use crate::marker::Integer;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Range<T> {
    pub start: T,
    pub end: T,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RangeInclusive<T> {
    start: T,
    end: T,
    is_spent: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RangeFrom<T> {
    pub start: T,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RangeTo<T> {
    pub end: T,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RangeToInclusive<T> {
    pub end: T,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RangeFull;

// The checker turns each form of `..` into a call of one of these.
fn exclusive<T>(start: T, end: T) -> Range<T> {
    Range { start, end }
}
fn inclusive<T>(start: T, end: T) -> RangeInclusive<T> {
    RangeInclusive {
        start,
        end,
        is_spent: false,
    }
}
fn starting<T>(start: T) -> RangeFrom<T> {
    RangeFrom { start }
}
fn until<T>(end: T) -> RangeTo<T> {
    RangeTo { end }
}
fn through<T>(end: T) -> RangeToInclusive<T> {
    RangeToInclusive { end }
}
fn full() -> RangeFull {
    RangeFull
}

impl<T: PartialOrd> Range<T> {
    pub fn contains(&self, value: &T) -> bool {
        self.start <= *value && *value < self.end
    }
    pub fn is_empty(&self) -> bool {
        !(self.start < self.end)
    }
}

impl<T: PartialOrd> RangeInclusive<T> {
    pub fn new(start: T, end: T) -> Self {
        inclusive(start, end)
    }
    pub fn start(&self) -> &T {
        &self.start
    }
    pub fn end(&self) -> &T {
        &self.end
    }
    pub fn contains(&self, value: &T) -> bool {
        !self.is_spent && self.start <= *value && *value <= self.end
    }
    pub fn is_empty(&self) -> bool {
        self.is_spent || !(self.start <= self.end)
    }
}

impl<T: PartialOrd> RangeFrom<T> {
    pub fn contains(&self, value: &T) -> bool {
        self.start <= *value
    }
}

impl<T: PartialOrd> RangeTo<T> {
    pub fn contains(&self, value: &T) -> bool {
        *value < self.end
    }
}

impl<T: Debug> Debug for Range<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.start.fmt(f)?;
        f.write_str("..")?;
        self.end.fmt(f)
    }
}

impl<T: Debug> Debug for RangeInclusive<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.start.fmt(f)?;
        f.write_str("..=")?;
        self.end.fmt(f)
    }
}

/// A range that can index a slice.
trait Bounds {
    /// The start and the end, for a slice of this length.
    fn ends(self, length: usize) -> (usize, usize);
}
impl Bounds for Range<usize> {
    fn ends(self, _: usize) -> (usize, usize) {
        (self.start, self.end)
    }
}
impl Bounds for RangeInclusive<usize> {
    fn ends(self, _: usize) -> (usize, usize) {
        (self.start, self.end + 1)
    }
}
impl Bounds for RangeFrom<usize> {
    fn ends(self, length: usize) -> (usize, usize) {
        (self.start, length)
    }
}
impl Bounds for RangeTo<usize> {
    fn ends(self, _: usize) -> (usize, usize) {
        (0, self.end)
    }
}
impl Bounds for RangeToInclusive<usize> {
    fn ends(self, _: usize) -> (usize, usize) {
        (0, self.end + 1)
    }
}
impl Bounds for RangeFull {
    fn ends(self, length: usize) -> (usize, usize) {
        (0, length)
    }
}

/// What a range can iterate over.
trait Step: Copy + PartialOrd {
    fn successor(self) -> Self;
    fn predecessor(self) -> Self;
    /// The value `count` steps on, unless the type has none.
    fn steps_on(self, count: usize) -> Option<Self>;
    fn steps_to(self, later: Self) -> usize;
}

impl<T: Integer> Step for T {
    fn successor(self) -> T {
        self + 1
    }
    fn predecessor(self) -> T {
        self - 1
    }
    fn steps_on(self, count: usize) -> Option<T> {
        if bits::<T>() < 32 {
            let room = T::MAX.abs_diff(self) as usize;
            if count <= room {
                Some(self.wrapping_add(count as T))
            } else {
                None
            }
        } else if is_short::<usize>() {
            self.checked_add(count as T)
        } else {
            self.checked_add(T::try_from(count).ok()?)
        }
    }
    fn steps_to(self, later: T) -> usize {
        later.abs_diff(self) as usize
    }
}

impl Step for char {
    fn successor(self) -> char {
        if self == '\u{d7ff}' {
            '\u{e000}'
        } else {
            (self as u32 + 1) as char
        }
    }
    fn predecessor(self) -> char {
        if self == '\u{e000}' {
            '\u{d7ff}'
        } else {
            (self as u32 - 1) as char
        }
    }
    fn steps_on(self, count: usize) -> Option<char> {
        Some((0..count).fold(self, |character, _| character.successor()))
    }
    fn steps_to(self, later: char) -> usize {
        (self..later).count()
    }
}

impl<T: Step> Iterator for Range<T> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        let value = self.start;
        if value < self.end {
            self.start = value.successor();
            Some(value)
        } else {
            None
        }
    }
    fn next_stepping(&mut self, step: usize, _: &mut bool) -> Option<T> {
        let value = self.start;
        if value < self.end {
            self.start = value.steps_on(step).unwrap_or(self.end);
            Some(value)
        } else {
            None
        }
    }
}
impl<T: Step> DoubleEndedIterator for Range<T> {
    fn next_back(&mut self) -> Option<T> {
        if self.start < self.end {
            self.end = self.end.predecessor();
            Some(self.end)
        } else {
            None
        }
    }
}
impl<T: Step> ExactSizeIterator for Range<T> {
    fn len(&self) -> usize {
        if self.start < self.end {
            self.start.steps_to(self.end)
        } else {
            0
        }
    }
}

impl<T: Step> Iterator for RangeInclusive<T> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        let value = self.start;
        if value < self.end {
            self.start = value.successor();
        } else if self.is_empty() {
            return None;
        } else {
            self.is_spent = true;
        }
        Some(value)
    }
    fn next_stepping(&mut self, step: usize, _: &mut bool) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        let value = self.start;
        match value.steps_on(step) {
            Some(next) => self.start = next,
            None => (self.start, self.is_spent) = (self.end, true),
        }
        Some(value)
    }
}
impl<T: Step> DoubleEndedIterator for RangeInclusive<T> {
    fn next_back(&mut self) -> Option<T> {
        let value = self.end;
        if self.start < value {
            self.end = value.predecessor();
        } else if self.is_empty() {
            return None;
        } else {
            self.is_spent = true;
        }
        Some(value)
    }
}
impl<T: Step> ExactSizeIterator for RangeInclusive<T> {
    fn len(&self) -> usize {
        if self.is_empty() {
            0
        } else {
            self.start.steps_to(self.end) + 1
        }
    }
}

impl<T: Step> Iterator for RangeFrom<T> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        let value = self.start;
        self.start = value.successor();
        Some(value)
    }
}
