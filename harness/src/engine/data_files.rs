//! The files that a program in Fortran finds when it is switched on.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Engine, Source};
use crate::program::{MAX_DATA_FILE_BYTES, Station, Store};

pub(super) type DataFiles = BTreeMap<String, Arc<[u8]>>;

/// One machine's copies, so that no game changes what another starts from.
#[derive(Debug)]
struct Copies(Mutex<DataFiles>);

impl Copies {
    fn files(&self) -> MutexGuard<'_, DataFiles> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for Copies {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        Ok(self.files().get(name).ok_or(ErrorKind::NotFound)?.to_vec())
    }

    fn write(&self, name: &str, contents: &[u8]) -> io::Result<()> {
        let mut files = self.files();
        let others = files.iter().filter(|(other, _)| *other != name);
        let held: usize = others.map(|(name, file)| name.len() + file.len()).sum();
        if held + contents.len() > MAX_DATA_FILE_BYTES {
            return Err(ErrorKind::StorageFull.into());
        }
        files.insert(name.to_owned(), contents.into());
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        Ok(self
            .files()
            .remove(name)
            .map(drop)
            .ok_or(ErrorKind::NotFound)?)
    }
}

impl Engine {
    /// A front end for one of its Crays. Only a program of the user's can be Fortran.
    pub(crate) fn station(&self) -> Option<Station> {
        let Source::Program(file) = &self.0.source else {
            return None;
        };
        Some(Station::new(Some(Arc::new(Copies(Mutex::new(
            file.data.clone(),
        ))))))
    }
}
