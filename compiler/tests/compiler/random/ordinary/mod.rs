//! Seeded random programs in ordinary Rust, with rustc itself as the oracle.
//!
//! They use every integer width, arrays, slices, tuples, enums with data, patterns, generics, traits,
//! closures, iterators and `const fn`. rustc builds them all as the modules of one program.

mod expressions;
mod generate;
mod statements;
mod types;

use std::fs;
use std::path::Path;
use std::process::Command;

use ironmate_compiler::{Ending, Options, Package, Target, interpret};

use crate::support::{Finish, OTHER_CRAYS, describe, simulate};

const SEEDS: std::ops::Range<u64> = 0..6;
const MAX_STEPS: u64 = 50_000_000;

/// What rustc's build prints between one program and the next.
const SEPARATOR: &str = "\n=====\n";

#[test]
fn ordinary_programs_agree_with_rustc() {
    let seeds = Vec::from_iter(super::seeds_or(SEEDS));
    let sources = Vec::from_iter(seeds.iter().map(|&seed| generate::program(seed)));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let expected = printed_by_rustc(&sources, folder);
    assert_eq!(expected.len(), sources.len());
    let mut failed = Vec::new();
    for ((seed, source), expected) in seeds.into_iter().zip(sources).zip(expected) {
        let other = &OTHER_CRAYS[seed as usize % OTHER_CRAYS.len()];
        let [nova, cray] = [Target::Nova, Target::Cray].map(Options::new);
        for mut options in [nova, cray, cray.for_cray(other)] {
            options.checks = Some(seed % 2 == 1);
            if let Err(fault) = agrees(&Package::file("random.rs", &source), options, &expected) {
                let path = folder.join(format!("ordinary-{seed}.rs"));
                fs::write(&path, &source).unwrap();
                failed.push(format!(
                    "{}, {}: {fault}",
                    path.display(),
                    describe(options)
                ));
            }
        }
    }
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}

/// Runs a program optimised on its simulator, and unoptimised in the interpreter.
fn agrees(package: &Package, mut options: Options, expected: &str) -> Result<(), String> {
    let compare = |printed: &str| match printed.lines().zip(expected.lines()).find(|(a, b)| a != b)
    {
        None if printed == expected => Ok(()),
        lines => Err(format!("the first lines that differ are {lines:?}")),
    };
    let optimised = options;
    options.optimise = false;
    let run = interpret(package, options, "", MAX_STEPS).map_err(|error| error.to_string())?;
    if !matches!(run.ending, Ending::Returned(_)) {
        return Err(format!("{:?}", run.ending));
    }
    compare(&run.console)?;
    let run = simulate(package, optimised, "");
    match run.finish {
        Finish::Returned(_) => compare(&run.console),
        finish => Err(format!("{finish:?}")),
    }
}

fn printed_by_rustc(sources: &[String], folder: &Path) -> Vec<String> {
    let (mut modules, mut calls) = (String::new(), String::new());
    for (number, source) in sources.iter().enumerate() {
        modules += &format!("mod p{number} {{\n{source}}}\n");
        calls += &format!("p{number}::main(); print!({SEPARATOR:?});\n");
    }
    let (source, binary) = (folder.join("ordinary.rs"), folder.join("ordinary.exe"));
    fs::write(&source, format!("{modules}fn main() {{\n{calls}}}\n")).unwrap();
    let built = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--edition=2024", "--cap-lints=allow", "-o"])
        .args([&binary, &source])
        .output()
        .unwrap();
    assert!(
        built.status.success(),
        "{}",
        String::from_utf8_lossy(&built.stderr)
    );
    let run = Command::new(binary).output().unwrap();
    assert!(
        run.status.success(),
        "{}",
        String::from_utf8_lossy(&run.stderr)
    );
    let printed = String::from_utf8(run.stdout).unwrap();
    printed
        .split_terminator(SEPARATOR)
        .map(str::to_owned)
        .collect()
}
