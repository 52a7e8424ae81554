//! The form of an `engine.toml`. `docs/protocol.md` describes each key.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use sim_cray::Feature;

use super::Dialogue;
use super::line::LineLayout;
use crate::{Machine, parse_time};

/// The protocol's numbers have four digits.
pub(crate) const MAX_OPTION_VALUE: u16 = 9_999;

/// Whether the protocol's `SET` can carry this name.
pub(crate) fn is_option_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
    (1..=8).contains(&name.len()) && name.bytes().all(is_allowed)
}

/// All that the harness knows of an engine.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    pub version: u32,
    pub name: String,
    pub title: String,
    /// A model's name, or the path of a machine's file.
    #[serde(rename = "machine")]
    pub machine_name: String,
    #[serde(skip, default = "unresolved")]
    pub machine: Machine,
    #[serde(default = "one")]
    pub processors: usize,
    #[serde(default)]
    pub entry: String,
    /// The file of a program that is not a crate, and so has no `entry`.
    pub program: Option<String>,
    /// The files that such a program may open.
    #[serde(default)]
    pub files: Vec<String>,
    pub dialogue: Option<Dialogue>,
    /// The greatest value of `HASH`, which is its default, if there is a transposition table.
    pub hash_bits: Option<u16>,
    #[serde(default)]
    pub options: Vec<EngineOption>,
    /// The documented methods that the engine has besides its usual ones.
    #[serde(default)]
    pub readings: Vec<Alternative>,
    /// What else the description would have allowed, where the engine's author had to choose.
    #[serde(default)]
    pub choices: Vec<Alternative>,
    #[serde(default)]
    pub bench: Bench,
    #[serde(default)]
    pub routines: Routines,
    pub generators: Option<Methods>,
    pub detectors: Option<Methods>,
    pub current_line: Option<LineLayout>,
    /// The file of each `Generated` table, by the name of its `static`.
    #[serde(default)]
    pub tables: BTreeMap<String, String>,
}

impl Manifest {
    /// What is assumed of a program that has no manifest. It judges `CPUS` for itself.
    pub fn of_program(name: String, title: String, machine: Machine) -> Self {
        Self {
            version: 1,
            name,
            title,
            machine_name: String::new(),
            machine,
            processors: 8,
            entry: "program::main".into(),
            program: None,
            files: Vec::new(),
            dialogue: None,
            hash_bits: None,
            options: Vec::new(),
            readings: Vec::new(),
            choices: Vec::new(),
            bench: Bench::default(),
            routines: Routines::default(),
            generators: None,
            detectors: None,
            current_line: None,
            tables: BTreeMap::new(),
        }
    }

    /// The name of the crate that is rooted at `src/lib.rs`.
    pub fn crate_name(&self) -> &str {
        self.entry.split("::").next().unwrap_or_default()
    }

    /// The engine's own option of this name, in either case.
    pub fn option(&self, name: &str) -> Option<&EngineOption> {
        (self.options.iter()).find(|option| option.name.eq_ignore_ascii_case(name))
    }
}

/// An option that `SET` takes.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EngineOption {
    /// Its name, in capitals.
    pub name: String,
    /// What its values mean.
    pub kind: OptionKind,
    /// Its value until it is set.
    #[serde(default)]
    pub default: u16,
}

/// The values of an [`EngineOption`].
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OptionKind {
    /// 0 for off and 1 for on.
    Switch,
    /// A number from 0 to this.
    Max(u16),
    /// The index of one of these names.
    Choices(Vec<String>),
}

impl EngineOption {
    /// Its greatest value.
    pub fn max(&self) -> u16 {
        match &self.kind {
            OptionKind::Switch => 1,
            OptionKind::Max(max) => *max,
            OptionKind::Choices(choices) => choices.len().saturating_sub(1) as u16,
        }
    }

    /// The value that stands for the choice of this name, in either case.
    pub fn value_of(&self, name: &str) -> Option<u16> {
        let OptionKind::Choices(choices) = &self.kind else {
            return None;
        };
        let index = choices.iter().position(|c| c.eq_ignore_ascii_case(name))?;
        Some(index as u16)
    }
}

/// Another way in which the engine can do something, for `claims` to try.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Alternative {
    /// What it is a way to do. Alternatives with one subject exclude each other.
    pub subject: String,
    /// The engine's usual way, in words.
    pub usual: String,
    /// This way, in words.
    pub other: String,
    /// The options that choose it.
    pub set: BTreeMap<String, u16>,
    /// It is not tried for a claim of an earlier year.
    pub since: Option<u16>,
    /// Whether it makes a difference only on several processors.
    #[serde(default)]
    pub parallel: bool,
}

/// How `bench` runs an engine unless told otherwise.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bench {
    /// The numbers of processors. With none, `bench` runs it only when it is named.
    pub processors: Vec<usize>,
    /// The simulated time for each position, which `profile` takes too.
    #[serde(deserialize_with = "time")]
    pub time: Duration,
}

impl Default for Bench {
    fn default() -> Self {
        Self {
            processors: vec![1],
            time: Duration::from_secs(1),
        }
    }
}

/// The groups of routines that `profile` and `movegen` report.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Routines {
    pub generation: RoutineSet,
    pub evaluation: RoutineSet,
    /// The routines that every generator runs.
    pub shared: RoutineSet,
    /// The routines that turn sets of squares into a list of moves.
    pub listing: RoutineSet,
}

impl Routines {
    /// The strings of each set.
    pub fn sets(&self) -> impl Iterator<Item = &[String]> {
        let sets = [
            &self.generation,
            &self.evaluation,
            &self.shared,
            &self.listing,
        ];
        sets.into_iter().map(|set| &set.0[..])
    }
}

/// The routines whose Rust paths contain any of these strings.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(crate) struct RoutineSet(Vec<String>);

impl RoutineSet {
    pub fn contains(&self, path: &str) -> bool {
        self.0.iter().any(|part| path.contains(part))
    }
}

/// An engine's move generators, or its attack detectors.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Methods {
    /// The end of the path of the routine whose call is timed.
    pub routine: String,
    /// The option whose choices are the methods' names, unless there is only one method.
    pub option: Option<String>,
    /// The method that is the default on a machine which lacks what the usual one needs.
    pub fallback: Option<String>,
    pub methods: Vec<MethodEntry>,
    pub slot: Option<Slot>,
}

/// How the engine is built with a user's method in place of one of its own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Slot {
    /// The name of the method that gives way.
    pub method: String,
    /// The file that holds that method.
    pub replaces: String,
    /// The file that is compiled instead, and calls the crate `added`.
    pub adapter: String,
    /// A sentence for reports, on what the adapter costs.
    pub cost: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MethodEntry {
    pub name: String,
    #[serde(default)]
    pub vector: bool,
    /// Whether to count the clocks of 64-bit multiplications, which takes a fresh compile.
    #[serde(default)]
    pub multiplies: bool,
    /// It is not offered on a Cray that lacks one of these.
    #[serde(default)]
    pub needs: Vec<Need>,
    pub summary: String,
    pub origin: String,
}

/// An instruction that not every Cray has, and that guest Rust can use.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Need {
    Gather,
    Compress,
    Population,
}

impl From<Need> for Feature {
    fn from(need: Need) -> Self {
        match need {
            Need::Gather => Self::Gather,
            Need::Compress => Self::Compress,
            Need::Population => Self::VectorPopulation,
        }
    }
}

fn one() -> usize {
    1
}

fn unresolved() -> Machine {
    Machine::Native
}

fn time<'de, D: Deserializer<'de>>(input: D) -> Result<Duration, D::Error> {
    parse_time(&String::deserialize(input)?).map_err(D::Error::custom)
}
