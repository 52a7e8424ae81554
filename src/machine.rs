//! The machines that an engine can run on, under one set of names.

use std::fmt;

use serde::Serialize;

use crate::Error;

/// Machines with one instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Family {
    /// The Data General Novas.
    Nova,
    /// The Cray X-MPs.
    Cray,
}

impl Family {
    /// The SuperNOVA, or the X-MP/48.
    pub fn default_machine(self) -> Machine {
        match self {
            Self::Nova => Machine::Nova(sim_nova::Model::default()),
            Self::Cray => Machine::Cray(sim_cray::Model::default()),
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Nova => "Nova",
            Self::Cray => "Cray X-MP",
        })
    }
}

/// A machine model with its parameters, or the host itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Machine {
    /// A simulated Nova, or a network of them.
    Nova(sim_nova::Model),
    /// A simulated X-MP.
    Cray(sim_cray::Model),
    /// The same engine source, built by rustc.
    Native,
}

/// One figure of a machine model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Parameter {
    /// The name that [`Machine::set`] takes.
    pub name: String,
    /// The figure, as [`Machine::set`] takes it.
    pub value: String,
    /// What it counts.
    pub unit: String,
    /// `sourced`, `recalled` or `estimated`.
    pub origin: String,
    /// Where it comes from.
    pub note: String,
}

/// The simulators share no code, but their parameters have the same shape.
macro_rules! parameters_of {
    ($model:expr) => {
        ($model.parameters().iter())
            .map(|parameter| Parameter {
                name: parameter.name.to_string(),
                value: parameter.value.to_string(),
                unit: parameter.unit.to_string(),
                origin: parameter.origin.to_string(),
                note: parameter.note.to_string(),
            })
            .collect()
    };
}

impl Machine {
    /// Every machine, with its usual parameters.
    pub fn all() -> Vec<Self> {
        let novas = sim_nova::Model::all().into_iter().map(Self::Nova);
        let crays = sim_cray::Model::all().into_iter().map(Self::Cray);
        novas.chain(crays).chain([Self::Native]).collect()
    }

    /// The machine of this name, in either case.
    pub fn named(name: &str) -> Result<Self, Error> {
        let mut all = Self::all().into_iter();
        all.find(|machine| machine.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let names: Vec<_> = Self::all().iter().map(Self::name).collect();
                let names = names.join(", ");
                Error::Config(format!(
                    "unknown machine `{name}`; the machines are {names}"
                ))
            })
    }

    /// The name that commands take.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Nova(model) => model.name(),
            Self::Cray(model) => model.name(),
            Self::Native => "native",
        }
    }

    /// The machine, in a line.
    pub fn description(&self) -> &'static str {
        match self {
            Self::Nova(model) => model.description(),
            Self::Cray(model) => model.description(),
            Self::Native => "This computer, running the same engine source as rustc builds it",
        }
    }

    /// Its instruction set, unless it is the host.
    pub fn family(&self) -> Option<Family> {
        match self {
            Self::Nova(_) => Some(Family::Nova),
            Self::Cray(_) => Some(Family::Cray),
            Self::Native => None,
        }
    }

    /// Every figure of the model, with its origin.
    pub fn parameters(&self) -> Vec<Parameter> {
        match self {
            Self::Nova(model) => parameters_of!(model),
            Self::Cray(model) => parameters_of!(model),
            Self::Native => Vec::new(),
        }
    }

    /// The parameters that have been changed from the model's own.
    pub fn changes(&self) -> impl Iterator<Item = Parameter> {
        let usual = Self::named(self.name()).map_or(Vec::new(), |usual| usual.parameters());
        (self.parameters().into_iter().zip(usual))
            .filter_map(|(now, usual)| (now.value != usual.value).then_some(now))
    }

    /// The name, with the processors and any changes: `xmp48 x4, banks=16`.
    pub fn label(&self, cpus: usize) -> String {
        let count = (cpus > 1).then(|| format!(" x{cpus}"));
        let changes = (self.changes()).map(|change| format!(", {}={}", change.name, change.value));
        let name = self.name().to_owned();
        [name].into_iter().chain(count).chain(changes).collect()
    }

    /// Changes one parameter.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let outcome = match self {
            Self::Nova(model) => model.set(name, value).map_err(|error| error.to_string()),
            Self::Cray(model) => model.set(name, value).map_err(|error| error.to_string()),
            Self::Native => Err("it has no parameters".to_owned()),
        };
        outcome.map_err(|cause| Error::Config(format!("{}: {cause}", self.name())))
    }
}
