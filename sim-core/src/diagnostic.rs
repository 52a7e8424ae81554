//! An assembler's errors. Each assembler has its own type of cause, `C`.

use std::collections::BTreeMap;

use derive_more::Display;

/// The errors of a source. It displays as the cause of the first, to follow `file:line:`.
#[derive(Clone, Debug, PartialEq, Eq, Display)]
#[display(bound(C: std::fmt::Display))]
#[display("{}", diagnostics[0])]
pub struct AssemblyError<C> {
    /// Never empty.
    diagnostics: Vec<Diagnostic<C>>,
    is_truncated: bool,
}

impl<C: std::error::Error> std::error::Error for AssemblyError<C> {}

impl<C> AssemblyError<C> {
    /// The most errors that are reported.
    pub const MAX_DIAGNOSTICS: usize = 100;

    /// Gives nothing if there are no errors.
    pub fn new(mut diagnostics: Vec<Diagnostic<C>>) -> Option<Self> {
        let mut ranks = BTreeMap::new();
        for diagnostic in &diagnostics {
            let next = ranks.len();
            ranks.entry(diagnostic.path.clone()).or_insert(next);
        }
        diagnostics.sort_by_key(|diagnostic| (ranks[&diagnostic.path], diagnostic.line));
        diagnostics.dedup_by(|one, other| (&one.path, one.line) == (&other.path, other.line));
        let is_truncated = diagnostics.len() > Self::MAX_DIAGNOSTICS;
        diagnostics.truncate(Self::MAX_DIAGNOSTICS);
        (!diagnostics.is_empty()).then_some(Self {
            diagnostics,
            is_truncated,
        })
    }

    /// The number of the first line at fault, from 1.
    pub fn line(&self) -> usize {
        self.diagnostics[0].line
    }

    /// The file of that line, if it has a name.
    pub fn path(&self) -> Option<&str> {
        self.diagnostics[0].path()
    }

    /// One error for each line at fault, file by file and in order of line. Those that only follow
    /// from another are left out.
    pub fn diagnostics(&self) -> &[Diagnostic<C>] {
        &self.diagnostics
    }

    /// Whether the source has more errors than [`Self::MAX_DIAGNOSTICS`].
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }
}

/// The error of one line. It displays as the cause alone.
#[derive(Clone, Debug, PartialEq, Eq, Display)]
#[display("{cause}")]
pub struct Diagnostic<C> {
    /// The file, unless the text has no name.
    pub path: Option<String>,
    /// The number of the line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: C,
}

impl<C> Diagnostic<C> {
    /// An error in a text that has no name.
    pub fn new(line: usize, cause: C) -> Self {
        let path = None;
        Self { path, line, cause }
    }

    /// The file, unless the text has no name.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// The number of the line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}
