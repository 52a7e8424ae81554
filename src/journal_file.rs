//! The file in which a study of claims keeps its searches as they end.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use crate::chess::InputError;
use crate::claims::Journal;

/// An open journal, which no other study can use meanwhile.
#[derive(Debug)]
pub struct JournalFile {
    name: String,
    file: File,
}

impl JournalFile {
    /// Opens or creates one, and gives what it holds. Any other file is refused, and left as it is.
    pub fn open(path: &Path) -> Result<(Self, Journal), InputError> {
        let name = path.display().to_string();
        let failed = |error: io::Error| InputError::new(&name, None, error);
        let mut options = File::options();
        let options = options.read(true).write(true).create(true).truncate(false);
        let mut file = options.open(path).map_err(failed)?;
        if !file.metadata().map_err(failed)?.is_file() {
            return Err(InputError::new(&name, None, "a journal must be a file"));
        }
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(InputError::new(&name, None, "another study is using it"));
        }
        let mut bytes = Vec::new();
        ((&file).take(Journal::MAX_BYTES + 1).read_to_end(&mut bytes)).map_err(failed)?;
        let journal = Journal::from_bytes(&name, &bytes)?;
        // This removes a line that was cut short. A whole journal is written over with itself.
        let text = journal.text();
        (file.rewind().and_then(|()| file.write_all(text.as_bytes())))
            .and_then(|()| file.set_len(text.len() as u64))
            .map_err(failed)?;
        Ok((Self { name, file }, journal))
    }

    /// Adds lines at its end.
    pub fn append(&self, lines: &str) -> Result<(), InputError> {
        let written = (&self.file).write_all(lines.as_bytes());
        written.map_err(|error| InputError::new(&self.name, None, error))
    }
}
