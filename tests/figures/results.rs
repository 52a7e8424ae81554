//! `docs/results.json`: each measurement, with the commands that took it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::measurement::Measurement;
use crate::{HOW_TO_RENEW, ROOT};

const SCHEMA: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Results {
    schema: u32,
    measurements: BTreeMap<String, Record>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub fingerprint: Option<String>,
    pub runs: Vec<Run>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub command: String,
    pub output: Value,
}

fn path() -> PathBuf {
    Path::new(ROOT).join("docs/results.json")
}

impl Results {
    pub fn load() -> Self {
        let results: Self = serde_json::from_str(&fs::read_to_string(path()).unwrap()).unwrap();
        assert_eq!(results.schema, SCHEMA, "the schema of docs/results.json");
        results
    }

    pub fn save(&self) {
        fs::write(path(), serde_json::to_string_pretty(self).unwrap() + "\n").unwrap();
    }

    pub fn insert(&mut self, name: &str, record: Record) {
        self.measurements.insert(name.to_owned(), record);
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.measurements.retain(|name, _| keep(name));
    }

    pub fn is_current(&self, measurement: &Measurement) -> bool {
        let record = self.measurements.get(measurement.name);
        record.is_some_and(|record| measurement.gives(record))
    }

    /// What was stored of a measurement's first command.
    pub fn output(&self, name: &str) -> &Value {
        &self.measurements[name].runs[0].output
    }

    /// The Markdown of every figure, by its marker. `NAME.command` is a measurement's first command.
    pub fn figures(&self, catalogue: &[Measurement]) -> BTreeMap<String, String> {
        let mut figures = BTreeMap::new();
        for measurement in catalogue {
            let name = measurement.name;
            let record = (self.measurements.get(name))
                .unwrap_or_else(|| panic!("`{name}` has no results; {HOW_TO_RENEW}"));
            let outputs: Vec<_> = record.runs.iter().map(|run| run.output.clone()).collect();
            let command = ("command", format!("`{}`", record.runs[0].command));
            for (figure, text) in (measurement.figures)(&outputs).into_iter().chain([command]) {
                figures.insert(format!("{name}.{figure}"), text);
            }
        }
        figures
    }
}
