//! Bounded reading, so that no file, pipe or line can use up the memory.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, ErrorKind, Read};
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::{Mutex, PoisonError};

use crate::chess::{self, Collection, InputError, ReadOptions, Source};
use crate::claims::{self, Claim};
use crate::engines::find_in;
use crate::game::SavedGame;
use crate::program::{Folder, Format, Loader};
use crate::{Error, Family, Machine, machines};

/// One line of a dialogue.
pub(crate) struct Line {
    pub text: String,
    /// Whether the line went on past the limit. The rest of it has been dropped.
    pub is_cut: bool,
}

/// The most files and folders that are read from one program's folder.
pub const MAX_FOLDER_ENTRIES: usize = 1_000;
/// The most bytes that are read from it.
pub const MAX_FOLDER_BYTES: u64 = 32 << 20;

/// The folder of a guest program. Neither `..` nor a link leads out of it, and all that is
/// read counts towards [`MAX_FOLDER_ENTRIES`] and [`MAX_FOLDER_BYTES`].
#[derive(Debug)]
pub struct ProgramFolder {
    path: PathBuf,
    /// The size of each entry that has been found. A program may be compiled many times.
    sizes: Mutex<BTreeMap<String, u64>>,
}

impl ProgramFolder {
    /// The folder at `path`. An empty path is the current folder.
    pub fn at(path: &Path) -> Self {
        Self {
            path: Path::new(".").join(path),
            sizes: Mutex::default(),
        }
    }

    /// The folder of the program that starts in this file.
    pub fn of(file: &Path) -> Self {
        Self::at(Loader::folder_of(&file.to_string_lossy()).as_ref())
    }

    /// Where an entry really is, if that is within the folder and its limits.
    pub(crate) fn locate(&self, path: &str) -> io::Result<PathBuf> {
        let target = self.path.join(path).canonicalize()?;
        let mut sizes = self.sizes.lock().unwrap_or_else(PoisonError::into_inner);
        sizes.insert(path.to_owned(), target.metadata()?.len());
        let cause = if !target.starts_with(self.path.canonicalize()?) {
            "it links to a file outside the program's folder".to_owned()
        } else if sizes.len() > MAX_FOLDER_ENTRIES {
            format!("a program may have at most {MAX_FOLDER_ENTRIES} files and folders")
        } else if sizes
            .values()
            .fold(0, |sum, &size| size.saturating_add(sum))
            > MAX_FOLDER_BYTES
        {
            format!("a program may have at most {} MiB", MAX_FOLDER_BYTES >> 20)
        } else {
            return Ok(target);
        };
        Err(io::Error::other(cause))
    }
}

impl Folder for ProgramFolder {
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.locate(path)? {
            file if file.is_file() => read(&file, MAX_FOLDER_BYTES),
            _ => Err(io::Error::other("it is not a file")),
        }
    }

    fn source(&self, path: &str) -> io::Result<String> {
        Ok(crate::text::decode_source(&self.bytes(path)?))
    }
}

/// The file where guest Rust starts: `path` itself, or a folder's `main.rs` or `src/main.rs`.
fn program_file(path: &Path) -> io::Result<PathBuf> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let mut files = ["main.rs", "src/main.rs"]
        .into_iter()
        .map(|name| path.join(name));
    let missing = || io::Error::other("this folder has no main.rs, src/main.rs, Fortran or CAL");
    files.find(|file| file.is_file()).ok_or_else(missing)
}

/// The same, or else the files of Fortran and CAL that are directly in the folder, in order of name.
pub fn program_files(path: &Path) -> io::Result<Vec<PathBuf>> {
    program_file(path)
        .map(|file| vec![file])
        .or_else(|missing| {
            let entries = std::fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
            let mut files = entries.collect::<io::Result<Vec<_>>>()?;
            files.retain(|file| {
                // Editors keep their locks and swap files under hidden names.
                let is_hidden = file
                    .file_name()
                    .is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
                let format = Format::of_path(file).filter(|_| !is_hidden && file.is_file());
                matches!(
                    format,
                    Some(Format::Fortran | Format::Assembly(Family::Cray))
                )
            });
            files.sort();
            match files.len() {
                0 => Err(missing),
                1..=MAX_FOLDER_ENTRIES => Ok(files),
                _ => Err(io::Error::other(format!(
                    "a program may have at most {MAX_FOLDER_ENTRIES} files"
                ))),
            }
        })
}

/// Whether this is a pipe, a terminal or the like, which is to be written to and not replaced.
pub fn is_device(path: &Path) -> bool {
    // Windows has no metadata for these, but makes `NUL` absolute as `\\.\NUL`.
    if let Ok(absolute) = std::path::absolute(path)
        && let Some(Component::Prefix(prefix)) = absolute.components().next()
        && let Prefix::DeviceNS(device) = prefix.kind()
    {
        return absolute.file_name().is_none() || device.eq_ignore_ascii_case("pipe");
    }
    (path.metadata()).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The bytes of a file. One of more than `limit` bytes is an error.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    read_file(&File::open(path)?, limit)
}

/// The text of a file of FEN, EPD or PGN, or of standard input if the path is `-`.
pub fn read_source(path: &Path) -> Result<Source, InputError> {
    read_argument(path, chess::MAX_FILE_BYTES, Source::from_bytes)
}

/// The positions or games of such a file.
pub fn read_collection(path: &Path) -> Result<Collection, InputError> {
    read_source(path)?.collection(&ReadOptions::default())
}

/// The game of such a file that is to be resumed.
pub fn read_saved_game(path: &Path, options: &ReadOptions) -> Result<SavedGame, InputError> {
    SavedGame::pick(&read_source(path)?, path.is_file().then_some(path), options)
}

/// The model of this name, or else the machine that the file at this path describes.
pub fn find_machine(name: &str) -> Result<Machine, Error> {
    find_machine_in(Path::new(""), name)
}

fn find_machine_in(folder: &Path, name: &str) -> Result<Machine, Error> {
    let path = folder.join(name);
    match Machine::named(name) {
        Ok(model) => Ok(model),
        Err(unknown) if name.is_empty() || !path.exists() => Err(Error::Config(format!(
            "{unknown}, and there is no file `{}`",
            path.display()
        ))),
        Err(_) => Ok(read_argument(
            &path,
            machines::MAX_FILE_BYTES,
            machines::from_bytes,
        )?),
    }
}

/// The claims of a file, or of standard input if the path is `-`. The path of an engine or a machine
/// in it is taken from the file's own folder.
pub fn read_claims(path: &Path) -> Result<Vec<Claim>, InputError> {
    let folder = path.parent().unwrap_or(path);
    read_argument(path, claims::MAX_FILE_BYTES, |name, bytes| {
        let engine = |name: &str, family| find_in(folder, name, family);
        claims::from_bytes_with(name, bytes, &engine, &|name| find_machine_in(folder, name))
    })
}

/// The next line, or `None` at the end of the input.
pub(crate) fn read_line(input: &mut impl BufRead, limit: u64) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    let length = input.take(limit).read_until(b'\n', &mut bytes)? as u64;
    let is_cut = length == limit && !bytes.ends_with(b"\n");
    if is_cut {
        input.skip_until(b'\n')?;
    }
    let text = crate::text::decode_source(&bytes);
    Ok((length > 0).then_some(Line { text, is_cut }))
}

/// Passes the name and the bytes of a file, or of standard input, to `parse`.
fn read_argument<T>(
    path: &Path,
    limit: u64,
    parse: impl FnOnce(&str, &[u8]) -> Result<T, InputError>,
) -> Result<T, InputError> {
    let read_locked = |file: File| {
        // Waits for a game that is being written. Not every file system has locks.
        let _ = file.lock_shared();
        read_file(&file, limit)
    };
    let (name, bytes) = match path == Path::new("-") {
        true => ("standard input".into(), read_to_end(io::stdin(), limit)),
        false => (
            path.to_string_lossy(),
            File::open(path).and_then(read_locked),
        ),
    };
    let bytes = bytes.map_err(|error| InputError::new(&name, None, error))?;
    parse(&name, &bytes)
}

fn check_size(length: u64, limit: u64) -> io::Result<()> {
    if length > limit {
        let cause = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
    }
    Ok(())
}

fn read_file(file: &File, limit: u64) -> io::Result<Vec<u8>> {
    check_size(file.metadata()?.len(), limit)?;
    read_to_end(file, limit)
}

fn read_to_end(reader: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, limit)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: u64 = 1 << 20;

    #[test]
    fn input_is_read_up_to_its_limit_and_no_further() {
        let exact = read_to_end(io::repeat(b'x').take(MIB), MIB).unwrap();
        assert_eq!(exact.len(), 1_048_576);
        let endless = read_to_end(io::repeat(b'x'), MIB).unwrap_err();
        assert_eq!(endless.to_string(), "it is larger than the limit of 1 MiB");
    }

    #[test]
    fn a_long_line_is_cut_and_the_next_is_whole() {
        let mut input = &b"abc\nabcdefgh\nxy"[..];
        let mut next = || (read_line(&mut input, 4).unwrap()).map(|line| (line.text, line.is_cut));
        assert_eq!(next(), Some(("abc\n".into(), false)));
        assert_eq!(next(), Some(("abcd".into(), true)));
        assert_eq!(next(), Some(("xy".into(), false)));
        assert_eq!(next(), None);
    }
}
