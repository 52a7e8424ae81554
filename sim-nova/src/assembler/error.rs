//! What can be wrong with a source.

use crate::address::Address;

/// The errors of a source.
pub type AssemblyError = sim_core::AssemblyError<Cause>;
/// The error of one line.
pub type Diagnostic = sim_core::Diagnostic<Cause>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("unexpected character {0:?}")]
    Character(char),
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("too many operands")]
    TooManyOperands,
    #[error("`{0}` is not a number in radix {1}; a decimal number ends with a dot")]
    Number(String, u32),
    #[error("`{0}` does not fit in 16 bits")]
    TooBig(String),
    #[error("division by zero")]
    DivisionByZero,
    #[error("brackets are nested more than {0} deep")]
    TooDeep(usize),
    #[error("the text has no closing {0:?}")]
    OpenText(char),
    #[error("`{0}` is not an instruction")]
    UnknownInstruction(String),
    #[error("`{0}` is not a directive that this assembler knows")]
    UnknownDirective(String),
    #[error("`{0}` is not defined")]
    Undefined(String),
    #[error("`{0}` is not defined, and matches `{1}` only in its first five characters")]
    Abbreviated(String, String),
    #[error("`{0}` is not defined, and both `{1}` and `{2}` match its first five characters")]
    Ambiguous(String, String, String),
    #[error(
        "`{0}` is external, and there is no linker: assemble its source together with this one"
    )]
    External(String),
    #[error("`{0}` has no value: its definition is circular, or left out by a condition")]
    NoValue(String),
    #[error(
        "the value of `{0}` does not settle: it depends on itself, or on too long a chain of later names"
    )]
    Unsettled(String),
    #[error("`{0}` is already defined on line {1}")]
    Redefined(String, usize),
    #[error("this address belongs to another part of the program; a linked module needs no .LOC")]
    BelowOrigin,
    #[error("`{0}` is a label, so it cannot be given a value from outside")]
    GivenLabel(String),
    #[error("`{0}` is given the value {1}, which is not an integer of 16 bits")]
    GivenMisfit(String, String),
    #[error("`{0}` belongs to the assembler and cannot be a label")]
    Reserved(String),
    #[error("expected {expected}, but `{name}` is {found}")]
    WrongKind {
        expected: &'static str,
        name: String,
        found: &'static str,
    },
    #[error("{what} is {value:o}, but must be from {least:o} to {most:o} (octal)")]
    Range {
        what: &'static str,
        value: u16,
        least: u16,
        most: u16,
    },
    #[error("the displacement is {0} (decimal), but must be from -128 to 127")]
    Displacement(i16),
    #[error(
        "address {0:o} is neither on page zero nor within reach of {1}; go through an indirect word"
    )]
    OutOfReach(u16, Address),
    #[error("`{0}` has no meaning here")]
    Misplaced(char),
    #[error("address {0} already holds a word from line {1}")]
    Overlap(Address, usize),
    #[error("the program runs past the end of memory (32,768 words)")]
    BeyondMemory,
    #[error("the .ZREL words run past the end of page zero")]
    BeyondPageZero,
    #[error(".ENDC has no condition to end")]
    StrayEndc,
    #[error("this condition has no .ENDC")]
    OpenCondition,
}

impl Cause {
    /// Whether [`NameMatching::FiveCharacters`](super::NameMatching) would accept the name at fault.
    pub fn is_five_character_match(&self) -> bool {
        matches!(self, Self::Abbreviated(..))
    }

    /// Whether words in the wrong place could be the reason for it.
    pub(super) fn depends_on_placement(&self) -> bool {
        use Cause::*;
        matches!(
            self,
            OutOfReach(..) | Overlap(..) | BeyondMemory | BeyondPageZero
        )
    }
}
