//! Errors in the manner of rustc: the place, the cause, and a way to rewrite it.

use std::collections::HashSet;
use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::source::{SourceMap, Span};

/// What every stage returns.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// The most errors that one compilation reports.
pub const MOST_ERRORS: usize = 100;

/// An error, before it is set out for a reader.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    message: String,
    span: Span,
    help: Option<String>,
}

impl Diagnostic {
    /// Abandons work that an earlier error has made meaningless. It is never shown.
    pub const CONSEQUENCE: Self = Self {
        message: String::new(),
        span: Span::NOWHERE,
        help: None,
    };

    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            span,
            help: None,
        }
    }

    /// An error for valid Rust that is not guest Rust. `what` is a plural, such as "closures".
    pub fn outside_subset(span: Span, what: impl AsRef<str>, rewrite: impl Into<String>) -> Self {
        Self::new(
            span,
            format!("{} are not in the guest subset", what.as_ref()),
        )
        .help(rewrite)
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    pub fn says_the_same(&self, other: &Self) -> bool {
        self.message == other.message
    }

    pub fn into_warning(self, sources: &SourceMap) -> Report {
        self.render(Level::WARNING, sources)
    }

    fn render(self, level: Level, sources: &SourceMap) -> Report {
        let line = sources.line(self.span);
        let snippet = Snippet::source(sources.text(self.span.file))
            .path(line.path)
            .annotation(AnnotationKind::Primary.span(self.span.bytes()));
        let report = level
            .primary_title(&self.message)
            .element(snippet)
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        let rendered = Renderer::plain().render(&[report]);
        Report {
            path: line.path.to_owned(),
            line: line.number,
            message: self.message,
            rendered,
        }
    }
}

/// The errors of one compilation.
#[derive(Debug, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    pub fn push(&mut self, error: Diagnostic) {
        self.0.push(error);
    }

    pub fn extend(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    /// The result of some work, or else `None` with its error recorded.
    pub fn recover<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.push(error)).ok()
    }

    pub fn into_result(self) -> Result<(), Self> {
        if self.0.is_empty() { Ok(()) } else { Err(self) }
    }

    /// The number of errors, with each [`Diagnostic::CONSEQUENCE`].
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Renders the errors in the order of the source, with each message once for a line.
    pub fn render(self, sources: &SourceMap) -> CompileError {
        let mut errors = self.0;
        errors.retain(|error| !error.message.is_empty());
        errors.sort_by_key(|error| (error.span.file, error.span.bytes().start));
        let mut seen = HashSet::new();
        errors.retain(|error| {
            let line = sources.line_number(error.span);
            seen.insert((error.span.file, line, error.message.clone()))
        });
        let omitted = errors.len().saturating_sub(MOST_ERRORS);
        let shown = errors.into_iter().take(MOST_ERRORS);
        CompileError {
            reports: shown
                .map(|error| error.render(Level::ERROR, sources))
                .collect(),
            omitted,
        }
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(found: I) -> Self {
        let mut errors = Self::default();
        found.into_iter().for_each(|error| errors.push(error));
        errors
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

/// One error or warning. It displays as rustc's do, with the source line and a hint.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{rendered}")]
#[non_exhaustive]
pub struct Report {
    /// The file at fault.
    pub path: String,
    /// The line at fault, counted from 1.
    pub line: usize,
    /// The cause alone, on one line.
    pub message: String,
    rendered: String,
}

/// Why a program was refused: one error or more.
#[derive(Clone, Debug)]
pub struct CompileError {
    reports: Vec<Report>,
    omitted: usize,
}

impl CompileError {
    /// The first 100 errors, in the order of the source.
    pub fn reports(&self) -> &[Report] {
        &self.reports
    }

    /// How many errors there are beyond those.
    pub fn omitted(&self) -> usize {
        self.omitted
    }

    /// The file of the first error.
    pub fn path(&self) -> &str {
        &self.reports[0].path
    }

    /// The line of the first error, counted from 1.
    pub fn line(&self) -> usize {
        self.reports[0].line
    }

    /// The cause of the first error, on one line.
    pub fn message(&self) -> &str {
        &self.reports[0].message
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reports: Vec<_> = self.reports.iter().map(ToString::to_string).collect();
        f.write_str(&reports.join("\n\n"))?;
        match self.omitted {
            0 => Ok(()),
            more => write!(f, "\n\nand {more} more errors"),
        }
    }
}

impl std::error::Error for CompileError {}
