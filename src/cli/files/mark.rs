//! A few bytes that the file system keeps with a file, apart from its contents.

pub use host::{IS_LOST_BY_EDITING, read, write};

#[cfg(unix)]
mod host {
    use std::path::Path;

    const ATTRIBUTE: &str = "user.ironmate.output";
    pub const IS_LOST_BY_EDITING: bool = false;

    pub fn read(path: &Path) -> Option<Vec<u8>> {
        xattr::get_deref(path, ATTRIBUTE).ok()?
    }

    pub fn write(path: &Path, mark: &[u8]) {
        let _ = xattr::set(path, ATTRIBUTE, mark);
    }
}

#[cfg(windows)]
mod host {
    use std::fs;
    use std::path::{Path, PathBuf};

    const STREAM: &str = ":ironmate.output";
    const MAX_BYTES: u64 = 256;
    /// Creating a file over an old one, as most editors save, removes its streams.
    pub const IS_LOST_BY_EDITING: bool = true;

    pub fn read(path: &Path) -> Option<Vec<u8>> {
        ironmate::files::read(&stream_of(&path.canonicalize().ok()?), MAX_BYTES).ok()
    }

    pub fn write(path: &Path, mark: &[u8]) {
        let stream = stream_of(path);
        // On a folder that is shared from Unix, this makes a second file with a colon in its name.
        if fs::write(&stream, mark).is_err()
            || !same_file::is_same_file(path, &stream).unwrap_or(false)
        {
            let _ = fs::remove_file(stream);
        }
    }

    fn stream_of(path: &Path) -> PathBuf {
        let mut name = path.as_os_str().to_owned();
        name.push(STREAM);
        name.into()
    }
}
