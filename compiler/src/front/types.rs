//! The types of guest Rust. They know no machine: `layout` puts them in words.

use std::convert::Infallible;
use std::fmt;
use std::mem::discriminant;
use std::rc::Rc;

use super::modules::ItemId;
use crate::analysis::Range;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::define_ids;
use crate::source::Span;
use crate::target::{Description, Target};

/// The most parts in a type. A generic function that calls itself with ever larger types ends here.
const MAX_TYPE_PARTS: usize = 1000;

define_ids! {
    /// A type that inference has yet to find.
    Unknown;
    /// One of the closures in a body.
    ClosureId;
}

/// One of Rust's integer types, as wide as on a 64-bit host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Integer {
    pub name: &'static str,
    pub bits: u32,
    pub is_signed: bool,
}

impl Integer {
    pub const I8: Self = Self::new("i8", 8, true);
    pub const U8: Self = Self::new("u8", 8, false);
    pub const I16: Self = Self::new("i16", 16, true);
    pub const U16: Self = Self::new("u16", 16, false);
    pub const I32: Self = Self::new("i32", 32, true);
    pub const U32: Self = Self::new("u32", 32, false);
    pub const I64: Self = Self::new("i64", 64, true);
    pub const U64: Self = Self::new("u64", 64, false);
    pub const ISIZE: Self = Self::new("isize", 64, true);
    pub const USIZE: Self = Self::new("usize", 64, false);
    /// The code of a `char`.
    pub const CHAR: Self = Self::new("char", 21, false);
    /// A `bool` as 0 or 1.
    pub const BOOL: Self = Self::new("bool", 1, false);

    /// Each signed type, with the unsigned one of its width.
    const PAIRS: [[Self; 2]; 5] = [
        [Self::I8, Self::U8],
        [Self::I16, Self::U16],
        [Self::I32, Self::U32],
        [Self::I64, Self::U64],
        [Self::ISIZE, Self::USIZE],
    ];

    const fn new(name: &'static str, bits: u32, is_signed: bool) -> Self {
        Self {
            name,
            bits,
            is_signed,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let mut all = Self::PAIRS.into_iter().flatten();
        all.find(|integer| integer.name == name)
    }

    pub fn index(target: Description) -> Self {
        match target.family {
            Target::Nova => Self::I16,
            Target::Cray => Self::I32,
        }
    }

    pub fn widest(target: Description) -> Self {
        match target.family {
            Target::Nova => Self::I16,
            Target::Cray => Self::I64,
        }
    }

    /// The type of the same width with the given signedness.
    pub fn with_sign(self, is_signed: bool) -> Self {
        let pair = Self::PAIRS.into_iter().find(|pair| pair.contains(&self));
        pair.map_or(self, |pair| pair[usize::from(!is_signed)])
    }

    /// Whether this is `usize` or `isize`.
    pub fn is_size(self) -> bool {
        self.with_sign(false) == Self::USIZE
    }

    pub fn range(self) -> Range {
        let size = 1 << self.bits;
        match self.is_signed {
            true => Range::new(-size / 2, size / 2 - 1),
            false => Range::new(0, size - 1),
        }
    }

    pub fn holds(self, value: i128) -> bool {
        self.range().contains(Range::exactly(value))
    }

    /// Rust's `as`.
    pub fn wrap(self, value: i128) -> i128 {
        let lowest = self.range().low;
        value.wrapping_sub(lowest).rem_euclid(1 << self.bits) + lowest
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// The generic arguments of an item: those of its `impl` block or trait, and then its own.
pub type Types = Rc<[Type]>;

/// An item that a type mentions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub item: ItemId,
    pub text: Rc<str>,
    pub is_library: bool,
}

impl Name {
    /// Whether this is the core library's item of that name.
    pub fn is(&self, text: &str) -> bool {
        self.is_library && &*self.text == text
    }
}

/// A type, or the value of a const generic. Lifetimes are left out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Unit,
    Never,
    Bool,
    Char,
    Str,
    Integer(Integer),
    Tuple(Types),
    /// The element, and the length.
    Array(Rc<Type>, Rc<Type>),
    Slice(Rc<Type>),
    Reference {
        to: Rc<Type>,
        is_mutable: bool,
    },
    /// A struct or an enum.
    Adt(Name, Types),
    /// One particular function. A value of this type takes no room.
    Function(Name, Types),
    /// The function that makes a tuple struct or a variant, such as `Some`.
    Constructor(Rc<Type>, usize),
    /// A closure of this item's body: the item's arguments, and then a [`Type::Pointer`] that gives
    /// its signature.
    Closure(ItemId, ClosureId, Types),
    /// `fn(A, B) -> C`: the parameters as a tuple, and the result.
    Pointer(Rc<Type>, Rc<Type>),
    /// The argument of a const generic.
    Number(i128),
    /// A generic parameter, by its position among the item's arguments.
    Parameter(usize, Rc<str>),
    /// An associated type, with its trait's arguments.
    Projection(Name, Types),
    /// One of the `impl Trait`s in a function's result.
    Opaque(ItemId, usize, Types),
    /// `_`, before the checker has made an unknown of it.
    Hole,
    Unknown(Unknown),
}

impl Type {
    pub const U8: Self = Self::Integer(Integer::U8);
    pub const USIZE: Self = Self::Integer(Integer::USIZE);

    pub fn reference(to: Self, is_mutable: bool) -> Self {
        Self::Reference {
            to: Rc::new(to),
            is_mutable,
        }
    }

    pub fn array(element: Self, length: usize) -> Self {
        Self::Array(Rc::new(element), Rc::new(Self::Number(length as i128)))
    }

    pub fn tuple(fields: Vec<Self>) -> Self {
        match fields.is_empty() {
            true => Self::Unit,
            false => Self::Tuple(fields.into()),
        }
    }

    pub fn pointer(parameters: Vec<Self>, result: Self) -> Self {
        Self::Pointer(Rc::new(Self::tuple(parameters)), Rc::new(result))
    }

    /// The fields of a tuple. Any other type has none.
    pub fn tuple_fields(&self) -> &[Self] {
        match self {
            Self::Tuple(fields) => fields,
            _ => &[],
        }
    }

    /// The arguments, if this is the core library's type of that name.
    pub fn library_arguments(&self, text: &str) -> Option<&[Self]> {
        match self {
            Self::Adt(name, arguments) if name.is(text) => Some(arguments),
            _ => None,
        }
    }

    /// The type of each lane, if this is a `Vector`.
    pub fn lane(&self) -> Option<&Self> {
        self.library_arguments("Vector")?.first()
    }

    /// Whether this is `f64`, which the library declares as a struct of one word.
    pub fn is_float(&self) -> bool {
        self.library_arguments("f64").is_some()
    }

    /// Whether this is `f64`, or a vector of them.
    pub fn is_floating(&self) -> bool {
        self.lane().unwrap_or(self).is_float()
    }

    pub fn referent(&self) -> Option<&Self> {
        match self {
            Self::Reference { to, .. } => Some(to),
            _ => None,
        }
    }

    /// The integer that stands for each value, if this is a number, a `char` or a `bool`.
    pub fn as_integer(&self) -> Option<Integer> {
        match self {
            Self::Integer(integer) => Some(*integer),
            Self::Char => Some(Integer::CHAR),
            Self::Bool => Some(Integer::BOOL),
            _ => None,
        }
    }

    /// The types that stand directly within this one.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        use std::slice::from_ref;
        let (first, second): (&[Self], &[Self]) = match self {
            Self::Tuple(parts)
            | Self::Adt(_, parts)
            | Self::Function(_, parts)
            | Self::Closure(.., parts)
            | Self::Projection(_, parts)
            | Self::Opaque(.., parts) => (parts, &[]),
            Self::Array(one, other) | Self::Pointer(one, other) => (from_ref(one), from_ref(other)),
            Self::Slice(only) | Self::Reference { to: only, .. } | Self::Constructor(only, _) => {
                (from_ref(only), &[])
            }
            _ => (&[], &[]),
        };
        first.iter().chain(second)
    }

    /// Whether two types are the same but for their parts.
    pub fn has_head_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tuple(one), Self::Tuple(other)) => one.len() == other.len(),
            (Self::Reference { is_mutable: a, .. }, Self::Reference { is_mutable: b, .. }) => {
                a == b
            }
            (Self::Adt(a, _), Self::Adt(b, _))
            | (Self::Function(a, _), Self::Function(b, _))
            | (Self::Projection(a, _), Self::Projection(b, _)) => a.item == b.item,
            (Self::Constructor(_, a), Self::Constructor(_, b)) => a == b,
            (Self::Closure(a, i, _), Self::Closure(b, j, _)) => (a, i) == (b, j),
            (Self::Opaque(a, i, _), Self::Opaque(b, j, _)) => (a, i) == (b, j),
            (Self::Array(..) | Self::Slice(_) | Self::Pointer(..), _) => {
                discriminant(self) == discriminant(other)
            }
            _ => self.parts().next().is_none() && self == other,
        }
    }

    /// The same type, with each of its [parts](Self::parts) replaced.
    pub fn try_map<E>(&self, mut f: impl FnMut(&Self) -> Result<Self, E>) -> Result<Self, E> {
        let mut all = |parts: &Types| parts.iter().map(&mut f).collect::<Result<Types, E>>();
        Ok(match self {
            Self::Tuple(parts) => Self::Tuple(all(parts)?),
            Self::Adt(name, parts) if !parts.is_empty() => Self::Adt(name.clone(), all(parts)?),
            Self::Function(name, parts) => Self::Function(name.clone(), all(parts)?),
            Self::Closure(item, id, parts) => Self::Closure(*item, *id, all(parts)?),
            Self::Projection(name, parts) => Self::Projection(name.clone(), all(parts)?),
            Self::Opaque(item, id, parts) => Self::Opaque(*item, *id, all(parts)?),
            Self::Array(one, other) => Self::Array(f(one)?.into(), f(other)?.into()),
            Self::Pointer(one, other) => Self::Pointer(f(one)?.into(), f(other)?.into()),
            Self::Slice(element) => Self::Slice(f(element)?.into()),
            Self::Reference { to, is_mutable } => Self::reference(f(to)?, *is_mutable),
            Self::Constructor(made, variant) => Self::Constructor(f(made)?.into(), *variant),
            _ => self.clone(),
        })
    }

    pub fn map(&self, mut f: impl FnMut(&Self) -> Self) -> Self {
        let Ok(mapped) = self.try_map(|part| Ok::<_, Infallible>(f(part)));
        mapped
    }

    /// Whether `test` holds of this type, or of any within it.
    pub fn mentions(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().any(|part| part.mentions(test))
    }

    /// The type with each generic parameter replaced by its argument.
    pub fn substituted(&self, arguments: &[Self]) -> Self {
        match self {
            _ if arguments.is_empty() => self.clone(),
            Self::Parameter(position, _) => arguments[*position].clone(),
            _ => self.map(|part| part.substituted(arguments)),
        }
    }

    /// Refuses a type of too many parts. `known` looks through the unknowns of inference.
    pub fn check_size<'a>(
        &'a self,
        span: Span,
        known: impl Fn(&'a Self) -> &'a Self,
    ) -> Result<()> {
        let (mut pending, mut count) = (vec![self], 0);
        while let Some(ty) = pending.pop() {
            count += 1;
            if count > MAX_TYPE_PARTS {
                let message = format!("this needs a type of more than {MAX_TYPE_PARTS} parts");
                return Err(Diagnostic::new(span, message)
                    .help("a generic function must not call itself with ever larger types"));
            }
            pending.extend(known(ty).parts());
        }
        Ok(())
    }
}

/// Types with commas between them.
pub struct List<'a>(pub &'a [Type]);

impl fmt::Display for List<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(Type::to_string)).join(", "))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit => f.write_str("()"),
            Self::Never => f.write_str("!"),
            Self::Bool => f.write_str("bool"),
            Self::Char => f.write_str("char"),
            Self::Str => f.write_str("str"),
            Self::Integer(integer) => integer.fmt(f),
            Self::Tuple(fields) if fields.len() == 1 => write!(f, "({},)", fields[0]),
            Self::Tuple(fields) => write!(f, "({})", List(fields)),
            Self::Array(element, length) => write!(f, "[{element}; {length}]"),
            Self::Slice(element) => write!(f, "[{element}]"),
            Self::Reference { to, is_mutable } => {
                write!(f, "&{}{to}", if *is_mutable { "mut " } else { "" })
            }
            Self::Adt(name, arguments) if arguments.is_empty() => f.write_str(&name.text),
            Self::Adt(name, arguments) => write!(f, "{}<{}>", name.text, List(arguments)),
            Self::Function(name, _) => write!(f, "fn {}", name.text),
            Self::Constructor(made, _) => write!(f, "fn(..) -> {made}"),
            Self::Closure(..) => f.write_str("{closure}"),
            Self::Pointer(parameters, result) => {
                write!(f, "fn({}) -> {result}", List(parameters.tuple_fields()))
            }
            Self::Number(number) => number.fmt(f),
            Self::Parameter(_, name) => f.write_str(name),
            Self::Projection(name, arguments) => write!(f, "{}::{}", arguments[0], name.text),
            Self::Opaque(..) => f.write_str("impl Trait"),
            Self::Hole | Self::Unknown(_) => f.write_str("_"),
        }
    }
}

/// A trait with its arguments, of which the first is `Self`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TraitRef {
    pub name: Name,
    pub arguments: Types,
}

impl TraitRef {
    pub fn map(&self, f: impl FnMut(&Type) -> Type) -> Self {
        Self {
            name: self.name.clone(),
            arguments: self.arguments.iter().map(f).collect(),
        }
    }
}

/// What a bound or a `where` clause says.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Implements(TraitRef),
    /// An associated type with its trait's arguments, and the type that it is.
    Equals(Name, Types, Type),
}

impl Predicate {
    pub fn map(&self, mut f: impl FnMut(&Type) -> Type) -> Self {
        match self {
            Self::Implements(bound) => Self::Implements(bound.map(f)),
            Self::Equals(name, arguments, ty) => {
                Self::Equals(name.clone(), arguments.iter().map(&mut f).collect(), f(ty))
            }
        }
    }

    pub fn substituted(&self, arguments: &[Type]) -> Self {
        self.map(|ty| ty.substituted(arguments))
    }
}
