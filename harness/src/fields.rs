//! The result of a command, and the fields that the JSON results of several share.

use std::time::Duration;

use serde_json::{Map, Value, json};
use sim_core::Register;

use crate::program::{Run, Setup};
use crate::{Config, Error, Limits, Machine, Usage};

/// A command's result, in each form.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// For people.
    pub text: String,
    /// The fields of the JSON document, beside `schema`, `version` and `host`.
    pub document: Value,
    /// The rows of the CSV: objects, all with the same fields.
    pub rows: Vec<Value>,
    /// Any fields for the document's `host`.
    pub host: Value,
    /// Why the result does not pass a check, if it does not.
    pub failure: Option<String>,
}

impl Report {
    /// A result that passes, and says nothing of the host.
    pub fn new(text: String, document: Value, rows: Vec<Value>) -> Self {
        Self {
            text,
            document,
            rows,
            ..Self::default()
        }
    }
}

/// A line that says what ran.
pub(crate) fn heading(config: &Config) -> String {
    config.title() + "\n"
}

/// The fields of several JSON objects, in order.
pub fn merge(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields = objects.into_iter().flat_map(|object| match object {
        Value::Object(fields) => fields,
        _ => Map::new(),
    });
    Value::Object(fields.collect())
}

/// A time as the value of a field whose name ends in `_ns`.
pub(crate) fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// What is needed to repeat a run.
pub(crate) fn config_fields(config: &Config) -> Result<Value, Error> {
    let rom = config
        .machine()
        .family()
        .map(|_| config.rom())
        .transpose()?;
    let image = json!({ "image": rom.map(|rom| rom.fingerprint()) });
    Ok(merge([settings_fields(config), image]))
}

/// The same but for the image, which may take compiling.
pub(crate) fn settings_fields(config: &Config) -> Value {
    let machine = config.machine();
    let options: Map<_, _> = (config.options().iter())
        .map(|(name, value)| (name.clone(), (*value).into()))
        .collect();
    json!({
        "engine": config.engine().name(),
        "path": config.engine().path(),
        "machine": machine.name(),
        "cpus": config.cpus(),
        "base": machine.base(),
        "set": changes_field(machine),
        "options": options,
        "checks": config.is_checked(),
    })
}

/// The value of `set`: each parameter that differs from that of the machine's `base`.
pub(crate) fn changes_field(machine: &Machine) -> Map<String, Value> {
    let changes = machine.changes();
    (changes.map(|change| (change.name.to_owned(), change.value.to_string().into()))).collect()
}

/// The field `limits`.
pub(crate) fn limits_field(limits: &Limits) -> Value {
    json!({
        "limits": { "depth": limits.depth, "nodes": limits.nodes, "time_ns": limits.time.map(nanos) }
    })
}

/// What a run cost the simulated machine. On `native`, each field is null.
pub(crate) fn usage_fields(usage: Option<Usage>) -> Value {
    json!({
        "instructions": usage.map(|usage| usage.instructions),
        "vector_instructions": usage.map(|usage| usage.vector_instructions),
        "simulated_ns": usage.map(|usage| nanos(usage.time)),
    })
}

/// How a program's run ended, with what it printed.
pub fn run_fields(setup: &Setup, run: &Run, console: &[u8]) -> Value {
    let hex = |&(register, value): &(Register, u64)| {
        let digits = register.file.bits.div_ceil(4) as usize;
        (register.to_string(), format!("{value:0digits$x}"))
    };
    let registers = Value::from_iter(run.registers.iter().map(hex));
    merge([
        json!({
            "machine": setup.machine.name(),
            "cpus": setup.cpus,
            "base": setup.machine.base(),
            "set": changes_field(&setup.machine),
            "stop": run.ending.stop(),
            "reason": run.ending.reason(),
        }),
        usage_fields(run.usage),
        json!({
            "flops": run.usage.map(|usage| usage.flops),
            "mflops": run.usage.map(|usage| usage.mflops()),
            "console": String::from_utf8_lossy(console),
            "files": run.unkept,
            "result": run.result,
            "registers": registers,
        }),
    ])
}
