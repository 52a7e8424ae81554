//! An engine and its settings in one line, as `match` takes a side and as the PGN records one:
//! `lachex,machine=xmp48,cpus=4,set.banks=16,seed=1`. A comma in a path or a value is doubled.
//!
//! A machine of the user's own is recorded as its base and its changes, with a `machine_name`, so
//! that a game is resumed without the machine's file.

use crate::engine::Find;
use crate::movegen::Job;
use crate::{Config, Engine, Error, Machine, machines};

/// The line of [`Settings`] for `config`.
pub fn describe(config: &Config) -> String {
    let (engine, machine) = (
        config.engine().argument().replace(',', ",,"),
        config.machine(),
    );
    let changed =
        (machine.changes()).map(|parameter| format!(",set.{}={}", parameter.name, parameter.value));
    let options = (config.options().iter())
        .map(|(name, value)| format!(",{}={value}", name.to_ascii_lowercase()));
    let rest: String = changed.chain(options).collect();
    let name = format!(",machine_name={}", machine.name().replace(',', ",,"));
    let name = if machine.is_own() { &name } else { "" };
    let (base, cpus) = (machine.base(), config.cpus());
    format!("{engine},machine={base}{name},cpus={cpus}{rest}")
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
    subject: String,
    pairs: Vec<(String, String)>,
    /// The machine that it names, if that has been looked for beyond our own.
    machine: Option<Machine>,
}

impl Settings {
    /// Reads a line.
    pub fn parse(line: &str) -> Result<Self, Error> {
        let mut parts = split_at_commas(line).into_iter();
        let subject = parts.next().unwrap_or_default().trim().to_owned();
        let pair = |part: String| {
            let (name, value) = part.split_once('=')?;
            Some((name.trim().to_lowercase(), value.trim().to_owned()))
        };
        let pairs = parts.map(pair).collect::<Option<_>>();
        let pairs = pairs.ok_or_else(|| Error::Config(format!("`{line}`: expected NAME=VALUE")))?;
        let line = line.to_owned();
        Ok(Self {
            line,
            subject,
            pairs,
            machine: None,
        })
    }

    /// Lets its `machine` be any that `find` knows.
    pub fn with_machines(mut self, find: &machines::Find) -> Result<Self, Error> {
        self.machine = self.machine_found_by(find)?;
        Ok(self)
    }

    fn machine_found_by(&self, find: &machines::Find) -> Result<Option<Machine>, Error> {
        let named = self.pairs.iter().rfind(|(key, _)| key == "machine");
        named.map(|(_, name)| find(name)).transpose()
    }

    fn machine(&self) -> Result<Option<Machine>, Error> {
        match &self.machine {
            None => self.machine_found_by(&|name| Ok(Machine::named(name)?)),
            found => Ok(found.clone()),
        }
    }

    /// The name or the path that it begins with.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The engine that it names, for the machine that it names or else for the `usual` one.
    pub fn engine(&self, find: &Find, usual: Option<&Machine>) -> Result<Engine, Error> {
        let own = self.machine()?;
        find(
            &self.subject,
            own.as_ref().or(usual).and_then(Machine::family),
        )
    }

    /// The engine that it names, with all its settings.
    pub fn config(&self, find: &Find) -> Result<Config, Error> {
        self.apply_to(Config::new(self.engine(find, None)?), 1)
    }

    /// Each name, in lower case, and its value.
    pub fn pairs(&self) -> &[(String, String)] {
        &self.pairs
    }

    /// Takes out a setting that is not the engine's, such as a side's `name`.
    pub fn remove(&mut self, name: &str) -> Option<String> {
        let removed = self.pairs.extract_if(.., |(key, _)| key == name);
        removed.last().map(|(_, value)| value)
    }

    /// Makes the settings in `config`, which gets so many `cpus` unless they say otherwise.
    pub fn apply_to(&self, mut config: Config, mut cpus: usize) -> Result<Config, Error> {
        let refuse = |cause: &str| Error::Config(format!("`{}`: {cause}", self.line));
        let mut machine = self.machine()?.unwrap_or(config.machine().clone());
        let mut parameters = Vec::new();
        for (key, value) in &self.pairs {
            match key.as_str() {
                "machine" => {}
                "machine_name" => machine.rename(value, "")?,
                "cpus" => cpus = value.parse().map_err(|_| refuse("cpus needs a number"))?,
                "generator" => config = Job::Generator.choose(value, config)?,
                "detector" => config = Job::Detector.choose(value, config)?,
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
        self.subject == other.subject
            && self.pairs.len() == other.pairs.len()
            && self.pairs.iter().all(|pair| other.pairs.contains(pair))
    }
}

/// The parts of a line between single commas.
fn split_at_commas(line: &str) -> Vec<String> {
    let mut parts = vec![String::new()];
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        match character == ',' && characters.next_if_eq(&',').is_none() {
            true => parts.push(String::new()),
            false => parts.last_mut().expect("there is a part").push(character),
        }
    }
    parts
}
