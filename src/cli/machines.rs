//! `ironmate machines`

use std::fmt::Write;
use std::time::Instant;

use ironmate::Machine;
use ironmate::fields::merge;
use ironmate::report::Table;
use serde_json::{Value, json};

use super::Outcome;
use super::output::{FormatArgs, Report};

#[derive(clap::Args)]
pub struct Args {
    /// The models to show [default: all]
    #[arg(value_name = "MODEL", value_parser = Machine::named)]
    machines: Vec<Machine>,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: &Args) -> Outcome {
    let start = Instant::now();
    let machines = match &args.machines[..] {
        [] => Machine::all(),
        named => named.to_vec(),
    };
    let document = |machine: &Machine| {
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
    let report = Report {
        text: machines.iter().map(describe).collect::<Vec<_>>().join("\n"),
        document: json!({ "machines": Value::from_iter(machines.iter().map(document)) }),
        rows: rows.collect(),
        host: json!({}),
    };
    args.format.print(report, start)
}

/// A table of the parameters. Many share a note, so the notes are numbered and follow it.
fn describe(machine: &Machine) -> String {
    let mut text = format!("{}: {}\n", machine.name(), machine.description());
    let mut table = Table::new(&["  Parameter", ">Value", "Unit", "Origin", ">Note"]);
    let mut notes: Vec<&str> = Vec::new();
    for parameter in machine.parameters() {
        let known = notes.iter().position(|note| *note == parameter.note);
        let number = 1 + known.unwrap_or(notes.len());
        notes.extend(known.is_none().then_some(parameter.note));
        table.push([
            format!("  {}", parameter.name),
            parameter.value.to_string(),
            parameter.unit.to_string(),
            parameter.origin.to_string(),
            format!("[{number}]"),
        ]);
    }
    if !notes.is_empty() {
        text += &table.to_string();
    }
    for (number, note) in (1..).zip(notes) {
        let _ = writeln!(text, "  [{number}] {note}");
    }
    text
}
