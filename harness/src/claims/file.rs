//! Reading a file of claims.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Claim;
use crate::chess::InputError;
use crate::engine::Find;
use crate::{Config, Engine, Error, Machine, machines, text};

const SCHEMA: f64 = 1.0;
/// The largest file of claims that is read.
pub const MAX_FILE_BYTES: u64 = 1 << 20;
/// Wide enough for any real figure, and narrow enough that no quotient of two overflows.
const NUMBERS: std::ops::RangeInclusive<f64> = 1e-6..=1e15;
const MAX_SECONDS_TO_DEPTH: f64 = 3600.0;

#[derive(Deserialize)]
#[serde(expecting = "`schema` and `claims` in braces")]
struct Contents<'a> {
    #[serde(borrow)]
    schema: &'a RawValue,
    #[serde(borrow)]
    claims: Vec<&'a RawValue>,
}

/// Reads the contents of a file of claims that messages will call `name`.
pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Vec<Claim>, InputError> {
    from_bytes_among(Engine::all(), name, bytes)
}

pub(super) fn from_bytes_among(
    engines: &[Engine],
    name: &str,
    bytes: &[u8],
) -> Result<Vec<Claim>, InputError> {
    let find = |engine: &str, _| Engine::among(engines, engine);
    from_bytes_with(name, bytes, &find, &|model| Ok(Machine::named(model)?))
}

/// The same, for claims whose engines and machines need not be built in.
pub fn from_bytes_with(
    name: &str,
    bytes: &[u8],
    find: &Find,
    find_machine: &machines::Find,
) -> Result<Vec<Claim>, InputError> {
    InputError::check_size(name, bytes, MAX_FILE_BYTES)?;
    // JSON allows no tab within a string.
    let text = text::decode_source(bytes).replace('\t', " ");
    let source = Source { name, text: &text };
    let contents: Contents = source.parse(&text)?;
    if contents.schema.get().trim_matches('"').parse() != Ok(SCHEMA) {
        let cause = format!("this version of Ironmate reads only schema {SCHEMA}");
        return Err(source.error(contents.schema.get(), cause));
    }
    let mut claims: Vec<Claim> = Vec::new();
    for raw in contents.claims {
        let mut claim = source.parse(raw.get())?;
        tidy(&mut claim);
        if let Err((field, cause)) = check(&claim, &claims)
            .and_then(|()| resolve_model(&mut claim, find_machine))
            .and_then(|()| resolve(&mut claim, &claims, find))
        {
            let fields: BTreeMap<String, &RawValue> = source.parse(raw.get())?;
            return Err(source.error(fields.get(field).unwrap_or(&raw).get(), cause));
        }
        claims.push(claim);
    }
    if claims.is_empty() {
        return Err(InputError::new(name, None, "it holds no claim"));
    }
    Ok(claims)
}

/// A file, which can say on what line any slice of it begins.
struct Source<'a> {
    name: &'a str,
    text: &'a str,
}

impl<'a> Source<'a> {
    fn line_of(&self, slice: &str) -> usize {
        let offset = slice.as_ptr().addr() - self.text.as_ptr().addr();
        1 + self.text[..offset].matches('\n').count()
    }

    fn error(&self, slice: &str, cause: String) -> InputError {
        InputError::new(self.name, Some(self.line_of(slice)), cause)
    }

    fn parse<T: Deserialize<'a>>(&self, slice: &'a str) -> Result<T, InputError> {
        serde_json::from_str(slice).map_err(|error| {
            let message = error.to_string();
            let (cause, _) = message.rsplit_once(" at line ").unwrap_or((&message, ""));
            let cause = match error.is_data() {
                true => in_plain_words(cause),
                false => format!("this is not JSON: {cause}"),
            };
            let line = self.line_of(slice) + error.line().saturating_sub(1);
            InputError::new(self.name, Some(line), cause)
        })
    }
}

/// The writer of a claims file need not know Rust's types.
fn in_plain_words(cause: &str) -> String {
    match cause.rsplit_once(", expected ") {
        Some((found, "f64")) => format!("{found}, expected a number"),
        Some((found, "u16" | "usize")) => format!("{found}, expected a whole number"),
        _ => cause.to_owned(),
    }
}

/// Takes `8.0` and `"8"` for 8, as programs that export tables write it.
pub(super) fn number<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<T, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let number = (value.as_f64()).or_else(|| value.as_str()?.trim().parse().ok());
    let value = match number.filter(|number| number.is_finite()) {
        Some(whole) if whole == whole as i64 as f64 => Value::from(whole as i64),
        Some(other) => Value::from(other),
        None => value,
    };
    T::deserialize(value).map_err(de::Error::custom)
}

/// Takes `"banks": 32` as well as `"chaining": "off"`.
pub(super) fn settings<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, String>, D::Error> {
    let settings = Option::<BTreeMap<String, Value>>::deserialize(deserializer)?;
    let as_text = |(name, value)| match value {
        Value::String(text) => (name, text),
        other => (name, other.to_string()),
    };
    Ok(settings.into_iter().flatten().map(as_text).collect())
}

/// Puts each piece of text on one line, and takes an empty one as not given.
fn tidy(claim: &mut Claim) {
    let one_line = |text: &mut String| {
        let words = text.split(|c: char| c.is_whitespace() || c.is_control());
        *text = words.filter(|word| !word.is_empty()).join(" ");
    };
    let Claim {
        id,
        program,
        engine,
        machine,
        model,
        figure,
        source,
        url,
        note,
        ..
    } = claim;
    for text in [id, program, machine, figure, source] {
        one_line(text);
    }
    for text in [engine, model, url, note] {
        text.iter_mut().for_each(one_line);
        text.take_if(|text| text.is_empty());
    }
}

/// The field at fault, and why.
type Fault = (&'static str, String);

fn require(holds: bool, field: &'static str, cause: &str) -> Result<(), Fault> {
    match holds {
        true => Ok(()),
        false => Err((field, format!("`{field}` {cause}"))),
    }
}

fn check(claim: &Claim, earlier: &[Claim]) -> Result<(), Fault> {
    let is_repeat = earlier.iter().any(|other| other.is_called(&claim.id));
    require(!claim.id.is_empty(), "id", "is empty")?;
    require(!is_repeat, "id", &format!("{} is used twice", claim.id))?;
    require(!claim.source.is_empty(), "source", "is empty")?;
    require(claim.processors != Some(0), "processors", "cannot be 0")?;
    let are_sane = |numbers: &[f64]| numbers.iter().all(|number| NUMBERS.contains(number));
    let advice = "takes numbers from 0.000001 to 1e15";
    let check_range = |field, least: f64, up_to: Option<f64>, seconds| {
        let most = up_to.unwrap_or(least);
        require(are_sane(&[least, most, seconds]), field, advice)?;
        require(most >= least, field, "has an `up_to` below its start")
    };
    if let Some(rate) = claim.rate {
        check_range("rate", rate.nodes, rate.up_to, rate.seconds)?;
    }
    let has_rate = claim.rate.is_some();
    require(claim.node.is_none() || has_rate, "node", "needs a `rate`")?;
    if let Some(depth) = claim.depth {
        check_range("depth", depth.plies, depth.up_to, depth.seconds)?;
        let rule = format!("takes at most {MAX_SECONDS_TO_DEPTH} seconds");
        require(depth.seconds <= MAX_SECONDS_TO_DEPTH, "depth", &rule)?;
        let is_alone = !has_rate && claim.shares.is_none();
        require(is_alone, "depth", "cannot go with `rate` or `shares`")?;
    }
    if let Some(shares) = claim.shares {
        require(are_sane(&shares.parts()), "shares", advice)?;
        require(!has_rate, "shares", "cannot go with `rate`")?;
    }
    if let Some(mips) = claim.mips {
        require(are_sane(&[mips]), "mips", advice)?;
        require(has_rate, "mips", "needs a `rate`")?;
        require(claim.processors.is_some(), "mips", "needs `processors`")?;
    }
    Ok(())
}

/// Restates a machine of the user's own as its base and its changes, which are then never varied.
fn resolve_model(claim: &mut Claim, find: &machines::Find) -> Result<(), Fault> {
    let machine = claim.model.as_deref().map(find).transpose();
    let machine = machine.map_err(|error| ("model", error.to_string()))?;
    let Some(mut machine) = machine.filter(Machine::is_own) else {
        return Ok(());
    };
    for (name, value) in &claim.set {
        (machine.set(name, value)).map_err(|error| ("set", error.to_string()))?;
    }
    let changes = machine.changes();
    (claim.set).extend(changes.map(|it| (it.name.to_owned(), it.value.to_string())));
    claim.model = Some(machine.base().to_owned());
    Ok(())
}

/// Finds the claim's engine, and checks that it takes the claim's options and machine.
fn resolve(claim: &mut Claim, earlier: &[Claim], find: &Find) -> Result<(), Fault> {
    let blame = |field| move |error: Error| (field, error.to_string());
    let family = (claim.model.as_ref()).and_then(|model| Machine::named(model).ok()?.family());
    // Claims share their runs only if they share the engine itself.
    let namesakes = earlier.iter().filter(|other| other.engine == claim.engine);
    let mut known = namesakes.filter_map(|other| other.subject.clone());
    let known = known.find(|engine| Some(engine.family()) == family);
    let found = || claim.engine.as_ref().map(|name| find(name, family));
    let engine = (known.map(Ok).or_else(found).transpose()).map_err(blame("engine"))?;
    claim.subject.clone_from(&engine);
    match &engine {
        _ if claim.options.is_empty() => {}
        None => require(false, "options", "needs an `engine`")?,
        Some(engine) => {
            let boot = |config: Config| config.boot();
            (claim.with_options(Config::new(engine)).and_then(boot)).map_err(blame("options"))?;
        }
    }
    let Some(model) = &claim.model else {
        return require(claim.set.is_empty(), "set", "needs a `model`");
    };
    let mut machine = Machine::named(model).map_err(|error| ("model", error.to_string()))?;
    require(machine.family().is_some(), "model", "must be simulated")?;
    for (name, value) in &claim.set {
        (machine.set(name, value)).map_err(|error| ("set", error.to_string()))?;
    }
    if let Some(engine) = engine {
        (Config::new(engine).with_machine(machine)).map_err(blame("model"))?;
    }
    Ok(())
}
