//! Where a statement comes from.

use std::fmt;
use std::sync::Arc;

/// A line of a source file. It displays as `line 12 of lock.cal`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    file: Arc<File>,
    line: usize,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct File {
    path: String,
    source: usize,
}

impl Place {
    /// The first line of the file that is number `source` among those read.
    pub(super) fn start_of(path: &str, source: usize) -> Self {
        let path = path.to_owned();
        let file = Arc::new(File { path, source });
        Self { file, line: 1 }
    }

    /// Another line of the same file.
    pub(super) fn at(&self, line: usize) -> Self {
        let file = Arc::clone(&self.file);
        Self { file, line }
    }

    /// The file's path, which is empty for a text with no name.
    pub fn path(&self) -> &str {
        &self.file.path
    }

    /// The number of the line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    pub(super) fn source(&self) -> usize {
        self.file.source
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            "" => write!(f, "line {}", self.line),
            path => write!(f, "line {} of {path}", self.line),
        }
    }
}

/// Where a statement is written, and what brought it in if that is in a macro.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub written: Place,
    /// The outermost call.
    pub call: Option<Place>,
}

impl Site {
    /// The line that errors and listings name.
    pub fn place(&self) -> &Place {
        self.call.as_ref().unwrap_or(&self.written)
    }
}

impl From<Place> for Site {
    fn from(written: Place) -> Self {
        let call = None;
        Self { written, call }
    }
}
