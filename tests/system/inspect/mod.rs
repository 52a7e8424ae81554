//! `trace` and `debug`, and the pages of the manual that show them at work.

mod banks;
mod debug;
mod guides;
mod source;
mod trace;
mod undisturbed;

use ironmate::inspect::{Debugger, InspectError, Subject};
use ironmate::program::{Loader, Program, Setup};

const CHAIN: &str = include_str!("../../data/programs/chain.cal");

/// Recursion, for either machine: given `9`, it prints `A`.
const FIBONACCI: &str = "#[inline(never)]
fn fibonacci(n: Int) -> Int {
    if n < 2 {
        return n;
    }
    fibonacci(n - 1) + fibonacci(n - 2)
}
pub fn main() {
    put_char(fibonacci(get_char() - 48) + 31);
}";

fn load(name: &str, source: &str, machine: &str, cpus: usize) -> (Program, Setup) {
    let mut setup = Setup::new(ironmate::Machine::named(machine).unwrap());
    setup.cpus = cpus;
    let mut loader = Loader::default();
    loader.aim_at(&setup.machine);
    (loader.load(name, source.as_bytes()).unwrap(), setup)
}

fn subject(name: &str, source: &str, machine: &str, cpus: usize) -> Subject {
    let (program, setup) = load(name, source, machine, cpus);
    Subject::program(&program, &setup).unwrap()
}

/// What commands that are separated by `|` print, with single blanks between words.
fn session(subject: Subject, commands: &str) -> Result<String, InspectError> {
    let mut printed = Vec::new();
    let mut debugger = Debugger::new(subject, &mut printed);
    for line in commands.split('|') {
        assert!(debugger.obey(line)?.is_continue());
    }
    drop(debugger);
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    Ok(String::from_utf8(printed)
        .unwrap()
        .lines()
        .map(squeeze)
        .collect())
}
