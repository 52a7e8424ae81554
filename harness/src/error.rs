//! What can go wrong between choosing an engine and hearing from it.

use std::time::Duration;

use ironmate_compiler::CompileError;
use thiserror::Error;

use crate::MachineError;
use crate::chess::InputError;
use crate::program::ProgramError;

/// A failure to build, configure or run an engine.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum Error {
    /// A name, number or combination that the user gave cannot be used.
    #[error("{0}")]
    Config(String),
    /// An engine's manifest, or a file that it needs, cannot be read.
    #[error(transparent)]
    Input(#[from] InputError),
    /// An engine's program cannot be loaded.
    #[error(transparent)]
    Program(#[from] ProgramError),
    /// An engine's source does not compile.
    #[error(transparent)]
    Compile(#[from] CompileError),
    /// An image or its symbol map is missing or damaged.
    #[error("the image of {engine} cannot be loaded ({cause}): `ironmate build` makes it again")]
    Rom {
        /// The engine's name.
        engine: String,
        /// What is wrong with the image.
        cause: String,
    },
    /// The engine answered `ERR`.
    #[error("the engine refused `{request}`: {reason}")]
    Refused {
        /// The line that was typed.
        request: String,
        /// The reason that it gave.
        reason: String,
    },
    /// The guest trapped, halted, or broke its machine's rules or the protocol's.
    #[error("guest fault: {0}")]
    Fault(String),
    /// The guest chose a move that the rules forbid, or none when it had one.
    #[error("guest fault: `{answer}` is not legal in {fen}; expected {expected}")]
    IllegalMove {
        /// The line that it printed.
        answer: String,
        /// The position that it was searching.
        fen: String,
        /// The answers that are legal there.
        expected: String,
    },
    /// The guest had not answered when its time ran out.
    #[error("the engine gave no answer within the limit of {limit:?}: {state}")]
    Limit {
        /// The time that it had.
        limit: Duration,
        /// What it had been sent and had printed, and what was expected.
        state: String,
    },
    /// An outside program crashed, hung or broke its protocol.
    #[error("a failure of the outside program: {0}")]
    Outside(String),
    /// An outside program chose a move that the rules forbid.
    #[error("an illegal move of the outside program: {0}")]
    OutsideMove(String),
}

impl From<MachineError> for Error {
    fn from(error: MachineError) -> Self {
        Self::Config(error.to_string())
    }
}

impl Error {
    pub(crate) fn rom(engine: &str, cause: impl ToString) -> Self {
        let (engine, cause) = (engine.to_owned(), cause.to_string());
        Self::Rom { engine, cause }
    }

    /// Whether the engine failed, as against being asked for something that cannot be done.
    pub fn is_guest_failure(&self) -> bool {
        matches!(
            self,
            Self::Refused { .. }
                | Self::Fault(_)
                | Self::IllegalMove { .. }
                | Self::Limit { .. }
                | Self::Outside(_)
                | Self::OutsideMove(_)
        )
    }
}
