//! An engine and its settings in one line, as `match` takes a side and as the PGN records one:
//! `lachex,machine=xmp48,cpus=4,set.banks=16,seed=1`.

use crate::movegen::Job;
use crate::{Config, Engine, Error, Machine};

/// The line for `config`.
pub(super) fn describe(config: &Config) -> String {
    let (engine, machine) = (config.engine().name(), config.machine());
    let changed =
        (machine.changes()).map(|parameter| format!(",set.{}={}", parameter.name, parameter.value));
    let options = (config.options().iter())
        .map(|(name, value)| format!(",{}={value}", name.to_ascii_lowercase()));
    let rest: String = changed.chain(options).collect();
    let (machine, cpus) = (machine.name(), config.cpus());
    format!("{engine},machine={machine},cpus={cpus}{rest}")
}

/// Reads the value of an engine's option: a whole number, on or off.
pub fn option_value(text: &str) -> Result<u64, String> {
    match text.to_ascii_lowercase().as_str() {
        "on" | "true" => Ok(1),
        "off" | "false" => Ok(0),
        number => {
            (number.parse()).map_err(|_| "the value must be a whole number, on or off".into())
        }
    }
}

/// A line that has been taken apart.
#[derive(Clone, Debug)]
pub struct Settings {
    line: String,
    engine: Engine,
    /// Each name, in lower case, and its value.
    pairs: Vec<(String, String)>,
}

impl Settings {
    /// Reads a line.
    pub fn parse(line: &str) -> Result<Self, Error> {
        let mut parts = line.split(',');
        let engine = Engine::named(parts.next().unwrap_or(line).trim())?;
        let pair = |part: &str| {
            let (name, value) = part.split_once('=')?;
            Some((name.trim().to_lowercase(), value.trim().to_owned()))
        };
        let pairs = parts.map(pair).collect::<Option<_>>();
        let pairs = pairs.ok_or_else(|| Error::Config(format!("`{line}`: expected NAME=VALUE")))?;
        let line = line.to_owned();
        Ok(Self {
            line,
            engine,
            pairs,
        })
    }

    /// The engine that it names.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Takes out a setting that is not the engine's, such as a side's `name`.
    pub fn remove(&mut self, name: &str) -> Option<String> {
        let removed = self.pairs.extract_if(.., |(key, _)| key == name);
        removed.last().map(|(_, value)| value)
    }

    /// Makes the settings in `config`, which gets so many `cpus` unless they say otherwise.
    pub fn apply_to(&self, mut config: Config, mut cpus: usize) -> Result<Config, Error> {
        let refuse = |cause: &str| Error::Config(format!("`{}`: {cause}", self.line));
        let mut machine = config.machine().clone();
        let mut parameters = Vec::new();
        for (key, value) in &self.pairs {
            match key.as_str() {
                "machine" => machine = Machine::named(value)?,
                "cpus" => cpus = value.parse().map_err(|_| refuse("cpus needs a number"))?,
                "generator" => config = Job::Generator.method(value)?.apply_to(config)?,
                "detector" => config = Job::Detector.method(value)?.apply_to(config)?,
                key if key.starts_with("set.") => parameters.push((&key[4..], value)),
                option => {
                    let value = option_value(value).map_err(|cause| refuse(&cause))?;
                    config = config.with_option(option, value)?;
                }
            }
        }
        for (name, value) in parameters {
            machine.set(name, value)?;
        }
        config.with_machine(machine)?.with_cpus(cpus)
    }

    /// Whether two lines differ only in their order.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.engine == other.engine
            && self.pairs.len() == other.pairs.len()
            && self.pairs.iter().all(|pair| other.pairs.contains(pair))
    }
}
