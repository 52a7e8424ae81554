//! The ways that a command can fail, one for each exit status.

use std::process::ExitCode;

use ironmate::chess::InputError;
use ironmate::pgn_file::FileError;
use ironmate::program::ProgramError;
use ironmate::sweep::SweepError;
use ironmate::{Error, MachineError};

/// A failure, with its whole message.
#[derive(Debug, derive_more::Display)]
pub enum Failure {
    /// A check that was asked for did not hold.
    Check(String),
    /// Bad usage or input.
    Input(String),
    /// A guest fault, or a limit reached.
    Guest(String),
}

impl Failure {
    pub fn usage(cause: impl std::fmt::Display) -> Self {
        Self::Input(format!("error: {cause}"))
    }

    /// The same failure, with a line more.
    pub fn with_note(mut self, note: &str) -> Self {
        let (Self::Check(message) | Self::Input(message) | Self::Guest(message)) = &mut self;
        *message += &format!("\nnote: {note}");
        self
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(match self {
            Self::Check(_) => 1,
            Self::Input(_) => 2,
            Self::Guest(_) => 3,
        })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Compile(error) => ProgramError::from(error).into(),
            Error::Program(error) => error.into(),
            Error::Input(error) => error.into(),
            _ if error.is_guest_failure() => Self::Guest(format!("error: {error}")),
            _ => Self::usage(error),
        }
    }
}

impl From<MachineError> for Failure {
    fn from(error: MachineError) -> Self {
        Error::from(error).into()
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::Input(match error.is_skippable() {
            true => format!("{error}; --skip-bad passes over it and reads the rest"),
            false => error.to_string(),
        })
    }
}

impl From<ProgramError> for Failure {
    fn from(error: ProgramError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<SweepError> for Failure {
    fn from(error: SweepError) -> Self {
        match error {
            SweepError::Program(error) => error.into(),
            SweepError::Routine(error) => super::subject::located("error", &error),
            _ => Self::usage(error),
        }
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::Input(match error {
            FileError::Exists(_) => format!("{error} without --overwrite; --append adds to it"),
            _ => error.to_string(),
        })
    }
}
