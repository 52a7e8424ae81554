//! On Windows, a file can be opened so that no other program writes, renames or removes it. Its
//! lock bars even this program's other handles, so all is done in place and through the one.

use std::fs::{File, OpenOptions};
use std::io::{self, Seek, SeekFrom};
use std::ops::Range;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use super::{LockedFile, Splice, blanks, changed, write_at};

const FILE_SHARE_READ: u32 = 1;
const ERROR_SHARING_VIOLATION: i32 = 32;

/// How long another writer is waited for. Windows has no call that waits, so it is polled.
const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(5);

pub(super) fn open(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    let deadline = Instant::now() + PATIENCE;
    let is_in_use = |error: &io::Error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION);
    loop {
        match options.share_mode(FILE_SHARE_READ).open(path) {
            Err(error) if is_in_use(&error) && Instant::now() < deadline => thread::sleep(POLL),
            opened => return opened,
        }
    }
}

impl LockedFile {
    /// A handle whose next write goes to the end.
    pub(super) fn at_end(&self) -> io::Result<&File> {
        (&self.file).seek(SeekFrom::End(0)).map(|_| &self.file)
    }

    /// Rewrites the file from the splice to the end of `room`, in one write. In case that is cut
    /// short, a finished copy lies beside the file until it is done.
    pub(super) fn rewrite(
        &self,
        splice: &Splice,
        room: Range<u64>,
        blank: &[u8],
        _: &mut Appenders,
    ) -> io::Result<()> {
        let start = splice.offset;
        let old = self.read(start..room.start.max(start))?;
        let rest = old.strip_prefix(splice.old).ok_or_else(changed)?;
        let mut new = [splice.new, rest].concat();

        let name = self.path.file_name().unwrap_or_default().display();
        let copy = (tempfile::Builder::new().prefix(&format!("{name}.ironmate-")))
            .tempfile_in(self.path.parent().unwrap_or(&self.path))?;
        self.copy_to(copy.as_file(), start, &new)?;

        let spare = start + new.len() as u64..room.end;
        new.extend(blanks(blank, (spare.end - spare.start) as usize));
        if let Err(error) = write_at(&self.file, start, &new).and_then(|()| self.file.sync_data()) {
            let cause = format!("{error}; {} has its games", copy.keep()?.1.display());
            return Err(io::Error::new(error.kind(), cause));
        }
        self.release(spare);
        Ok(())
    }
}

/// No program can append to the file while it is open here, so there is nothing to bring over.
#[derive(Debug, Default)]
pub(in crate::pgn_file) struct Appenders(());

impl Appenders {
    pub(in crate::pgn_file) fn recover_into(&mut self, _: &LockedFile) -> io::Result<()> {
        Ok(())
    }

    pub(in crate::pgn_file) fn wait_for_appends(&mut self) -> bool {
        false
    }
}
