//! A machine of the user's own, as a TOML file. `docs/commands.md` describes each key.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;
use sim_core::Unit;
use toml::{Spanned, Value};

use crate::chess::InputError;
use crate::text::decode_source;
use crate::{Machine, MachineError, Parameter};

const VERSION: i64 = 1;
/// The largest machine's file that is read.
pub const MAX_FILE_BYTES: u64 = 1 << 20;
/// Where a new engine's folder keeps a machine of the user's own.
pub(crate) const PROJECT_FILE: &str = "machine.toml";

/// Read first, since another version's keys would otherwise be refused as unknown.
#[derive(Deserialize)]
struct Header {
    version: Spanned<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(rename = "version")]
    _version: i64,
    name: Spanned<String>,
    description: Option<String>,
    base: Spanned<String>,
    #[serde(default)]
    set: BTreeMap<Spanned<String>, Value>,
}

/// Reads the contents of a machine's file that messages will call `file`.
pub fn from_bytes(file: &str, bytes: &[u8]) -> Result<Machine, InputError> {
    InputError::check_size(file, bytes, MAX_FILE_BYTES)?;
    let text = decode_source(bytes);
    let at = |span: Range<usize>, cause: &dyn ToString| {
        let line_ends = text.bytes().take(span.start).filter(|&byte| byte == b'\n');
        InputError::new(file, Some(line_ends.count() + 1), cause.to_string())
    };
    let malformed = |error: toml::de::Error| at(error.span().unwrap_or_default(), &error.message());
    let Header { version } = toml::from_str(&text).map_err(malformed)?;
    if *version.get_ref() != VERSION {
        let cause = format!("`version` must be {VERSION} for this version of Ironmate");
        return Err(at(version.span(), &cause));
    }
    let Contents {
        name,
        description,
        base,
        set,
        ..
    } = toml::from_str(&text).map_err(malformed)?;

    let mut machine = Machine::named(base.get_ref()).map_err(|error| at(base.span(), &error))?;
    if machine.family().is_none() {
        return Err(at(base.span(), &"`base` must be a simulated model"));
    }
    for (parameter, value) in set.iter().sorted_by_key(|(name, _)| name.span().start) {
        let value = as_argument(value).ok_or("a value must be a number, a string, true or false");
        let value = value.map_err(|cause| at(parameter.span(), &cause))?;
        (machine.set(parameter.get_ref(), &value)).map_err(|error| at(parameter.span(), &error))?;
    }
    let description = description.unwrap_or_else(|| usual_description(&machine));
    let words = description.split(|c: char| c.is_whitespace() || c.is_control());
    let description = words.filter(|word| !word.is_empty()).join(" ");
    (machine.rename(name.get_ref().trim(), &description))
        .map_err(|error| at(name.span(), &error))?;
    Ok(machine)
}

/// A value as `--set` takes it.
fn as_argument(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Integer(number) => Some(number.to_string()),
        Value::Float(number) => Some(number.to_string()),
        Value::Boolean(switch) => Some(switch.to_string()),
        _ => None,
    }
}

fn usual_description(machine: &Machine) -> String {
    format!("A machine that starts from {}", machine.base())
}

/// The file that `ironmate new machine` writes: `machine` under another name, with a comment for
/// each parameter that it leaves alone.
pub fn starter(name: &str, machine: &Machine) -> Result<String, MachineError> {
    let mut own = machine.clone();
    let description = usual_description(machine);
    (own.rename(name, &description)).or_else(|_| own.rename("my machine", &description))?;
    Ok(to_text(&own))
}

/// The file of a machine of the user's own.
pub(crate) fn to_text(machine: &Machine) -> String {
    let usual = machine.unchanged();
    let setting = |(parameter, usual): (&Parameter, &Parameter)| {
        let Parameter {
            name, value, unit, ..
        } = *parameter;
        let mark = if value == usual.value { "# " } else { "" };
        let (setting, unit) = match unit {
            Unit::Switch => (format!("{mark}{name} = {}", value != 0), String::new()),
            _ => (format!("{mark}{name} = {value}"), format!("{unit}: ")),
        };
        format!("{setting:34} # {unit}{}\n", usual.note)
    };
    let settings =
        String::from_iter((machine.parameters().iter().zip(usual.parameters())).map(setting));
    // For one line of text, a JSON string is a TOML string.
    let [name, description, base] =
        [machine.name(), machine.description(), machine.base()].map(|text| json!(text));
    format!(
        "# A machine of your own. Give this file's path to `--machine`, or to `ironmate machines`.\n\
         version = {VERSION}\n\
         # What results call it.\n\
         name = {name}\n\
         description = {description}\n\
         # The model that it starts from: one that `ironmate machines` lists.\n\
         base = {base}\n\n\
         # Its changes from that model, as `--set` takes them. Remove the # before a parameter to set it.\n\
         [set]\n{settings}"
    )
}

/// What a new engine's manifest gives as its `machine`.
pub(crate) fn manifest_value(machine: &Machine) -> &'static str {
    match machine.is_own() {
        true => PROJECT_FILE,
        false => machine.base(),
    }
}
