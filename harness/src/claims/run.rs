//! One engine on one machine, over all the positions.

use std::time::Duration;

use derive_more::{Add, Sum};

use super::Length;
use crate::chess::{Phase, Position};
use crate::profile::Profiler;
use crate::{Config, Error, SearchOptions, Usage};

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
    /// What the machine spent.
    pub usage: Usage,
}

impl Totals {
    /// One of the counts, for each simulated second.
    pub fn rate_of(&self, count: u64) -> f64 {
        count as f64 / self.usage.time.as_secs_f64()
    }

    /// Legal moves made in a simulated second.
    pub fn nps(&self) -> f64 {
        self.rate_of(self.nodes)
    }
}

/// The search of one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The position's stage of the game.
    pub phase: Phase,
    /// Its counts.
    pub totals: Totals,
    /// When each depth was finished, from one ply on.
    pub(super) depth_times: Vec<Duration>,
    /// Nothing, unless the search was profiled.
    group_times: [Duration; 3],
}

impl Sample {
    pub(super) fn measure(
        config: &Config,
        position: &Position,
        length: Length,
        is_profiled: bool,
    ) -> Result<Self, Error> {
        let mut session = config.boot_at(position)?;
        let (result, group_times) = if is_profiled {
            let mut profiler = Profiler::new(config)?;
            let options = SearchOptions::default();
            let result = session.search_observed(&length.limits(), &options, &mut profiler)?;
            (result, profiler.group_times())
        } else {
            (session.search(&length.limits())?, Default::default())
        };
        let time_of = |depth| {
            let last = result.iterations.iter().rfind(|i| i.depth == depth)?;
            Some(last.usage?.time)
        };
        Ok(Self {
            phase: Phase::of(position),
            totals: Totals {
                nodes: result.nodes,
                leaves: result.leaves,
                generated: result.generated,
                usage: result.usage.unwrap_or_default(),
            },
            depth_times: (1..=result.depth).map_while(time_of).collect(),
            group_times,
        })
    }
}

/// A search of each position, on a fresh machine and without the book.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// What was run.
    pub config: Config,
    /// Whether the compiler's optimiser was on.
    pub is_optimised: bool,
    /// Where each search stopped.
    pub length: Length,
    /// The searches, in the order of the positions.
    pub samples: Vec<Sample>,
}

impl Run {
    /// The counts of all the searches.
    pub fn totals(&self) -> Totals {
        self.samples.iter().map(|sample| sample.totals).sum()
    }

    /// All the nodes over all the time.
    pub fn nps(&self) -> f64 {
        self.totals().nps()
    }

    /// All the instructions over all the nodes.
    pub fn instructions_per_node(&self) -> f64 {
        let totals = self.totals();
        totals.usage.instructions as f64 / totals.nodes as f64
    }

    /// The rate in one stage of the game, with those of its slowest and fastest positions.
    pub fn nps_in(&self, phase: Phase) -> Option<(f64, [f64; 2])> {
        let samples = self.samples.iter().filter(|sample| sample.phase == phase);
        let totals = samples.map(|sample| sample.totals);
        let spread = extremes(totals.clone().map(|totals| totals.nps()))?;
        Some((totals.sum::<Totals>().nps(), spread))
    }

    pub(super) fn shares(&self) -> [f64; 3] {
        let times = [0, 1, 2]
            .map(|group| -> Duration { self.samples.iter().map(|s| s.group_times[group]).sum() });
        times.map(|time| time.div_duration_f64(times.iter().sum()))
    }
}

/// The least and the greatest.
pub(super) fn extremes(values: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    (values.map(|value| [value; 2])).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
