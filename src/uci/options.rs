//! The options that a client may set.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::engine::{EngineOption, OptionKind};
use crate::fresh_seed;
use crate::{Config, Error, Machine};

/// The value of `Seed` that leaves it unset. Many GUIs send every option, changed or not.
const NO_SEED: i64 = -1;
const SEEDS: RangeInclusive<i64> = NO_SEED..=9_999;
const SPEEDS: RangeInclusive<i64> = 0..=1_000_000;
const OVERHEADS: RangeInclusive<i64> = 0..=10_000;
/// An entry of a transposition table is two of the Cray's words.
const HASH_ENTRY_BYTES: u64 = 16;
const ENTRIES_PER_MEGABYTE: u64 = (1 << 20) / HASH_ENTRY_BYTES;

pub(super) struct Options {
    pub config: Config,
    /// The machine that it started with, if that is the user's own.
    own_machine: Option<Machine>,
    pub speed: u32,
    pub overhead: Duration,
    /// `MultiPV`.
    pub lines: u16,
    /// `UCI_AnalyseMode`.
    pub is_analysing: bool,
    /// The client's seed, which holds for every game.
    seed: Option<u16>,
    /// Whether each game takes a seed of its own, if the client has set none.
    varies_seed: bool,
    /// The default of `Threads` and `CPUs`, which are two names for one setting.
    default_cpus: usize,
    /// The processors that the client has asked for, of which the present Cray may have fewer.
    wanted_cpus: usize,
    /// The one of those that has been given another value since the last search.
    cpus_set_by: Option<String>,
}

impl Options {
    pub fn new(config: &Config, speed: u32) -> Self {
        let mut options = Self {
            config: config.clone(),
            own_machine: Some(config.machine().clone()).filter(Machine::is_own),
            speed: speed.min(*SPEEDS.end() as u32),
            overhead: Duration::from_millis(30),
            lines: 1,
            is_analysing: false,
            seed: config.option("SEED"),
            varies_seed: true,
            default_cpus: config.cpus(),
            wanted_cpus: config.cpus(),
            cpus_set_by: None,
        };
        options.reseed();
        options
    }

    /// The `option` lines, with the present values as their defaults.
    pub fn declarations(&self) -> Vec<String> {
        let (config, engine) = (&self.config, self.config.engine());
        let mut lines = Vec::new();
        if self.most_cpus() > 1 {
            let cpus = |name| spin(name, config.cpus(), 1..=self.most_cpus());
            lines.extend(config.machine().family().map(|_| cpus("Threads")));
            lines.push(cpus("CPUs"));
        }
        if let Some(most) = engine.max_hash_bits_on(config.machine()) {
            let bits = config.option("HASH").unwrap_or(most);
            lines.push(spin("Hash", megabytes(bits), 0..=megabytes(most)));
        }
        let machines = self.machines().map(|machine| choice_for(&machine));
        lines.extend([
            spin("MultiPV", self.lines, 1..=engine.max_lines().into()),
            check("Ponder", false),
            check("UCI_AnalyseMode", self.is_analysing),
            combo("Machine", &choice_for(config.machine()), machines),
            check("OwnBook", config.option("BOOK") != Some(0)),
            spin("Seed", self.seed.map_or(NO_SEED, i64::from), SEEDS),
            check("Vary Seed", self.varies_seed),
            spin("Speed", self.speed, SPEEDS),
            spin("Move Overhead", self.overhead.as_millis(), OVERHEADS),
        ]);
        lines.extend(engine.options().iter().map(|option| {
            let value = config.value_of(option);
            match &option.kind {
                OptionKind::Switch => check(&option.name, value != 0),
                OptionKind::Max(max) => spin(&option.name, value, 0..=(*max).into()),
                OptionKind::Choices(names) => {
                    combo(&option.name, &names[usize::from(value)], names)
                }
            }
        }));
        lines
    }

    /// Sets an option, unless it is unknown. Gives a note if the value had to be lowered.
    pub fn set(&mut self, name: &str, text: &str) -> Result<Option<String>, Error> {
        let (engine, mut value) = (self.config.engine().clone(), Value::new(name, text));
        match name.to_lowercase().as_str() {
            "threads" => self.set_cpus(name, value.held_to(1..=self.most_cpus())?, &mut value)?,
            "cpus" => self.set_cpus(name, value.number(1..=self.most_cpus())?, &mut value)?,
            "hash" => self.set_hash(&mut value)?,
            "multipv" => self.lines = value.held_to(1..=engine.max_lines().into())? as u16,
            // It only tells an engine that `go ponder` may come.
            "ponder" => _ = value.switch()?,
            "uci_analysemode" => self.is_analysing = value.switch()?,
            // Naming the same machine again must not undo changes to its parameters.
            "machine" if text.eq_ignore_ascii_case(&choice_for(self.config.machine())) => {}
            "machine" => {
                let own = self.own_machine.clone();
                let own = own.filter(|own| text.eq_ignore_ascii_case(&choice_for(own)));
                let machine = own.map_or_else(|| Machine::named(text), Ok)?;
                self.set_machine(machine, &mut value)?;
            }
            "ownbook" => self.set_guest_option("BOOK", value.switch()?.into(), 1)?,
            "seed" => self.set_seeding(value.number(SEEDS)?.try_into().ok(), self.varies_seed),
            "vary seed" => self.set_seeding(self.seed, value.switch()?),
            "speed" => self.speed = value.number(SPEEDS)? as u32,
            "move overhead" => {
                self.overhead = Duration::from_millis(value.number(OVERHEADS)? as u64);
            }
            _ => {
                if let Some(option) = engine.option(name) {
                    let default = engine.default_on(option, self.config.machine());
                    self.set_guest_option(&option.name, value.of(option)?, default)?;
                }
            }
        }
        Ok(value.note)
    }

    /// Chooses the seed for a new game, and gives it if it is a fresh one.
    pub fn reseed(&mut self) -> Option<u64> {
        let fresh = (self.seed.is_none() && self.varies_seed).then(four_digit_seed);
        let seed = fresh.unwrap_or(self.seed.unwrap_or(0).into());
        self.config = self.config.clone().with_seed(seed);
        fresh
    }

    /// Marks the end of a run of `setoption`s.
    pub fn note_search(&mut self) {
        self.cpus_set_by = None;
    }

    /// All that a client can change about the machine as it boots.
    pub fn boot_settings(&self) -> impl PartialEq + use<> {
        let config = &self.config;
        (
            config.machine().name().to_owned(),
            config.cpus(),
            config.options().to_vec(),
        )
    }

    /// The machines that the engine has an image for, or can compile one for.
    fn machines(&self) -> impl Iterator<Item = Machine> {
        let engine = self.config.engine();
        let all = Machine::all().into_iter().chain(self.own_machine.clone());
        all.filter(|machine| match machine.family() {
            Some(family) => family == engine.family() && engine.has_image_for(machine),
            None => engine.has_native_build(),
        })
    }

    /// The most processors on any of those, since a client may set them before the machine.
    fn most_cpus(&self) -> i64 {
        let machines = self.machines().chain([self.config.machine().clone()]);
        let each = machines.map(|machine| self.config.engine().max_cpus_on(&machine));
        each.max().unwrap_or(1) as i64
    }

    /// Keeps as many processors and as large a table as the new machine allows.
    fn set_machine(&mut self, machine: Machine, value: &mut Value) -> Result<(), Error> {
        let mut config = self.config.clone();
        if config.option("HASH") > config.engine().max_hash_bits_on(&machine) {
            config = config.without_option("HASH");
        }
        let config = config.with_cpus(1)?.with_machine(machine)?;
        if !config.can_boot() {
            return Err(config.engine().lack_of_image(config.machine().name()));
        }
        self.config = with_cpus_held(config, self.wanted_cpus, value)?;
        Ok(())
    }

    /// A GUI that sends every option must not undo one name's value by the other's default.
    fn set_cpus(&mut self, name: &str, cpus: i64, value: &mut Value) -> Result<(), Error> {
        let is_default = cpus as usize == self.default_cpus;
        let is_other = |setter: &String| !setter.eq_ignore_ascii_case(name);
        if !(is_default && self.cpus_set_by.as_ref().is_some_and(is_other)) {
            self.config = with_cpus_held(self.config.clone(), cpus as usize, value)?;
            self.wanted_cpus = cpus as usize;
            self.cpus_set_by = (!is_default).then(|| name.to_owned());
        }
        Ok(())
    }

    /// Takes the largest table that fits in so many megabytes and in the machine.
    fn set_hash(&mut self, value: &mut Value) -> Result<(), Error> {
        let Some(most) = (self.config.engine()).max_hash_bits_on(self.config.machine()) else {
            return Ok(());
        };
        let size = value.held_to(0..=megabytes(most))?;
        // A table of under a megabyte is declared as one, and sending that back must not grow it.
        if size == megabytes(self.config.option("HASH").unwrap_or(most)) {
            return Ok(());
        }
        let bits = (size as u64 * ENTRIES_PER_MEGABYTE).checked_ilog2();
        self.set_guest_option("HASH", bits.unwrap_or(0) as u16, most)
    }

    fn set_seeding(&mut self, seed: Option<u16>, varies_seed: bool) {
        if (seed, varies_seed) != (self.seed, self.varies_seed) {
            (self.seed, self.varies_seed) = (seed, varies_seed);
            self.reseed();
        }
    }

    /// Leaves the settings alone if the option has that value, so that no reboot follows.
    fn set_guest_option(&mut self, name: &str, value: u16, default: u16) -> Result<(), Error> {
        if self.config.option(name).unwrap_or(default) != value {
            self.config = self.config.clone().with_option(name, value.into())?;
        }
        Ok(())
    }
}

/// Uses all of a Cray's processors if it has fewer than are `wanted`, and notes that.
fn with_cpus_held(config: Config, wanted: usize, value: &mut Value) -> Result<Config, Error> {
    let (machine, most) = (config.machine(), config.max_cpus());
    if wanted <= most || !matches!(machine, Machine::Cray(_)) {
        return config.with_cpus(wanted);
    }
    value.note = Some(format!(
        "processors are held to {most} on {}",
        machine.name()
    ));
    config.with_cpus(most)
}

/// A seed that takes the guest as long to read as any other, so that it cannot shift the timing of
/// several processors and change a search that is out of the book.
fn four_digit_seed() -> u64 {
    1_000 + fresh_seed() % 9_000
}

/// The size of the table for a value of `HASH`, rounded up.
fn megabytes(hash_bits: u16) -> i64 {
    let entries: u64 = if hash_bits == 0 { 0 } else { 1 << hash_bits };
    entries.div_ceil(ENTRIES_PER_MEGABYTE) as i64
}

fn check(name: &str, is_on: bool) -> String {
    format!("option name {name} type check default {is_on}")
}

fn spin(name: &str, value: impl Display, range: RangeInclusive<i64>) -> String {
    let (min, max) = range.into_inner();
    format!("option name {name} type spin default {value} min {min} max {max}")
}

/// A machine's name as one word, and as none of UCI's own.
fn choice_for(machine: &Machine) -> String {
    match machine.is_own() {
        true => format!("own:{}", machine.name().replace(char::is_whitespace, "_")),
        false => machine.name().to_owned(),
    }
}

fn combo(name: &str, value: &str, choices: impl IntoIterator<Item: Display>) -> String {
    let choices: String = choices.into_iter().map(|c| format!(" var {c}")).collect();
    format!("option name {name} type combo default {value}{choices}")
}

/// The value of a `setoption`, to be read as its option needs.
struct Value<'a> {
    name: &'a str,
    text: &'a str,
    /// What the client should know of how it was read.
    note: Option<String>,
}

impl<'a> Value<'a> {
    fn new(name: &'a str, text: &'a str) -> Self {
        let note = None;
        Self { name, text, note }
    }

    fn switch(&self) -> Result<bool, Error> {
        (self.text.to_lowercase().parse()).map_err(|_| self.refusal("true or false"))
    }

    fn number(&self, range: RangeInclusive<i64>) -> Result<i64, Error> {
        let number = self.text.parse().ok().filter(|n| range.contains(n));
        number.ok_or_else(|| self.refusal(&format!("from {} to {}", range.start(), range.end())))
    }

    /// As [`Self::number`], but one that is too great becomes the greatest. A client often has one
    /// setting for all its engines.
    fn held_to(&mut self, range: RangeInclusive<i64>) -> Result<i64, Error> {
        let (name, most) = (self.name, *range.end());
        if self.text.parse().is_ok_and(|n: i128| n > most.into()) {
            self.note = Some(format!("{name} is held to its greatest value, {most}"));
            return Ok(most);
        }
        self.number(range)
    }

    /// A value of an engine's own option: in UCI's form, or the number that `--option` takes.
    fn of(&self, option: &EngineOption) -> Result<u16, Error> {
        let number = self.number(0..=option.max().into());
        let number = number.map(|number| number as u16);
        match &option.kind {
            OptionKind::Max(_) => number,
            OptionKind::Switch => number.or_else(|_| self.switch().map(u16::from)),
            OptionKind::Choices(choices) => number.or_else(|_| {
                let refusal = || self.refusal(&format!("one of {}", choices.join(", ")));
                option.value_of(self.text).ok_or_else(refusal)
            }),
        }
    }

    fn refusal(&self, wanted: &str) -> Error {
        let Self { name, text, .. } = self;
        Error::Config(format!("{name} must be {wanted}, not `{text}`"))
    }
}
