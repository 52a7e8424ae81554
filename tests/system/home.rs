//! Running the command as one who has only installed it would.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use assert_cmd::Command;
use tempfile::{TempDir, tempdir};

/// An empty folder outside the checkout, where commands run with an empty `PATH`.
pub struct Home {
    folder: TempDir,
    binary: PathBuf,
}

impl Home {
    pub fn new() -> Self {
        Self {
            folder: tempdir().unwrap(),
            binary: env!("CARGO_BIN_EXE_ironmate").into(),
        }
    }

    /// The same with a copy of the binary, as if it had been installed there.
    pub fn installed() -> Self {
        let mut home = Self::new();
        let copy = home.folder.path().join(home.binary.file_name().unwrap());
        fs::copy(&home.binary, &copy).unwrap();
        home.binary = copy;
        // A child that another test has just forked may still hold the copy open for writing.
        let is_busy = |error: std::io::Error| error.kind() == ErrorKind::ExecutableFileBusy;
        while home.run("--version").output().is_err_and(is_busy) {
            std::thread::yield_now();
        }
        home
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn run(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.env_clear().env("PATH", "");
        command.current_dir(self.folder.path());
        command.args(arguments.split_whitespace());
        command
    }

    /// What a command prints on standard error as it fails with this `status`.
    pub fn failure(&self, arguments: &str, status: i32) -> String {
        let assertion = self.run(arguments).assert().code(status);
        String::from_utf8(assertion.get_output().stderr.clone()).unwrap()
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::write(self.path(path), text).unwrap();
    }

    /// Replaces `old` in a file, and gives the number of its line.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> usize {
        let text = fs::read_to_string(self.path(path)).unwrap();
        let (before, after) = text.split_once(old).expect(old);
        self.write(path, &format!("{before}{new}{after}"));
        before.matches('\n').count() + 1
    }
}

#[track_caller]
pub fn assert_says(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "no {part:?} in: {message}");
    }
}
