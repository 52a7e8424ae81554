//! The folder in which a Fortran program keeps its files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use crate::files;
use crate::program::{MAX_DATA_FILE_BYTES, Store};

/// A folder that neither `..`, an absolute name nor a link leads out of.
#[derive(Debug)]
pub struct DataFolder(PathBuf);

impl DataFolder {
    /// The folder at `path`, which must exist.
    pub fn open(path: &Path) -> io::Result<Self> {
        match path.canonicalize()? {
            path if path.is_dir() => Ok(Self(path)),
            _ => Err(ErrorKind::NotADirectory.into()),
        }
    }

    /// Where a file is, or would be made.
    fn locate(&self, name: &str) -> io::Result<PathBuf> {
        let outside = || io::Error::other("it is outside the folder of --files");
        let leads_down = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !Path::new(name).components().all(leads_down) {
            return Err(outside());
        }
        let path = self.0.join(name);
        let target = match (path.symlink_metadata(), path.parent().zip(path.file_name())) {
            (Err(_), Some((folder, name))) => folder.canonicalize()?.join(name),
            _ => path.canonicalize()?,
        };
        match target.starts_with(&self.0) {
            true if target.is_dir() || files::is_device(&target) => {
                Err(io::Error::other("it is not a file"))
            }
            true => Ok(target),
            false => Err(outside()),
        }
    }
}

impl Store for DataFolder {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        files::read(&self.locate(name)?, MAX_DATA_FILE_BYTES as u64)
    }

    /// The old contents stay until the new are whole.
    fn write(&self, name: &str, contents: &[u8]) -> io::Result<()> {
        let target = self.locate(name)?;
        let permissions = fs::metadata(&target).ok().map(|old| old.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        let mut draft = (tempfile::Builder::new().prefix(".ironmate-"))
            .make_in(target.parent().unwrap_or(&self.0), |it| {
                File::create_new(it)
            })?;
        permissions.map_or(Ok(()), |old| draft.as_file().set_permissions(old))?;
        draft.write_all(contents)?;
        draft.persist(target).map(drop).map_err(|it| it.error)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.locate(name)?;
        fs::remove_file(self.0.join(name))
    }
}
