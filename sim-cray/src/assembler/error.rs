//! What can be wrong with a source, and which errors only follow from others.

use std::collections::BTreeSet;

use super::{expression, symbols};
use crate::{Feature, WordAddress};

/// The errors of a CAL source. Once there are too many, the source is read no further.
pub type AssemblyError = sim_core::AssemblyError<Problem>;
/// The error of one line.
pub type Diagnostic = sim_core::Diagnostic<Problem>;

/// The errors found so far.
#[derive(Default)]
pub(super) struct Errors {
    found: Vec<Diagnostic>,
    /// Names whose definition is at fault.
    lost: BTreeSet<String>,
    /// Whether an error has left the addresses after it meaningless.
    position_lost: bool,
}

impl Errors {
    /// Records an error, unless it follows from an earlier one.
    pub fn add(&mut self, line: usize, problem: Problem) {
        let is_consequence = match &problem {
            Problem::Undefined(name) | Problem::NotYetDefined(name) => self.is_lost(name),
            Problem::Overlap(_) | Problem::TooLarge => self.position_lost,
            _ => false,
        };
        self.position_lost |= problem == Problem::TooLarge;
        if !is_consequence {
            self.found.push(Diagnostic::new(line, problem));
        }
    }

    /// Notes that an error, which has been added, has cost `name` its definition.
    pub fn lose(&mut self, name: &str) {
        self.lost.insert(name.to_owned());
    }

    pub fn is_lost(&self, name: &str) -> bool {
        self.lost.contains(name)
    }

    /// Notes that an error, which has been added, has cost the program its place.
    pub fn lose_position(&mut self) {
        self.position_lost = true;
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.found.len() > AssemblyError::MAX_DIAGNOSTICS
    }

    pub fn into_result(self) -> Result<(), AssemblyError> {
        AssemblyError::new(self.found).map_or(Ok(()), Err)
    }
}

/// The value, if it is from `least` to `greatest`.
pub(super) fn in_range(value: i64, least: i64, greatest: i64) -> Result<i64, Problem> {
    let fitting = Some(value).filter(|value| (least..=greatest).contains(value));
    fitting.ok_or(Problem::OutOfRange(value, least, greatest))
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("the Cray has no instruction `{0}`")]
    NoSuchInstruction(String),
    #[error("`{0}` needs Y-mode, {history}", history = Feature::YMode.history())]
    OnlyInYMode(String),
    #[error("Y-mode has no `{0}`, which the Cray-1 and the X-MP had; iterate with two vectors")]
    NotInYMode(String),
    #[error("`{0}` is a directive that this assembler does not have")]
    Unsupported(String),
    #[error("`{0}` is not a valid expression")]
    BadExpression(String),
    #[error("`{0}` is not a valid number, or needs more than 64 bits")]
    BadNumber(String),
    #[error("`{0}` is not a valid name; only a label may start in column 1")]
    BadName(String),
    #[error("`{0}` is a register or an instruction; only a label may start in column 1")]
    ReservedName(String),
    #[error("a string has no closing quote")]
    OpenString,
    #[error("a string must be ASCII, and at most 8 characters outside DATA")]
    BadString,
    #[error("an expression is nested more than {} deep", expression::MAX_DEPTH)]
    TooDeep,
    #[error("`{0}` is not defined")]
    Undefined(String),
    #[error("`{0}` must be defined before this line")]
    NotYetDefined(String),
    #[error("`{name}` is already defined on line {line}")]
    Redefined { name: String, line: usize },
    #[error("`{0}` depends on itself, or on over {max} later definitions in a chain", max = symbols::MAX_CHAIN)]
    Circular(String),
    #[error("division by zero")]
    DivisionByZero,
    #[error("an expression mixes word and parcel addresses; convert with W. or P.")]
    MixedAddresses,
    #[error("the assembler does no arithmetic on floating-point numbers")]
    FloatArithmetic,
    #[error(
        "the comment `{0}` reads as the rest of the operand; take out the blanks, or begin the comment with `;`"
    )]
    SplitOperand(String),
    #[error("END takes no operand, so the program would not start at `{0}`; write `START {0}`")]
    StartAfterEnd(String),
    #[error("a word address is needed, and this is a parcel address; convert with W.")]
    ParcelForWord,
    #[error("{0} is out of range here ({1} to {2})")]
    OutOfRange(i64, i64, i64),
    #[error("{directive} needs {needs}")]
    Usage {
        directive: &'static str,
        needs: &'static str,
    },
    #[error(
        "the program passes the last address (4 M words for code; for data 16 M, or 256 M in Y-mode)"
    )]
    TooLarge,
    #[error("word {0} (octal) is assembled twice")]
    Overlap(WordAddress),
    #[error("this address belongs to another part of the program; a linked module needs no ORG")]
    BelowOrigin,
    #[error("`{0}` is a label, so it cannot be given a value from outside")]
    GivenLabel(String),
    #[error("text after END; a file holds one module")]
    AfterEnd,
}
