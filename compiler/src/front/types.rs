//! The types of guest Rust, and how each is laid out in words.

use std::fmt;
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::modules::ItemId;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Ty, define_ids};
use crate::source::Span;
use crate::target::Target;

define_ids! {
    /// A type that inference has yet to find.
    Unknown;
}

/// One of Rust's integer types. Constants may use any; only some exist on each machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    name: &'static str,
    pub bits: u32,
    pub is_signed: bool,
}

impl Integer {
    pub const U8: Self = Self::new("u8", 8, false);
    pub const I16: Self = Self::new("i16", 16, true);
    pub const U16: Self = Self::new("u16", 16, false);
    pub const I32: Self = Self::new("i32", 32, true);
    /// What the bit counts return. Such small values fit the index type.
    pub const U32: Self = Self::new("u32", 32, false);
    pub const I64: Self = Self::new("i64", 64, true);
    pub const U64: Self = Self::new("u64", 64, false);
    pub const USIZE: Self = Self::new("usize", 64, false);
    const I8: Self = Self::new("i8", 8, true);
    pub const ISIZE: Self = Self::new("isize", 64, true);

    const fn new(name: &'static str, bits: u32, is_signed: bool) -> Self {
        Self {
            name,
            bits,
            is_signed,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let signed = [Self::I8, Self::I16, Self::I32, Self::I64, Self::ISIZE];
        let unsigned = [Self::U8, Self::U16, Self::U32, Self::U64, Self::USIZE];
        signed
            .into_iter()
            .chain(unsigned)
            .find(|integer| integer.name == name)
    }

    pub fn index(target: Target) -> Self {
        match target {
            Target::Nova => Self::I16,
            Target::Cray => Self::I32,
        }
    }

    pub fn widest(target: Target) -> Self {
        match target {
            Target::Nova => Self::I16,
            Target::Cray => Self::I64,
        }
    }

    pub fn range(self) -> RangeInclusive<i128> {
        let size = 1 << self.bits;
        if self.is_signed {
            -size / 2..=size / 2 - 1
        } else {
            0..=size - 1
        }
    }

    /// Rust's `as`.
    pub fn wrap(self, value: i128) -> i128 {
        let lowest = *self.range().start();
        value.wrapping_sub(lowest).rem_euclid(1 << self.bits) + lowest
    }

    /// The register type, if a program may declare variables of this type.
    pub fn on(self, target: Target, span: Span) -> Result<Ty> {
        let bits = target.index_type().bits();
        let (reason, choices) = match (target, self) {
            (Target::Nova, Self::I16) => return Ok(Ty::I16),
            (Target::Nova, Self::U16) => return Ok(Ty::U16),
            (Target::Cray, Self::I32) => return Ok(target.index_type()),
            (Target::Cray, Self::I64) => return Ok(Ty::I64),
            (Target::Cray, Self::U64) => return Ok(Ty::U64),
            (Target::Nova, _) => (format!("whose words have {bits} bits"), "`i16` or `u16`"),
            (Target::Cray, _) => (
                format!("whose registers have {bits} or 64 bits"),
                "`i32`, `i64` or `u64`",
            ),
        };
        let machine = target.name();
        let help = match self {
            Self::USIZE => format!(
                "a `Table` is indexed by `{}`, with no cast",
                Self::index(target)
            ),
            Self::I32 => format!("use {choices}; Rust makes an integer `i32` unless given a type"),
            _ => format!("use {choices}"),
        };
        let message = format!("`{self}` is not in the guest subset for the {machine}, {reason}");
        Err(Diagnostic::new(span, message).help(help))
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Unit,
    Never,
    Bool,
    Integer(Integer),
    Enum(Rc<Enum>),
    Struct(Rc<Struct>),
    Table(Rc<Type>, u32),
    Reference { to: Rc<Type>, is_mutable: bool },
    Device,
    Lanes,
    Vector(Rc<Type>),
    Shared,
    Semaphore(u8),
    Unknown(Unknown),
}

/// What a struct and an enum have in common.
#[derive(Debug)]
pub struct Nominal {
    pub item: ItemId,
    pub name: String,
    /// Whether it derives `Default`, and that is all zeros.
    pub defaults_to_zero: bool,
    /// Whether it derives `PartialEq`, as does all that it holds.
    pub has_equality: bool,
    /// Whether it derives `PartialOrd`, as does all that it holds.
    pub has_order: bool,
}

impl PartialEq for Nominal {
    fn eq(&self, other: &Self) -> bool {
        self.item == other.item
    }
}

impl Eq for Nominal {}

#[derive(Debug, PartialEq, Eq)]
pub struct Enum {
    pub nominal: Nominal,
    pub variants: Vec<(String, i128)>,
}

#[derive(Debug)]
pub struct Struct {
    pub nominal: Nominal,
    pub fields: Vec<Field>,
    pub words: u32,
    pub is_shared: bool,
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        self.nominal == other.nominal
    }
}

impl Eq for Struct {}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub offset: u32,
}

/// How values of a type are carried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Nothing,
    Scalar,
    /// A V register and a length.
    Vector,
    /// Always in memory.
    Aggregate,
}

impl Type {
    pub fn reference(to: Self, is_mutable: bool) -> Self {
        Self::Reference {
            to: Rc::new(to),
            is_mutable,
        }
    }

    pub fn nominal(&self) -> Option<&Nominal> {
        match self {
            Self::Enum(ty) => Some(&ty.nominal),
            Self::Struct(ty) => Some(&ty.nominal),
            _ => None,
        }
    }

    /// The type within any number of one-word wrappers such as `struct Move(u16)`.
    pub fn unwrapped(&self) -> &Self {
        if let Self::Struct(wrapper) = self
            && let [only] = &wrapper.fields[..]
            && let inner @ (Self::Bool | Self::Integer(_) | Self::Enum(_)) = only.ty.unwrapped()
        {
            return inner;
        }
        self
    }

    pub fn shape(&self) -> Shape {
        match self.unwrapped() {
            Self::Unit | Self::Never | Self::Unknown(_) => Shape::Nothing,
            Self::Vector(_) => Shape::Vector,
            Self::Struct(_) | Self::Table(..) | Self::Shared | Self::Semaphore(_) => {
                Shape::Aggregate
            }
            _ => Shape::Scalar,
        }
    }

    /// The size in memory. It saturates, well above any machine's.
    pub fn words(&self) -> u32 {
        match self {
            Self::Unit | Self::Never | Self::Semaphore(_) => 0,
            Self::Struct(ty) => ty.words,
            Self::Table(element, length) => element.words().saturating_mul(*length),
            _ => 1,
        }
    }

    /// Whether this can be part of a struct or table.
    pub fn is_storable(&self) -> bool {
        match self {
            Self::Table(element, _) => element.is_storable(),
            Self::Bool | Self::Integer(_) | Self::Enum(_) | Self::Struct(_) => true,
            Self::Shared | Self::Semaphore(_) => true,
            _ => false,
        }
    }

    /// Whether any part of this is visible to other CPUs.
    pub fn is_shared(&self) -> bool {
        match self {
            Self::Shared | Self::Semaphore(_) => true,
            Self::Table(element, _) => element.is_shared(),
            Self::Struct(ty) => ty.is_shared,
            _ => false,
        }
    }

    /// Whether a derived trait holds. Those that are derived hold for all the built-in types.
    pub fn derives(&self, has: fn(&Nominal) -> bool) -> bool {
        match self {
            Self::Table(element, _) => element.derives(has),
            _ => self.nominal().is_none_or(has),
        }
    }

    /// The register type of a scalar.
    pub fn register(&self, target: Target, span: Span) -> Result<Ty> {
        match self.unwrapped() {
            Self::Integer(integer) if *integer != Integer::U32 => integer.on(target, span),
            Self::Vector(_) => Ok(Ty::Vector),
            _ => Ok(target.index_type()),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit => f.write_str("()"),
            Self::Never => f.write_str("!"),
            Self::Bool => f.write_str("bool"),
            Self::Integer(integer) => integer.fmt(f),
            Self::Enum(ty) => f.write_str(&ty.nominal.name),
            Self::Struct(ty) => f.write_str(&ty.nominal.name),
            Self::Table(element, length) => write!(f, "Table<{element}, {length}>"),
            Self::Reference {
                to,
                is_mutable: true,
            } => write!(f, "&mut {to}"),
            Self::Reference {
                to,
                is_mutable: false,
            } => write!(f, "&{to}"),
            Self::Device => f.write_str("Device"),
            Self::Lanes => f.write_str("Lanes"),
            Self::Vector(lane) => write!(f, "Vector<{lane}>"),
            Self::Shared => f.write_str("Shared"),
            Self::Semaphore(number) => write!(f, "Semaphore<{number}>"),
            Self::Unknown(_) => f.write_str("_"),
        }
    }
}
