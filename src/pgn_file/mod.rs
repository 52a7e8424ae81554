//! The file that games are written to. A command changes only the games that it wrote.
//!
//! Nothing that is remembered about the file is trusted: each write opens it by name, locks it, and
//! looks at what it holds then.

mod locked;

use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use thiserror::Error;

use crate::files;
use crate::game::{Scoresheet, Style, Transcript, unsuitability};
use crate::text::Charset;
use crate::tournament::{GameLog, LogError};
use locked::{Appenders, LockedFile, Splice};

/// So much of each end of a file is read to learn how to add to it. It is a whole number of
/// characters in any encoding of fixed width.
const SAMPLE_BYTES: u64 = 1 << 16;
/// How often a write is tried while other programs change the file under it.
const ATTEMPTS: usize = 8;

/// What to do about a file that already holds something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Leave it alone, and fail.
    Refuse,
    /// Write after it.
    Append,
    /// Replace it, but not before there is a game to write, and not if it has been edited by then.
    Overwrite,
}

/// A file that cannot be written.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum FileError {
    /// It holds something, which is to be left alone.
    #[error("{}: this file exists, and will not be overwritten", .0.display())]
    Exists(PathBuf),
    /// Games that were added to it could not be read back, for this reason.
    #[error("{}: games cannot be added, because {}", .0.display(), .1)]
    Unsuitable(PathBuf, String),
    /// The system says why.
    #[error("{}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
}

/// A PGN file that is whole at every moment, and that others may write or edit meanwhile.
#[derive(Debug)]
pub struct PgnFile {
    path: PathBuf,
    /// A pipe or a device, which can only be added to.
    stream: Option<File>,
    /// What the first game is to replace.
    superseded: Option<Fingerprint>,
    /// The games written, in that order.
    written: Vec<Written>,
    /// Whether the game that is to be saved was there before.
    has_game: bool,
    appenders: Appenders,
}

/// A game as it was last seen in the file.
#[derive(Debug)]
struct Written {
    offset: u64,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Fingerprint {
    length: u64,
    hash: u64,
}

impl Fingerprint {
    fn of(bytes: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        let (length, hash) = (bytes.len() as u64, hasher.finish());
        Self { length, hash }
    }
}

impl PgnFile {
    /// Opens or creates the file, so that any failure comes before a game is played.
    pub fn open(path: &Path, existing: Existing) -> Result<Self, FileError> {
        let failed = |error| FileError::Unwritable(path.to_owned(), error);
        let mut this = Self::unopened(path, false);
        if files::is_device(path) || path.is_dir() {
            this.stream = Some(File::options().append(true).open(path).map_err(failed)?);
            return Ok(this);
        }
        let file = LockedFile::open(path).map_err(failed)?;
        match existing {
            _ if file.len().map_err(failed)? == 0 => {}
            Existing::Refuse => return Err(FileError::Exists(path.to_owned())),
            Existing::Append => {
                let [head, tail] = ends(&file).map_err(failed)?;
                if let Some(cause) = unsuitability(&head, &tail) {
                    return Err(FileError::Unsuitable(path.to_owned(), cause));
                }
            }
            Existing::Overwrite => {
                this.superseded = Some(Fingerprint::of(&file.read(0..u64::MAX).map_err(failed)?));
            }
        }
        Ok(this)
    }

    /// The file that holds a game which is to be [saved](Self::save) again.
    pub(crate) fn holding_game(path: &Path) -> Self {
        Self::unopened(path, true)
    }

    fn unopened(path: &Path, has_game: bool) -> Self {
        Self {
            path: path.to_owned(),
            stream: None,
            superseded: None,
            written: Vec::new(),
            has_game,
            appenders: Appenders::default(),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Adds a finished game. If it is all ASCII, the cost does not depend on the size of the file.
    fn append(&mut self, game: &str) -> Result<(), FileError> {
        match &mut self.stream {
            Some(stream) => {
                (stream.write_all(game.as_bytes())).map_err(|error| self.failure(error))
            }
            None => self.change(|this, file| this.add(file, game)),
        }
    }

    /// Brings a game in progress up to `sheet`, and `transcript` with it. If the game is not in the
    /// file, or someone has changed its moves or its result there, it is added at the end.
    pub(crate) fn save(
        &mut self,
        transcript: &mut Transcript,
        sheet: &Scoresheet,
    ) -> Result<(), FileError> {
        if self.stream.is_some() {
            return Err(self.failure(io::Error::other("this is not a file that can be rewritten")));
        }
        self.change(|this, file| {
            if !(this.has_game && this.revise(file, transcript, sheet)?) {
                let updated = transcript.updated(sheet);
                this.add(file, &updated.to_string())?;
                (*transcript, this.has_game) = (updated, true);
            }
            Ok(())
        })
    }

    /// Whether the file still has the whole of the game that was saved in it.
    pub(crate) fn still_holds(&self, transcript: &Transcript) -> bool {
        let is_untouched = |game: &Written| -> io::Result<bool> {
            let (mut file, mut found) = (File::open(&self.path)?, vec![0; game.bytes.len()]);
            file.seek(SeekFrom::Start(game.offset))?;
            file.read_exact(&mut found).map(|()| found == game.bytes)
        };
        (self.written.last()).is_some_and(|game| is_untouched(game).unwrap_or(false))
            || files::read_source(&self.path)
                .is_ok_and(|source| transcript.is_whole_in(source.text()))
    }

    /// Sorts the games that were appended by their `keys`, among the places that they have. They stay
    /// as they are if one has been edited.
    fn sort(&mut self, keys: &[usize]) -> Result<(), FileError> {
        if keys.is_sorted() || self.stream.is_some() {
            return Ok(());
        }
        let mut order = Vec::from_iter(0..keys.len());
        order.sort_by_key(|&index| keys[index]);
        self.change(|this, file| {
            let old = file.read(0..u64::MAX)?;
            let Some(places) = find_all(&old, &this.written) else {
                return Ok(());
            };
            let (mut new, mut done) = (Vec::new(), places[0]);
            for ((&place, here), &index) in places.iter().zip(&this.written).zip(&order) {
                new.extend(&old[done..place]);
                new.extend(&this.written[index].bytes);
                done = place + here.bytes.len();
            }
            let (offset, blank) = (places[0] as u64, Style::of_file(head(&old)).blank());
            let old = &old[places[0]..done];
            file.splice(
                &Splice {
                    offset,
                    old,
                    new: &new,
                },
                &blank,
                &mut this.appenders,
            )
        })
    }

    fn failure(&self, error: io::Error) -> FileError {
        FileError::Unwritable(self.path.clone(), error)
    }

    /// Does `work` under the lock, and again if another program got in its way.
    fn change(
        &mut self,
        mut work: impl FnMut(&mut Self, &LockedFile) -> io::Result<()>,
    ) -> Result<(), FileError> {
        let mut attempts = 1..ATTEMPTS;
        loop {
            let outcome = LockedFile::open(&self.path).and_then(|file| {
                self.appenders.recover_into(&file)?;
                work(self, &file)
            });
            match outcome {
                Err(error)
                    if error.kind() == ErrorKind::Interrupted && attempts.next().is_some() => {}
                outcome => return outcome.map_err(|error| self.failure(error)),
            }
        }
    }

    fn add(&mut self, file: &LockedFile, game: &str) -> io::Result<()> {
        let written = match self.supersede(file, game)? {
            Some(written) => written,
            None => {
                let [head, tail] = ends(file)?;
                let style = Style::of_file(&head);
                let (separator, bytes) = (style.separator(&tail), style.encode(game));
                let placeholder = [&separator[..], &style.encode(&escaped(game))].concat();
                let start = file.append(&placeholder, &[&separator[..], &bytes].concat())?;
                let offset = start + separator.len() as u64;
                Written { offset, bytes }
            }
        };
        self.superseded = None;
        self.written.push(written);
        Ok(())
    }

    /// Puts `game` in place of what was to be overwritten, if that is still as it was.
    fn supersede(&mut self, file: &LockedFile, game: &str) -> io::Result<Option<Written>> {
        let Some(superseded) = self.superseded else {
            return Ok(None);
        };
        let old = file.read(0..superseded.length)?;
        if Fingerprint::of(&old) != superseded {
            return Ok(None);
        }
        // Games that others have added since are in the old encoding, which must then stay.
        let sample = if file.len()? > superseded.length {
            head(&old)
        } else {
            &[]
        };
        let (style, mark) = (Style::of_file(sample), Charset::of(sample).1);
        let (offset, bytes) = (mark as u64, style.encode(game));
        file.splice(
            &Splice {
                offset,
                old: &old[mark..],
                new: &bytes,
            },
            &style.blank(),
            &mut self.appenders,
        )?;
        Ok(Some(Written { offset, bytes }))
    }

    /// Changes the game where it stands. Returns whether it was found.
    fn revise(
        &mut self,
        file: &LockedFile,
        transcript: &mut Transcript,
        sheet: &Scoresheet,
    ) -> io::Result<bool> {
        let (charset, mark) = Charset::of(&file.read(0..4)?);
        // Unless the game has moved or changed, the rest of the file need not be read.
        let (start, bytes) = match self.written.last() {
            Some(Written { offset, bytes })
                if file.read(*offset..offset + bytes.len() as u64)? == *bytes =>
            {
                (*offset, bytes.clone())
            }
            _ => (mark as u64, file.read(mark as u64..u64::MAX)?),
        };
        let Some(revision) = transcript.revise(charset, &bytes, sheet) else {
            return Ok(false);
        };
        let (offset, old) = (start + revision.range.start as u64, &bytes[revision.range]);
        if old != revision.bytes {
            let blank = Style::of(charset, old).blank();
            file.splice(
                &Splice {
                    offset,
                    old,
                    new: &revision.bytes,
                },
                &blank,
                &mut self.appenders,
            )?;
        }
        *transcript = revision.transcript;
        self.written = vec![Written {
            offset,
            bytes: revision.bytes,
        }];
        Ok(true)
    }
}

impl GameLog for PgnFile {
    fn append(&mut self, game: &str) -> Result<(), LogError> {
        Ok(Self::append(self, game)?)
    }

    fn sort(&mut self, keys: &[usize]) -> Result<(), LogError> {
        Ok(Self::sort(self, keys)?)
    }
}

impl Drop for PgnFile {
    fn drop(&mut self) {
        if self.appenders.wait_for_appends() {
            let _ = self.change(|_, _| Ok(()));
        }
    }
}

fn head(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(SAMPLE_BYTES as usize)]
}

/// The beginning of a file, and its end.
fn ends(file: &LockedFile) -> io::Result<[Vec<u8>; 2]> {
    let tail = (file.len()? / SAMPLE_BYTES).saturating_sub(1) * SAMPLE_BYTES;
    Ok([file.read(0..SAMPLE_BYTES)?, file.read(tail..u64::MAX)?])
}

/// The same text with `%`, PGN's escape, at the start of each line. Readers pass over any part of it,
/// and while the game is being written over it they find whole lines of the game.
fn escaped(game: &str) -> String {
    let escape = |line: &str| match line.strip_prefix(|first: char| matches!(first, ' '..='~')) {
        Some(rest) => format!("%{rest}"),
        None => line.to_owned(),
    };
    game.split_inclusive('\n').map(escape).collect()
}

/// Where each of `games` is, if all are still there in order. Edits may have moved them, and another
/// run may have written the very same games, so each is the copy nearest to where it is expected.
fn find_all(bytes: &[u8], games: &[Written]) -> Option<Vec<usize>> {
    let (mut done, mut shift) = (0, 0);
    let find = |game: &Written| {
        let expected = (game.offset as usize).saturating_add_signed(shift);
        let place = match bytes.get(expected..) {
            Some(rest) if expected >= done && rest.starts_with(&game.bytes) => expected,
            _ => (memchr::memmem::find_iter(&bytes[done..], &game.bytes))
                .map(|at| done + at)
                .min_by_key(|at| at.abs_diff(expected))?,
        };
        (done, shift) = (
            place + game.bytes.len(),
            place as isize - game.offset as isize,
        );
        Some(place)
    };
    games.iter().map(find).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Collection;

    #[test]
    fn an_append_that_stops_at_any_byte_leaves_the_games_before_and_after_it() {
        let game =
            "[Event \"Zoë\"]\n[Result \"1-0\"]\n\n1. e4 {[%clk 0:01:00]} 1... e5\n2. Nf3 1-0\n\n";
        for (charset, mark) in [
            (Charset::UTF_8, ""),
            (Charset::of(b"\xff\xfe").0, "\u{feff}"),
        ] {
            let first = charset.encode(&format!("{mark}[Event \"first\"]\r\n1. d4 0-1 ; no end"));
            let style = Style::of_file(&first);
            let [placeholder, whole] = [&escaped(game), game]
                .map(|text| [&first[..], &style.separator(&first), &style.encode(text)].concat());
            for cut in first.len()..=whole.len() {
                let overwritten = [&whole[..cut], &placeholder[cut..]].concat();
                for torn in [&placeholder[..cut], &overwritten] {
                    let last = style.encode("[Event \"last\"]\n1. c4 1/2-1/2\n");
                    let file = [torn, &style.separator(torn), &last].concat();
                    let read = Collection::from_bytes("torn.pgn", &file).unwrap();
                    let results = Vec::from_iter(read.games().iter().map(|game| game.result()));
                    assert!(matches!(
                        results[..],
                        ["0-1", "1/2-1/2"] | ["0-1", _, "1/2-1/2"]
                    ));
                }
            }
        }
    }
}
