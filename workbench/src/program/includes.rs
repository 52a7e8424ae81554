//! Where `INCLUDE` looks: beside the file that has it, and only within the program's folders.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use sim_core::{Includes, Source};

use super::Folder;
use super::file::source_text;

/// Each folder, by the path that its files' names begin with.
#[derive(Debug)]
pub(super) struct Folders(pub Vec<(String, Arc<dyn Folder>)>);

impl Includes for Folders {
    fn find(&self, from: &str, name: &str) -> io::Result<Source> {
        let beside = Path::new(from).parent().unwrap_or(Path::new(""));
        let path = without_detours(&beside.join(name));
        let (folder, within) = (self.0.iter())
            .find_map(|(start, folder)| Some((folder, relative(&path, start)?)))
            .ok_or_else(|| io::Error::other("it is outside the folders of the program's files"))?;
        let text = source_text(&folder.bytes(&within)?);
        Ok(Source {
            path: path.display().to_string(),
            text: text.map_err(|_| io::Error::other("it is not text"))?,
        })
    }
}

/// The same path, with no `folder/..` in it.
fn without_detours(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::ParentDir, Some(Component::Normal(_))) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.into_iter().collect()
}

/// The rest of a path, as a [`Folder`] takes it, if that leads down from `start`.
fn relative(path: &Path, start: &str) -> Option<String> {
    let rest = path.strip_prefix(without_detours(start.as_ref())).ok()?;
    let parts = rest.components().filter(|&part| part != Component::CurDir);
    let names = parts.map(|part| match part {
        Component::Normal(name) => name.to_str(),
        _ => None,
    });
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}
