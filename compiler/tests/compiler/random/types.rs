//! The types of generated programs.

use std::fmt::{self, Display};
use std::rc::Rc;

/// A value of any type, as the numbers in its words or lanes.
pub type Words = Vec<i128>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integer {
    I16,
    U16,
    I32,
    I64,
    U64,
}

/// Evaluates `$body` with `$T` standing for the native type.
macro_rules! natively {
    ($integer:expr, $T:ident => $body:expr) => {
        natively!($integer, $T => $body; I16 i16, U16 u16, I32 i32, I64 i64, U64 u64)
    };
    ($integer:expr, $T:ident => $body:expr; $($variant:ident $native:ty),*) => {
        match $integer {$(
            $crate::random::types::Integer::$variant => {
                type $T = $native;
                $body
            }
        )*}
    };
}

pub(crate) use natively;

impl Integer {
    pub fn bits(self) -> u32 {
        natively!(self, T => T::BITS)
    }

    /// The values that a guest can hold, which for `i32` are those of 24 bits.
    pub fn range(self) -> std::ops::RangeInclusive<i128> {
        match self {
            Self::I32 => -(1 << 23)..=(1 << 23) - 1,
            _ => natively!(self, T => T::MIN.into()..=T::MAX.into()),
        }
    }

    pub fn is_signed(self) -> bool {
        *self.range().start() < 0
    }
}

impl Display for Integer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(natively!(self, T => std::any::type_name::<T>()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    Integer(Integer),
    /// Its number, and the types of its fields, which are called `f0`, `f1` and so on.
    Struct(usize, Rc<[Type]>),
    Table(Rc<Type>, usize),
    Vector,
}

impl Type {
    pub fn words(&self) -> usize {
        match self {
            Self::Bool | Self::Integer(_) | Self::Vector => 1,
            Self::Struct(_, fields) => fields.iter().map(Self::words).sum(),
            Self::Table(element, length) => element.words() * length,
        }
    }

    /// Whether this is `part`, or has one somewhere inside.
    pub fn holds(&self, part: &Self) -> bool {
        self == part
            || match self {
                Self::Struct(_, fields) => fields.iter().any(|field| field.holds(part)),
                Self::Table(element, _) => element.holds(part),
                _ => false,
            }
    }
}

impl From<Integer> for Type {
    fn from(integer: Integer) -> Self {
        Self::Integer(integer)
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => write!(out, "bool"),
            Self::Integer(integer) => write!(out, "{integer}"),
            Self::Struct(number, _) => write!(out, "S{number}"),
            Self::Table(element, length) => write!(out, "Table<{element}, {length}>"),
            Self::Vector => write!(out, "Vector"),
        }
    }
}
