//! Printing a result as text, JSON or CSV.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::time::Instant;

use ironmate::Report;
use ironmate::fields::merge;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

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
    /// When the command began its work.
    #[arg(skip = Instant::now())]
    start: Instant,
}

impl FormatArgs {
    /// For a command that has flags of its own for these.
    pub fn new(json: bool, csv: bool, start: Instant) -> Self {
        Self { json, csv, start }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    pub fn print(&self, report: &Report) -> Outcome {
        if self.json {
            print_json(&report.document, report.host.clone(), self.start)
        } else if self.csv {
            print(&csv(&report.rows).map_err(unwritable)?)
        } else {
            print(report.text.as_bytes())
        }
    }
}

/// Fails if a check was asked for, and the report does not pass.
pub fn check(is_asked: bool, report: Report) -> Outcome {
    match report.failure {
        Some(cause) if is_asked => Err(Failure::Check(format!("check failed: {cause}"))),
        _ => Ok(()),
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

pub fn unwritable(error: impl std::fmt::Display) -> Failure {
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
        Value::Array(items) => items.iter().map(csv_field).join(" "),
        other => other.to_string(),
    }
}
