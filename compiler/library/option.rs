//! `Option`.

use crate::mem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Option<T> {
    None,
    Some(T),
}

impl<T> Option<T> {
    pub fn is_some(&self) -> bool {
        matches!(*self, Some(_))
    }
    pub fn is_none(&self) -> bool {
        matches!(*self, None)
    }
    pub fn is_some_and(self, test: impl FnOnce(T) -> bool) -> bool {
        self.map_or(false, test)
    }
    pub fn is_none_or(self, test: impl FnOnce(T) -> bool) -> bool {
        self.map_or(true, test)
    }
    pub fn as_ref(&self) -> Option<&T> {
        if let Some(value) = self {
            Some(value)
        } else {
            None
        }
    }
    pub fn as_mut(&mut self) -> Option<&mut T> {
        if let Some(value) = self {
            Some(value)
        } else {
            None
        }
    }
    pub fn unwrap(self) -> T {
        let Some(value) = self else {
            panic!("called `Option::unwrap()` on a `None` value")
        };
        value
    }
    /// A panic with no message is told by the text of the call.
    pub fn expect(self, _message: &str) -> T {
        let Some(value) = self else { panic!() };
        value
    }
    pub fn unwrap_or(self, default: T) -> T {
        if let Some(value) = self {
            value
        } else {
            default
        }
    }
    pub fn unwrap_or_else(self, default: impl FnOnce() -> T) -> T {
        if let Some(value) = self {
            value
        } else {
            default()
        }
    }
    pub fn unwrap_or_default(self) -> T
    where
        T: Default,
    {
        self.unwrap_or_else(T::default)
    }
    pub fn map<U>(self, f: impl FnOnce(T) -> U) -> Option<U> {
        Some(f(self?))
    }
    pub fn map_or<U>(self, default: U, f: impl FnOnce(T) -> U) -> U {
        if let Some(value) = self {
            f(value)
        } else {
            default
        }
    }
    pub fn map_or_else<U>(self, default: impl FnOnce() -> U, f: impl FnOnce(T) -> U) -> U {
        if let Some(value) = self {
            f(value)
        } else {
            default()
        }
    }
    pub fn ok_or<E>(self, error: E) -> Result<T, E> {
        if let Some(value) = self {
            Ok(value)
        } else {
            Err(error)
        }
    }
    pub fn ok_or_else<E>(self, error: impl FnOnce() -> E) -> Result<T, E> {
        if let Some(value) = self {
            Ok(value)
        } else {
            Err(error())
        }
    }
    pub fn and<U>(self, other: Option<U>) -> Option<U> {
        if self.is_some() { other } else { None }
    }
    pub fn and_then<U>(self, f: impl FnOnce(T) -> Option<U>) -> Option<U> {
        f(self?)
    }
    pub fn filter(self, test: impl FnOnce(&T) -> bool) -> Self {
        let value = self?;
        if test(&value) { Some(value) } else { None }
    }
    pub fn or(self, other: Self) -> Self {
        if self.is_some() { self } else { other }
    }
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_some() { self } else { other() }
    }
    pub fn xor(self, other: Self) -> Self {
        if self.is_some() && other.is_some() {
            None
        } else {
            self.or(other)
        }
    }
    pub fn zip<U>(self, other: Option<U>) -> Option<(T, U)> {
        Some((self?, other?))
    }
    pub fn take(&mut self) -> Self {
        mem::replace(self, None)
    }
    pub fn replace(&mut self, value: T) -> Self {
        mem::replace(self, Some(value))
    }
    pub fn insert(&mut self, value: T) -> &mut T {
        *self = Some(value);
        self.as_mut().unwrap()
    }
    pub fn get_or_insert(&mut self, value: T) -> &mut T {
        self.get_or_insert_with(|| value)
    }
    pub fn get_or_insert_with(&mut self, value: impl FnOnce() -> T) -> &mut T {
        if self.is_none() {
            *self = Some(value());
        }
        self.as_mut().unwrap()
    }
    pub fn iter(&self) -> IntoIter<&T> {
        IntoIter(self.as_ref())
    }
    pub fn iter_mut(&mut self) -> IntoIter<&mut T> {
        IntoIter(self.as_mut())
    }
}

impl<T> Option<&T> {
    pub fn copied(self) -> Option<T> {
        Some(*self?)
    }
    pub fn cloned(self) -> Option<T>
    where
        T: Clone,
    {
        Some(T::clone(self?))
    }
}

impl<T> Option<Option<T>> {
    pub fn flatten(self) -> Option<T> {
        self?
    }
}

impl<T> Default for Option<T> {
    fn default() -> Self {
        None
    }
}

#[derive(Clone)]
pub struct IntoIter<T>(Option<T>);

impl<T> Iterator for IntoIter<T> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        self.0.take()
    }
}
impl<T> DoubleEndedIterator for IntoIter<T> {
    fn next_back(&mut self) -> Option<T> {
        self.0.take()
    }
}
impl<T> IntoIterator for Option<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;
    fn into_iter(self) -> IntoIter<T> {
        IntoIter(self)
    }
}
impl<'a, T> IntoIterator for &'a Option<T> {
    type Item = &'a T;
    type IntoIter = IntoIter<&'a T>;
    fn into_iter(self) -> IntoIter<&'a T> {
        self.iter()
    }
}
impl<'a, T> IntoIterator for &'a mut Option<T> {
    type Item = &'a mut T;
    type IntoIter = IntoIter<&'a mut T>;
    fn into_iter(self) -> IntoIter<&'a mut T> {
        self.iter_mut()
    }
}
