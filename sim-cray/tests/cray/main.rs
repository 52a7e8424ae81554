//! The simulator through its public interface, in one test binary.

mod any_text;
mod assembler;
mod console;
mod fast;
mod faults;
mod front_end;
mod guards;
mod hardware;
mod hazards;
mod images;
mod interface;
mod linker;
mod livermore;
mod macros;
mod models;
mod multiprocessor;
mod priorities;
mod properties;
mod tiers;
mod timing;

use sim_cray::{Assembly, AssemblyOptions, Machine, Model, Stop, Symbol, Time, assemble_with};

/// Longer than any test program runs.
const LIMIT: Time = Time::from_secs(5);

/// Lays out lines that are separated by `|` or newlines. A label is written `NAME:`.
fn cal_text(lines: &str) -> String {
    let lay_out = |line: &str| match line.trim().split_once(':') {
        Some((label, rest)) => format!("{label} {rest}\n"),
        None => format!(" {}\n", line.trim()),
    };
    lines.split(['|', '\n']).map(lay_out).collect()
}

/// Assembles lines that are written as for [`cal_text`].
fn cal(lines: &str) -> Assembly {
    cal_for("", lines)
}

/// As [`cal`], for a [`model`].
fn cal_for(settings: &str, lines: &str) -> Assembly {
    assemble_for(settings, &cal_text(lines))
}

fn assemble_for(settings: &str, source: &str) -> Assembly {
    let options = AssemblyOptions {
        model: model(settings),
        ..AssemblyOptions::default()
    };
    assemble_with(source, &options)
        .unwrap_or_else(|error| panic!("line {}: {error}\n{source}", error.line()))
}

/// The X-MP/48, or a model that is named first, with `NAME=VALUE` settings, separated by blanks.
fn model(settings: &str) -> Model {
    let mut model = Model::default();
    for setting in settings.split_whitespace() {
        match setting.split_once('=') {
            Some((name, value)) => model.set(name, value).unwrap(),
            None => model = Model::named(setting).unwrap(),
        }
    }
    model
}

fn boot(assembly: &Assembly, settings: &str, cpus: usize) -> Machine {
    let mut machine = Machine::new(model(settings), cpus).unwrap();
    machine.load(assembly.image()).unwrap();
    machine
}

fn run_to_exit(assembly: &Assembly, settings: &str, cpus: usize) -> Machine {
    let mut machine = boot(assembly, settings, cpus);
    assert_eq!(machine.run(LIMIT), Stop::Exit);
    machine
}

fn address_of(assembly: &Assembly, name: &str) -> usize {
    match assembly.symbol(name) {
        Some(Symbol::Word(address)) => address.get() as usize,
        other => panic!("{name} is {other:?}"),
    }
}
