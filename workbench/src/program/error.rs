//! Why a program cannot be loaded or run. What a guest does wrong is no error, but an `Ending`.

use std::{fmt, io};

use ironmate_compiler::{CompileError, Report};
use itertools::Itertools;
use thiserror::Error;

/// A failure to load a program or to run it. A fault in a file displays as `file:line: cause`.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// A file cannot be read, is damaged, or does not suit the machine.
    #[error("{name}{}: {cause}", .line.map(|line| format!(":{line}")).unwrap_or_default())]
    File {
        /// The file's name.
        name: String,
        /// The line at fault, from 1, if there is one.
        line: Option<usize>,
        /// What is wrong.
        cause: String,
    },
    /// A source does not assemble.
    #[error("{0}")]
    Source(SourceErrors),
    /// Guest Rust or Fortran does not compile.
    #[error("{}{}", located(.error), .note.map(|note| format!("\nnote: {note}")).unwrap_or_default())]
    Compile {
        /// The compiler's complaint.
        error: CompileError,
        /// A way out that the compiler cannot know of.
        note: Option<&'static str>,
    },
    /// The machine cannot be set up as asked.
    #[error("error: {0}")]
    Setup(String),
    /// The keys cannot be read.
    #[error("error: the input cannot be read: {0}")]
    Input(#[source] io::Error),
    /// A file that the guest has written cannot be saved.
    #[error("error: {0}")]
    Files(#[from] ironmate_fortran_io::StoreError),
    /// What the guest prints cannot be written.
    #[error("error: the output cannot be written: {0}")]
    Output(#[source] io::Error),
}

/// The errors of a source file. It displays as a line of `file:line: cause` for each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceErrors {
    /// Each file and line at fault, in order, with what is wrong there.
    pub errors: Vec<(String, usize, String)>,
    /// Whether there were too many errors to list.
    pub is_truncated: bool,
}

impl fmt::Display for SourceErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors =
            (self.errors.iter()).map(|(name, line, cause)| format!("{name}:{line}: {cause}"));
        let (name, count) = (
            self.errors.last().map_or("", |last| &last.0),
            self.errors.len(),
        );
        let more = format!("{name}: there are more errors; at most {count} are shown");
        f.write_str(&errors.chain(self.is_truncated.then_some(more)).join("\n"))
    }
}

impl ProgramError {
    pub(super) fn in_file(name: &str, cause: impl ToString) -> Self {
        Self::File {
            name: name.to_owned(),
            line: None,
            cause: cause.to_string(),
        }
    }

    pub(super) fn at_line(name: &str, line: usize, cause: impl ToString) -> Self {
        Self::File {
            name: name.to_owned(),
            line: Some(line),
            cause: cause.to_string(),
        }
    }
}

impl From<CompileError> for ProgramError {
    fn from(error: CompileError) -> Self {
        Self::Compile { error, note: None }
    }
}

/// Each error as one line for editors and scripts, then in rustc's form for people.
pub(super) fn located(error: &CompileError) -> String {
    let both = |one: &Report| format!("{}:{}: {}\n{one}", one.path, one.line, one.message);
    let more = (error.omitted() > 0).then(|| format!("and {} more errors", error.omitted()));
    error.reports().iter().map(both).chain(more).join("\n\n")
}
