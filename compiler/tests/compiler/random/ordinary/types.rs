//! The types of generated programs. Each is `Copy`, `Debug` and `Ord`.

use std::fmt::{self, Display};
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub enum Type {
    Bool,
    /// Its name, such as `u8`.
    Integer(&'static str),
    Str,
    Tuple(Rc<Type>, Rc<Type>),
    Array(Rc<Type>, usize),
    Option(Rc<Type>),
    /// The generic struct `Pair` of the preamble.
    Pair(Rc<Type>),
    /// Its number, and the fields of its variants `B(..)` and `C { x, y }`. The variant `A` has none.
    Enum(usize, Rc<[Type; 3]>),
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => write!(out, "bool"),
            Self::Integer(name) => write!(out, "{name}"),
            Self::Str => write!(out, "&'static str"),
            Self::Tuple(first, second) => write!(out, "({first}, {second})"),
            Self::Array(element, length) => write!(out, "[{element}; {length}]"),
            Self::Option(inner) => write!(out, "Option<{inner}>"),
            Self::Pair(inner) => write!(out, "Pair<{inner}>"),
            Self::Enum(number, _) => write!(out, "E{number}"),
        }
    }
}
