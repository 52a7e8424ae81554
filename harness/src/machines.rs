//! The list of machine models, with the origin of each parameter.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::fields::merge;
use crate::report::Table;
use crate::{Machine, Parameter, Report};

/// The report of these machines.
pub fn report(machines: &[Machine]) -> Report {
    let fields = |machine: &Machine| {
        json!({
            "name": machine.name(),
            "family": machine.family(),
            "description": machine.description(),
            "parameters": machine.parameters(),
        })
    };
    let rows = machines.iter().flat_map(|machine| {
        let row = |parameter| merge([json!({ "machine": machine.name() }), json!(parameter)]);
        machine.parameters().iter().map(row)
    });
    let text = machines.iter().map(describe).join("\n");
    let document = json!({ "machines": Value::from_iter(machines.iter().map(fields)) });
    Report::new(text, document, rows.collect())
}

/// A table of the parameters. Many share a note, so the notes are numbered and follow it.
fn describe(machine: &Machine) -> String {
    let mut text = format!("{}: {}\n", machine.name(), machine.description());
    let parameters = machine.parameters().iter();
    let notes = parameters.clone().map(|p| p.note).unique().collect_vec();
    let row = |parameter: &Parameter| {
        let earlier = notes.iter().take_while(|&&note| note != parameter.note);
        [
            format!("  {}", parameter.name),
            parameter.value.to_string(),
            parameter.unit.to_string(),
            parameter.origin.to_string(),
            format!("[{}]", earlier.count() + 1),
        ]
    };
    if !notes.is_empty() {
        let headings = ["  Parameter", ">Value", "Unit", "Origin", ">Note"];
        text += &Table::of(&headings, parameters.map(row)).to_string();
    }
    text.extend(
        (1..)
            .zip(notes)
            .map(|(n, note)| format!("  [{n}] {note}\n")),
    );
    text
}
