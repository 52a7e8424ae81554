//! How each of Rust's integer types is held in a machine's registers.

use std::ops::Deref;

use crate::analysis::Range;
use crate::front::types::Integer;
use crate::ir::{BinaryOp, Cause, Ty};
use crate::target::{Description, Target};

/// One thing for each word of a scalar, the lowest first. No scalar has more than four.
#[derive(Clone, Copy, Debug)]
pub struct Words<T>([T; 4], usize);

impl<T: Copy> Words<T> {
    pub fn one(only: T) -> Self {
        Self([only; 4], 1)
    }

    pub fn top(&self) -> T {
        self.0[self.1 - 1]
    }
}

impl<T: Copy> FromIterator<T> for Words<T> {
    fn from_iter<I: IntoIterator<Item = T>>(words: I) -> Self {
        let mut words = words.into_iter();
        let mut all = Self::one(words.next().expect("a scalar has a word"));
        for word in words {
            all.0[all.1] = word;
            all.1 += 1;
        }
        all
    }
}

impl<T> Deref for Words<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0[..self.1]
    }
}

impl<T: PartialEq> PartialEq for Words<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

/// A machine, and how wide its integers are to be.
#[derive(Clone, Copy)]
pub struct Widths {
    pub target: Description,
    /// Whether no type is [`Fit::Short`], whatever that costs.
    pub is_full: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// The register is as wide as the type.
    Exact,
    /// The register is wider, and holds the true value.
    Padded,
    /// The register is an address register, and narrower. A value that it cannot hold is a fault.
    Short,
    /// The value takes several words, of which the highest has its sign.
    Multiword,
}

/// An integer type on one machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numeric {
    pub integer: Integer,
    pub fit: Fit,
    pub types: Words<Ty>,
}

impl Widths {
    pub fn numeric(self, integer: Integer) -> Numeric {
        let index = self.target.index_type();
        let signed = |signed, unsigned| if integer.is_signed { signed } else { unsigned };
        let is_short =
            !self.is_full && (integer.is_size() || integer == Integer::index(self.target));
        let (fit, ty) = match (self.target.family, integer.bits) {
            (_, bits) if bits < index.bits() => (Fit::Padded, index),
            (Target::Nova, 16) => (Fit::Exact, signed(Ty::I16, Ty::U16)),
            (Target::Nova, _) if is_short || integer == Integer::CHAR => {
                (Fit::Short, signed(Ty::I16, Ty::U16))
            }
            (Target::Nova, bits) => {
                let lower = std::iter::repeat_n(Ty::U16, bits as usize / 16 - 1);
                return Numeric {
                    integer,
                    fit: Fit::Multiword,
                    types: lower.chain([signed(Ty::I16, Ty::U16)]).collect(),
                };
            }
            (Target::Cray, _) if integer == Integer::I32 && index.bits() == 32 => {
                (Fit::Exact, index)
            }
            (Target::Cray, _) if is_short => (Fit::Short, index),
            (Target::Cray, 64) => (Fit::Exact, signed(Ty::I64, Ty::U64)),
            (Target::Cray, _) => (Fit::Padded, Ty::I64),
        };
        let types = Words::one(ty);
        Numeric {
            integer,
            fit,
            types,
        }
    }

    /// The index type itself, in which tags and lengths are kept.
    pub fn index(self) -> Numeric {
        let ty = self.target.index_type();
        let integer = Integer {
            bits: ty.bits(),
            ..Integer::index(self.target)
        };
        Numeric {
            integer,
            fit: Fit::Exact,
            types: Words::one(ty),
        }
    }
}

impl Numeric {
    /// The values that the registers can hold.
    pub fn held(&self) -> Range {
        let (rust, register) = (self.integer.range(), Range::of(self.types[0]));
        match self.fit {
            Fit::Short => Range::new(rust.low.max(register.low), register.high),
            _ => rust,
        }
    }

    /// The fault of a value that Rust's type holds, but the register does not.
    pub fn too_narrow(&self) -> Cause {
        Cause::Narrow {
            name: self.integer.name,
            highest: self.held().high as u32,
        }
    }

    /// The fault of an operation whose result is not [held](Self::held).
    pub fn overflow(&self, op: BinaryOp) -> Cause {
        match self.fit {
            _ if op == BinaryOp::Subtract && !self.integer.is_signed => {
                Cause::Overflow(Ty::U64, op)
            }
            Fit::Short if self.integer.is_size() => self.too_narrow(),
            Fit::Exact | Fit::Short => Cause::Overflow(self.types[0], op),
            Fit::Padded | Fit::Multiword => Cause::Overflow(Ty::U64, op),
        }
    }
}

/// A number as the contents of registers of these types.
pub fn split(number: i128, types: Words<Ty>) -> Words<i64> {
    let word = |(at, ty): (u32, &Ty)| ty.wrap((number >> (at * ty.bits())) as i64);
    (0..).zip(types.iter()).map(word).collect()
}
