//! `Result`.

use crate::fmt::Debug;
use crate::option::IntoIter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Result<T, E> {
    Ok(T),
    Err(E),
}

impl<T, E> Result<T, E> {
    pub fn is_ok(&self) -> bool {
        matches!(*self, Ok(_))
    }
    pub fn is_err(&self) -> bool {
        matches!(*self, Err(_))
    }
    pub fn is_ok_and(self, test: impl FnOnce(T) -> bool) -> bool {
        self.ok().is_some_and(test)
    }
    pub fn is_err_and(self, test: impl FnOnce(E) -> bool) -> bool {
        self.err().is_some_and(test)
    }
    pub fn ok(self) -> Option<T> {
        if let Ok(value) = self {
            Some(value)
        } else {
            None
        }
    }
    pub fn err(self) -> Option<E> {
        if let Err(error) = self {
            Some(error)
        } else {
            None
        }
    }
    pub fn as_ref(&self) -> Result<&T, &E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }
    pub fn as_mut(&mut self) -> Result<&mut T, &mut E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }
    pub fn unwrap(self) -> T {
        let Ok(value) = self else {
            panic!("called `Result::unwrap()` on an `Err` value")
        };
        value
    }
    pub fn unwrap_err(self) -> E {
        let Err(error) = self else {
            panic!("called `Result::unwrap_err()` on an `Ok` value")
        };
        error
    }
    pub fn expect(self, message: &str) -> T {
        self.ok().expect(message)
    }
    pub fn expect_err(self, message: &str) -> E {
        self.err().expect(message)
    }
    pub fn unwrap_or(self, default: T) -> T {
        self.ok().unwrap_or(default)
    }
    pub fn unwrap_or_else(self, default: impl FnOnce(E) -> T) -> T {
        self.map_or_else(default, |value| value)
    }
    pub fn unwrap_or_default(self) -> T
    where
        T: Default,
    {
        self.ok().unwrap_or_default()
    }
    pub fn map<U>(self, f: impl FnOnce(T) -> U) -> Result<U, E> {
        self.and_then(|value| Ok(f(value)))
    }
    pub fn map_err<F>(self, f: impl FnOnce(E) -> F) -> Result<T, F> {
        self.or_else(|error| Err(f(error)))
    }
    pub fn map_or<U>(self, default: U, f: impl FnOnce(T) -> U) -> U {
        self.ok().map_or(default, f)
    }
    pub fn map_or_else<U>(self, default: impl FnOnce(E) -> U, f: impl FnOnce(T) -> U) -> U {
        match self {
            Ok(value) => f(value),
            Err(error) => default(error),
        }
    }
    pub fn and<U>(self, other: Result<U, E>) -> Result<U, E> {
        self.and_then(|_| other)
    }
    pub fn and_then<U>(self, f: impl FnOnce(T) -> Result<U, E>) -> Result<U, E> {
        match self {
            Ok(value) => f(value),
            Err(error) => Err(error),
        }
    }
    pub fn or<F>(self, other: Result<T, F>) -> Result<T, F> {
        self.or_else(|_| other)
    }
    pub fn or_else<F>(self, f: impl FnOnce(E) -> Result<T, F>) -> Result<T, F> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => f(error),
        }
    }
}

impl<T, E> IntoIterator for Result<T, E> {
    type Item = T;
    type IntoIter = IntoIter<T>;
    fn into_iter(self) -> IntoIter<T> {
        IntoIter(self.ok())
    }
}

/// Where a program starts if its `main` returns a `Result`.
#[outline]
fn start<Main: Fn() -> Result<(), E>, E: Debug>() {
    if let Err(error) = crate::intrinsics::zeroed::<Main>()() {
        println!("Error: {error:?}");
        panic!("`main` returned an error");
    }
}
