//! Why a statement fails, and why a request goes unanswered.

use crate::StoreError;
use crate::format::{Descriptor, FormatError};
use crate::request::{Item, Keyword};
use crate::unit::Form;

pub(crate) type Result<T, E = Condition> = std::result::Result<T, E>;

/// Why a request has no answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Interruption {
    /// Whatever gives this can be repeated, and goes on from where it was.
    #[error("no line has been typed")]
    NeedsKeys,
    #[error(transparent)]
    Condition(#[from] Condition),
    #[error(transparent)]
    BadRequest(#[from] BadRequest),
}

/// A breach of the protocol, which no program can handle.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadRequest {
    #[error("input or output reaches outside memory")]
    OutsideMemory,
    #[error("the front end knows no request {0}")]
    UnknownCode(i64),
    #[error("a request to the front end is out of its place in a statement")]
    OutOfOrder,
    #[error("a request to the front end gives {0} words as the size of an element")]
    ElementSize(i64),
}

/// An end-of-file or error condition (12.6).
#[derive(Debug, thiserror::Error)]
pub(crate) enum Condition {
    #[error("end of file")]
    EndOfFile,

    #[error("{0} does not belong in this statement")]
    Misplaced(Keyword),
    #[error("{0} is missing")]
    Missing(Keyword),
    #[error("{0} cannot be `{1}`")]
    BadSpecifier(Keyword, String),
    #[error("{0}")]
    Forbidden(&'static str),
    #[error("it is connected for {} records", .0.to_string().to_lowercase())]
    OtherForm(Form),
    #[error("{0} cannot change while the file is open")]
    Unchangeable(Keyword),

    #[error("`{0}` does not exist")]
    NoSuchFile(String),
    #[error("`{0}` already exists")]
    FileExists(String),
    #[error("`{0}` is already connected to unit {1}")]
    FileInUse(String, i64),
    #[error(transparent)]
    Store(#[from] StoreError),

    #[error("character {} of the format: {error}", error.offset + 1)]
    Format {
        #[from]
        error: FormatError,
    },
    #[error("the format has no edit descriptor for the next item")]
    NoDescriptor,
    #[error("{} editing does not suit {}", .0.letter(), noun(*.1))]
    Mismatch(Descriptor, Item),
    #[error("the scale factor {0} does not suit {1} decimal places")]
    Scale(i64, usize),
    #[error("{0} in a format is only for output")]
    OnlyForOutput(&'static str),

    #[error("`{0}` is not {1}")]
    BadValue(String, &'static str),
    #[error("the string `{text}` does not suit {}", noun(*.1), text = .0)]
    Quoted(String, Item),
    #[error("`{0}` is too large")]
    TooLarge(String),

    #[error("the record is longer than {0} bytes")]
    LongRecord(usize),
    #[error("the list needs more than the record's {0} bytes")]
    ShortRecord(usize),
    #[error("there is no record {0}")]
    NoSuchRecord(usize),
    #[error("the end of the file has already been passed")]
    PastEnd,
    #[error("the file does not hold unformatted records")]
    BadMarker,

    #[error("over the limit of {0} {1}")]
    Limit(usize, &'static str),
}

impl Condition {
    /// The value of `IOSTAT`.
    pub fn status(&self) -> i64 {
        use Condition::*;
        match self {
            EndOfFile => -1,
            Misplaced(_) | Missing(_) | BadSpecifier(..) => 1,
            Forbidden(_) | OtherForm(_) | Unchangeable(_) => 1,
            NoSuchFile(_) | FileExists(_) | FileInUse(..) | Store(_) => 2,
            Format { .. } | NoDescriptor | Mismatch(..) | Scale(..) | OnlyForOutput(_) => 3,
            BadValue(..) | Quoted(..) | TooLarge(_) => 4,
            LongRecord(_) | ShortRecord(_) | NoSuchRecord(_) | PastEnd | BadMarker => 5,
            Limit(..) => 6,
        }
    }
}

/// Checks an amount of `things` against one of the [limits](crate::limits).
pub(crate) fn within(amount: usize, limit: usize, things: &'static str) -> Result<()> {
    match amount <= limit {
        true => Ok(()),
        false => Err(Condition::Limit(limit, things)),
    }
}

/// A guest's text, made fit for one line of a message.
pub(crate) fn excerpt(text: &[u8]) -> String {
    const LONGEST: usize = 40;
    let text = text.trim_ascii();
    let shown = text.iter().take(LONGEST).map(|&byte| match byte {
        b' '..=b'~' => char::from(byte),
        _ => '?',
    });
    let ellipsis = if text.len() > LONGEST { "..." } else { "" };
    shown.chain(ellipsis.chars()).collect()
}

fn noun(item: Item) -> &'static str {
    match item {
        Item::Integer => "an INTEGER item",
        Item::Real => "a REAL item",
        Item::Double => "a DOUBLE PRECISION item",
        Item::Complex => "a COMPLEX item",
        Item::Logical => "a LOGICAL item",
        Item::Character => "a CHARACTER item",
        Item::Boolean => "a Boolean item",
    }
}
