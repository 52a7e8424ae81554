//! What is read from runs, and how much it owes to the choice of positions.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::run::Search;
use super::{Node, Run, Sample, Totals};
use crate::chess::Phase;
use crate::profile::Group;

/// A number that describes a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// All the nodes over all the time.
    Rate(Node),
    /// All the instructions over all the nodes.
    Instructions(Node),
    /// The fraction of the time that a group of routines takes.
    Share(Group),
    /// The mean of the plies that are finished in this time. Endings, which go far deeper, count
    /// only if there is nothing else.
    Depth(Duration),
}

impl Quantity {
    /// Its value in a run.
    pub fn of(self, run: &Run) -> f64 {
        self.without(run, None)
    }

    fn without(self, run: &Run, position: Option<usize>) -> f64 {
        let samples = (run.samples.iter()).filter(|sample| Some(sample.position) != position);
        let totals: Totals = samples.clone().map(Sample::totals).sum();
        match self {
            Self::Rate(node) => totals.rate_of(totals.count(node)),
            Self::Instructions(node) => totals.instructions as f64 / totals.count(node) as f64,
            Self::Share(group) => {
                let times = samples.map(|sample| sample.search.group_times);
                let part: Duration = times.clone().map(|times| times[group as usize]).sum();
                part.div_duration_f64(times.flatten().sum())
            }
            Self::Depth(time) => {
                let is_ending = |sample: &Sample| sample.phase == Phase::Ending;
                let has_only_endings = samples.clone().all(is_ending);
                let counted = samples.filter(|sample| has_only_endings || !is_ending(sample));
                let depths = counted.map(|sample| depth_in(&sample.search, time));
                depths.clone().sum::<f64>() / depths.count() as f64
            }
        }
    }
}

/// The plies that a search finished in `time`. One that was stopped well before is taken to go on
/// growing as over its last two plies, and to be halfway through a ply at the end.
fn depth_in(search: &Search, time: Duration) -> f64 {
    let finished = f64::from(search.depth);
    match search.depth_times[..] {
        [.., earlier, _, last] if search.totals.time < time.mul_f64(0.9) && earlier < last => {
            let plies = 2.0
                * time
                    .div_duration_f64(last)
                    .log(last.div_duration_f64(earlier));
            finished + (plies - 0.5).max(0.0)
        }
        ref times => finished - times.iter().filter(|&&end| end > time).count() as f64,
    }
}

/// Two runs that differ in one thing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ratio {
    /// The run with the change.
    pub varied: Arc<Run>,
    /// The run without it.
    pub reference: Arc<Run>,
}

/// A product of ratios.
#[derive(Clone, Debug, Default)]
pub struct Factor(pub Vec<Ratio>);

impl Factor {
    /// From pairs of a varied run and its reference.
    pub(super) fn new(pairs: impl IntoIterator<Item = [Arc<Run>; 2]>) -> Self {
        let pairs = (pairs.into_iter()).filter(|[one, other]| !Arc::ptr_eq(one, other));
        Self(Vec::from_iter(
            pairs.map(|[varied, reference]| Ratio { varied, reference }),
        ))
    }

    /// What it multiplies a quantity by.
    pub fn of(&self, quantity: Quantity) -> f64 {
        self.without(quantity, None)
    }

    /// The standard error of that, as a fraction of it.
    pub fn error(&self, quantity: Quantity) -> Option<f64> {
        jackknife(self.runs(), |position| self.without(quantity, position))
    }

    /// The same for its product with the quantity in `run`.
    pub(super) fn error_with(&self, run: &Run, quantity: Quantity) -> Option<f64> {
        jackknife(self.runs().chain([run]), |position| {
            quantity.without(run, position) * self.without(quantity, position)
        })
    }

    fn runs(&self) -> impl Iterator<Item = &Run> {
        (self.0.iter()).flat_map(|ratio| [&*ratio.varied, &*ratio.reference])
    }

    /// A ratio to a count of nothing says nothing, and is left out.
    fn without(&self, quantity: Quantity, position: Option<usize>) -> f64 {
        let value = |run| quantity.without(run, position);
        let ratios = (self.0.iter()).map(|ratio| value(&ratio.varied) / value(&ratio.reference));
        ratios.filter(|ratio| ratio.is_normal()).product()
    }
}

/// The relative standard error of a value, from what it is without each position of `runs` in turn.
fn jackknife<'a>(
    runs: impl Iterator<Item = &'a Run>,
    without: impl Fn(Option<usize>) -> f64,
) -> Option<f64> {
    let samples = runs.flat_map(|run| &run.samples);
    let positions = BTreeSet::from_iter(samples.map(|sample| sample.position));
    let values = Vec::from_iter(positions.into_iter().map(|it| without(Some(it))));
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    let error = (squares * (count - 1.0) / count).sqrt() / without(None);
    (values.len() > 1 && error.is_finite()).then_some(error)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claims::{Length, Setup};
    use crate::{Config, Engine};

    const RATE: Quantity = Quantity::Rate(Node::Moves);

    /// Searches of a second each.
    fn run(nodes: &[u64]) -> Arc<Run> {
        let sample = |(position, &nodes)| {
            let mut search = Search::default();
            (search.totals.nodes, search.totals.time) = (nodes, Duration::from_secs(1));
            Sample {
                position,
                phase: Phase::MiddleGame,
                search,
            }
        };
        Arc::new(Run {
            setup: Setup {
                config: Config::new(Engine::named("ostrich").unwrap()),
                is_optimised: true,
                length: Length::Time(Duration::from_secs(1)),
                is_profiled: false,
            },
            image: String::new(),
            samples: nodes.iter().enumerate().map(sample).collect(),
        })
    }

    #[test]
    fn the_error_of_a_mean_is_the_textbook_s() {
        // The mean is 5 and the variance 32/7, so the error is the root of 4/7.
        let error = Factor::default().error_with(&run(&[2, 4, 4, 4, 5, 5, 7, 9]), RATE);
        assert!((error.unwrap() * 5.0 - 0.755_929).abs() < 1e-6);
        assert_eq!(Factor::default().error_with(&run(&[2]), RATE), None);
    }

    #[test]
    fn a_factor_that_is_the_same_in_every_position_has_no_error() {
        let factor = Factor::new([[run(&[30, 300, 90]), run(&[10, 100, 30])]]);
        assert_eq!(factor.of(RATE), 3.0);
        assert!(factor.error(RATE).unwrap() < 1e-12);
    }

    #[test]
    fn a_depth_is_counted_or_else_carried_on_at_the_pace_of_the_last_plies() {
        let mut search = Search {
            depth: 4,
            depth_times: [1, 5, 25, 125].map(Duration::from_secs).into(),
            ..Search::default()
        };
        search.totals.time = Duration::from_secs(200);
        let depth = |seconds| depth_in(&search, Duration::from_secs(seconds));
        assert_eq!([depth(30), depth(200), depth(250)], [3.0, 4.0, 4.0]);
        assert!((depth(125 * 25) - 5.5).abs() < 1e-9);
    }
}
