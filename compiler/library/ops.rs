//! The operators' traits. The checker needs none of this for integers; generic code does.

use crate::intrinsics::mutable;
use crate::marker::Integer;
use crate::range::Bounds;
pub use crate::range::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use crate::slice::SliceIndex;

/// The compiler implements this for all that can be called. How a closure treats its captures is
/// left to rustc, so the three traits are one.
pub trait Fn<Arguments> {
    type Output;
}
pub use self::{Fn as FnMut, Fn as FnOnce};

impl<A, F: Fn<A>> Fn<A> for &F {
    type Output = F::Output;
}
impl<A, F: Fn<A>> Fn<A> for &mut F {
    type Output = F::Output;
}

pub trait Deref {
    type Target;
    fn deref(&self) -> &Self::Target;
}
pub trait DerefMut: Deref {
    fn deref_mut(&mut self) -> &mut Self::Target;
}

pub trait Index<I> {
    type Output;
    fn index(&self, index: I) -> &Self::Output;
}
pub trait IndexMut<I>: Index<I> {
    fn index_mut(&mut self, index: I) -> &mut Self::Output;
}

impl<T, I: SliceIndex<T>> Index<I> for [T] {
    type Output = I::Output;
    fn index(&self, index: I) -> &I::Output {
        index.part_of(self)
    }
}
impl<T, I: SliceIndex<T>> IndexMut<I> for [T] {
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        mutable(index.part_of(self))
    }
}
impl<R: Bounds> Index<R> for str {
    type Output = str;
    fn index(&self, range: R) -> &str {
        match self.get(range) {
            Some(part) => part,
            None => panic!("the range is out of bounds of the string, or splits a character"),
        }
    }
}

/// An integer, or a reference to one.
trait Operand {
    type Number: Integer;
    fn number(self) -> Self::Number;
}
impl<T: Integer> Operand for T {
    type Number = T;
    fn number(self) -> T {
        self
    }
}
impl<T: Integer> Operand for &T {
    type Number = T;
    fn number(self) -> T {
        *self
    }
}

pub trait Neg {
    type Output;
    fn neg(self) -> Self::Output;
}
impl<T: Integer, A: Operand<Number = T>> Neg for A {
    type Output = T;
    fn neg(self) -> T {
        -self.number()
    }
}

pub trait Not {
    type Output;
    fn not(self) -> Self::Output;
}
impl<T: Integer, A: Operand<Number = T>> Not for A {
    type Output = T;
    fn not(self) -> T {
        !self.number()
    }
}
impl Not for bool {
    type Output = bool;
    fn not(self) -> bool {
        !self
    }
}

pub trait Add<Rhs = Self> {
    type Output;
    fn add(self, other: Rhs) -> Self::Output;
}
pub trait AddAssign<Rhs = Self> {
    fn add_assign(&mut self, other: Rhs);
}
impl<T: Integer, A: Operand<Number = T>, B: Operand<Number = T>> Add<B> for A {
    type Output = T;
    fn add(self, other: B) -> T {
        self.number() + other.number()
    }
}
impl<T: Integer, B: Operand<Number = T>> AddAssign<B> for T {
    fn add_assign(&mut self, other: B) {
        *self += other.number();
    }
}

pub trait Sub<Rhs = Self> {
    type Output;
    fn sub(self, other: Rhs) -> Self::Output;
}
pub trait SubAssign<Rhs = Self> {
    fn sub_assign(&mut self, other: Rhs);
}
impl<T: Integer, A: Operand<Number = T>, B: Operand<Number = T>> Sub<B> for A {
    type Output = T;
    fn sub(self, other: B) -> T {
        self.number() - other.number()
    }
}
impl<T: Integer, B: Operand<Number = T>> SubAssign<B> for T {
    fn sub_assign(&mut self, other: B) {
        *self -= other.number();
    }
}

pub trait Mul<Rhs = Self> {
    type Output;
    fn mul(self, other: Rhs) -> Self::Output;
}
pub trait MulAssign<Rhs = Self> {
    fn mul_assign(&mut self, other: Rhs);
}
impl<T: Integer, A: Operand<Number = T>, B: Operand<Number = T>> Mul<B> for A {
    type Output = T;
    fn mul(self, other: B) -> T {
        self.number() * other.number()
    }
}
impl<T: Integer, B: Operand<Number = T>> MulAssign<B> for T {
    fn mul_assign(&mut self, other: B) {
        *self *= other.number();
    }
}

pub trait Div<Rhs = Self> {
    type Output;
    fn div(self, other: Rhs) -> Self::Output;
}
pub trait DivAssign<Rhs = Self> {
    fn div_assign(&mut self, other: Rhs);
}
impl<T: Integer, A: Operand<Number = T>, B: Operand<Number = T>> Div<B> for A {
    type Output = T;
    fn div(self, other: B) -> T {
        self.number() / other.number()
    }
}
impl<T: Integer, B: Operand<Number = T>> DivAssign<B> for T {
    fn div_assign(&mut self, other: B) {
        *self /= other.number();
    }
}

pub trait Rem<Rhs = Self> {
    type Output;
    fn rem(self, other: Rhs) -> Self::Output;
}
pub trait RemAssign<Rhs = Self> {
    fn rem_assign(&mut self, other: Rhs);
}
impl<T: Integer, A: Operand<Number = T>, B: Operand<Number = T>> Rem<B> for A {
    type Output = T;
    fn rem(self, other: B) -> T {
        self.number() % other.number()
    }
}
impl<T: Integer, B: Operand<Number = T>> RemAssign<B> for T {
    fn rem_assign(&mut self, other: B) {
        *self %= other.number();
    }
}

pub trait BitAnd<Rhs = Self> {
    type Output;
    fn bitand(self, other: Rhs) -> Self::Output;
}
pub trait BitAndAssign<Rhs = Self> {
    fn bitand_assign(&mut self, other: Rhs);
}
impl<T: Integer, A: Operand<Number = T>, B: Operand<Number = T>> BitAnd<B> for A {
    type Output = T;
    fn bitand(self, other: B) -> T {
        self.number() & other.number()
    }
}
impl<T: Integer, B: Operand<Number = T>> BitAndAssign<B> for T {
    fn bitand_assign(&mut self, other: B) {
        *self &= other.number();
    }
}
impl BitAnd for bool {
    type Output = bool;
    fn bitand(self, other: bool) -> bool {
        self & other
    }
}

pub trait BitOr<Rhs = Self> {
    type Output;
    fn bitor(self, other: Rhs) -> Self::Output;
}
pub trait BitOrAssign<Rhs = Self> {
    fn bitor_assign(&mut self, other: Rhs);
}
impl<T: Integer, A: Operand<Number = T>, B: Operand<Number = T>> BitOr<B> for A {
    type Output = T;
    fn bitor(self, other: B) -> T {
        self.number() | other.number()
    }
}
impl<T: Integer, B: Operand<Number = T>> BitOrAssign<B> for T {
    fn bitor_assign(&mut self, other: B) {
        *self |= other.number();
    }
}
impl BitOr for bool {
    type Output = bool;
    fn bitor(self, other: bool) -> bool {
        self | other
    }
}

pub trait BitXor<Rhs = Self> {
    type Output;
    fn bitxor(self, other: Rhs) -> Self::Output;
}
pub trait BitXorAssign<Rhs = Self> {
    fn bitxor_assign(&mut self, other: Rhs);
}
impl<T: Integer, A: Operand<Number = T>, B: Operand<Number = T>> BitXor<B> for A {
    type Output = T;
    fn bitxor(self, other: B) -> T {
        self.number() ^ other.number()
    }
}
impl<T: Integer, B: Operand<Number = T>> BitXorAssign<B> for T {
    fn bitxor_assign(&mut self, other: B) {
        *self ^= other.number();
    }
}
impl BitXor for bool {
    type Output = bool;
    fn bitxor(self, other: bool) -> bool {
        self ^ other
    }
}

pub trait Shl<Rhs = Self> {
    type Output;
    fn shl(self, other: Rhs) -> Self::Output;
}
pub trait ShlAssign<Rhs = Self> {
    fn shl_assign(&mut self, other: Rhs);
}
impl<T: Integer, A: Operand<Number = T>, U: Integer, B: Operand<Number = U>> Shl<B> for A {
    type Output = T;
    fn shl(self, other: B) -> T {
        self.number() << other.number()
    }
}
impl<T: Integer, U: Integer, B: Operand<Number = U>> ShlAssign<B> for T {
    fn shl_assign(&mut self, other: B) {
        *self <<= other.number();
    }
}

pub trait Shr<Rhs = Self> {
    type Output;
    fn shr(self, other: Rhs) -> Self::Output;
}
pub trait ShrAssign<Rhs = Self> {
    fn shr_assign(&mut self, other: Rhs);
}
impl<T: Integer, A: Operand<Number = T>, U: Integer, B: Operand<Number = U>> Shr<B> for A {
    type Output = T;
    fn shr(self, other: B) -> T {
        self.number() >> other.number()
    }
}
impl<T: Integer, U: Integer, B: Operand<Number = U>> ShrAssign<B> for T {
    fn shr_assign(&mut self, other: B) {
        *self >>= other.number();
    }
}
