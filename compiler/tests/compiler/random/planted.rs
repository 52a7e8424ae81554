//! A random program with one mistake must stop where rustc's checked build of it panics.
//!
//! The mistake is an operation that the generator saw fail, put back in place of its safe form.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use ironmate_compiler::{Ending, Options, Package, Target, interpret};

use super::tree::{Expr, Verdict};
use super::{evaluate, generate, print, seeds};
use crate::support::{Finish, simulate};

const MISTAKES_PER_PROGRAM: usize = 2;

/// Prints, for each program, the line of its own at which it panics, or 0.
const NATIVE_MAIN: &str = r#"
fn main() {
    std::panic::set_hook(Box::new(|_| {
        let trace = std::backtrace::Backtrace::force_capture().to_string();
        let place = trace.split(".guest.rs:").nth(1).unwrap();
        println!("{}", place.split(|c: char| !c.is_ascii_digit()).next().unwrap());
    }));
    for program in PROGRAMS {
        if std::panic::catch_unwind(|| ironmate_machine::host::transcript("", program)).is_ok() {
            println!("0");
        }
    }
}
"#;

#[test]
fn nova_programs_stop_where_rustc_panics() {
    compare(Target::Nova);
}

#[test]
fn cray_programs_stop_where_rustc_panics() {
    compare(Target::Cray);
}

fn compare(target: Target) {
    let sources = Vec::from_iter(seeds().flat_map(|seed| faulty_sources(target, seed)));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("planted-{target:?}"));
    let lines = native_panics(target, &sources, &folder);
    assert_eq!(lines.len(), sources.len());
    for (number, (source, &expected)) in sources.iter().zip(&lines).enumerate() {
        let package = Package::file("planted.rs", source);
        for optimise in [false, true] {
            let mut options = Options::new(target);
            options.optimise = optimise;
            let simulated = match simulate(&package, options, "").finish {
                Finish::Returned(_) => 0,
                Finish::Trapped(trap) => trap.place.expect("a check has a place").1,
                Finish::Stopped(why) => panic!("{why}"),
            };
            let interpreted = match interpret(&package, options, "", u64::MAX).unwrap().ending {
                Ending::Fault(fault) => fault.line(),
                _ => 0,
            };
            let file = folder.join(format!("{number}.guest.rs"));
            assert_eq!(
                [simulated, interpreted],
                [expected; 2],
                "{file:?}, {options:?}"
            );
        }
    }
    let panics = lines.iter().filter(|&&line| line != 0).count();
    println!(
        "{panics} of {} programs for the {target:?} panic",
        lines.len()
    );
    assert!(panics * 2 > seeds().count(), "only {panics} programs panic");
}

fn faulty_sources(target: Target, seed: u64) -> Vec<String> {
    let program = generate::program(target, seed, 1 + seed as usize % 4);
    if evaluate::settle(&program).is_none() {
        return Vec::new();
    }
    let mistakes = program.mistakes.take();
    let plant = |mistake: &Expr| {
        let Expr::Attempt(.., verdict) = mistake else {
            unreachable!("only an attempt can fail")
        };
        verdict.set(Verdict::Sound);
        let source = print::source(&program);
        verdict.set(Verdict::Failed);
        source
    };
    let spread = mistakes.iter().rev().step_by(1 + mistakes.len() / 8);
    let sources = spread.map(|mistake| plant(mistake));
    let comparable = sources.filter(|source| is_comparable(target, source));
    comparable.take(MISTAKES_PER_PROGRAM).collect()
}

/// Leaves out a mistake that makes a loop endless, that is found in compiling, or that only the
/// Cray's 24 bits make one.
fn is_comparable(target: Target, source: &str) -> bool {
    let mut options = Options::new(target);
    options.optimise = false;
    match interpret(&Package::file("planted.rs", source), options, "", 500_000) {
        Ok(run) => match run.ending {
            Ending::Fault(fault) => !fault.message().contains("24-bit"),
            ending => matches!(ending, Ending::Returned(_)),
        },
        Err(error) if error.message().contains("does not fit") => false,
        Err(error) => panic!("{error}"),
    }
}

/// Builds all the programs into one executable with rustc, and runs it.
fn native_panics(target: Target, sources: &[String], folder: &Path) -> Vec<usize> {
    fs::create_dir_all(folder).unwrap();
    let machine = format!("{target:?}").to_lowercase();
    let (mut main, mut list) = (NATIVE_MAIN.to_owned(), String::new());
    for (n, source) in sources.iter().enumerate() {
        fs::write(folder.join(format!("{n}.guest.rs")), source).unwrap();
        let items = format!("use ironmate_machine::{machine}::*; include!(\"{n}.guest.rs\");");
        writeln!(main, "mod p{n} {{ {items} }}").unwrap();
        write!(list, "|| {{ p{n}::main(); }}, ").unwrap();
    }
    writeln!(main, "const PROGRAMS: &[fn()] = &[{list}];").unwrap();
    fs::write(folder.join("main.rs"), main).unwrap();

    // The crate's own root needs a dependency, and its modules need none.
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../guest/machine/src");
    let modules = ["console", "cray/mod", "host", "nova/mod", "table"].map(|file| {
        let (path, name) = (
            source.join(format!("{file}.rs")),
            file.trim_end_matches("/mod"),
        );
        format!("#[path = {path:?}] pub mod {name};\n")
    });
    let library = folder.join("machine.rs");
    fs::write(&library, modules.concat()).unwrap();
    let rustc = || {
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.current_dir(folder);
        rustc.args([
            "--edition=2024",
            "--cap-lints=allow",
            "-Cdebuginfo=1",
            "-Coverflow-checks=on",
        ]);
        rustc
    };
    output(
        rustc()
            .args(["--crate-type=lib", "--crate-name=ironmate_machine"])
            .arg(library),
    );
    output(rustc().args(["--extern=ironmate_machine", "-L.", "main.rs"]));
    let printed = output(&mut Command::new(folder.join("main")));
    printed.lines().map(|line| line.parse().unwrap()).collect()
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}
