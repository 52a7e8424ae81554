//! Files: in memory while they are open, and otherwise in the folder that the host lends.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::condition::{Result, within};
use crate::limits;

/// A folder of whole files. A name is as the program gave it, less the blanks around it, so it is
/// for the store to refuse one that leads elsewhere. A missing file is [`ErrorKind::NotFound`].
pub trait Store: Debug + Send + Sync {
    /// The contents of a file.
    fn read(&self, name: &str) -> io::Result<Vec<u8>>;

    /// Creates a file, or replaces its contents.
    fn write(&self, name: &str, contents: &[u8]) -> io::Result<()>;

    /// Deletes a file.
    fn remove(&self, name: &str) -> io::Result<()>;
}

/// What a [`Store`] would not do.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} `{name}`: {cause}")]
pub struct StoreError {
    action: &'static str,
    /// The file's name.
    pub name: String,
    /// The store's answer.
    pub cause: io::Error,
}

/// A named file whose contents are only in memory.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct UnkeptFile {
    /// Its name.
    pub name: String,
    /// Its size in bytes.
    pub size: usize,
    /// Its records, a line for each, if they are formatted and are UTF-8.
    pub text: Option<String>,
    /// Its bytes, if it has no `text`.
    pub base64: Option<String>,
}

/// How a file's bytes divide into records.
#[derive(Clone, Copy)]
pub(crate) enum Layout {
    Lines,
    /// Formatted records of so many bytes, with nothing between them.
    Fixed(usize),
    Unformatted,
}

/// A file in memory. It comes from the [`Folder`], is changed through it, and goes back to it.
pub(crate) struct File {
    /// A scratch file has none.
    name: Option<String>,
    bytes: Vec<u8>,
    /// That of the last record written.
    pub layout: Layout,
    /// Whether it differs from what the store has.
    is_changed: bool,
}

impl File {
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Makes it exist, even if nothing is written to it.
    pub fn touch(&mut self) {
        self.is_changed = true;
    }

    pub fn unkept(&self) -> Option<UnkeptFile> {
        let (name, size) = (self.unkept_name()?, self.bytes.len());
        let text = match self.layout {
            Layout::Lines => str::from_utf8(&self.bytes).ok().map(str::to_owned),
            Layout::Fixed(size) => {
                let line = |record| Some(str::from_utf8(record).ok()?.to_owned() + "\n");
                self.bytes.chunks(size).map(line).collect()
            }
            Layout::Unformatted => None,
        };
        Some(UnkeptFile {
            name,
            size,
            base64: text.is_none().then(|| BASE64_STANDARD.encode(&self.bytes)),
            text,
        })
    }

    fn unkept_name(&self) -> Option<String> {
        self.name.clone().filter(|_| self.is_changed)
    }

    fn save(&mut self, store: Option<&dyn Store>) -> Result<(), StoreError> {
        if let (true, Some(name), Some(store)) = (self.is_changed, &self.name, store) {
            (store.write(name, &self.bytes)).map_err(refusal("write", name))?;
            self.is_changed = false;
        }
        Ok(())
    }
}

/// The store, and the account of the files in memory.
pub(crate) struct Folder {
    store: Option<Arc<dyn Store>>,
    /// The closed files that there is no store for, or that it refused.
    closed: BTreeMap<String, File>,
    /// The bytes in all files in memory.
    held: usize,
}

impl Folder {
    pub fn new(store: Option<Arc<dyn Store>>) -> Self {
        Self {
            store,
            closed: BTreeMap::new(),
            held: 0,
        }
    }

    /// Whether a file that is not open exists.
    pub fn has(&self, name: &str) -> Result<bool> {
        Ok(self.closed.contains_key(name) || self.read(name)?.is_some())
    }

    /// Takes out a file, if it exists.
    pub fn open(&mut self, name: &str) -> Result<Option<File>> {
        if let Some(file) = self.closed.remove(name) {
            return Ok(Some(file));
        }
        let Some(bytes) = self.read(name)? else {
            return Ok(None);
        };
        let file = self.create(Some(name))?;
        self.account(0, bytes.len())?;
        Ok(Some(File { bytes, ..file }))
    }

    /// An empty file, which does not exist until it is changed.
    pub fn create(&self, name: Option<&str>) -> Result<File> {
        within(self.closed.len() + 1, limits::FILES, "files in memory")?;
        Ok(File {
            name: name.map(str::to_owned),
            bytes: Vec::new(),
            layout: Layout::Lines,
            is_changed: false,
        })
    }

    /// Gives a file a size, with `fill` in any new bytes, and lends them all to be changed.
    pub fn edit<'a>(&mut self, file: &'a mut File, size: usize, fill: u8) -> Result<&'a mut [u8]> {
        self.account(file.bytes.len(), size)?;
        file.bytes.resize(size, fill);
        // Spare capacity is not in the account.
        file.bytes.shrink_to(2 * size + 8);
        file.touch();
        Ok(&mut file.bytes)
    }

    pub fn save(&self, file: &mut File) -> Result<(), StoreError> {
        file.save(self.store.as_deref())
    }

    /// Takes back a file. If it is saved or is scratch, it leaves memory.
    pub fn close(&mut self, mut file: File) -> Result<(), StoreError> {
        let outcome = self.save(&mut file);
        match file.unkept_name() {
            Some(name) => _ = self.closed.insert(name, file),
            None => self.held -= file.bytes.len(),
        }
        outcome
    }

    pub fn delete(&mut self, file: File) -> Result<(), StoreError> {
        self.held -= file.bytes.len();
        if let (Some(name), Some(store)) = (file.name(), &self.store) {
            if_found(store.remove(name)).map_err(refusal("delete", name))?;
        }
        Ok(())
    }

    /// Offers the store all that it has refused, and gives the first failure.
    pub fn save_closed(&mut self) -> Result<(), StoreError> {
        let files = std::mem::take(&mut self.closed).into_values();
        first_failure(files.map(|file| self.close(file)))
    }

    pub fn closed(&self) -> impl Iterator<Item = &File> {
        self.closed.values()
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, StoreError> {
        match &self.store {
            Some(store) => if_found(store.read(name)).map_err(refusal("read", name)),
            None => Ok(None),
        }
    }

    fn account(&mut self, old_size: usize, new_size: usize) -> Result<()> {
        within(new_size, limits::FILE, "bytes in a file")?;
        let held = self.held - old_size + new_size;
        within(held, limits::ALL_FILES, "bytes in all files")?;
        self.held = held;
        Ok(())
    }
}

/// Goes through every attempt, so that one failure does not cost the other files.
pub(crate) fn first_failure(
    attempts: impl Iterator<Item = Result<(), StoreError>>,
) -> Result<(), StoreError> {
    let failures: Vec<_> = attempts.filter_map(Result::err).collect();
    failures.into_iter().next().map_or(Ok(()), Err)
}

fn if_found<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

fn refusal(action: &'static str, name: &str) -> impl FnOnce(io::Error) -> StoreError {
    move |cause| StoreError {
        action,
        name: name.to_owned(),
        cause,
    }
}
