//! What compiled code asks of the front end. Images hold these codes, so none may change.
//!
//! A statement is a `Begin`, a `Specify` for each specifier, a `Transfer` for each item, and a
//! `Finish`. A function in its list may make whole statements of its own meanwhile.
//!
//! Text is packed eight characters to a word, from the top, and is given by its byte address, which
//! is eight times its word's plus its place there, and its length. True is -1, and false is 0.

use strum::{EnumString, FromRepr};

/// The words of a request: the code of its [`Operation`], three operands, and the answer.
pub const WORDS: u32 = 5;
/// The word in which the front end answers.
pub const ANSWER: u32 = 4;

/// In the operand of `Begin`: the program deals with an error itself.
pub const HANDLES_ERROR: i64 = 1;
/// In the operand of `Begin`: the program deals with the end of a file itself.
pub const HANDLES_END: i64 = 2;

/// One step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Takes [`HANDLES_ERROR`] and [`HANDLES_END`].
    Begin(Statement),
    /// Takes what the [`Keyword`] says.
    Specify(Keyword),
    /// Takes an address, a count, and the size of an element: in words, or for text in characters.
    /// Answers with the status so far, and does nothing once that is not 0.
    Transfer(Item),
    /// Answers with the value of `IOSTAT`. A condition that is not handled is a guest fault here.
    Finish,
    /// Takes a text, which may be empty, and ends the program on every CPU.
    Stop,
    /// Takes a text, and prints it. Nobody is waited for.
    Pause,
    /// Answers with the clock period, in picoseconds.
    ClockPeriod,
}

impl Operation {
    /// The first word of its request.
    pub fn code(self) -> i64 {
        let (group, member) = match self {
            Self::Begin(statement) => (1, statement as u8),
            Self::Specify(keyword) => (2, keyword as u8),
            Self::Transfer(item) => (3, item as u8),
            Self::Finish => (4, 0),
            Self::Stop => (5, 0),
            Self::Pause => (6, 0),
            Self::ClockPeriod => (7, 0),
        };
        group << 8 | i64::from(member)
    }

    /// The operation that has this [code](Self::code).
    pub fn from_code(code: i64) -> Option<Self> {
        match (code >> 8, code as u8) {
            (1, member) => Statement::from_repr(member).map(Self::Begin),
            (2, member) => Keyword::from_repr(member).map(Self::Specify),
            (3, member) => Item::from_repr(member).map(Self::Transfer),
            (4, 0) => Some(Self::Finish),
            (5, 0) => Some(Self::Stop),
            (6, 0) => Some(Self::Pause),
            (7, 0) => Some(Self::ClockPeriod),
            _ => None,
        }
    }
}

/// The statements of input and output. `PRINT` is a `Write`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
#[repr(u8)]
#[expect(missing_docs, reason = "they are the standard's names")]
pub enum Statement {
    Read,
    Write,
    Open,
    Close,
    Inquire,
    Rewind,
    Backspace,
    Endfile,
}

/// The specifiers. One that is a number takes its value, and one that is text takes that. An answer
/// to `INQUIRE` takes the address of its word, or its text.
///
/// A `READ` or `WRITE` with neither `Unit` nor `Internal` uses the console, and one with neither
/// `Fmt` nor `List` is unformatted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr, EnumString, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
#[repr(u8)]
#[expect(missing_docs, reason = "they are the standard's names")]
pub enum Keyword {
    Unit,
    /// An internal file: the text of its first record, and the number of records.
    #[strum(serialize = "an internal file")]
    Internal,
    /// The text may run on past the format's last bracket, and past the end of memory.
    Fmt,
    /// `FMT=*`, which takes nothing.
    #[strum(serialize = "FMT=*")]
    List,
    Rec,
    File,
    Status,
    Access,
    Form,
    Recl,
    Blank,
    Exist,
    Opened,
    Number,
    Named,
    Name,
    Sequential,
    Direct,
    Formatted,
    Unformatted,
    Nextrec,
}

/// The type of an item in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Item {
    /// A word.
    Integer,
    /// A word.
    Real,
    /// Two words.
    Complex,
    /// A word.
    Logical,
    /// Text.
    Character,
    /// A word with no type, which suits any edit descriptor.
    Boolean,
    /// The two [words](crate::binary::Words) of `DOUBLE PRECISION`.
    Double,
}
