//! On Unix, any program may write to a locked file or replace it. So room is only ever claimed by
//! appending, and bytes are checked just before they are written over.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::SIGXFSZ;

use super::{LockedFile, Splice, blanks, changed, names, write_at};

/// How long another program is allowed between opening a file and appending to it.
const GRACE: Duration = Duration::from_millis(250);

pub(super) fn open(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    // A write beyond `ulimit -f` is to fail, where by default it would end the process.
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| drop(signal_hook::flag::register(SIGXFSZ, Default::default())));
    options.open(path)
}

impl LockedFile {
    /// A handle whose next write goes to the end, wherever that is by then.
    pub(super) fn at_end(&self) -> io::Result<File> {
        let end = File::options().append(true).open(&self.path)?;
        (names(&self.path, &self.file).then_some(end)).ok_or_else(changed)
    }

    /// Rewrites the file from the splice to the end of `room`. No write is proof against a kill, so
    /// meanwhile a finished copy stands under the file's name.
    pub(super) fn rewrite(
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
        self.copy_to(&copy.file, start, &new)?;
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
pub(in crate::pgn_file) struct Appenders {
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
    pub(in crate::pgn_file) fn recover_into(&mut self, original: &LockedFile) -> io::Result<()> {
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
    pub(in crate::pgn_file) fn wait_for_appends(&mut self) -> bool {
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
