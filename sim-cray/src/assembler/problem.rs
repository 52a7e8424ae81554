//! What can be wrong with a source, or with the modules of a program together.

use super::{Place, expression, symbols};
use crate::{Feature, WordAddress};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    // Statements.
    #[error("the Cray has no instruction `{0}`")]
    NoSuchInstruction(String),
    #[error("`{0}` needs Y-mode, {history}", history = Feature::YMode.history())]
    OnlyInYMode(String),
    #[error("Y-mode has no `{0}`, which the Cray-1 and the X-MP had; iterate with two vectors")]
    NotInYMode(String),
    #[error("`{0}` is a part of CAL that this assembler does not have")]
    Unsupported(String),
    #[error("{directive} needs {needs}")]
    Usage {
        directive: &'static str,
        needs: &'static str,
    },
    #[error(
        "the comment `{0}` reads as the rest of the operand; take out the blanks, or begin the comment with `;`"
    )]
    SplitOperand(String),
    #[error("END takes no operand, so the program would not start at `{0}`; write `START {0}`")]
    StartAfterEnd(String),
    #[error("text after END; begin another module with IDENT")]
    AfterEnd,
    #[error("the source reports an error: {0}")]
    Reported(String),

    // Expressions.
    #[error("`{0}` is not a valid expression")]
    BadExpression(String),
    #[error("`{0}` is not a valid number, or needs more than 64 bits")]
    BadNumber(String),
    #[error("a string has no closing quote")]
    OpenString,
    #[error("a string must be ASCII, and at most 8 characters outside DATA and literals")]
    BadString,
    #[error("the string's character set has no {0:?}")]
    BadCharacter(char),
    #[error("an expression is nested more than {} deep", expression::MAX_DEPTH)]
    TooDeep,
    #[error("division by zero")]
    DivisionByZero,
    #[error("an expression mixes word and parcel addresses; convert with W. or P.")]
    MixedAddresses,
    #[error("the assembler does no arithmetic on floating-point numbers")]
    FloatArithmetic,
    #[error("a word address is needed, and this is a parcel address; convert with W.")]
    ParcelForWord,
    #[error("{0} is out of range here ({1} to {2})")]
    OutOfRange(i64, i64, i64),
    #[error("this value is needed now, but depends on where the linker puts a module or a block")]
    Unplaced,

    // Names.
    #[error("`{0}` is not a valid name; only a label may start in column 1")]
    BadName(String),
    #[error("`{0}` is a register or an instruction; only a label may start in column 1")]
    ReservedName(String),
    #[error("`{0}` is not defined")]
    Undefined(String),
    #[error("`{0}` must be defined before this line")]
    NotYetDefined(String),
    #[error("`{name}` is already defined on {place}")]
    Redefined { name: String, place: Place },
    #[error("`{name}` is defined too late for {place}, which took the unqualified name")]
    QualifiedLate { name: String, place: Place },
    #[error("`{0}` depends on itself, or on over {max} later definitions in a chain", max = symbols::MAX_CHAIN)]
    Circular(String),
    #[error("`{0}` is a label, so it cannot be given a value from outside")]
    GivenLabel(String),

    // Includes, macros and conditions.
    #[error("{0} (in the macro, on {1})")]
    InMacro(Box<Problem>, Place),
    #[error("cannot include `{name}`: {cause}")]
    NoInclude { name: String, cause: String },
    #[error("no `{0}` follows in the same file, macro or repetition")]
    Unclosed(String),
    #[error("{directive} belongs {belongs}")]
    Misplaced {
        directive: &'static str,
        belongs: &'static str,
    },
    #[error("`{0}` cannot be a parameter: it is not a name, or is one already")]
    BadParameter(String),
    #[error("the macro has no parameter for `{0}`")]
    BadArgument(String),
    #[error("`{0}` is not a micro")]
    NoMicro(String),
    #[error("the assembler takes at most {most} {what}")]
    Limit { most: usize, what: &'static str },

    // Placement and linking.
    #[error(
        "the program passes the last address (4 M words for code; for data 16 M, or 256 M in Y-mode)"
    )]
    TooLarge,
    #[error("word {0} (octal) is assembled twice")]
    Overlap(WordAddress),
    #[error("this address belongs to another part of the program; a linked module needs no ORG")]
    BelowOrigin,
    #[error("the module uses ALIGN, so it must start on a multiple of {0} words")]
    Misaligned(u64),
    #[error("a common block holds no instructions; go back to the code with `BLOCK *`")]
    CodeInCommon,
    #[error("a task common block holds no data; reserve its words with BSS")]
    DataInTaskCommon,
    #[error("only one of this and {0} makes the block a task common block")]
    MixedCommon(Place),
    #[error("word {0} (octal) of a common block has another value on {1}")]
    CommonOverlap(WordAddress, Place),
    #[error("the common block /{0}/ has been given no address")]
    NoCommon(String),
    #[error("`{0}` is external, and no module has it as an ENTRY")]
    NoEntry(String),
    #[error("`{name}` is external, and the module that defines it on {place} has no ENTRY for it")]
    NotAnEntry { name: String, place: Place },
    #[error("the entry `{0}` depends on an external name")]
    ExternalEntry(String),
    #[error("there is another CONSOLE on {0}; share one through ENTRY or a common block")]
    TwoConsoles(Place),
    #[error("this module was assembled for another instruction set")]
    OtherMachine,
}

impl Problem {
    pub(super) fn usage(directive: &'static str, needs: &'static str) -> Self {
        Self::Usage { directive, needs }
    }

    pub(super) fn misplaced(directive: &'static str, belongs: &'static str) -> Self {
        Self::Misplaced { directive, belongs }
    }

    /// Whether the rest of the file cannot be read as it was meant.
    pub(super) fn is_fatal(&self) -> bool {
        matches!(
            self,
            Self::AfterEnd | Self::Unclosed(_) | Self::Limit { .. }
        )
    }
}

/// The value, if it is from `least` to `greatest`.
pub(super) fn in_range(value: i64, least: i64, greatest: i64) -> Result<i64, Problem> {
    let fitting = Some(value).filter(|value| (least..=greatest).contains(value));
    fitting.ok_or(Problem::OutOfRange(value, least, greatest))
}

/// As [`in_range`], for a size or a position.
pub(super) fn within(value: i64, least: u64, greatest: u64) -> Result<u64, Problem> {
    in_range(value, least as i64, greatest as i64).map(i64::cast_unsigned)
}

/// Refuses a `count` of `what` that is over `most`.
pub(super) fn limit(count: usize, most: usize, what: &'static str) -> Result<(), Problem> {
    match count > most {
        true => Err(Problem::Limit { most, what }),
        false => Ok(()),
    }
}
