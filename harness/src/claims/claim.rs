//! A published figure, as a file of claims states it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::file;
use crate::{Config, Engine, Error, Machine};

/// A figure as it was published.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a claim in braces")]
#[non_exhaustive]
pub struct Claim {
    /// A short name, such as `O1`.
    pub id: String,
    /// The program that it was made for.
    pub program: String,
    /// The name or the path of a reconstruction of that program, if there is one.
    pub engine: Option<String>,
    /// The engine that `engine` names.
    #[serde(skip)]
    pub(super) subject: Option<Engine>,
    /// The year of the figure.
    #[serde(deserialize_with = "file::number")]
    pub year: u16,
    /// The machine that it was made for.
    pub machine: String,
    /// Our nearest model of that machine, if there is one.
    pub model: Option<String>,
    /// Parameters in which the machine is known to differ from the model. They are never varied.
    #[serde(default, deserialize_with = "file::settings")]
    pub set: BTreeMap<String, String>,
    /// The engine's options that make it the program as documented.
    #[serde(default, deserialize_with = "file::settings")]
    pub options: BTreeMap<String, String>,
    /// Millions of instructions a second, for a machine that has no model. `model` is then only a
    /// stand-in, and the claim is compared across machines, by instructions a node.
    #[serde(default, deserialize_with = "file::number")]
    pub mips: Option<f64>,
    /// The processors in use, if the source says.
    #[serde(default, deserialize_with = "file::number")]
    pub processors: Option<usize>,
    /// The figure, in words.
    pub figure: String,
    /// The figure as numbers, if it is a node rate.
    pub rate: Option<Rate>,
    /// What the rate counts, if the source says.
    pub node: Option<Node>,
    /// The figure as numbers, if it is a depth of search.
    pub depth: Option<Depth>,
    /// The figure as numbers, if it is a split of the search's time.
    pub shares: Option<Shares>,
    /// Where it was read, and what that cites.
    pub source: String,
    /// The address of the source.
    pub url: Option<String>,
    /// What a reader should know before citing the result.
    pub note: Option<String>,
}

/// So many nodes in so many seconds.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "`nodes` and `seconds` in braces")]
pub struct Rate {
    /// The nodes.
    #[serde(deserialize_with = "file::number")]
    pub nodes: f64,
    /// The most nodes, if the source gives a range.
    #[serde(default, deserialize_with = "file::number")]
    pub up_to: Option<f64>,
    /// The seconds.
    #[serde(deserialize_with = "file::number")]
    pub seconds: f64,
}

impl Rate {
    /// The fewest and the most nodes a second.
    pub fn ends(self) -> [f64; 2] {
        [self.nodes, self.up_to.unwrap_or(self.nodes)].map(|nodes| nodes / self.seconds)
    }
}

/// What a program may have counted as a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Node {
    /// Each legal move that the search makes.
    Moves,
    /// Each position that it scores.
    Leaves,
    /// Each move that it generates.
    Generated,
}

impl Node {
    /// The usual meanings of the word, which are the readings of a source that gives none.
    pub const USUAL: [Self; 2] = [Self::Moves, Self::Leaves];
}

/// So many plies of full-width search, finished in so many seconds.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "`plies` and `seconds` in braces")]
pub struct Depth {
    /// The plies.
    #[serde(deserialize_with = "file::number")]
    pub plies: f64,
    /// The most plies, if the source gives a range.
    #[serde(default, deserialize_with = "file::number")]
    pub up_to: Option<f64>,
    /// The seconds.
    #[serde(deserialize_with = "file::number")]
    pub seconds: f64,
}

impl Depth {
    /// The fewest and the most plies.
    pub fn ends(self) -> [f64; 2] {
        [self.plies, self.up_to.unwrap_or(self.plies)]
    }
}

/// The time of each [`Group`](crate::profile::Group) of routines, in proportion.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "`generation`, `bookkeeping` and `evaluation` in braces"
)]
pub struct Shares {
    /// Move generation and attack detection.
    #[serde(deserialize_with = "file::number")]
    pub generation: f64,
    /// All else.
    #[serde(deserialize_with = "file::number")]
    pub bookkeeping: f64,
    /// Evaluation.
    #[serde(deserialize_with = "file::number")]
    pub evaluation: f64,
}

impl Shares {
    pub(super) fn parts(self) -> [f64; 3] {
        [self.generation, self.bookkeeping, self.evaluation]
    }

    /// As fractions of the whole, in the order of [`Group::ALL`](crate::profile::Group::ALL).
    pub fn fractions(self) -> [f64; 3] {
        let whole: f64 = self.parts().iter().sum();
        self.parts().map(|part| part / whole)
    }
}

impl Claim {
    /// Every documented figure.
    pub fn all() -> &'static [Claim] {
        static CLAIMS: LazyLock<Vec<Claim>> = LazyLock::new(|| Claim::all_among(Engine::all()));
        &CLAIMS
    }

    /// The same, with each reconstruction taken from `engines`.
    pub(super) fn all_among(engines: &[Engine]) -> Vec<Claim> {
        let bytes = include_bytes!("../data/claims.json");
        file::from_bytes_among(engines, "claims.json", bytes)
            .expect("the built-in claims are well formed")
    }

    /// The rates documented for this engine on this many processors, the earliest first.
    pub fn rates_for(config: &Config) -> impl Iterator<Item = &'static Claim> {
        Self::all().iter().filter(|claim| {
            claim.rate.is_some()
                && config.engine().is_built_in()
                && claim.engine.as_deref() == Some(config.engine().name())
                && claim.processors.is_none_or(|count| count == config.cpus())
        })
    }

    /// Our model of the machine that the figure was made for, unless it has none but a stand-in.
    pub fn own_machine(&self) -> Option<Machine> {
        let mut machine =
            Machine::named(self.model.as_ref().filter(|_| self.mips.is_none())?).ok()?;
        for (name, value) in &self.set {
            machine.set(name, value).ok()?;
        }
        Some(machine)
    }

    /// Whether the figure was made for this machine, with these parameters.
    pub fn is_for(&self, machine: &Machine) -> bool {
        (self.own_machine())
            .is_some_and(|own| own.base() == machine.base() && own.changes().eq(machine.changes()))
    }

    /// Nodes a second, if the figure is a rate. Of a range, it is the middle.
    pub fn nps(&self) -> Option<f64> {
        (self.rate.map(Rate::ends)).map(|[least, most]| least.midpoint(most))
    }

    /// The instructions that the figure allows a node, if it is compared across machines.
    pub fn instructions_per_node(&self) -> Option<f64> {
        Some(self.mips? * 1e6 / self.nps()?)
    }

    /// Gives an engine the claim's options, which it judges when it boots.
    pub(super) fn with_options(&self, config: Config) -> Result<Config, Error> {
        self.options
            .iter()
            .try_fold(config, |config, (name, value)| {
                let cause = |_| Error::Config(format!("option {name} takes a whole number"));
                config.with_option(name, value.parse().map_err(cause)?)
            })
    }

    /// Whether this is its id, in either case.
    pub fn is_called(&self, id: &str) -> bool {
        self.id.to_lowercase() == id.trim().to_lowercase()
    }
}
