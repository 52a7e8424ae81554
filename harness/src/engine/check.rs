//! Reading a manifest, and the rules for it that its types do not state.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Component, Path};

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::manifest::{Alternative, MethodEntry, Methods};
use super::{Dialogue, EngineOption, MAX_OPTION_VALUE, Manifest, OptionKind, is_option_name};
use crate::Machine;
use crate::chess::InputError;

const VERSION: u32 = 5;
const MAX_BYTES: usize = 64 << 10;
const MAX_PROCESSORS: u64 = 64;
const MAX_ALTERNATIVES: usize = 16;
const MAX_HASH_BITS: u64 = 32;
const SHARED_OPTIONS: [&str; 4] = ["BOOK", "SEED", "CPUS", "HASH"];

/// Read first, since another version's keys would otherwise be refused as unknown.
#[derive(Deserialize)]
struct Header {
    version: u32,
}

/// A broken rule: the dotted path of the value, with indices into arrays, and the rule.
type Broken = (String, String);

impl Manifest {
    /// Reads the text of a manifest that messages will call `file`.
    pub fn parse(file: &str, text: &str) -> Result<Self, InputError> {
        Self::parse_with(file, text, |path| {
            Err(InputError::new(path, None, "there is no such file"))
        })
    }

    /// The same, for a manifest whose `machine` may be a file in its folder.
    pub fn parse_with(
        file: &str,
        text: &str,
        read_machine: impl Fn(&str) -> Result<Machine, InputError>,
    ) -> Result<Self, InputError> {
        if text.len() > MAX_BYTES {
            return Err(InputError::new(file, None, "it is larger than 64 KiB"));
        }
        let at = |offset: usize, cause: String| {
            let line_ends = text.bytes().take(offset).filter(|&byte| byte == b'\n');
            InputError::new(file, Some(line_ends.count() + 1), cause)
        };
        let malformed = |error: toml::de::Error| {
            let offset = error.span().map_or(0, |span| span.start);
            at(offset, error.message().to_owned())
        };
        let broken = |(path, rule): Broken| {
            let key = path.rsplit('.').find(|key| key.parse::<usize>().is_err());
            let cause = format!("`{}` {rule}", key.unwrap_or_default());
            at(offset_of(text, &path).unwrap_or(0), cause)
        };
        let Header { version } = toml::from_str(text).map_err(malformed)?;
        let rule = format!("must be from 1 to {VERSION} for this version of Ironmate");
        require((1..=VERSION).contains(&version), "version", &rule).map_err(broken)?;
        let mut manifest: Self = toml::from_str(text).map_err(malformed)?;
        let name = &manifest.machine_name;
        manifest.machine = match name.ends_with(".toml") {
            true => read_machine(name)?,
            false => Machine::named(name)
                .map_err(|error| at(offset_of(text, "machine").unwrap_or(0), error.to_string()))?,
        };
        manifest.check().map_err(broken)?;
        Ok(manifest)
    }

    fn check(&self) -> Result<(), Broken> {
        require_name(&self.name, "name")?;
        require_line(&self.title, "title")?;
        let is_simulated = self.machine.family().is_some();
        require(is_simulated, "machine", "must be a simulated model")?;
        let processors = self.processors as u64;
        require_in(processors, 1..=MAX_PROCESSORS, "processors")?;
        self.check_program()?;
        if let Some(bits) = self.hash_bits {
            require_in(bits.into(), 1..=MAX_HASH_BITS, "hash_bits")?;
        }
        for &count in &self.bench.processors {
            require_in(count as u64, 1..=processors, "bench.processors")?;
        }
        let mut names = BTreeSet::from(SHARED_OPTIONS);
        for (index, option) in self.options.iter().enumerate() {
            let rule = "is that of an earlier option, or of one that the protocol shares";
            let path = format!("options.{index}");
            require(names.insert(&option.name), &format!("{path}.name"), rule)?;
            check_option(option, &path)?;
        }
        for (methods, path) in [
            (&self.generators, "generators"),
            (&self.detectors, "detectors"),
        ] {
            (methods.iter()).try_for_each(|methods| self.check_methods(methods, path))?;
        }
        for (alternatives, key) in [(&self.readings, "readings"), (&self.choices, "choices")] {
            let rule = format!("may have at most {MAX_ALTERNATIVES} entries");
            require(alternatives.len() <= MAX_ALTERNATIVES, key, &rule)?;
            for (index, alternative) in alternatives.iter().enumerate() {
                self.check_alternative(alternative, &format!("{key}.{index}"))?;
            }
        }
        for (name, path) in &self.tables {
            require_within(path, &format!("tables.{name}"))?;
        }
        if let Some(line) = &self.current_line {
            require_in(line.from_bit.into(), 0..=58, "current_line.from_bit")?;
            require_in(line.to_bit.into(), 0..=58, "current_line.to_bit")?;
        }
        Ok(())
    }

    fn check_program(&self) -> Result<(), Broken> {
        let Some(program) = &self.program else {
            require(
                self.dialogue.is_none(),
                "dialogue",
                "is only for a `program`",
            )?;
            require(self.files.is_empty(), "files", "are only for a `program`")?;
            let is_path = self.entry.contains("::") && !self.entry.split("::").any(str::is_empty);
            return require(is_path, "entry", "must be a path, as in CRATE::main");
        };
        require(self.version >= 5, "version", "must be 5 for a `program`")?;
        require(self.entry.is_empty(), "entry", "cannot go with a `program`")?;
        require_within(program, "program")?;
        (self.files.iter()).try_for_each(|file| require_within(file, "files"))?;
        let fault = self.dialogue.as_ref().and_then(Dialogue::fault);
        fault.map_or(Ok(()), |(key, rule)| Err((format!("dialogue.{key}"), rule)))
    }

    fn check_alternative(&self, alternative: &Alternative, path: &str) -> Result<(), Broken> {
        let key = |key: &str| format!("{path}.{key}");
        let rule = "must be 4 for `readings` or `choices`";
        require(self.version >= 4, "version", rule)?;
        require_line(&alternative.subject, &key("subject"))?;
        require_line(&alternative.usual, &key("usual"))?;
        require_line(&alternative.other, &key("other"))?;
        require(!alternative.set.is_empty(), &key("set"), "is empty")?;
        for (name, &value) in &alternative.set {
            let key = key(&format!("set.{name}"));
            let own = self.options.iter().find(|option| option.name == *name);
            let max = (own.map(EngineOption::max)).or(self.hash_bits.filter(|_| name == "HASH"));
            require(max.is_some(), &key, "must be in `options`")?;
            require_in(value.into(), 0..=max.unwrap_or_default().into(), &key)?;
        }
        Ok(())
    }

    fn check_methods(&self, methods: &Methods, path: &str) -> Result<(), Broken> {
        let option = methods.option.as_ref().and_then(|name| self.option(name));
        let is_declared = option.is_some() || methods.option.is_none();
        let rule = "must be in `options`";
        require(is_declared, &format!("{path}.option"), rule)?;
        let mut names = BTreeSet::new();
        for (index, method) in methods.methods.iter().enumerate() {
            let key = |key| format!("{path}.methods.{index}.{key}");
            let can_be_chosen = option.map_or(index == 0, |o| o.value_of(&method.name).is_some());
            require_name(&method.name, &key("name"))?;
            require(names.insert(&method.name), &key("name"), "is given twice")?;
            require(can_be_chosen, &key("name"), "must be a choice of `option`")?;
            require_line(&method.summary, &key("summary"))?;
            require_line(&method.origin, &key("origin"))?;
        }
        self.check_needs(methods, path)?;
        if let Some(slot) = &methods.slot {
            let key = |key| format!("{path}.slot.{key}");
            require(self.version >= 2, "version", "must be 2 for a `slot`")?;
            let rule = "must be the name of one of `methods`";
            require(names.contains(&slot.method), &key("method"), rule)?;
            require_line(&slot.cost, &key("cost"))?;
        }
        Ok(())
    }

    /// Every machine must be left with a default.
    fn check_needs(&self, methods: &Methods, path: &str) -> Result<(), Broken> {
        let needy = || (methods.methods.iter()).filter(|method| !method.needs.is_empty());
        if needy().next().is_none() && methods.fallback.is_none() {
            return Ok(());
        }
        require(
            self.version >= 3,
            "version",
            "must be 3 for `needs` or a `fallback`",
        )?;
        let is_fallback = |method: &MethodEntry| {
            Some(&method.name) == methods.fallback.as_ref() && method.needs.is_empty()
        };
        let (key, rule) = match methods.fallback {
            Some(_) => (
                format!("{path}.fallback"),
                "must name one of `methods` that needs nothing",
            ),
            None => (
                path.to_owned(),
                "must have a `fallback`, since a method has `needs`",
            ),
        };
        require(methods.methods.iter().any(is_fallback), &key, rule)
    }
}

fn check_option(option: &EngineOption, path: &str) -> Result<(), Broken> {
    let key = |key| format!("{path}.{key}");
    let rule = "must be 1 to 8 capitals and digits";
    require(is_option_name(&option.name), &key("name"), rule)?;
    if let OptionKind::Choices(choices) = &option.kind {
        require(!choices.is_empty(), &key("kind.choices"), "is empty")?;
        (choices.iter()).try_for_each(|choice| require_name(choice, &key("kind.choices")))?;
    }
    let max = option.max().into();
    require_in(max, 0..=MAX_OPTION_VALUE.into(), &key("kind.max"))?;
    require_in(option.default.into(), 0..=max, &key("default"))
}

fn require(holds: bool, path: &str, rule: &str) -> Result<(), Broken> {
    holds.then_some(()).ok_or((path.into(), rule.into()))
}

fn require_in(value: u64, range: RangeInclusive<u64>, path: &str) -> Result<(), Broken> {
    let rule = format!("must be from {} to {}", range.start(), range.end());
    require(range.contains(&value), path, &rule)
}

/// A name goes into file names, command lines, PGN tags and UCI options.
fn require_name(name: &str, path: &str) -> Result<(), Broken> {
    let is_allowed = |c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_');
    let is_name =
        name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(is_allowed);
    let rule = "must begin with a letter, and have only a-z, 0-9, - and _";
    require(is_name, path, rule)
}

fn require_within(file: &str, path: &str) -> Result<(), Broken> {
    let is_part = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    let is_within = !file.is_empty() && Path::new(file).components().all(is_part);
    require(
        is_within,
        path,
        "must be a file within the manifest's folder",
    )
}

fn require_line(text: &str, path: &str) -> Result<(), Broken> {
    let is_line = !text.trim().is_empty() && !text.contains(char::is_control);
    require(is_line, path, "must be one line of text")
}

/// Where the value at a dotted path begins.
fn offset_of(text: &str, path: &str) -> Option<usize> {
    let table = DeTable::parse(text).ok()?;
    let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    let value = (path.split('.')).try_fold(&root, |value, key| match key.parse::<usize>() {
        Ok(index) => value.get_ref().get(index),
        Err(_) => value.get_ref().get(key),
    })?;
    Some(value.span().start)
}
