//! Changing a file that others may be using, so that a kill or a failed write leaves it readable.
//!
//! The file keeps its inode, and so its links, its owner and mode, and any program that has it open
//! for appending. Our own commands take turns by a lock. Other programs know nothing of that lock, so
//! room is only ever claimed by appending, and bytes are checked just before they are written over.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

/// How long another program is allowed between opening a file and appending to it.
const GRACE: Duration = Duration::from_millis(250);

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
        survive_size_limit();
        loop {
            let mut options = File::options();
            let file = options
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(path)?;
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
        let mut end = File::options().append(true).open(&self.path)?;
        if !names(&self.path, &self.file) {
            return Err(changed());
        }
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

    /// Rewrites the file from the splice to the end of `room`. No write is proof against a kill, so
    /// meanwhile a finished copy stands under the file's name.
    fn rewrite(
        &self,
        splice: &Splice,
        room: Range<u64>,
        blank: &[u8],
        appenders: &mut Appenders,
    ) -> io::Result<()> {
        let start = splice.offset;
        let old = self.read(start..room.start.max(start))?;
        let rest = old.strip_prefix(splice.old).ok_or_else(changed)?;
        let new = [splice.new, rest].concat();

        let mut copy = StandIn::create(self)?;
        let mut head = &self.file;
        head.rewind()?;
        io::copy(&mut head.take(start), &mut copy.file)?;
        copy.file.write_all(&new)?;
        copy.file.sync_data()?;
        if self.read(start..room.start)? != old || !names(&self.path, &self.file) {
            return Err(changed());
        }
        let appended = self.read(room.end..u64::MAX)?;
        appenders.are_active |= !appended.is_empty();
        copy.file.write_all(&appended)?;

        // Without hard links, or if the original cannot be mended, the copy stays as the file.
        let is_kept = fs::hard_link(&self.path, &copy.original).is_ok();
        fs::rename(&copy.path, &self.path)?;
        if !is_kept
            || self
                .overwrite(start..room.end, &new, blank, appenders)
                .is_err()
        {
            return Ok(());
        }
        if names(&self.path, &copy.file) && fs::rename(&copy.original, &self.path).is_ok() {
            let (file, since) = (copy.file.try_clone()?, Instant::now());
            drop(copy);
            let _ = file.unlock();
            appenders.copies.push(RetiredCopy { file, since });
            appenders.recover_into(self)?;
            self.file.sync_data()?;
        }
        Ok(())
    }

    fn overwrite(
        &self,
        range: Range<u64>,
        bytes: &[u8],
        blank: &[u8],
        appenders: &Appenders,
    ) -> io::Result<()> {
        write_at(&self.file, range.start, bytes)?;
        let spare = range.start + bytes.len() as u64..range.end;
        if !spare.is_empty() && (appenders.are_active || !self.release(spare.clone())) {
            let filler = blanks(blank, (spare.end - spare.start) as usize);
            write_at(&self.file, spare.start, &filler)?;
        }
        Ok(())
    }
}

/// Precautions against programs that append to a file without its lock.
#[derive(Debug, Default)]
pub(super) struct Appenders {
    /// Copies that have lately stood in. A program that opened one then may append to it yet.
    copies: Vec<RetiredCopy>,
    /// Whether one has been seen at work. No call shortens a file only if it has not grown, so spare
    /// room is then filled with blanks instead.
    are_active: bool,
}

#[derive(Debug)]
struct RetiredCopy {
    /// Its position is the end of what the original has too.
    file: File,
    since: Instant,
}

impl Appenders {
    /// Brings over what has been appended to the copies, and lets the older ones go.
    pub(super) fn recover_into(&mut self, original: &LockedFile) -> io::Result<()> {
        let now = Instant::now();
        for copy in &mut self.copies {
            let mut appended = Vec::new();
            if copy.file.read_to_end(&mut appended)? > 0 {
                self.are_active = true;
                original.claim(&appended)?;
            }
        }
        self.copies.retain(|copy| now < copy.since + GRACE);
        Ok(())
    }

    /// Waits until no more is to be expected, and says whether anything is left to bring over.
    pub(super) fn wait_for_appends(&mut self) -> bool {
        if let Some(last) = self.copies.last() {
            thread::sleep(GRACE.saturating_sub(last.since.elapsed()));
        }
        self.copies.iter_mut().any(|RetiredCopy { file, .. }| {
            file.stream_position().ok() != file.metadata().ok().map(|found| found.len())
        })
    }
}

/// A hidden file beside a locked one, and a hidden name for the locked one itself. Both names are
/// removed when this is dropped or, after a kill, when the next is made.
struct StandIn {
    file: File,
    path: PathBuf,
    original: PathBuf,
}

impl StandIn {
    fn create(of: &LockedFile) -> io::Result<Self> {
        let name = of.path.file_name().unwrap_or_default().display();
        let [path, original] =
            ["new", "old"].map(|role| of.path.with_file_name(format!(".{name}.ironmate-{role}")));
        let _ = (fs::remove_file(&path), fs::remove_file(&original));
        let file = File::create_new(&path)?;
        let _ = file.lock();
        let stand_in = Self {
            file,
            path,
            original,
        };
        stand_in
            .file
            .set_permissions(of.file.metadata()?.permissions())?;
        Ok(stand_in)
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        let _ = (fs::remove_file(&self.path), fs::remove_file(&self.original));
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

/// Makes a write beyond `ulimit -f` fail, where by default it would end the process.
fn survive_size_limit() {
    #[cfg(unix)]
    {
        static HANDLER: std::sync::Once = std::sync::Once::new();
        let signal = signal_hook::consts::SIGXFSZ;
        HANDLER.call_once(|| drop(signal_hook::flag::register(signal, Default::default())));
    }
}
