//! Changing a file that others may be using, so that a kill or a failed write leaves it readable.
//!
//! The file keeps its inode, and so its links, its owner and its mode. Our own commands take turns by
//! a lock, of which other programs know nothing. Windows can keep those out, and Unix has to work
//! around them.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod host;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub(super) use host::Appenders;

/// New bytes for a part of a file.
pub(super) struct Splice<'a> {
    pub offset: u64,
    /// What is there, as it was read.
    pub old: &'a [u8],
    pub new: &'a [u8],
}

/// A regular file, locked until this is dropped.
pub(super) struct LockedFile {
    /// Its name, with symbolic links followed.
    path: PathBuf,
    file: File,
}

impl LockedFile {
    /// Opens or creates the file that `path` names at this moment, and waits for its lock.
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        loop {
            let mut options = File::options();
            options.read(true).write(true).create(true).truncate(false);
            let file = host::open(&mut options, path)?;
            if !file.metadata()?.is_file() {
                return Err(io::Error::other("this is not a file that can be rewritten"));
            }
            // Not every file system has locks.
            let _ = file.lock();
            if names(path, &file) {
                let path = fs::canonicalize(path)?;
                return Ok(Self { path, file });
            }
        }
    }

    pub(super) fn len(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    /// As much of `range` as the file has.
    pub(super) fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (&self.file, Vec::new());
        file.seek(SeekFrom::Start(range.start))?;
        file.take(range.end - range.start).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Adds `bytes` at the end, and returns their offset. The room is claimed by `placeholder`, which
    /// is as long and must do no harm if only a part of it is written.
    pub(super) fn append(&self, placeholder: &[u8], bytes: &[u8]) -> io::Result<u64> {
        let room = self.claim(placeholder)?;
        write_at(&self.file, room.start, bytes).inspect_err(|_| {
            self.release(room.clone());
        })?;
        names(&self.path, &self.file)
            .then_some(room.start)
            .ok_or_else(changed)
    }

    /// Appends all of `filler` or none, in one write.
    fn claim(&self, filler: &[u8]) -> io::Result<Range<u64>> {
        let mut end = self.at_end()?;
        let written = end.write(filler)?;
        let position = end.stream_position()?;
        let room = position - written as u64..position;
        if written < filler.len() {
            self.release(room);
            let cause = "the disk is full, or the file has reached the largest size allowed";
            return Err(io::Error::new(ErrorKind::StorageFull, cause));
        }
        Ok(room)
    }

    /// Cuts `room` off the end, unless something has been added after it.
    fn release(&self, room: Range<u64>) -> bool {
        self.len().is_ok_and(|length| length == room.end) && self.file.set_len(room.start).is_ok()
    }

    /// Makes a splice, moving what follows it. `blank` is white space in the file's encoding. The
    /// error is `Interrupted` if another program changed the file first.
    pub(super) fn splice(
        &self,
        splice: &Splice,
        blank: &[u8],
        appenders: &mut Appenders,
    ) -> io::Result<()> {
        let growth = splice.new.len().saturating_sub(splice.old.len());
        let room = match growth {
            0 => self.len().map(|length| length..length)?,
            _ => self.claim(&blanks(blank, growth))?,
        };
        let spliced = self.rewrite(splice, room.clone(), blank, appenders);
        if spliced.is_err() && self.read(room.clone())? == blanks(blank, growth) {
            self.release(room);
        }
        spliced
    }

    /// Writes the whole of the file to `copy`, with `new` in place of all from `offset` on.
    fn copy_to(&self, mut copy: &File, offset: u64, new: &[u8]) -> io::Result<()> {
        let mut head = &self.file;
        head.rewind()?;
        io::copy(&mut head.take(offset), &mut copy)?;
        copy.write_all(new)?;
        copy.sync_data()
    }
}

fn changed() -> io::Error {
    io::Error::new(ErrorKind::Interrupted, "another program keeps changing it")
}

fn blanks(blank: &[u8], length: usize) -> Vec<u8> {
    blank.iter().copied().cycle().take(length).collect()
}

fn write_at(mut file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(bytes)
}

/// Whether `path` still names the open `file`, which an editor may have replaced or deleted.
fn names(path: &Path, file: &File) -> bool {
    let open = file.try_clone().and_then(same_file::Handle::from_file);
    matches!((open, same_file::Handle::from_path(path)), (Ok(open), Ok(named)) if open == named)
}
