//! A built-in engine as a project of the user's own.

use itertools::Itertools;

use super::load::PROFILE_FILE;
use super::{Engine, MANIFEST_FILE};
use crate::project::{Project, standalone};
use crate::{Config, Error, Machine, machines};

/// The published crates that host code may use, each with its line of `Cargo.toml`.
const DEPENDENCIES: [(&str, &str); 3] = [
    ("bitvec::", "bitvec = \"1\""),
    ("oorandom::", "oorandom = \"11\""),
    ("thiserror::", "thiserror = \"2\""),
];

const HOST_CODE_NOTE: &str = "\
// `ironmate` does not run this file, but reads its results from tables/.
// After a change here, `cargo test` writes those again.

";

const TABLES_NOTE: &str = "\
# The words of each `Generated` table. Host code in src/ computes them, and `cargo test` writes
# them again after a change there.";

const TABLES_TEST: &str = include_str!("../../templates/copy/tables.rs");

impl Engine {
    /// A project called `name` that builds this engine's very image, for `machine` unless that is
    /// to stay. Its tables become data files, since no host code of a user's is run.
    pub fn copy_as(&self, name: &str, machine: Option<Machine>) -> Result<Project, Error> {
        let Some((own, manifest)) = self.as_crate().zip(self.0.built_in_manifest) else {
            return Err(Error::Config("only a built-in engine is copied".into()));
        };
        let config = Config::new(self).with_machine(machine.unwrap_or(self.machine().clone()))?;

        let is_used = |path: &str| self.files().any(|(_, text)| text.contains(path));
        let used = DEPENDENCIES.iter().filter(|(path, _)| is_used(path));
        let crate_name = self.manifest().crate_name();
        let mut project = Project::new(crate_name, &used.map(|(_, line)| *line).collect_vec());
        for (path, text) in self.files() {
            let is_host_code = path.starts_with("src/host") || text.starts_with("//! Host code");
            let note = if is_host_code { HOST_CODE_NOTE } else { "" };
            let text = match path.ends_with(".rs") {
                true => note.to_owned() + &standalone(text),
                false => text.to_owned(),
            };
            project = project.with_file(path, text);
        }

        project = project.with_machine(config.machine());
        let mut manifest = manifest.to_owned();
        for (key, old, new) in [
            ("name", self.name(), name),
            ("title", self.title(), name),
            (
                "machine",
                self.machine().name(),
                machines::manifest_value(config.machine()),
            ),
        ] {
            let [old, new] = [old, new].map(|value| format!("\n{key} = \"{value}\""));
            manifest = manifest.replacen(&old, &new, 1);
        }
        manifest += &format!("\n{TABLES_NOTE}\n[tables]\n");
        let book = ironmate_book::generated_table();
        for table in (own.computed_tables)().iter().filter(|it| **it != book) {
            let path = format!("tables/{}.txt", table.name);
            manifest += &format!("{} = \"{path}\"\n", table.name);
            project = project.with_file(path, format!("{}\n", table.words.iter().format("\n")));
        }
        if let Some(profile) = self.profile() {
            project = project.with_file(PROFILE_FILE, profile.to_string());
        }
        let test = TABLES_TEST.replace("the_engine", crate_name);
        Ok((project.with_file(MANIFEST_FILE, manifest)).with_file("tests/tables.rs", test))
    }
}
