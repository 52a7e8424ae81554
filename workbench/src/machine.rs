//! The machines that an engine can run on, under one set of names.

use itertools::Itertools;
use sim_core::{Family, Model, Parameter, ParameterError};

/// A machine model with its parameters, or the host itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Machine {
    /// A simulated Nova, or a network of them.
    Nova(sim_nova::Model),
    /// A simulated Cray.
    Cray(sim_cray::Model),
    /// The same engine source, built by rustc.
    Native,
}

/// Why a machine cannot be found or changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MachineError {
    /// No machine has this name.
    #[error("unknown machine `{0}`; the machines are {names}", names = names())]
    UnknownName(String),
    /// The named model refused a parameter or its value.
    #[error("{0}: {1}")]
    Parameter(String, Box<ParameterError>),
    /// A parameter was given for the host.
    #[error("native: it has no parameters")]
    Native,
    /// A machine of the user's own cannot be called this.
    #[error(
        "a machine's name must be one line of 1 to {LONGEST_NAME} characters, and none of ours"
    )]
    BadName,
}

/// A name has to fit the heading of a table.
const LONGEST_NAME: usize = 40;

fn names() -> String {
    Machine::all().iter().map(Machine::name).join(", ")
}

/// The family's usual machine: the SuperNOVA, or the X-MP/48.
impl From<Family> for Machine {
    fn from(family: Family) -> Self {
        match family {
            Family::Nova => Self::Nova(sim_nova::Model::default()),
            Family::Cray => Self::Cray(sim_cray::Model::default()),
        }
    }
}

impl Machine {
    /// Every machine, with its usual parameters.
    pub fn all() -> Vec<Self> {
        let novas = sim_nova::Model::all().into_iter().map(Self::Nova);
        let crays = sim_cray::Model::all().into_iter().map(Self::Cray);
        novas.chain(crays).chain([Self::Native]).collect()
    }

    /// The machine of this name, in either case.
    pub fn named(name: &str) -> Result<Self, MachineError> {
        let mut all = Self::all().into_iter();
        all.find(|machine| machine.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| MachineError::UnknownName(name.to_owned()))
    }

    fn model(&self) -> Option<&Model> {
        match self {
            Self::Nova(model) => Some(model),
            Self::Cray(model) => Some(model),
            Self::Native => None,
        }
    }

    /// The name that results give it. That of a machine of the user's own is any line of text.
    pub fn name(&self) -> &str {
        self.model().map_or("native", Model::name)
    }

    /// The name of the model of ours that it starts from, which [`Self::named`] takes.
    pub fn base(&self) -> &'static str {
        self.model().map_or("native", Model::base)
    }

    /// Whether it has a name of the user's.
    pub fn is_own(&self) -> bool {
        self.name() != self.base()
    }

    /// Makes it a machine of the user's own.
    pub fn rename(&mut self, name: &str, description: &str) -> Result<(), MachineError> {
        let is_line = !name.trim().is_empty() && !name.contains(char::is_control);
        if !is_line || name.chars().count() > LONGEST_NAME || Self::named(name).is_ok() {
            return Err(MachineError::BadName);
        }
        match self {
            Self::Nova(model) => model.rename(name.into(), description.into()),
            Self::Cray(model) => model.rename(name.into(), description.into()),
            Self::Native => return Err(MachineError::Native),
        }
        Ok(())
    }

    /// The machine, in a line.
    pub fn description(&self) -> &str {
        let native = "This computer, running the same engine source as rustc builds it";
        self.model().map_or(native, Model::description)
    }

    /// Its instruction set, unless it is the host.
    pub fn family(&self) -> Option<Family> {
        self.model().map(Model::family)
    }

    /// Every figure of the model, with its origin.
    pub fn parameters(&self) -> &[Parameter] {
        self.model().map_or(&[], Model::parameters)
    }

    /// Its base, with none of its parameters changed.
    pub fn unchanged(&self) -> Self {
        Self::named(self.base()).expect("every model has its name")
    }

    /// The parameters that have been changed from those of its base.
    pub fn changes(&self) -> impl Iterator<Item = &Parameter> {
        let usual = self.unchanged().parameters().to_vec();
        (self.parameters().iter().zip(usual))
            .filter_map(|(now, usual)| (now.value != usual.value).then_some(now))
    }

    /// The name, with the processors and any changes: `xmp48 x4, banks=16`, or for a machine of
    /// the user's own `mine x4 (xmp48, banks=16)`.
    pub fn label(&self, cpus: usize) -> String {
        let count = (cpus > 1).then(|| format!(" x{cpus}")).unwrap_or_default();
        let changes = (self.changes()).map(|change| format!(", {}={}", change.name, change.value));
        let (name, changes) = (self.name(), String::from_iter(changes));
        match self.is_own() {
            true => format!("{name}{count} ({}{changes})", self.base()),
            false => format!("{name}{count}{changes}"),
        }
    }

    /// Changes one parameter.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), MachineError> {
        let outcome = match self {
            Self::Nova(model) => model.set(name, value),
            Self::Cray(model) => model.set(name, value),
            Self::Native => return Err(MachineError::Native),
        };
        outcome.map_err(|cause| MachineError::Parameter(self.name().to_owned(), cause.into()))
    }
}
