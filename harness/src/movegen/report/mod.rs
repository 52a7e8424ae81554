//! All that `ironmate movegen` measures, and its reports.

mod data;
mod html;
mod survey;
mod tables;

use itertools::Itertools;

use super::{Added, Comparison, Method, Unavailable, search_sample, search_with};
use crate::bench::Run;
use crate::chess::Collection;
use crate::{Config, Error, Executor, Report};
pub use survey::Survey;

/// Enough to show what is wrong.
const MAX_FAULTS_SHOWN: usize = 20;

/// The cost of each method's calls, and the node rate of a search that uses it.
pub struct Findings<'e> {
    config: Config,
    comparison: Comparison<'e>,
    /// Empty if the node rates were left out.
    searches: Vec<(Method<'e>, Run)>,
    searched_positions: usize,
    faults: Vec<String>,
    unavailable: Vec<Unavailable>,
}

impl<'e> Findings<'e> {
    /// How many runs [`measure`](Self::measure) will report to its executor.
    pub fn runs(
        config: &Config,
        methods: &[Method],
        positions: &Collection,
        span: &Collection,
        nodes: u64,
    ) -> usize {
        let searched = methods
            .iter()
            .filter(|method| nodes > 0 && method.unavailable_on(config.machine()).is_none())
            .count();
        positions.len() + span.len() + searched * search_sample(positions).len()
    }

    /// Times each method in each position, and searches `nodes` nodes with it in a sample of the
    /// positions. With 0 nodes, the searches are left out. The positions of `span` only
    /// [widen the range](Comparison::measure_with_span). A method that the machine cannot run is
    /// reported as such.
    pub fn measure(
        config: &Config,
        methods: &[Method<'e>],
        positions: &Collection,
        span: &Collection,
        nodes: u64,
        executor: impl Executor,
    ) -> Result<Self, Error> {
        let sort = |&method: &Method<'e>| {
            method
                .unavailable_on(config.machine())
                .map_or(Ok(method), Err)
        };
        let (methods, unavailable): (Vec<_>, _) = methods.iter().map(sort).partition_result();
        let comparison =
            Comparison::measure_with_span(config, &methods, positions, span, executor)?;
        let sample = search_sample(positions);
        let search = |&method: &Method<'e>| {
            let Some(added) = method.added else {
                return Ok((
                    method,
                    search_with(config, method, &sample, nodes, executor)?,
                ));
            };
            let slowest = comparison.calls_of(method).map(|c| c.cost.clocks).max();
            let limit = Added::search_limit(config, nodes, slowest.unwrap_or(0))?;
            let config = method.apply_to(config.clone().with_limit(limit))?;
            let run = search_with(&config, method, &sample, nodes, executor);
            let located = |error| added.locate(&config, &sample, nodes).unwrap_or(error);
            Ok::<_, Error>((method, run.map_err(located)?))
        };
        let searches = (methods.iter().filter(|_| nodes > 0).map(search)).try_collect()?;
        Ok(Self {
            config: config.clone(),
            searches,
            searched_positions: sample.len(),
            faults: comparison.disagreements().collect(),
            comparison,
            unavailable,
        })
    }

    /// Adds to the methods that the machine cannot run.
    pub fn with_unavailable(mut self, methods: &[Unavailable]) -> Self {
        self.unavailable.extend_from_slice(methods);
        self
    }

    /// The report, which passes if every call gave the legal moves.
    pub fn report(&self) -> Result<Report, Error> {
        let mut report = Report::new(self.text(), self.document()?, self.rows(false));
        report.failure = failure(self.faults.iter().cloned());
        Ok(report)
    }

    fn search_by(&self, method: Method) -> Option<&Run> {
        let found = self.searches.iter().find(|(used, _)| *used == method);
        found.map(|(_, run)| run)
    }
}

fn failure(faults: impl Iterator<Item = String>) -> Option<String> {
    let faults = faults.take(MAX_FAULTS_SHOWN).join("\n");
    (!faults.is_empty()).then(|| format!("the methods disagree\n{faults}"))
}
