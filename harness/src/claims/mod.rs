//! Documented performance figures, and the experiments that test them.
//!
//! A [`Study`] turns [`Claim`]s into runs, and gives a [`Finding`] on each. The built-in claims
//! are in `src/data/claims.json`.

mod design;
mod evidence;
mod file;
mod inputs;
mod length;
pub mod report;
mod run;
mod study;
mod verdict;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::{Config, Engine, Error, Machine};
pub use evidence::{Budget, Effect, Evidence, Reading, Sensitivity};
pub use file::{MAX_FILE_BYTES, from_bytes, from_bytes_with};
pub use inputs::{ESTIMATED_FACTOR, RECALLED_FACTOR};
pub use length::{FEWEST_NODES, Length, SETTLED_WITHIN, Settling, TOURNAMENT_MOVE};
pub use run::{Run, Sample, Totals};
pub use study::{Finding, Results, SpeedUp, Study};
pub use verdict::{Attainable, HEADROOM, Judgement, TOLERANCE, Verdict};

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
    subject: Option<Engine>,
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
    /// The figure as numbers, if it is one node rate.
    pub rate: Option<Rate>,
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
    /// The seconds.
    #[serde(deserialize_with = "file::number")]
    pub seconds: f64,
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
    fn parts(self) -> [f64; 3] {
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
        static CLAIMS: LazyLock<Vec<Claim>> = LazyLock::new(|| {
            from_bytes("claims.json", include_bytes!("../data/claims.json"))
                .expect("the built-in claims are well formed")
        });
        &CLAIMS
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

    /// Nodes a second, if the figure is a rate.
    pub fn nps(&self) -> Option<f64> {
        self.rate.map(|rate| rate.nodes / rate.seconds)
    }

    /// The instructions that the figure allows a node, if it is compared across machines.
    pub fn instructions_per_node(&self) -> Option<f64> {
        Some(self.mips? * 1e6 / self.nps()?)
    }

    /// Gives an engine the claim's options, which it judges when it boots.
    fn with_options(&self, config: Config) -> Result<Config, Error> {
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
