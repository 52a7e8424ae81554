//! A user's project as data: the files that `ironmate new` writes, and those read back.

mod libraries;
mod starter;

use std::collections::BTreeMap;

use crate::chess::InputError;
use crate::{Machine, machines};
pub(crate) use libraries::{LIBRARIES, standalone, text_files};
pub use starter::starter_engine;

/// No crate may be called these: Rust's keywords, and the crates that a project uses.
const RESERVED: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield alloc core std test ironmate_bitboard ironmate_book ironmate_machine \
    ironmate_protocol";

/// The contents of files, by their paths within a project's folder. Paths are written with `/`.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The folder of a project, which the host reads for the harness.
pub trait Folder {
    /// What messages call the file at `path`.
    fn name_of(&self, path: &str) -> String;

    /// The file at `path`, or every file below it if it is a folder.
    fn read(&mut self, path: &str) -> Result<Files, InputError>;
}

/// Files in memory are a folder that has no name.
impl Folder for Files {
    fn name_of(&self, path: &str) -> String {
        path.to_owned()
    }

    fn read(&mut self, path: &str) -> Result<Files, InputError> {
        let is_within = |file: &str| file == path || file.starts_with(&format!("{path}/"));
        let mut files = self.clone();
        files.retain(|file, _| is_within(file));
        Ok(files)
    }
}

/// The files of a new project. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Project {
    files: BTreeMap<String, String>,
}

impl Project {
    /// A crate called `name`, with the guest libraries beside it and as yet no source. Each of
    /// `dependencies` is one more line of its `Cargo.toml`.
    pub fn new(name: &str, dependencies: &[&str]) -> Self {
        let mut files = libraries::written_out(name, dependencies);
        files.insert(".gitignore".into(), "/target\n".into());
        Self { files }
    }

    /// Adds a file, or replaces one.
    pub fn with_file(mut self, path: impl Into<String>, text: impl Into<String>) -> Self {
        self.files.insert(path.into(), text.into());
        self
    }

    /// Adds the file of a machine, if that is the user's own.
    pub(crate) fn with_machine(self, machine: &Machine) -> Self {
        match machine.is_own() {
            true => self.with_file(machines::PROJECT_FILE, machines::to_text(machine)),
            false => self,
        }
    }

    /// The path and text of each file, in order of path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        (self.files.iter()).map(|(path, text)| (path.as_str(), text.as_str()))
    }
}

/// The name of a file or a folder, made fit for a manifest, a crate and a command line.
///
/// ```
/// use ironmate_harness::project::name_from;
///
/// assert_eq!(name_from("My Engine (2)"), "my-engine-2");
/// assert_eq!(name_from("1974"), "my-1974");
/// ```
pub fn name_from(file_name: &str) -> String {
    let lower = file_name.to_ascii_lowercase();
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let name = words.join("-");
    let as_crate = name.replace('-', "_");
    match name.chars().next() {
        None => "unnamed".into(),
        Some('a'..='z') if !RESERVED.split(' ').any(|word| word == as_crate) => name,
        Some(_) => format!("my-{name}"),
    }
}
