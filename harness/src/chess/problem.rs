//! The errors and warnings of reading a file, and the options that choose between them.

use std::fmt;

use thiserror::Error;

/// The most repairs that are listed. Every game or line that is cut or passed over is named.
const MAX_WARNINGS: usize = 100;

/// A file that cannot be used. It displays as `file:line: cause`.
#[derive(Debug, Error)]
#[error("{name}{}: {cause}", line.map_or(String::new(), |line| format!(":{line}")))]
pub struct InputError {
    name: String,
    line: Option<usize>,
    cause: String,
    is_skippable: bool,
}

impl InputError {
    /// Refuses a file of more than `limit` bytes, which is a whole number of MiB.
    pub(crate) fn check_size(file: &str, bytes: &[u8], limit: u64) -> Result<(), Self> {
        if bytes.len() as u64 > limit {
            let cause = format!("it is larger than the limit of {} MiB", limit >> 20);
            return Err(Self::new(file, None, cause));
        }
        Ok(())
    }

    /// A fault in the file `name`, and in one of its lines if that is known.
    pub fn new(name: &str, line: Option<usize>, cause: impl fmt::Display) -> Self {
        Self {
            name: name.to_owned(),
            line,
            cause: cause.to_string(),
            is_skippable: false,
        }
    }

    pub(super) fn skippable(mut self) -> Self {
        self.is_skippable = true;
        self
    }

    /// Whether the fault is in one game or line, which [`ReadOptions::skip_bad`] would pass over.
    pub fn is_skippable(&self) -> bool {
        self.is_skippable
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

/// Something that was repaired or passed over. It displays as `file:line: warning: cause`.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
pub struct Warning(String);

/// Which parts of a file to read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Pass over a damaged game or line with a warning, instead of refusing the file.
    pub skip_bad: bool,
    /// Read only the game of this number, or those with this in their [titles](super::Game::title).
    pub game: Option<String>,
}

/// An error or a warning that does not yet know its file.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(super) line: usize,
    pub(super) cause: String,
}

impl Problem {
    pub(super) fn new(line: usize, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { line, cause }
    }

    pub(super) fn in_file(self, name: &str) -> InputError {
        InputError::new(name, Some(self.line), self.cause)
    }
}

/// Gathers warnings while a file is read.
#[derive(Default)]
pub(super) struct Notes {
    warnings: Vec<(usize, String)>,
    warning_count: usize,
    first_text_line: usize,
    text_lines: usize,
    /// Why the first game or line that was passed over could not be read.
    pub(super) first_passed_over: Option<Problem>,
}

impl Notes {
    pub(super) fn warn(&mut self, line: usize, cause: impl Into<String>) {
        self.warning_count += 1;
        if self.warning_count <= MAX_WARNINGS {
            self.warnings.push((line, cause.into()));
        }
    }

    pub(super) fn cut(&mut self, problem: Problem) {
        self.warnings.push((problem.line, problem.cause));
    }

    pub(super) fn pass_over(&mut self, problem: Problem) {
        (self.warnings).push((problem.line, format!("skipped: {}", problem.cause)));
        self.first_passed_over.get_or_insert(problem);
    }

    pub(super) fn skip_text_of(&mut self, other: &Self) {
        (self.first_text_line, self.text_lines) = (other.first_text_line, other.text_lines);
    }

    pub(super) fn skip_text(&mut self, line: usize) {
        if self.text_lines == 0 {
            self.first_text_line = line;
        }
        self.text_lines += 1;
    }

    /// The warnings about an argument, which has no line numbers.
    pub(super) fn into_line_warnings(self, name: &str) -> Vec<Warning> {
        let named = |(_, cause)| Warning(format!("{name}: warning: {cause}"));
        self.warnings.into_iter().map(named).collect()
    }

    pub(super) fn into_warnings(mut self, name: &str) -> Vec<Warning> {
        if let Some(&(line, _)) = self.warnings.last()
            && self.warning_count > MAX_WARNINGS
        {
            let more = self.warning_count - MAX_WARNINGS;
            self.warnings.push((line, format!("and {more} more")));
        }
        match self.text_lines {
            0 => {}
            1 => (self.warnings).push((self.first_text_line, "skipped 1 line of text".into())),
            count => {
                let cause = format!("skipped {count} lines of text, of which this is the first");
                self.warnings.push((self.first_text_line, cause));
            }
        }
        let named = |(line, cause)| Warning(format!("{name}:{line}: warning: {cause}"));
        self.warnings.into_iter().map(named).collect()
    }
}
