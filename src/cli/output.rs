//! Printing a result as text, JSON or CSV.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::time::{Duration, Instant};

use ironmate::{Config, Error, Limits, Machine, Usage};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{Failure, Outcome};

/// The form of the output.
#[derive(clap::Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Output")]
pub struct FormatArgs {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Print the table as CSV
    #[arg(long)]
    csv: bool,
}

/// A command's result, in each form.
pub struct Report {
    /// For people.
    pub text: String,
    /// The fields of the JSON document, beside `schema`, `version` and `host`.
    pub document: Value,
    /// The rows of the CSV: objects, all with the same fields.
    pub rows: Vec<Value>,
    /// Fields for the document's `host`, beside `wall_ms`.
    pub host: Value,
}

impl FormatArgs {
    /// Prints the report of a command that began its work at `start`.
    pub fn print(&self, report: Report, start: Instant) -> Outcome {
        if self.json {
            print_json(report.document, report.host, start)
        } else if self.csv {
            print(&csv(&report.rows).map_err(unwritable)?)
        } else {
            print(report.text.as_bytes())
        }
    }
}

/// Prints the JSON document of a command that began its work at `start`. The document has the
/// fields that stand between `version` and `host`.
pub fn print_json(document: impl Serialize, host: Value, start: Instant) -> Outcome {
    #[derive(Serialize)]
    struct Envelope<D> {
        schema: u32,
        version: &'static str,
        #[serde(flatten)]
        document: D,
        host: Value,
    }

    let wall_ms = start.elapsed().as_millis() as u64;
    let envelope = Envelope {
        schema: 1,
        version: env!("CARGO_PKG_VERSION"),
        document,
        host: merge([json!({ "wall_ms": wall_ms }), host]),
    };
    print_with(|stdout| {
        serde_json::to_writer_pretty(&mut *stdout, &envelope)?;
        writeln!(stdout)
    })
}

/// Writes to standard output. A reader that has seen enough, as `head` does, is no failure.
pub fn print(bytes: &[u8]) -> Outcome {
    print_with(|stdout| stdout.write_all(bytes))
}

/// The same, for what is too long to hold in memory.
pub fn print_with(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    let mut stdout = BufWriter::new(io::stdout().lock());
    match fill(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(unwritable(error)),
        _ => Ok(()),
    }
}

fn unwritable(error: io::Error) -> Failure {
    Failure::Input(format!("error: the output cannot be written: {error}"))
}

fn csv(rows: &[Value]) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (index, row) in rows.iter().filter_map(Value::as_object).enumerate() {
        if index == 0 {
            writer.write_record(row.keys())?;
        }
        writer.write_record(row.values().map(csv_field))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

fn csv_field(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        // A spreadsheet would take this text for a formula.
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{text}")
        }
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(csv_field).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// The fields of several JSON objects, in order.
pub fn merge(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields = objects.into_iter().flat_map(|object| match object {
        Value::Object(fields) => fields,
        _ => Map::new(),
    });
    Value::Object(fields.collect())
}

pub fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// What is needed to repeat a run.
pub fn config_fields(config: &Config) -> Result<Value, Error> {
    let machine = config.machine();
    let options: Map<_, _> = (config.options().iter())
        .map(|(name, value)| (name.clone(), (*value).into()))
        .collect();
    let rom = machine.family().map(|_| config.rom()).transpose()?;
    Ok(json!({
        "engine": config.engine().name(),
        "machine": machine.name(),
        "cpus": config.cpus(),
        "set": changes_field(machine),
        "options": options,
        "image": rom.map(|rom| rom.fingerprint()),
    }))
}

pub fn changes_field(machine: &Machine) -> Map<String, Value> {
    let changes = machine.changes();
    (changes.map(|change| (change.name.to_owned(), change.value.to_string().into()))).collect()
}

pub fn limits_field(limits: &Limits) -> Value {
    json!({
        "limits": { "depth": limits.depth, "nodes": limits.nodes, "time_ns": limits.time.map(nanos) }
    })
}

pub fn usage_fields(usage: Option<Usage>) -> Value {
    json!({
        "instructions": usage.map(|usage| usage.instructions),
        "vector_instructions": usage.map(|usage| usage.vector_instructions),
        "simulated_ns": usage.map(|usage| nanos(usage.time)),
    })
}

pub fn machine_label(config: &Config) -> String {
    config.machine().label(config.cpus())
}

/// A line that says what ran.
pub fn heading(config: &Config) -> String {
    let (title, machine) = (config.engine().title(), machine_label(config));
    format!("{title} (a reconstruction) on {machine}\n")
}
