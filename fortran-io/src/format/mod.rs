//! Format specifications (13.1 to 13.3).

mod cache;
mod control;
mod parse;

pub(crate) use cache::Formats;
pub(crate) use control::Control;

use crate::limits;
use crate::unit::Blanks;

/// Checks the format that `text` begins with, after any blanks. Gives the number of bytes up to and
/// including its closing bracket.
///
/// # Errors
/// If it is not a format.
pub fn check(text: &[u8]) -> Result<usize, FormatError> {
    Ok(parse::parse(text.iter().copied())?.text.len())
}

/// What is wrong with a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct FormatError {
    /// The number of bytes before the fault.
    pub offset: usize,
    cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("the format has no closing bracket")]
    Unclosed,
    #[error("the string runs past the end of the format")]
    UnclosedString,
    #[error("this number cannot be zero")]
    Zero,
    #[error("this edit descriptor takes no repeat count")]
    Unrepeatable,
    #[error("a number in a format is at most {}", limits::FORMAT_NUMBER)]
    LargeNumber,
    #[error("brackets in a format are at most {} deep", limits::FORMAT_DEPTH)]
    TooDeep,
    #[error("a format has at most {} characters", limits::TEXT)]
    TooLong,
}

/// A format, parsed.
pub(crate) struct Format {
    /// What it was parsed from.
    text: Vec<u8>,
    /// The last of them is [`Step::End`].
    steps: Vec<Step>,
    /// The step that control reverts to, unless no item could be edited from there on.
    reversion: Option<usize>,
}

/// One thing that a format says. A repeated descriptor is a group of one.
pub(crate) enum Step {
    Edit(Descriptor),
    /// An apostrophe, quotation mark or `H` descriptor.
    Literal(Box<[u8]>),
    /// `T`, with the first column as 0.
    Tab(usize),
    /// `TL`.
    Left(usize),
    /// `TR` or `X`.
    Right(usize),
    Slash,
    Colon,
    Dollar,
    /// `SP` if true, else `S` or `SS`.
    Plus(bool),
    /// `P`.
    Scale(i64),
    /// `BN` or `BZ`.
    Blanks(Blanks),
    /// The start of a group, with its repeat count.
    Open(usize),
    Close,
    End,
}

/// An edit descriptor that takes an item. A width of 0 asks for as much as the value needs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Descriptor {
    /// `I`, `O` or `Z`.
    Integer {
        radix: Radix,
        width: usize,
        /// The fewest digits to show.
        digits: usize,
    },
    /// `F`, `E`, `D` or `G`.
    Real(RealField),
    /// `L`.
    Logical(usize),
    /// `A`, which without a width takes the item's.
    Text(Option<usize>),
    /// `R`: Hollerith at the low end of a word, with zeros above it.
    RightText(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Radix {
    Octal = 8,
    Decimal = 10,
    Hexadecimal = 16,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RealField {
    pub notation: Notation,
    pub width: usize,
    pub places: usize,
    pub exponent_digits: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Notation {
    Fixed = b'F',
    Exponential = b'E',
    Double = b'D',
    General = b'G',
}

impl Descriptor {
    /// The width of its field, unless the item decides that.
    pub fn width(self) -> Option<usize> {
        match self {
            Self::Integer { width, .. } | Self::Real(RealField { width, .. }) => {
                (width > 0).then_some(width)
            }
            Self::Logical(width) | Self::RightText(width) => Some(width),
            Self::Text(width) => width,
        }
    }

    pub fn letter(self) -> char {
        match self {
            Self::Integer { radix, .. } => match radix {
                Radix::Octal => 'O',
                Radix::Decimal => 'I',
                Radix::Hexadecimal => 'Z',
            },
            Self::Real(field) => char::from(field.notation as u8),
            Self::Logical(_) => 'L',
            Self::Text(_) => 'A',
            Self::RightText(_) => 'R',
        }
    }
}
