//! The fields that the JSON results of several commands share.

use std::time::Duration;

use serde_json::{Map, Value, json};

use crate::{Config, Error, Limits, Machine, Usage};

/// The fields of several JSON objects, in order.
pub fn merge(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields = objects.into_iter().flat_map(|object| match object {
        Value::Object(fields) => fields,
        _ => Map::new(),
    });
    Value::Object(fields.collect())
}

/// A time as the value of a field whose name ends in `_ns`.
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

/// The value of `set`: each parameter that differs from the model's.
pub fn changes_field(machine: &Machine) -> Map<String, Value> {
    let changes = machine.changes();
    (changes.map(|change| (change.name.to_owned(), change.value.to_string().into()))).collect()
}

/// The field `limits`.
pub fn limits_field(limits: &Limits) -> Value {
    json!({
        "limits": { "depth": limits.depth, "nodes": limits.nodes, "time_ns": limits.time.map(nanos) }
    })
}

/// What a run cost the simulated machine. On `native`, each field is null.
pub fn usage_fields(usage: Option<Usage>) -> Value {
    json!({
        "instructions": usage.map(|usage| usage.instructions),
        "vector_instructions": usage.map(|usage| usage.vector_instructions),
        "simulated_ns": usage.map(|usage| nanos(usage.time)),
    })
}
