//! The lists of machine models, with the origin of each parameter.

use itertools::{Itertools, chain};
use serde_json::{Value, json};
use sim_core::{Kind, Subsystem, Unit};

use crate::fields::{changes_field, merge};
use crate::report::Table;
use crate::{Machine, Parameter, Report};

const KEY: &str = "\
After each value is its origin: s sourced, r recalled, e estimated.
`ironmate machines MODEL` says what each parameter means, and where its value comes from.
";

/// The groups in which parameters are listed.
const GROUPS: [&str; 7] = [
    "Design",
    "Memory times",
    "Arithmetic times",
    "Fetch times",
    "Shared-register times",
    "I/O times",
    "Simulation",
];

fn group_of(parameter: &Parameter) -> &'static str {
    GROUPS[match parameter.kind {
        Kind::ClockPeriod | Kind::Configuration => 0,
        Kind::Latency(Subsystem::Memory) => 1,
        Kind::Latency(Subsystem::Arithmetic) => 2,
        Kind::Latency(Subsystem::Fetch) => 3,
        Kind::Latency(Subsystem::SharedRegisters) => 4,
        Kind::Latency(Subsystem::InputOutput) => 5,
        Kind::Simulation => 6,
    }]
}

/// The report of these machines, each with its notes.
pub fn report(machines: &[Machine]) -> Report {
    with_text(machines, machines.iter().map(describe).join("\n"))
}

/// The same, but its text sets the machines of a family side by side, without the notes.
pub fn overview(machines: &[Machine]) -> Report {
    let row = |machine: &Machine| [machine.name(), machine.description()].map(String::from);
    let list = Table::of(&["Model", "Machine"], machines.iter().map(row));
    let families = machines.chunk_by(|a, b| a.family() == b.family());
    let tables = families.filter(|family| family[0].family().is_some());
    let tables = tables.map(side_by_side).join("\n");
    with_text(machines, format!("{list}\n{tables}\n{KEY}"))
}

fn with_text(machines: &[Machine], text: String) -> Report {
    let fields = |machine: &Machine| {
        json!({
            "name": machine.name(),
            "family": machine.family(),
            "description": machine.description(),
            "base": machine.base(),
            "set": changes_field(machine),
            "parameters": machine.parameters(),
        })
    };
    let rows = machines.iter().flat_map(|machine| {
        let row = |parameter| merge([json!({ "machine": machine.name() }), json!(parameter)]);
        machine.parameters().iter().map(row)
    });
    let document = json!({ "machines": Value::from_iter(machines.iter().map(fields)) });
    Report::new(text, document, rows.collect())
}

/// A table with a row for each parameter, under its group. `cells` is given the parameter's index.
fn by_group(
    parameters: &[Parameter],
    headings: &[String],
    cells: impl Fn(usize) -> Vec<String>,
) -> Table {
    let mut rows = Vec::new();
    for group in GROUPS {
        let members = parameters.iter().positions(|it| group_of(it) == group);
        for (place, index) in members.enumerate() {
            if place == 0 {
                rows.push(
                    chain![[group.to_owned()], vec![String::new(); headings.len()]].collect(),
                );
            }
            rows.push(
                chain![[format!("  {}", parameters[index].name)], cells(index)].collect_vec(),
            );
        }
    }
    Table::of(&[&["Parameter".to_owned()], headings].concat(), rows)
}

fn value_of(parameter: &Parameter) -> String {
    match (parameter.unit, parameter.value) {
        (Unit::Switch, 0) => "off".to_owned(),
        (Unit::Switch, _) => "on".to_owned(),
        (_, value) => value.to_string(),
    }
}

fn unit_of(parameter: &Parameter) -> String {
    match parameter.unit {
        Unit::Switch => String::new(),
        unit => unit.to_string(),
    }
}

/// The machines of one family, which all have the same parameters.
fn side_by_side(family: &[Machine]) -> Table {
    let names = family.iter().map(|machine| format!(">{}", machine.name()));
    let parameters = family[0].parameters();
    by_group(
        parameters,
        &chain![["Unit".to_owned()], names].collect_vec(),
        |index| {
            let figures = family.iter().map(|machine| &machine.parameters()[index]);
            let figures =
                figures.map(|it| format!("{} {:.1}", value_of(it), it.origin.to_string()));
            chain![[unit_of(&parameters[index])], figures].collect()
        },
    )
}

/// A table of the parameters. A note that many share is numbered, and follows it.
fn describe(machine: &Machine) -> String {
    /// A shorter note is repeated.
    const LONG: usize = 45;
    let heading = format!("{}: {}\n", machine.label(1), machine.description());
    let parameters = machine.parameters();
    if parameters.is_empty() {
        return heading;
    }
    let notes = parameters.iter().map(|parameter| parameter.note);
    let shared = notes
        .filter(|note| note.len() > LONG)
        .duplicates()
        .collect_vec();
    let table = by_group(
        parameters,
        &[">Value", "Unit", "Origin", "Note"].map(String::from),
        |index| {
            let parameter = &parameters[index];
            let number = shared.iter().position(|&note| note == parameter.note);
            let note = number.map_or(parameter.note.to_owned(), |n| format!("[{}]", n + 1));
            vec![
                value_of(parameter),
                unit_of(parameter),
                parameter.origin.to_string(),
                note,
            ]
        },
    );
    let notes = (1..)
        .zip(&shared)
        .map(|(n, note)| format!("[{n}] {note}\n"));
    format!("{heading}{table}{}", String::from_iter(notes))
}
