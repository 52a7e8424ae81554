//! A measurement: the commands that take it, what it depends on, and the figures made from it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Mutex;

use serde_json::Value;

use crate::results::{Record, Run};
use crate::{ROOT, announce, shell, transcripts};

/// Each figure's name within its measurement, and its Markdown.
pub type Figures = Vec<(&'static str, String)>;

pub struct Measurement {
    pub name: &'static str,
    pub kind: Kind,
    /// Each prints one JSON object. `--json` is added to those of `ironmate`.
    pub commands: Vec<String>,
    /// The parts of each object to store, as [`select`] takes them.
    pub fields: &'static str,
    pub canaries: &'static [Canary],
    /// Makes the figures from the stored object of each command.
    pub figures: fn(&[Value]) -> Figures,
}

pub enum Kind {
    /// The same on every host, and so tested.
    Simulated,
    /// Simulated, on the files that this page shows. It is quick enough to be tested by running it.
    Examples(&'static str),
    /// Needs the program or data that this environment variable names, and so cannot be tested.
    Outside(&'static str),
    /// Depends on the host, and is taken only by name.
    Host,
}

/// A quick stand-in for a slow measurement. If its result changes, the measurement is stale.
pub enum Canary {
    /// A command, and the fields of its output that count.
    Run(&'static str, &'static str),
    /// A file of the project that the measurement reads or writes.
    File(&'static str),
}

impl Measurement {
    pub fn take(&self) -> Record {
        let runs = self.run(|command, folder| {
            announce(&format!("    {command}"));
            shell::run_with_progress(command, folder)
        });
        let fingerprint = self.fingerprint();
        Record { fingerprint, runs }
    }

    pub fn gives(&self, record: &Record) -> bool {
        match self.kind {
            Kind::Examples(_) => self.run(shell::run) == record.runs,
            _ => self.fingerprint() == record.fingerprint,
        }
    }

    fn run(&self, shell: impl Fn(&str, &Path) -> String) -> Vec<Run> {
        let examples = tempfile::tempdir().unwrap();
        let mut folder = Path::new(ROOT);
        if let Kind::Examples(page) = self.kind {
            folder = examples.path();
            transcripts::write_files(page, folder);
        }
        let run = |command: &String| Run {
            command: command.clone(),
            output: select(&parse(&shell(&with_json(command), folder)), self.fields),
        };
        self.commands.iter().map(run).collect()
    }

    /// A checksum of the commands, the stored fields and the canaries' results.
    fn fingerprint(&self) -> Option<String> {
        let mut hasher = crc32fast::Hasher::new();
        let fields = self.fields.split_whitespace();
        for text in self.commands.iter().map(String::as_str).chain(fields) {
            hasher.update(text.as_bytes());
        }
        for canary in self.canaries {
            hasher.update(canary.result().as_bytes());
        }
        (!self.canaries.is_empty()).then(|| format!("{:08x}", hasher.finalize()))
    }
}

impl Canary {
    fn result(&self) -> String {
        // Many measurements share each canary, which runs only once.
        static RESULTS: Mutex<BTreeMap<&str, String>> = Mutex::new(BTreeMap::new());
        match *self {
            Self::File(path) => fs::read_to_string(Path::new(ROOT).join(path)).unwrap_or_default(),
            Self::Run(command, fields) => {
                let mut results = RESULTS.lock().unwrap();
                let result = results.entry(command).or_insert_with(|| {
                    let printed = shell::run(&with_json(command), Path::new(ROOT));
                    select(&parse(&printed), fields).to_string()
                });
                result.clone()
            }
        }
    }
}

fn with_json(command: &str) -> String {
    match command.starts_with("ironmate ") || command.contains("| ironmate ") {
        true => format!("{command} --json"),
        false => command.to_owned(),
    }
}

/// The JSON object in some output, in which `cargo test` prints lines of its own around it.
fn parse(printed: &str) -> Value {
    let start = printed.find('{').expect("the command prints JSON");
    let mut values = serde_json::Deserializer::from_str(&printed[start..]).into_iter();
    values.next().unwrap().unwrap()
}

/// The parts of a document that `fields` lists, as paths between blanks. A path such as
/// `runs.cpus,nodes` ends in one key or several, and applies to each element of an array.
fn select(document: &Value, fields: &str) -> Value {
    let mut selected = Value::Null;
    for path in fields.split_whitespace() {
        copy(document, path, &mut selected);
    }
    selected
}

fn copy(from: &Value, path: &str, to: &mut Value) {
    if let Value::Array(elements) = from {
        if to.is_null() {
            *to = vec![Value::Null; elements.len()].into();
        }
        for (index, element) in elements.iter().enumerate() {
            copy(element, path, &mut to[index]);
        }
    } else if let Some((key, rest)) = path.split_once('.') {
        copy(&from[key], rest, &mut to[key]);
    } else {
        for key in path.split(',') {
            let value = from.get(key);
            to[key] = (value.cloned()).unwrap_or_else(|| panic!("the output has no `{key}`"));
        }
    }
}

#[test]
fn fields_are_selected_from_each_element() {
    let document = parse(r#"ok {"a": [{"b": 1, "c": 2, "d": 3}], "e": 4, "f": 5} done"#);
    let selected = select(&document, "a.b,d f").to_string();
    assert_eq!(selected, r#"{"a":[{"b":1,"d":3}],"f":5}"#);
}
