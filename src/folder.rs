//! A user's project on the disk: writing a new one, and reading one without leaving its folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::chess::InputError;
use crate::files::ProgramFolder;
use crate::program::Folder as _;
use crate::project::{Files, Folder, Project};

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

/// A project's folder, of which whole trees are read, within the bounds of a [`ProgramFolder`].
#[derive(Debug)]
pub struct ProjectFolder {
    /// As the user named it.
    path: PathBuf,
    canonical: PathBuf,
    files: ProgramFolder,
}

impl ProjectFolder {
    /// The folder at `path`. An empty path is the current folder.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        Ok(Self {
            canonical: fs::canonicalize(Path::new(".").join(path)).map_err(|e| fault(path, e))?,
            path: path.to_owned(),
            files: ProgramFolder::at(path),
        })
    }

    /// The folder's own name, even if it was opened as `.`.
    pub fn name(&self) -> String {
        let name = self.canonical.file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    fn gather(&self, path: &str, files: &mut Files) -> Result<(), InputError> {
        let failed = |error: io::Error| fault(&self.path.join(path), error);
        let target = self.files.locate(path).map_err(failed)?;
        if !target.is_dir() {
            files.insert(path.to_owned(), self.files.bytes(path).map_err(failed)?);
            return Ok(());
        }
        let entries = fs::read_dir(&target).map_err(failed)?;
        let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        let mut names = names.collect::<io::Result<Vec<_>>>().map_err(failed)?;
        // Editors keep their locks and swap files under hidden names.
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        let folder = path.trim_end_matches('/');
        (names.iter()).try_for_each(|name| self.gather(&format!("{folder}/{name}"), files))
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
