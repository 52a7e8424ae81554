//! The iterator adaptors, and the functions that make iterators.
//!
//! In each struct the inner iterator comes last. If that holds an array, the words before the array
//! can still be kept in registers.

use crate::option::IntoIter;

#[derive(Clone)]
pub struct Map<I, F> {
    f: F,
    inner: I,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> B> Iterator for Map<I, F> {
    type Item = B;
    fn next(&mut self) -> Option<Self::Item> {
        Some((self.f)(self.inner.next()?))
    }
}
impl<B, I: DoubleEndedIterator, F: FnMut(I::Item) -> B> DoubleEndedIterator for Map<I, F> {
    fn next_back(&mut self) -> Option<Self::Item> {
        Some((self.f)(self.inner.next_back()?))
    }
}
impl<B, I: ExactSizeIterator, F: FnMut(I::Item) -> B> ExactSizeIterator for Map<I, F> {
    fn len(&self) -> usize {
        self.inner.len()
    }
}

#[derive(Clone)]
pub struct Filter<I, F> {
    test: F,
    inner: I,
}

impl<I: Iterator, F: FnMut(&I::Item) -> bool> Iterator for Filter<I, F> {
    type Item = I::Item;
    fn next(&mut self) -> Option<Self::Item> {
        self.inner.find(&self.test)
    }
}
impl<I: DoubleEndedIterator, F: FnMut(&I::Item) -> bool> DoubleEndedIterator for Filter<I, F> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.inner.rfind(&self.test)
    }
}

#[derive(Clone)]
pub struct FilterMap<I, F> {
    f: F,
    inner: I,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> Option<B>> Iterator for FilterMap<I, F> {
    type Item = B;
    fn next(&mut self) -> Option<Self::Item> {
        self.inner.find_map(&self.f)
    }
}
impl<B, I: DoubleEndedIterator, F: FnMut(I::Item) -> Option<B>> DoubleEndedIterator
    for FilterMap<I, F>
{
    fn next_back(&mut self) -> Option<Self::Item> {
        Rev(&mut self.inner).find_map(&self.f)
    }
}

#[derive(Clone)]
pub struct MapWhile<I, F> {
    f: F,
    inner: I,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> Option<B>> Iterator for MapWhile<I, F> {
    type Item = B;
    fn next(&mut self) -> Option<Self::Item> {
        (self.f)(self.inner.next()?)
    }
}

#[derive(Clone)]
pub struct Inspect<I, F> {
    f: F,
    inner: I,
}

impl<I: Iterator, F: FnMut(&I::Item)> Iterator for Inspect<I, F> {
    type Item = I::Item;
    fn next(&mut self) -> Option<Self::Item> {
        let item = self.inner.next()?;
        (self.f)(&item);
        Some(item)
    }
}

#[derive(Clone)]
pub struct Scan<I, S, F> {
    f: F,
    state: S,
    inner: I,
}

impl<B, S, I: Iterator, F: FnMut(&mut S, I::Item) -> Option<B>> Iterator for Scan<I, S, F> {
    type Item = B;
    fn next(&mut self) -> Option<Self::Item> {
        let item = self.inner.next()?;
        (self.f)(&mut self.state, item)
    }
}

#[derive(Clone)]
pub struct Enumerate<I> {
    count: usize,
    inner: I,
}

impl<I: Iterator> Iterator for Enumerate<I> {
    type Item = (usize, I::Item);
    fn next(&mut self) -> Option<Self::Item> {
        let (item, at) = (self.inner.next()?, self.count);
        self.count += 1;
        Some((at, item))
    }
}
impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Enumerate<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let item = self.inner.next_back()?;
        Some((self.count + self.inner.len(), item))
    }
}
impl<I: ExactSizeIterator> ExactSizeIterator for Enumerate<I> {
    fn len(&self) -> usize {
        self.inner.len()
    }
}

#[derive(Clone)]
pub struct Zip<A, B> {
    first: A,
    second: B,
}

impl<A: Iterator, B: Iterator> Iterator for Zip<A, B> {
    type Item = (A::Item, B::Item);
    fn next(&mut self) -> Option<Self::Item> {
        Some((self.first.next()?, self.second.next()?))
    }
}
impl<A: DoubleEndedIterator + ExactSizeIterator, B: DoubleEndedIterator + ExactSizeIterator>
    DoubleEndedIterator for Zip<A, B>
{
    fn next_back(&mut self) -> Option<Self::Item> {
        let (first, second) = (self.first.len(), self.second.len());
        let shared = first.min(second);
        Some((
            self.first.nth_back(first - shared)?,
            self.second.nth_back(second - shared)?,
        ))
    }
}
impl<A: ExactSizeIterator, B: ExactSizeIterator> ExactSizeIterator for Zip<A, B> {
    fn len(&self) -> usize {
        self.first.len().min(self.second.len())
    }
}

#[derive(Clone)]
pub struct Chain<A, B> {
    first: Fuse<A>,
    second: B,
}

impl<A: Iterator, B: Iterator<Item = A::Item>> Iterator for Chain<A, B> {
    type Item = A::Item;
    fn next(&mut self) -> Option<Self::Item> {
        self.first.next().or_else(|| self.second.next())
    }
}
impl<A: DoubleEndedIterator, B: DoubleEndedIterator<Item = A::Item>> DoubleEndedIterator
    for Chain<A, B>
{
    fn next_back(&mut self) -> Option<Self::Item> {
        self.second.next_back().or_else(|| self.first.next_back())
    }
}

#[derive(Clone)]
pub struct Fuse<I> {
    is_done: bool,
    inner: I,
}

impl<I: Iterator> Iterator for Fuse<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<Self::Item> {
        let item = if self.is_done {
            None
        } else {
            self.inner.next()
        };
        self.is_done = item.is_none();
        item
    }
}
impl<I: DoubleEndedIterator> DoubleEndedIterator for Fuse<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        if self.is_done {
            None
        } else {
            self.inner.next_back()
        }
    }
}

#[derive(Clone)]
pub struct Rev<I>(I);

impl<I: DoubleEndedIterator> Iterator for Rev<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next_back()
    }
}
impl<I: DoubleEndedIterator> DoubleEndedIterator for Rev<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}
impl<I: DoubleEndedIterator + ExactSizeIterator> ExactSizeIterator for Rev<I> {
    fn len(&self) -> usize {
        self.0.len()
    }
}

#[derive(Clone)]
pub struct StepBy<I> {
    step: usize,
    has_begun: bool,
    inner: I,
}

impl<I: Iterator> Iterator for StepBy<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<Self::Item> {
        self.inner.next_stepping(self.step, &mut self.has_begun)
    }
}
impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for StepBy<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let rest = self.inner.len() % self.step;
        self.inner.nth_back(if self.has_begun {
            rest
        } else if rest == 0 {
            self.step - 1
        } else {
            rest - 1
        })
    }
}
impl<I: ExactSizeIterator> ExactSizeIterator for StepBy<I> {
    fn len(&self) -> usize {
        if self.has_begun {
            self.inner.len() / self.step
        } else {
            self.inner.len().div_ceil(self.step)
        }
    }
}

#[derive(Clone)]
pub struct Skip<I> {
    count: usize,
    inner: I,
}

impl<I: Iterator> Iterator for Skip<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<Self::Item> {
        while self.count > 0 {
            self.count -= 1;
            self.inner.next()?;
        }
        self.inner.next()
    }
}
impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Skip<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        if self.inner.len() > self.count {
            self.inner.next_back()
        } else {
            None
        }
    }
}
impl<I: ExactSizeIterator> ExactSizeIterator for Skip<I> {
    fn len(&self) -> usize {
        self.inner.len().saturating_sub(self.count)
    }
}

#[derive(Clone)]
pub struct Take<I> {
    count: usize,
    inner: I,
}

impl<I: Iterator> Iterator for Take<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<Self::Item> {
        self.count = self.count.checked_sub(1)?;
        self.inner.next()
    }
}
impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Take<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let excess = self.inner.len().saturating_sub(self.count);
        self.count = self.count.checked_sub(1)?;
        self.inner.nth_back(excess)
    }
}
impl<I: ExactSizeIterator> ExactSizeIterator for Take<I> {
    fn len(&self) -> usize {
        self.inner.len().min(self.count)
    }
}

#[derive(Clone)]
pub struct SkipWhile<I, F> {
    test: F,
    is_done: bool,
    inner: I,
}

impl<I: Iterator, F: FnMut(&I::Item) -> bool> Iterator for SkipWhile<I, F> {
    type Item = I::Item;
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let item = self.inner.next()?;
            if self.is_done || !(self.test)(&item) {
                self.is_done = true;
                return Some(item);
            }
        }
    }
}

#[derive(Clone)]
pub struct TakeWhile<I, F> {
    test: F,
    is_done: bool,
    inner: I,
}

impl<I: Iterator, F: FnMut(&I::Item) -> bool> Iterator for TakeWhile<I, F> {
    type Item = I::Item;
    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        let item = self.inner.next()?;
        if (self.test)(&item) {
            return Some(item);
        }
        self.is_done = true;
        None
    }
}

#[derive(Clone)]
pub struct Copied<I>(I);

impl<T, I: Iterator<Item = &T>> Iterator for Copied<I> {
    type Item = T;
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().copied()
    }
}
impl<T, I: DoubleEndedIterator<Item = &T>> DoubleEndedIterator for Copied<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.next_back().copied()
    }
}
impl<T, I: ExactSizeIterator<Item = &T>> ExactSizeIterator for Copied<I> {
    fn len(&self) -> usize {
        self.0.len()
    }
}

#[derive(Clone)]
pub struct Cloned<I>(I);

impl<T: Clone, I: Iterator<Item = &T>> Iterator for Cloned<I> {
    type Item = T;
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().cloned()
    }
}
impl<T: Clone, I: DoubleEndedIterator<Item = &T>> DoubleEndedIterator for Cloned<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.next_back().cloned()
    }
}
impl<T: Clone, I: ExactSizeIterator<Item = &T>> ExactSizeIterator for Cloned<I> {
    fn len(&self) -> usize {
        self.0.len()
    }
}

#[derive(Clone)]
pub struct Cycle<I> {
    inner: I,
    original: I,
}

impl<I: Iterator + Clone> Iterator for Cycle<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<Self::Item> {
        self.inner.next().or_else(|| {
            self.inner = self.original.clone();
            self.inner.next()
        })
    }
}

#[derive(Clone)]
pub struct Flatten<I, U> {
    front: Option<U>,
    back: Option<U>,
    inner: I,
}

impl<P: IntoIterator<IntoIter = U>, I: Iterator<Item = P>, U: Iterator> Iterator for Flatten<I, U> {
    type Item = U::Item;
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(part) = &mut self.front
                && let Some(item) = part.next()
            {
                return Some(item);
            }
            match self.inner.next() {
                Some(part) => self.front = Some(part.into_iter()),
                None => return self.back.as_mut()?.next(),
            }
        }
    }
}
impl<P: IntoIterator<IntoIter = U>, I: DoubleEndedIterator<Item = P>, U: DoubleEndedIterator>
    DoubleEndedIterator for Flatten<I, U>
{
    fn next_back(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(part) = &mut self.back
                && let Some(item) = part.next_back()
            {
                return Some(item);
            }
            match self.inner.next_back() {
                Some(part) => self.back = Some(part.into_iter()),
                None => return self.front.as_mut()?.next_back(),
            }
        }
    }
}

#[derive(Clone)]
pub struct Peekable<I: Iterator> {
    peeked: Option<Option<I::Item>>,
    inner: I,
}

impl<I: Iterator> Iterator for Peekable<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<Self::Item> {
        self.peeked.take().unwrap_or_else(|| self.inner.next())
    }
}
impl<I: Iterator> Peekable<I> {
    pub fn peek(&mut self) -> Option<&I::Item> {
        self.peeked
            .get_or_insert_with(|| self.inner.next())
            .as_ref()
    }
    pub fn next_if(&mut self, test: impl FnOnce(&I::Item) -> bool) -> Option<I::Item> {
        if test(self.peek()?) {
            self.next()
        } else {
            None
        }
    }
    pub fn next_if_eq(&mut self, wanted: &I::Item) -> Option<I::Item>
    where
        I::Item: PartialEq,
    {
        self.next_if(|item| item == wanted)
    }
}

#[derive(Clone)]
pub struct FromFn<F>(F);

impl<T, F: FnMut() -> Option<T>> Iterator for FromFn<F> {
    type Item = T;
    fn next(&mut self) -> Option<Self::Item> {
        (self.0)()
    }
}

#[derive(Clone)]
pub struct Repeat<T>(T);

impl<T: Clone> Iterator for Repeat<T> {
    type Item = T;
    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.clone())
    }
}

#[derive(Clone)]
pub struct Successors<T, F> {
    f: F,
    upcoming: Option<T>,
}

impl<T, F: FnMut(&T) -> Option<T>> Iterator for Successors<T, F> {
    type Item = T;
    fn next(&mut self) -> Option<Self::Item> {
        let item = self.upcoming.take()?;
        self.upcoming = (self.f)(&item);
        Some(item)
    }
}

pub fn from_fn<T, F: FnMut() -> Option<T>>(f: F) -> FromFn<F> {
    FromFn(f)
}
pub fn successors<T, F: FnMut(&T) -> Option<T>>(upcoming: Option<T>, f: F) -> Successors<T, F> {
    Successors { f, upcoming }
}
pub fn repeat<T: Clone>(item: T) -> Repeat<T> {
    Repeat(item)
}
pub fn repeat_n<T: Clone>(item: T, count: usize) -> Take<Repeat<T>> {
    Repeat(item).take(count)
}
pub fn repeat_with<T, F: FnMut() -> T>(f: F) -> impl Iterator<Item = T> {
    from_fn(move || Some(f()))
}
pub fn once<T>(item: T) -> IntoIter<T> {
    IntoIter(Some(item))
}
pub fn empty<T>() -> IntoIter<T> {
    IntoIter(None)
}
pub fn zip<A: IntoIterator, B: IntoIterator>(first: A, second: B) -> Zip<A::IntoIter, B::IntoIter> {
    first.into_iter().zip(second)
}
