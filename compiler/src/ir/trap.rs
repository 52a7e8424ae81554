//! Run-time checks, and the traps that end a run when one fails.

use super::{BinaryOp, Condition, Operand, Ty};
use crate::source::{SourceMap, Span};

/// An assertion or a message is cut to this many characters.
const LONGEST_QUOTE: usize = 200;

/// Traps unless the comparison holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Check {
    pub condition: Condition,
    pub ty: Ty,
    /// The value under test.
    pub left: Operand,
    pub right: Operand,
    pub trap: Trap,
}

/// A guest fault that compiled code looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Trap {
    pub cause: Cause,
    /// Unchecked code names no place, so that its image does not change when its lines move.
    pub place: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Index {
        length: u32,
    },
    SliceIndex,
    /// A subscript or a substring of Fortran, with the source of the reference.
    Subscript(Span),
    /// The whole message.
    Stated(&'static str),
    /// With the source of the whole message.
    Quoted(Span),
    Overflow(Ty, BinaryOp),
    /// A `usize`, an `isize` or a `char` does not fit the one register that holds it.
    Narrow {
        name: &'static str,
        highest: u32,
    },
    /// A cast or a shift gives an `i32` that does not fit this type, that of the Cray's A
    /// registers.
    Truncation(Ty),
    ShiftCount {
        width: u32,
    },
    DivisionByZero,
    ClampBounds,
    VectorLength {
        most: u32,
    },
    /// A test or a merge of more lanes than a mask has bits.
    MaskLength,
    EmptyVector,
    UnequalLengths,
    Lane,
    /// Some lane of a vector load, store, gather or scatter.
    VectorIndex {
        length: u32,
    },
    RecursionLimit(u32),
    StackOverflow,
    NoMemoryForCpu,
    /// A second CPU has started a program whose semaphores the machine lacks.
    NoSemaphores,
    /// A Nova's `HALT` in linked assembly.
    Halt,
    /// With the source of the condition, or of the message.
    Assertion(Span),
    /// With the source of the message.
    Panic(Option<Span>),
    Unreachable(Option<Span>),
}

impl Cause {
    /// What the user is told, on one line.
    pub fn describe(self, sources: &SourceMap) -> String {
        let quoting = |lead: &str, source: Option<Span>| match source {
            Some(span) => format!("{lead}: {}", quote(sources.snippet(span))),
            None => lead.to_owned(),
        };
        match self {
            Self::Index { length } => format!("index out of bounds: the length is {length}"),
            Self::Subscript(reference) => format!(
                "{} is out of bounds; --no-checks serves programs that overlap arrays on purpose",
                quote(sources.snippet(reference))
            ),
            Self::Stated(message) => message.into(),
            Self::Quoted(message) => quote(sources.snippet(message)),
            Self::SliceIndex => "index out of bounds of a slice".into(),
            Self::Narrow { name, highest } => {
                format!("overflow of a {name}, which here goes only to {highest}; use u32 or i64")
            }
            Self::Overflow(ty @ Ty::A(..32), _) | Self::Truncation(ty) => {
                format!("{}-bit overflow of an i32; use i64", ty.bits())
            }
            Self::Overflow(_, op) => format!("attempt to {} with overflow", verb(op)),
            Self::ShiftCount { width } => {
                format!("shift overflow: the count must be from 0 to {}", width - 1)
            }
            Self::DivisionByZero => "division by zero".into(),
            Self::ClampBounds => "the minimum of `clamp` is above its maximum".into(),
            Self::VectorLength { most } => format!("a vector length must be from 1 to {most}"),
            Self::MaskLength => "a vector that is tested or merged may have only 64 lanes".into(),
            Self::EmptyVector => "operation on an empty vector, of length 0".into(),
            Self::UnequalLengths => "the vectors' lengths differ".into(),
            Self::Lane => "lane index out of bounds: it must be below the vector's length".into(),
            Self::VectorIndex { length } => {
                format!("index out of bounds in a vector's lane: the table's length is {length}")
            }
            Self::RecursionLimit(limit) => {
                format!("RECURSION_LIMIT is exceeded: more than {limit} recursive calls are active")
            }
            Self::StackOverflow => "stack overflow".into(),
            Self::NoMemoryForCpu => "no memory for this CPU".into(),
            Self::NoSemaphores => "without semaphores this program can use only one CPU".into(),
            Self::Halt => "HALT in a routine, which should return with JMP 0,3".into(),
            Self::Assertion(source) => quoting("assertion failed", Some(source)),
            Self::Panic(message) => quoting("panicked", message),
            Self::Unreachable(message) => quoting("entered unreachable code", message),
        }
    }

    /// What to call the value under test, where knowing it helps.
    pub fn subject(self) -> Option<&'static str> {
        match self {
            Self::Index { .. } | Self::SliceIndex | Self::Lane => Some("index"),
            Self::ShiftCount { .. } => Some("count"),
            Self::VectorLength { .. } | Self::MaskLength => Some("length"),
            _ => None,
        }
    }
}

fn verb(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "add",
        BinaryOp::Subtract => "subtract or negate",
        BinaryOp::Multiply => "multiply",
        _ => "divide",
    }
}

/// Source text on one line, without the quotes of a string literal.
fn quote(source: &str) -> String {
    let literal = source.strip_prefix('"').and_then(|s| s.strip_suffix('"'));
    let is_gap = |character: char| character.is_whitespace() || character.is_control();
    let words = literal.unwrap_or(source).split(is_gap);
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().take(LONGEST_QUOTE).collect()
}
