//! Source files, and those that they include.

use std::{fmt, io};

/// A file of source, with `\n` for every line end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// Its name in errors and listings.
    pub path: String,
    /// What it holds.
    pub text: String,
}

/// Where an `INCLUDE` looks.
pub trait Includes: fmt::Debug + Send + Sync {
    /// The file that the source whose path is `from` calls `name`.
    ///
    /// # Errors
    /// If there is none, or it may not be read.
    fn find(&self, from: &str, name: &str) -> io::Result<Source>;
}

/// Files that are held in memory, and named by their whole paths.
impl Includes for Vec<Source> {
    fn find(&self, _from: &str, name: &str) -> io::Result<Source> {
        let found = self.iter().find(|source| source.path == name);
        found.cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}
