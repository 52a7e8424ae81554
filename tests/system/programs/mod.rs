//! `run`, `asm` and `disasm`, through the command.

mod checks;
mod files;
mod fortran;
mod keyboard;
mod lab;
mod machine_files;
mod models;
mod modules;
mod outputs;
mod run;
mod slips;

use std::fs;
use std::process::{Output, Stdio};
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

const ECHO_SR: &str = include_str!("../../data/programs/echo.sr");
const ECHO_CAL: &str = include_str!("../../data/programs/echo.cal");
const PRIMES: &str = include_str!("../../data/programs/primes.rs");

/// A folder of programs in which the command runs.
struct Folder(TempDir);

impl Folder {
    /// It holds the three samples to begin with.
    fn new() -> Self {
        Self(TempDir::new().unwrap())
            .with("echo.sr", ECHO_SR)
            .with("echo.cal", ECHO_CAL)
            .with("primes.rs", PRIMES)
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    /// Adds a Nova program that starts at its first line.
    fn with_nova(self, name: &str, body: &str) -> Self {
        self.with(name, format!(".LOC 400\n{body}\n.END 400\n"))
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
        let mut names: Vec<_> = entries.flatten().map(name).collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_ironmate"));
        command
            .current_dir(&self.0)
            .args(arguments.split_whitespace());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn typing(&self, arguments: &str, input: impl AsRef<[u8]>) -> Said {
        let mut command = Command::from_std(self.command(arguments));
        command
            .timeout(Duration::from_secs(300))
            .write_stdin(input.as_ref());
        command.output().unwrap().into()
    }

    fn run(&self, arguments: &str) -> Said {
        self.typing(arguments, "")
    }
}

/// What the command said.
#[derive(Debug)]
struct Said {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<Output> for Said {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Said {
    /// Asserts the exit status, and something on standard error.
    #[track_caller]
    fn ends(self, status: i32, message: &str) -> Self {
        assert!(
            self.status == Some(status) && self.stderr.contains(message),
            "{self:#?}"
        );
        self
    }

    #[track_caller]
    fn ok(self) -> Self {
        self.ends(0, "")
    }

    /// The document, without what depends on the host.
    #[track_caller]
    fn json(&self) -> Value {
        let mut document: Value = serde_json::from_str(&self.stdout).expect(&self.stderr);
        document.as_object_mut().unwrap().remove("host").unwrap();
        document
    }
}
