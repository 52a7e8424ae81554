//! The traits that have no methods.

/// The compiler takes this to be true of every type, as it does `Send` and `Sync`.
pub trait Sized {}
pub use self::{Sized as Send, Sized as Sync};

pub trait Copy: Clone {}
impl<T: Primitive> Copy for T {}
impl<T> Copy for &T {}
impl<T: Copy, const N: usize> Copy for [T; N] {}
impl<T> Copy for PhantomData<T> {}

/// An integer, a `bool` or a `char`, by a rule of the compiler's.
trait Primitive {}

/// Any integer, by a rule of the compiler's. With this bound a type takes literals, operators and
/// casts, so each method of the integers is written once.
trait Integer {
    type Unsigned;
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PhantomData<T>;

impl<T> Clone for PhantomData<T> {
    fn clone(&self) -> Self {
        PhantomData
    }
}
impl<T> Default for PhantomData<T> {
    fn default() -> Self {
        PhantomData
    }
}
