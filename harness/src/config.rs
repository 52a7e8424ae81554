//! An engine, a machine and their settings: all that a result depends on, but for the position.

use std::sync::Arc;
use std::time::Duration;

use crate::engine::{EngineOption, MAX_OPTION_VALUE, is_option_name};
use crate::rom::{Build, Rom};
use crate::{Engine, Error, Family, Machine};

/// How to run an engine. Each [`boot`](Self::boot) gives a fresh machine.
#[derive(Clone, Debug)]
pub struct Config {
    engine: Engine,
    machine: Machine,
    cpus: usize,
    options: Vec<(String, u16)>,
    rom: Option<Arc<Rom>>,
    checks: bool,
    limit: Option<Duration>,
}

impl Config {
    /// The engine's image on one processor of its usual machine.
    pub fn new(engine: impl Into<Engine>) -> Self {
        let engine = engine.into();
        Self {
            machine: engine.machine().clone(),
            engine,
            cpus: 1,
            options: Vec::new(),
            rom: None,
            checks: false,
            limit: None,
        }
    }

    /// Runs on another machine of the engine's family, or natively.
    pub fn with_machine(mut self, machine: Machine) -> Result<Self, Error> {
        self.machine = machine;
        self.checked()
    }

    /// Shares the search among so many Novas, or so many of a Cray's CPUs.
    pub fn with_cpus(mut self, cpus: usize) -> Result<Self, Error> {
        self.cpus = cpus;
        self.checked()
    }

    fn checked(self) -> Result<Self, Error> {
        let (name, family) = (self.engine.name(), self.engine.family());
        let (machine, cpus) = (self.machine.name(), self.cpus);
        let (own, most) = (self.engine.manifest().processors, self.max_cpus());
        let cause = match self.machine.family() {
            Some(other) if other != family => {
                format!("{name} is written for the {family}, and cannot run on {machine}")
            }
            _ if cpus != 1 && own == 1 => format!("{name} runs on one processor, not {cpus}"),
            None if cpus != 1 => format!("a native build runs on one processor, not {cpus}"),
            _ if cpus != 1 && most == 1 => format!("{machine} has one processor, not {cpus}"),
            _ if cpus > most && most < own.min(self.engine.max_cpus()) => {
                format!("{name} runs on 1 to {most} processors of {machine}, not {cpus}")
            }
            _ if !(1..=most).contains(&cpus) => {
                format!("{name} runs on 1 to {most} processors, not {cpus}")
            }
            _ if let Some(lack) = self.lack() => lack,
            _ => return Ok(self),
        };
        Err(Error::Config(cause))
    }

    /// Why the machine does not allow a method that an option has chosen.
    fn lack(&self) -> Option<String> {
        self.options.iter().find_map(|(name, value)| {
            (self.engine).lack(self.engine.option(name)?, *value, &self.machine)
        })
    }

    /// Sets an option of the engine, which judges it on booting. The value is from 0 to 9,999.
    pub fn with_option(mut self, name: &str, value: u64) -> Result<Self, Error> {
        let name = name.to_ascii_uppercase();
        let cause = if !is_option_name(&name) {
            format!("{} has no option `{name}`", self.engine.name())
        } else if name == "CPUS" {
            "CPUS follows the number of processors, and cannot be set as an option".to_owned()
        } else if value > MAX_OPTION_VALUE.into() {
            format!("option {name} cannot be {value}: the most is {MAX_OPTION_VALUE}")
        } else {
            self.options.retain(|(earlier, _)| *earlier != name);
            self.options.push((name, value as u16));
            return self.checked();
        };
        Err(Error::Config(cause))
    }

    /// Turns the opening book off.
    pub fn without_book(self) -> Self {
        self.with_option("BOOK", 0).expect("the option is valid")
    }

    /// Seeds the choice among book moves. Engines have 10,000 seeds, so larger ones wrap.
    pub fn with_seed(self, seed: u64) -> Self {
        let seed = seed % u64::from(MAX_OPTION_VALUE + 1);
        self.with_option("SEED", seed).expect("the option is valid")
    }

    /// Boots this image instead of the engine's own.
    pub fn with_rom(mut self, rom: Rom) -> Self {
        self.rom = Some(Arc::new(rom));
        self
    }

    /// Boots the engine with the compiler's run-time checks, if it is guest Rust, or without. They
    /// cost simulated time, and change no search to a fixed depth or count of nodes.
    pub fn with_checks(mut self, checks: bool) -> Self {
        self.checks = checks && self.engine.can_be_checked();
        self
    }

    /// Gives up on a search or a perft that has run this long.
    pub fn with_limit(mut self, limit: Duration) -> Self {
        self.limit = Some(limit);
        self
    }

    /// The engine.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The machine.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The machine with its processors and changed parameters, as a table names it.
    pub fn machine_label(&self) -> String {
        self.machine.label(self.cpus)
    }

    /// What runs on what, for the heading of a result.
    pub fn title(&self) -> String {
        let kind = self.engine.is_built_in().then_some(" (a reconstruction)");
        let checks = self.checks.then_some(", with run-time checks");
        let [kind, checks] = [kind, checks].map(Option::unwrap_or_default);
        format!(
            "{}{kind} on {}{checks}",
            self.engine.label(),
            self.machine_label()
        )
    }

    /// The number of processors.
    pub fn cpus(&self) -> usize {
        self.cpus
    }

    /// The most processors that the engine can use on this machine.
    pub fn max_cpus(&self) -> usize {
        self.engine.max_cpus_on(&self.machine)
    }

    /// The value of one of the engine's own options: as it has been set, or else its default on
    /// this machine.
    pub fn value_of(&self, option: &EngineOption) -> u16 {
        let default = || self.engine.default_on(option, &self.machine);
        self.option(&option.name).unwrap_or_else(default)
    }

    /// Leaves an option at its default.
    pub fn without_option(mut self, name: &str) -> Self {
        self.options
            .retain(|(set, _)| !set.eq_ignore_ascii_case(name));
        self
    }

    /// The options that have been set, in order.
    pub fn options(&self) -> &[(String, u16)] {
        &self.options
    }

    /// The value of an option, if it has been set.
    pub fn option(&self, name: &str) -> Option<u16> {
        let (_, value) = self.options.iter().find(|(set, _)| set == name)?;
        Some(*value)
    }

    /// Whether the image has run-time checks.
    pub fn is_checked(&self) -> bool {
        self.checks
    }

    /// Compiles the engine afresh for this machine, with its checks if it has them.
    pub fn build(&self, optimise: bool) -> Result<Build, Error> {
        self.engine.build_for(&self.machine, optimise, self.checks)
    }

    /// Whether it has an image, or the source to make one from. If not, it must be
    /// [given one](Self::with_rom).
    pub fn can_boot(&self) -> bool {
        self.rom.is_some() || self.engine.has_image_for(&self.machine)
    }

    /// The image that a simulated machine boots. It is compiled when first wanted, unless it is in
    /// `roms/`. A change of a Cray's times needs no other image.
    pub fn rom(&self) -> Result<Arc<Rom>, Error> {
        match &self.rom {
            Some(rom) => Ok(Arc::clone(rom)),
            None => self.engine.rom_for(&self.machine, self.checks),
        }
    }

    /// The machine's time between looks at a search that is paced: at most a few milliseconds of
    /// the host's.
    pub fn slice(&self) -> Duration {
        match self.machine.family() {
            Some(Family::Nova) => Duration::from_millis(10),
            Some(Family::Cray) => Duration::from_micros(250),
            None => Duration::from_millis(1),
        }
    }

    pub(crate) fn limit(&self) -> Option<Duration> {
        self.limit
    }

    /// How long a search with no time limit of its own may run, unless a limit has been set.
    pub(crate) fn default_limit(&self) -> Duration {
        match self.machine.family() {
            Some(Family::Nova) => Duration::from_hours(24),
            _ => Duration::from_hours(1),
        }
    }

    /// How long a user's engine may be silent at the start of its work, unless a limit has been
    /// set. The default limit would take the host too long to find that it hangs.
    pub(crate) fn patience(&self) -> Option<Duration> {
        let patience = match self.engine.family() {
            Family::Nova => Duration::from_hours(1),
            Family::Cray => Duration::from_secs(20),
        };
        (!self.engine.is_built_in() && self.limit.is_none()).then_some(patience)
    }
}
