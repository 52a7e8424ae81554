//! Runs the examples of the manual. A block that begins with a file's name in a comment is that
//! file; a `console` block has commands and what they print, with `...` for any lines left out.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{ironmate, stdout};

/// Gives the number of commands run.
fn follow(page: &str) -> usize {
    let folder = TempDir::new().unwrap();
    let mut commands = 0;
    for block in page.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        let heading: Vec<_> = text.lines().next().unwrap().split(' ').collect();
        if language == "console" {
            for exchange in format!("\n{text}").split("\n$ ").skip(1) {
                let (command, shown) = exchange.split_once('\n').unwrap();
                compare(&run(folder.path(), command), shown.trim_end());
                commands += 1;
            }
        } else if let ["//" | ";" | "*" | "#", name] = heading[..] {
            fs::write(folder.path().join(name), text).unwrap();
        }
    }
    commands
}

fn run(folder: &Path, line: &str) -> String {
    let piped = line
        .strip_prefix("echo ")
        .and_then(|rest| rest.split_once(" | "));
    let (input, line) = piped.unwrap_or(("", line));
    let mut command = ironmate("");
    for (index, part) in line
        .strip_prefix("ironmate ")
        .unwrap()
        .split('"')
        .enumerate()
    {
        match index % 2 {
            0 => command.args(part.split_whitespace()),
            _ => command.arg(part),
        };
    }
    command
        .current_dir(folder)
        .write_stdin(format!("{input}\n"));
    stdout(&mut command).replace('\r', "")
}

fn compare(printed: &str, shown: &str) {
    match shown.split_once("...\n") {
        Some((start, end)) if start.is_empty() || start.ends_with('\n') => {
            let fits = printed.starts_with(start) && printed.trim_end().ends_with(end);
            assert!(fits, "the page shows\n{shown}\nbut it printed\n{printed}");
        }
        _ => assert_eq!(printed.trim_end(), shown),
    }
}

#[test]
fn the_guide_to_guest_programs_is_true() {
    assert_eq!(
        follow(include_str!("../../../docs/guest-programming.md")),
        10
    );
}

#[test]
fn the_tutorial_is_true() {
    assert_eq!(follow(include_str!("../../../docs/tutorial.md")), 4);
}

#[test]
fn the_table_of_move_generators_is_current() {
    assert_eq!(follow(include_str!("../../../docs/vector-movegen.md")), 1);
}

#[test]
fn the_page_on_debugging_is_true_and_has_every_command() {
    let page = include_str!("../../../docs/debugging.md");
    assert_eq!(follow(page), 2);
    let help = stdout(ironmate("debug programs/echo.sr --quiet").write_stdin("help"));
    let commands: Vec<_> = help
        .lines()
        .skip(2)
        .take_while(|line| !line.is_empty())
        .collect();
    assert!(commands.len() > 20);
    for line in commands {
        let name = line.split(' ').next().unwrap();
        assert!(page.contains(&format!("`{name}")), "{name}");
    }
}
