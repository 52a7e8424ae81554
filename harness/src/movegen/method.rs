//! The ways to list moves and to detect attacks, as the engines' manifests declare them.

use itertools::Itertools;
use sim_cray::Feature;

use super::Added;
use crate::engine::{EngineOption, Methods};
use crate::{Config, Engine, Error, Machine};

/// What a method is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Job {
    /// Listing moves.
    Generator,
    /// Finding the pieces that attack a square.
    Detector,
}

impl Job {
    /// Both jobs.
    pub const ALL: [Self; 2] = [Self::Generator, Self::Detector];

    pub(super) fn declared_by(self, engine: &Engine) -> Option<&Methods> {
        match self {
            Self::Generator => engine.manifest().generators.as_ref(),
            Self::Detector => engine.manifest().detectors.as_ref(),
        }
    }

    /// An engine's methods, in the order of its manifest.
    pub fn methods_of(self, engine: &Engine) -> impl Iterator<Item = Method<'_>> {
        let manifest = engine.manifest();
        self.declared_by(engine)
            .into_iter()
            .flat_map(move |declared| {
                let option = (declared.option.as_ref()).and_then(|name| manifest.option(name));
                declared.methods.iter().map(move |entry| Method {
                    job: self,
                    name: &entry.name,
                    is_vector: entry.vector,
                    summary: &entry.summary,
                    origin: &entry.origin,
                    engine,
                    routine: &declared.routine,
                    multiplies: entry.multiplies,
                    choice: option.and_then(|option| Some((option, option.value_of(&entry.name)?))),
                    added: None,
                })
            })
    }

    /// Makes an engine use its method of this name, in either case.
    pub(crate) fn choose(self, name: &str, config: Config) -> Result<Config, Error> {
        let engine = config.engine().clone();
        let found = (self.methods_of(&engine)).find(|it| it.name.eq_ignore_ascii_case(name));
        let missing = || {
            let names = self.methods_of(&engine).map(|it| it.name).join(", ");
            let names = if names.is_empty() { "none" } else { &names };
            Error::Config(format!(
                "{} has no {self} `{name}`; it has {names}",
                engine.name()
            ))
        };
        found.ok_or_else(missing)?.apply_to(config)
    }

    /// The methods of every built-in engine.
    pub fn all_methods(self) -> impl Iterator<Item = Method<'static>> {
        (Engine::all().iter()).flat_map(move |engine| self.methods_of(engine))
    }

    /// The methods that [`Method::engine`] can choose among, with the scalar baseline first.
    pub fn methods(self) -> impl Iterator<Item = Method<'static>> {
        let engine = Method::engine();
        (self.all_methods()).filter(move |method| *method.engine == engine)
    }

    /// The built-in method of this name, in either case.
    pub fn method(self, name: &str) -> Result<Method<'static>, Error> {
        let found = (self.all_methods()).find(|method| method.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let names = self.all_methods().map(|method| method.name).join(", ");
            Error::Config(format!("unknown {self} `{name}`; they are {names}"))
        })
    }
}

/// A method that a machine cannot run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Unavailable {
    /// What it is for.
    pub job: Job,
    /// Its name.
    pub name: String,
    /// What it needs, and the machine lacks.
    pub feature: Feature,
}

impl Unavailable {
    pub(super) fn new(job: Job, name: &str, feature: Feature) -> Self {
        let name = name.to_owned();
        Self { job, name, feature }
    }

    /// The reason, as a clause.
    pub fn reason(&self) -> String {
        format!("it needs {}, {}", self.feature, self.feature.history())
    }

    /// The sentence that says so of these machines.
    pub fn on(&self, machines: &str) -> String {
        let (job, name) = (self.job, &self.name);
        format!(
            "The {job} {name} cannot run on {machines}: {}.",
            self.reason()
        )
    }
}

/// A move generator or an attack detector, borrowed from its engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method<'a> {
    /// What it is for.
    pub job: Job,
    /// The name that commands take.
    pub name: &'a str,
    /// Whether it uses the vector unit.
    pub is_vector: bool,
    /// How it works, in a line.
    pub summary: &'a str,
    /// How much of it is documented, and for which program.
    pub origin: &'a str,
    /// The engine that has it.
    pub engine: &'a Engine,
    /// The end of the path of the routine whose call is timed.
    pub(super) routine: &'a str,
    pub(super) multiplies: bool,
    /// The option that chooses it and the value that does, unless its engine has no other.
    pub(super) choice: Option<(&'a EngineOption, u16)>,
    /// If it is a user's, the build in which it stands in for that choice.
    pub(super) added: Option<&'a Added>,
}

impl Method<'_> {
    /// The first built-in engine that has a choice of generators.
    pub fn engine() -> Engine {
        let found = Job::Generator.all_methods().find(|m| m.choice.is_some());
        Engine::clone(found.expect("a built-in engine has a choice").engine)
    }

    /// The built-in `generators` and `detectors`, in the order in which they are compared. If a
    /// job has none named, it has them all.
    pub fn chosen(generators: &[Method], detectors: &[Method]) -> Vec<Method<'static>> {
        let chosen = |job: Job, named: &[Method]| -> Vec<_> {
            let is_wanted = |method: &Method<'static>| named.is_empty() || named.contains(method);
            job.all_methods().filter(is_wanted).collect()
        };
        let mut methods = chosen(Job::Generator, generators);
        methods.extend(chosen(Job::Detector, detectors));
        // With an engine's methods together, it is booted once for each position.
        methods.sort_by_key(|method| method.engine.name());
        methods
    }

    /// As [`Self::is_default_on`], on its engine's usual machine.
    pub fn is_default(&self) -> bool {
        self.is_default_on(self.engine.machine())
    }

    /// Whether its engine has a choice, and on `machine` takes this unless told otherwise.
    pub fn is_default_on(&self, machine: &Machine) -> bool {
        let is_usual = |(option, value)| value == self.engine.default_on(option, machine);
        !self.is_added() && self.choice.is_some_and(is_usual)
    }

    /// Why `machine` cannot run it, if it lacks an instruction.
    pub fn unavailable_on(&self, machine: &Machine) -> Option<Unavailable> {
        let declared = self
            .job
            .declared_by(self.engine)
            .filter(|_| !self.is_added())?;
        let entry = declared
            .methods
            .iter()
            .find(|entry| entry.name == self.name)?;
        Some(Unavailable::new(
            self.job,
            self.name,
            entry.lacking_on(machine)?,
        ))
    }

    /// Whether it is a user's.
    pub fn is_added(&self) -> bool {
        self.added.is_some()
    }

    /// The method of the same name that a user's engine has, if this one is built in. So a copy of
    /// an engine takes the flags that the original does.
    pub fn namesake_in<'e>(&self, engine: &'e Engine) -> Option<Method<'e>> {
        let is_copy = self.engine.is_built_in() && !self.is_added() && !engine.is_built_in();
        (self.job.methods_of(engine)).find(|own| is_copy && own.name == self.name)
    }

    /// Makes its engine use it.
    pub fn apply_to(&self, mut config: Config) -> Result<Config, Error> {
        if let Some(own) = self.namesake_in(&config.engine().clone()) {
            return own.apply_to(config);
        }
        if config.engine() != self.engine {
            let (engine, owner) = (config.engine().name(), self.engine.name());
            let (job, name) = (self.job, self.name);
            let cause = format!("{engine} has no {job} `{name}`: only {owner} has");
            return Err(Error::Config(cause));
        }
        if let Some(added) = self.added {
            config = config.with_rom(added.build.rom.clone());
        }
        match self.choice {
            Some((option, value)) => config.with_option(&option.name, value.into()),
            None => Ok(config),
        }
    }

    /// `config` if that is for its engine, and otherwise its engine on the same machine.
    pub(super) fn config_like(&self, config: &Config) -> Result<Config, Error> {
        match config.engine() == self.engine {
            true => Ok(config.clone()),
            false => Config::new(self.engine).with_machine(config.machine().clone()),
        }
    }
}
