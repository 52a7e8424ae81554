//! One engine on one machine, over some of the positions.

use std::fmt::Write;
use std::time::Duration;

use derive_more::{Add, Sum};

use super::{Length, Node};
use crate::chess::{Phase, Position};
use crate::profile::Profiler;
use crate::{Config, Error, SearchOptions};

/// All that a search depends on, but for its position and the engine's image.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The engine, its options and the machine.
    pub config: Config,
    /// Whether the compiler's optimiser is on.
    pub is_optimised: bool,
    /// Where each search stops.
    pub length: Length,
    /// Whether its time is split among the groups of routines, which is slow.
    pub is_profiled: bool,
}

impl Setup {
    /// The command that makes such searches. It tells one setup from another.
    pub fn command(&self) -> String {
        let config = &self.config;
        let length = match self.length {
            Length::Nodes(nodes) => format!("--nodes {nodes}"),
            Length::Time(time) => format!("--time {}s", time.as_secs_f64()),
        };
        let mut command = format!(
            "ironmate {} {} --machine {} --cpus {} {length}",
            if self.is_profiled { "profile" } else { "bench" },
            config.engine().argument(),
            config.machine().name(),
            config.cpus(),
        );
        for change in config.machine().changes() {
            _ = write!(command, " --set {}={}", change.name, change.value);
        }
        for (name, value) in config.options() {
            _ = write!(command, " --option {name}={value}");
        }
        if !self.is_optimised {
            command += " --no-optimise";
        }
        command
    }
}

/// The counts of one search, or of several together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Add, Sum)]
#[non_exhaustive]
pub struct Totals {
    /// Legal moves made.
    pub nodes: u64,
    /// Static evaluations.
    pub leaves: u64,
    /// Moves generated.
    pub generated: u64,
    /// Instructions executed.
    pub instructions: u64,
    /// Those of them that were vector instructions.
    pub vector_instructions: u64,
    /// Elapsed simulated time.
    pub time: Duration,
}

impl Totals {
    /// The nodes, by one meaning of the word.
    pub fn count(&self, node: Node) -> u64 {
        match node {
            Node::Moves => self.nodes,
            Node::Leaves => self.leaves,
            Node::Generated => self.generated,
        }
    }

    /// One of the counts, for each simulated second.
    pub fn rate_of(&self, count: u64) -> f64 {
        count as f64 / self.time.as_secs_f64()
    }

    /// Legal moves made in a simulated second.
    pub fn nps(&self) -> f64 {
        self.rate_of(self.nodes)
    }
}

/// What one search did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Search {
    pub totals: Totals,
    /// The last depth finished.
    pub depth: u16,
    /// When each depth was finished, from one ply on.
    pub depth_times: Vec<Duration>,
    /// Nothing, unless the search was profiled.
    pub group_times: [Duration; 3],
}

impl Search {
    /// `config` is that of `setup`, with its image.
    pub fn make(config: &Config, setup: &Setup, position: &Position) -> Result<Self, Error> {
        let (mut session, limits) = (config.boot_at(position)?, setup.length.limits());
        let (result, group_times) = if setup.is_profiled {
            let mut profiler = Profiler::new(config)?;
            let options = SearchOptions::default();
            let result = session.search_observed(&limits, &options, &mut profiler)?;
            (result, profiler.group_times())
        } else {
            (session.search(&limits)?, Default::default())
        };
        let time_of = |depth| {
            let last = result.iterations.iter().rfind(|i| i.depth == depth)?;
            Some(last.usage?.time)
        };
        let usage = result.usage.unwrap_or_default();
        Ok(Self {
            totals: Totals {
                nodes: result.nodes,
                leaves: result.leaves,
                generated: result.generated,
                instructions: usage.instructions,
                vector_instructions: usage.vector_instructions,
                time: usage.time,
            },
            depth: result.depth,
            depth_times: (1..=result.depth).map_while(time_of).collect(),
            group_times,
        })
    }
}

/// The search of one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The position's index in the study.
    pub position: usize,
    /// Its stage of the game.
    pub phase: Phase,
    pub(super) search: Search,
}

impl Sample {
    /// Its counts.
    pub fn totals(&self) -> Totals {
        self.search.totals
    }
}

/// A search of each of some positions, on a fresh machine and without the book.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// What was run.
    pub setup: Setup,
    /// The fingerprint of the engine's image.
    pub image: String,
    /// The searches, in the order of the positions.
    pub samples: Vec<Sample>,
}

impl Run {
    /// The number of processors.
    pub fn cpus(&self) -> usize {
        self.setup.config.cpus()
    }

    /// The counts of all the searches.
    pub fn totals(&self) -> Totals {
        self.samples.iter().map(Sample::totals).sum()
    }

    /// All the nodes over all the time.
    pub fn nps(&self) -> f64 {
        self.totals().nps()
    }

    /// The rate in one stage of the game, with those of its slowest and fastest positions.
    pub fn rate_in(&self, phase: Phase, node: Node) -> Option<(f64, [f64; 2])> {
        let rate = |totals: Totals| totals.rate_of(totals.count(node));
        let samples = self.samples.iter().filter(|sample| sample.phase == phase);
        let totals = samples.map(Sample::totals);
        let spread = extremes(totals.clone().map(rate))?;
        Some((rate(totals.sum()), spread))
    }
}

/// The least and the greatest.
pub(super) fn extremes(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let pairs = values.into_iter().map(|value| [value; 2]);
    pairs.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
