//! The files of an added generator or detector.

use std::collections::BTreeMap;
use std::sync::Arc;

use ironmate_compiler::{Package, SourceLine};
use itertools::Itertools;

use crate::Error;
use crate::chess::InputError;
use crate::movegen::Job;
use crate::project::{Files, Folder};
use crate::text::decode_source;

/// What the driver and an engine's adapters call the user's crate.
const CRATE: &str = "added";
const ROOT: &str = "lib.rs";

/// The crate that stands for assembly with no Rust beside it.
const DECLARATIONS: [&str; 2] = [
    include_str!("../../data/movegen/extern_generator.rs"),
    include_str!("../../data/movegen/extern_detector.rs"),
];

/// A user's generator, detector or both, in guest Rust or CAL.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    /// What stands before each of the paths below in a message.
    prefix: String,
    /// The root of the crate, unless there is only assembly.
    root: Option<String>,
    files: BTreeMap<String, String>,
    /// Every file, for `include_bytes!`, under the path that it would have in a crate.
    data: Arc<Files>,
}

impl Job {
    /// The function, or the label in assembly, that does this job.
    pub(super) fn function(self) -> &'static str {
        match self {
            Self::Generator => "moves",
            Self::Detector => "attackers",
        }
    }
}

impl Source {
    /// Reads the file or the folder of sources at `path` in a project. Tables will call it `name`.
    pub fn read(name: &str, project: &mut impl Folder, path: &str) -> Result<Self, InputError> {
        let read = project.read(path)?;
        let within = match read.contains_key(path) {
            true => String::new(),
            false => format!("{path}/"),
        };
        let files: BTreeMap<_, _> = (read.iter())
            .filter(|(path, _)| is_rust(path) || is_assembly(path))
            .map(|(path, bytes)| (path[within.len()..].to_owned(), decode_source(bytes)))
            .collect();
        let prefix = project.name_of(within.trim_start_matches("./"));
        let shown = project.name_of(path.trim_start_matches('.'));
        let refused = |cause: &str| Err(InputError::new(&shown, None, cause));
        let root = match files.keys().filter(|path| is_rust(path)).at_most_one() {
            _ if files.is_empty() => return refused("there is no `.rs` or `.cal` file here"),
            Ok(only) => only.cloned(),
            Err(_) if files.contains_key(ROOT) => Some(ROOT.to_owned()),
            Err(_) => return refused("of several Rust files, the root must be called `lib.rs`"),
        };
        let in_crate =
            |(path, bytes): (String, _)| (format!("src/{}", &path[within.len()..]), bytes);
        let source = Self {
            data: Arc::new(read.into_iter().map(in_crate).collect()),
            name: name.replace(char::is_control, " "),
            prefix,
            root,
            files,
        };
        match (source.jobs().next(), &source.root) {
            (Some(_), _) => Ok(source),
            (None, Some(root)) => {
                let cause = "it has neither `pub fn moves` nor `pub fn attackers`; \
                    `ironmate new generator DIR` writes an example";
                Err(InputError::new(&source.shown(root), None, cause))
            }
            (None, None) => refused(
                "no label is MOVES or ATTACKS; `ironmate new generator DIR --cal` writes an example",
            ),
        }
    }

    /// What tables call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The jobs for which it has a function.
    pub fn jobs(&self) -> impl Iterator<Item = Job> + use<> {
        let has = |&job: &Job| match &self.root {
            Some(root) => line_exporting(&self.files[root], job.function()).is_some(),
            None => self.files.values().any(|text| defines(text, label_of(job))),
        };
        Job::ALL.into_iter().filter(has).collect_vec().into_iter()
    }

    pub(super) fn is_assembly(&self) -> bool {
        self.root.is_none()
    }

    /// Adds it to a program, as the crate `added`.
    pub(super) fn add_to(&self, mut package: Package, job: Job) -> Package {
        let files = (self.files.iter()).map(|(path, text)| (path.as_str(), text.as_str()));
        for (path, text) in files.clone().filter(|(path, _)| is_assembly(path)) {
            package = package.with_assembly(&self.shown(path), text);
        }
        // Our own methods are routines, so the user's must be one too.
        package = package.with_separate_crate(CRATE);
        match &self.root {
            Some(root) => (package.with_crate_in(CRATE, &self.prefix, root, files))
                .with_folder(self.data.clone()),
            None => package.with_crate(CRATE, [(ROOT, DECLARATIONS[job as usize])]),
        }
    }

    /// The error for a function that the driver cannot call.
    pub(super) fn misdeclared(&self, job: Job) -> Error {
        let rest = match job {
            Job::Generator => "targets: u64, list: &mut MoveList, end: Int) -> Int",
            Job::Detector => "square: Int) -> u64",
        };
        let (root, name) = (self.root.as_deref().unwrap_or_default(), job.function());
        let line = self
            .files
            .get(root)
            .and_then(|text| line_exporting(text, name));
        let cause = format!(
            "the function must be `pub fn {name}(side: Int, bitboards: &Bitboards, \
             mailbox: &Mailbox, occupied: u64, {rest}`"
        );
        InputError::new(&self.shown(root), line, cause).into()
    }

    /// `file:line`, if this is one of its lines.
    pub(super) fn place_of(&self, line: &SourceLine) -> Option<String> {
        let is_it = |(path, text): &(&String, &String)| line.is_in(&self.shown(path), text);
        let (path, _) = self.files.iter().find(is_it)?;
        Some(format!("{}:{}", self.shown(path), line.number))
    }

    fn shown(&self, path: &str) -> String {
        format!("{}{path}", self.prefix)
    }
}

fn is_rust(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".rs")
}

fn is_assembly(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    path.ends_with(".cal") || path.ends_with(".s")
}

/// CAL's names have eight characters at most.
fn label_of(job: Job) -> &'static str {
    match job {
        Job::Generator => "MOVES",
        Job::Detector => "ATTACKS",
    }
}

/// The line of Rust that defines, declares or re-exports a public function of this name.
fn line_exporting(rust: &str, function: &str) -> Option<usize> {
    let index = rust.lines().position(|line| {
        let code = line.split("//").next().unwrap_or_default();
        let words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
        let words = words.filter(|word| !word.is_empty()).collect_vec();
        match words[..] {
            ["pub", "use", ..] => words.contains(&function),
            _ => words.contains(&"pub") && words.windows(2).any(|pair| pair == ["fn", function]),
        }
    });
    index.map(|index| index + 1)
}

/// Whether a line of CAL has this label, which starts in one of the first two columns.
fn defines(cal: &str, label: &str) -> bool {
    cal.lines().any(|line| {
        let field = line
            .strip_prefix(' ')
            .unwrap_or(line)
            .split([' ', '\t', ':'])
            .next();
        field.is_some_and(|field| field.eq_ignore_ascii_case(label))
    })
}
