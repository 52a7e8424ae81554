//! All that `ironmate movegen` measures, and its reports.

mod data;
mod html;
mod tables;

use super::{Comparison, Method, search_sample, search_with};
use crate::bench::Run;
use crate::chess::Collection;
use crate::{Config, Error, Executor};

/// The cost of each method's calls, and the node rate of a search that uses it.
pub struct Findings<'e> {
    config: Config,
    comparison: Comparison<'e>,
    /// Empty if the node rates were left out.
    searches: Vec<(Method<'e>, Run)>,
    searched_positions: usize,
    faults: Vec<String>,
}

impl<'e> Findings<'e> {
    /// How many runs [`measure`](Self::measure) will report to its executor.
    pub fn runs(methods: &[Method], positions: &Collection, nodes: u64) -> usize {
        let searched = if nodes > 0 { methods.len() } else { 0 };
        positions.len() + searched * search_sample(positions).len()
    }

    /// Times each method in each position, and searches `nodes` nodes with it in a sample of the
    /// positions. With 0 nodes, the searches are left out.
    pub fn measure(
        config: &Config,
        methods: &[Method<'e>],
        positions: &Collection,
        nodes: u64,
        executor: impl Executor,
    ) -> Result<Self, Error> {
        let comparison = Comparison::measure(config, methods, positions, executor)?;
        let sample = search_sample(positions);
        let searches = (methods.iter().filter(|_| nodes > 0))
            .map(|&method| {
                Ok((
                    method,
                    search_with(config, method, &sample, nodes, executor)?,
                ))
            })
            .collect::<Result<_, Error>>()?;
        Ok(Self {
            config: config.clone(),
            searches,
            searched_positions: sample.len(),
            faults: comparison.disagreements().collect(),
            comparison,
        })
    }

    /// A sentence for each call that did not give the legal moves.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// The findings for a terminal.
    pub fn text(&self) -> String {
        tables::text(self)
    }

    /// The findings as one self-contained page.
    pub fn html(&self) -> Result<String, Error> {
        html::page(self)
    }

    fn search_by(&self, method: Method) -> Option<&Run> {
        let found = self.searches.iter().find(|(used, _)| *used == method);
        found.map(|(_, run)| run)
    }
}
