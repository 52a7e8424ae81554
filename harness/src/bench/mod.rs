//! Measuring node rates.

mod report;

use std::time::Duration;

use itertools::Itertools;

use crate::chess::Collection;
use crate::claims::Claim;
use crate::{Config, Engine, Error, Executor, Limits, Usage};
pub use report::report;

/// The engines of the standard benchmark.
pub fn standard_engines() -> impl Iterator<Item = Engine> {
    let engines = Engine::all().iter();
    engines
        .filter(|engine| !engine.manifest().bench.processors.is_empty())
        .cloned()
}

/// The numbers of processors that an engine is measured on unless told otherwise. A count that
/// takes all that it can use of its usual machine, or more than this one has, takes all of this one.
pub fn standard_cpus(config: &Config) -> Vec<usize> {
    let (engine, most) = (config.engine(), config.max_cpus());
    let here = |&count: &usize| match count > 1 && count == engine.max_cpus() {
        true => most,
        false => count.min(most),
    };
    match &engine.manifest().bench.processors[..] {
        [] => vec![1],
        counts => counts.iter().map(here).unique().collect(),
    }
}

/// The same on the machine that the engine's documented rate was made for, if that is another.
pub fn on_documented_machine(config: &Config) -> Option<Config> {
    let claim = Claim::rates_for(config).next()?;
    let machine = claim
        .own_machine()
        .filter(|_| !claim.is_for(config.machine()))?;
    config.clone().with_machine(machine).ok()
}

/// The totals of one engine on one machine over some positions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// What was run.
    pub config: Config,
    /// The limits of each search.
    pub limits: Limits,
    /// Legal moves made.
    pub nodes: u64,
    /// Static evaluations.
    pub leaves: u64,
    /// Moves generated.
    pub generated: u64,
    /// What the searches spent, on a simulator.
    pub usage: Option<Usage>,
    /// What they cost the host, summed over its threads. Nothing else here depends on the host.
    pub host_time: Duration,
}

impl Run {
    /// Searches each position on a fresh machine, without the book. With no limits, each gets a
    /// fixed time that suits the engine.
    pub fn measure(
        config: &Config,
        positions: &Collection,
        limits: Option<Limits>,
        executor: impl Executor,
    ) -> Result<Self, Error> {
        let config = config.clone().without_book();
        let limits = limits.unwrap_or(Limits::time(match config.machine().family() {
            Some(_) => config.engine().manifest().bench.time,
            None => Duration::from_millis(250),
        }));
        let searches = executor.map(positions.records(), |record| {
            let mut session = config.boot_at(&record.position)?;
            let (result, time) = executor.time(|| session.search(&limits));
            Ok::<_, Error>((result?, time))
        })?;
        let results = || searches.iter().map(|(result, _)| result);
        Ok(Self {
            config,
            limits,
            nodes: results().map(|result| result.nodes).sum(),
            leaves: results().map(|result| result.leaves).sum(),
            generated: results().map(|result| result.generated).sum(),
            usage: (results().filter_map(|result| result.usage)).reduce(|sum, more| sum + more),
            host_time: searches.iter().map(|&(_, time)| time).sum(),
        })
    }

    /// Nodes in a simulated second.
    pub fn nps(&self) -> Option<f64> {
        ratio(self.nodes as f64, self.usage?.time.as_secs_f64())
    }

    /// Instructions executed for each node.
    pub fn instructions_per_node(&self) -> Option<f64> {
        ratio(self.usage?.instructions as f64, self.nodes as f64)
    }

    /// Nodes in a second of one host thread.
    pub fn host_nps(&self) -> Option<f64> {
        ratio(self.nodes as f64, self.host_time.as_secs_f64())
    }

    /// The simulator's speed on one host thread, as a multiple of the real machine's.
    pub fn host_speed(&self) -> Option<f64> {
        ratio(self.usage?.time.as_secs_f64(), self.host_time.as_secs_f64())
    }
}

fn ratio(numerator: f64, denominator: f64) -> Option<f64> {
    (denominator > 0.0).then(|| numerator / denominator)
}
