//! Seeded random programs must do what Rust says, interpreted and simulated, optimised and not.
//!
//! `SEEDS=1000..5000 cargo test -p ironmate-compiler --test compiler random` tries others, and `SIZE` sets
//! the statements in a typical function. A failing program is cut down and left in `target/tmp`.

mod evaluate;
mod generate;
mod machines;
mod operators;
mod ordinary;
mod planted;
mod print;
mod profiled;
mod tree;
mod types;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use ironmate_compiler::{Options, Package, Target};

use crate::support::{OTHER_CRAYS, describe};
use machines::Way;
use tree::Program;

const SEEDS: Range<u64> = 0..24;

/// Cutting a program down is slow, so it is done for the first few failures only.
const MOST_SHRUNK: usize = 4;

#[test]
fn nova_programs_do_what_rust_says() {
    check_all(Target::Nova);
}

#[test]
fn cray_programs_do_what_rust_says() {
    check_all(Target::Cray);
}

fn seeds() -> Range<u64> {
    seeds_or(SEEDS)
}

pub fn seeds_or(usual: Range<u64>) -> Range<u64> {
    std::env::var("SEEDS").map_or(usual, |range| {
        let (first, end) = range.split_once("..").expect("SEEDS is a range");
        first.parse().unwrap()..end.parse().unwrap()
    })
}

fn check_all(target: Target) {
    let seeds = seeds();
    let (mut checked, mut failed) = (0, Vec::new());
    for seed in seeds.clone() {
        let size =
            std::env::var("SIZE").map_or(1 + seed as usize % 8, |size| size.parse().unwrap());
        let program = generate::program(target, seed, size);
        if evaluate::settle(&program).is_none() {
            continue;
        }
        checked += 1;
        let mut trials = Trial::all(target, seed);
        if let Some((trial, fault)) = trials.find_map(|trial| Some((trial, trial.fault(&program)?)))
        {
            let fault = if failed.len() < MOST_SHRUNK {
                trial.shrink(&program, fault)
            } else {
                fault
            };
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{target:?}-{seed}.rs"));
            std::fs::write(&path, fault.source).unwrap();
            eprintln!(
                "{}: {}, {}: {}",
                path.display(),
                trial.name,
                describe(trial.options),
                fault.cause
            );
            failed.push(seed);
        }
    }
    println!("{checked} programs checked for the {target:?}");
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    assert!(
        checked * 4 > seeds.count() * 3,
        "too few programs were quick enough to run"
    );
}

/// One way of compiling and running.
#[derive(Clone, Copy)]
struct Trial {
    name: &'static str,
    run: Way,
    options: Options<'static>,
}

struct Fault {
    source: String,
    cause: String,
}

impl Trial {
    /// The other Crays take turns, so that each seed costs only one of them.
    fn all(target: Target, seed: u64) -> impl Iterator<Item = Self> {
        let trials = move |(name, run), cray| {
            [false, true].map(|optimise| {
                let mut options = Options::new(target);
                (options.cray, options.optimise) = (cray, optimise);
                options.checks = Some(seed % 2 == 1);
                Self { name, run, options }
            })
        };
        let other = &OTHER_CRAYS[seed as usize % OTHER_CRAYS.len()];
        let elsewhere = (machines::WAYS
            .into_iter()
            .filter(move |_| target == Target::Cray))
        .flat_map(move |way| trials(way, Some(other)))
        .filter(|trial| trial.options.optimise || trial.name == "simulated");
        (machines::WAYS
            .into_iter()
            .flat_map(move |way| trials(way, None)))
        .chain(elsewhere)
    }

    fn fault(self, program: &Program) -> Option<Fault> {
        let expected = evaluate::settle(program)?;
        let source = print::source(program);
        let package = Package::file("random.rs", &source);
        let cause = match catch_unwind(AssertUnwindSafe(|| (self.run)(&package, self.options))) {
            Ok(Ok(outcome)) if outcome == expected => return None,
            Ok(Ok(outcome)) => format!("{outcome:?}, not {expected:?}"),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "the compiler panicked".to_owned(),
        };
        Some(Fault { source, cause })
    }

    /// Leaves out each statement without which the program still fails.
    fn shrink(self, program: &Program, mut fault: Fault) -> Fault {
        for switch in program.switches.iter().rev() {
            switch.set(false);
            if print::source(program) != fault.source {
                match self.fault(program) {
                    Some(smaller) => fault = smaller,
                    None => switch.set(true),
                }
            }
        }
        fault
    }
}
