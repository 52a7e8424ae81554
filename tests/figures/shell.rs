//! Runs a command line as the manual writes it, with no shell of the host.

use std::env;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

/// What a command prints. The line may begin with `echo TEXT |`. The command must succeed, unless
/// `; echo $?` follows it.
pub fn run(line: &str, folder: &Path) -> String {
    output(line, folder, Stdio::piped())
}

/// The same, with the command's own progress on the terminal.
pub fn run_with_progress(line: &str, folder: &Path) -> String {
    output(line, folder, Stdio::inherit())
}

fn output(line: &str, folder: &Path, stderr: Stdio) -> String {
    let piped = (line.strip_prefix("echo ")).and_then(|rest| rest.split_once(" | "));
    let (text, command) = piped.unwrap_or(("", line));
    let with_status = command.strip_suffix("; echo $?");
    let mut input = tempfile::tempfile().unwrap();
    writeln!(input, "{text}").unwrap();
    input.rewind().unwrap();

    let words = words(with_status.unwrap_or(command));
    let output = Command::new(&words[0])
        .args(&words[1..])
        .current_dir(folder)
        .stdin(input)
        .stderr(stderr)
        .output()
        .unwrap_or_else(|cause| panic!("cannot run `{line}`: {cause}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    let printed = String::from_utf8(output.stdout).unwrap().replace('\r', "");
    if with_status.is_some() {
        return format!("{printed}{errors}{}\n", output.status.code().unwrap());
    }
    assert!(output.status.success(), "`{line}` failed\n{errors}");
    printed
}

/// Splits at blanks outside double quotes, and expands the words that are not quoted.
fn words(command: &str) -> Vec<String> {
    let mut words = Vec::new();
    for (index, part) in command.replace("\\\n", " ").split('"').enumerate() {
        match index % 2 {
            0 => words.extend(part.split_whitespace().map(expand)),
            _ => words.push(part.to_owned()),
        }
    }
    words
}

/// A variable's name runs from `$` to the end of the word, or to a comma.
fn expand(word: &str) -> String {
    match word.split_once('$') {
        Some((before, rest)) => {
            let (name, after) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
            let value = env::var(name).unwrap_or_else(|_| panic!("${name} is not set"));
            format!("{before}{value}{after}")
        }
        None if word == "ironmate" => env!("CARGO_BIN_EXE_ironmate").to_owned(),
        None => word.to_owned(),
    }
}
