//! A user's project on the disk: writing a new one, and reading one without leaving its folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::chess::InputError;
use crate::project::{Files, Folder, Project};

/// The most files and folders that are read from one project.
pub const MAX_ENTRIES: usize = 1_000;
/// The most bytes that are read from one project.
pub const MAX_BYTES: u64 = 32 << 20;

/// Writes `project` into `folder`, which is made if need be. Nothing is ever overwritten, and a
/// failure removes what had been made.
pub fn write(folder: &Path, project: &Project) -> Result<(), InputError> {
    let mut made = Vec::new();
    let written = project.files().try_for_each(|(path, text)| {
        let path = folder.join(path);
        create(&path, text, &mut made).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => fault(&path, "this exists, so nothing was written"),
            _ => fault(&path, error),
        })
    });
    if written.is_err() {
        for path in made.iter().rev() {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
    written
}

/// Makes a new file and the folders that it needs, and adds each to `made`.
fn create(path: &Path, text: &str, made: &mut Vec<PathBuf>) -> io::Result<()> {
    let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
    let missing = Vec::from_iter(path.ancestors().skip(1).take_while(is_missing));
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        made.push(folder.to_owned());
    }
    let mut file = File::create_new(path)?;
    made.push(path.to_owned());
    file.write_all(text.as_bytes())
}

/// A project's folder. Neither `..` nor a symbolic link leads out of it, and all that is read
/// counts towards [`MAX_ENTRIES`] and [`MAX_BYTES`].
#[derive(Debug)]
pub struct ProjectFolder {
    /// As the user named it.
    path: PathBuf,
    canonical: PathBuf,
    entries: usize,
    bytes: u64,
}

impl ProjectFolder {
    /// The folder at `path`. An empty path is the current folder.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        Ok(Self {
            canonical: fs::canonicalize(Path::new(".").join(path)).map_err(|e| fault(path, e))?,
            path: path.to_owned(),
            entries: 0,
            bytes: 0,
        })
    }

    /// The folder's own name, even if it was opened as `.`.
    pub fn name(&self) -> String {
        let name = self.canonical.file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    fn gather(&mut self, path: &str, files: &mut Files) -> Result<(), InputError> {
        let shown = self.path.join(path);
        let failed = |error: io::Error| fault(&shown, error);
        let target = fs::canonicalize(self.canonical.join(path)).map_err(failed)?;
        if !target.starts_with(&self.canonical) {
            return Err(fault(&shown, "this lies outside the project's folder"));
        }
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            let cause = format!("a project may have at most {MAX_ENTRIES} files and folders");
            return Err(fault(&shown, cause));
        }
        if target.is_dir() {
            let entries = fs::read_dir(&target).map_err(failed)?;
            let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
            let mut names = names.collect::<io::Result<Vec<_>>>().map_err(failed)?;
            // Editors keep their locks and swap files under hidden names.
            names.retain(|name| !name.starts_with('.'));
            names.sort();
            let folder = path.trim_end_matches('/');
            return (names.iter())
                .try_for_each(|name| self.gather(&format!("{folder}/{name}"), files));
        }
        if !target.is_file() {
            return Err(fault(&shown, "this is neither a file nor a folder"));
        }
        let bytes = crate::files::read(&target, MAX_BYTES).map_err(failed)?;
        self.bytes += bytes.len() as u64;
        if self.bytes > MAX_BYTES {
            let cause = format!("a project may have at most {} MiB", MAX_BYTES >> 20);
            return Err(fault(&shown, cause));
        }
        files.insert(path.to_owned(), bytes);
        Ok(())
    }
}

impl Folder for ProjectFolder {
    fn name_of(&self, path: &str) -> String {
        self.path.join(path).display().to_string()
    }

    fn read(&mut self, path: &str) -> Result<Files, InputError> {
        let mut files = Files::new();
        self.gather(path, &mut files)?;
        Ok(files)
    }
}

fn fault(path: &Path, cause: impl std::fmt::Display) -> InputError {
    InputError::new(&path.display().to_string(), None, cause)
}
