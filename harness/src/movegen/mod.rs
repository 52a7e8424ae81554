//! Move generators and attack detectors, timed on the same positions.
//!
//! ```
//! use ironmate_harness::chess::period_sample;
//! use ironmate_harness::movegen::{Comparison, Job, Method};
//! use ironmate_harness::{Config, Serial};
//!
//! let methods: Vec<_> = Job::Generator.methods().collect();
//! let config = Config::new(Method::engine());
//! let comparison = Comparison::measure(&config, &methods, &period_sample(), Serial)?;
//! assert_eq!(comparison.disagreements().count(), 0);
//! for method in methods {
//!     println!("{}: {} clocks", method.name, comparison.total(method).clocks);
//! }
//! # Ok::<(), ironmate_harness::Error>(())
//! ```

mod added;
mod cost;
mod method;
mod report;
mod rig;
mod trend;
mod walk;

use itertools::Itertools;
use sim_cray::Model;

use crate::bench::Run;
use crate::chess::{Collection, Move, Record};
use crate::{Config, Error, Executor, Limits, Machine};
pub use added::{Added, Language, Mistake, Rejection, Source, starter};
pub use cost::Cost;
pub use method::{Job, Method, Unavailable};
pub use report::{Findings, Survey};
use rig::Rig;
pub use trend::Trend;
pub use walk::{Contents, Lane, Value, Walk};

/// The nodes that each position is searched for, unless another number is given.
pub const USUAL_NODES: u64 = 1000;
/// The most positions that [`search_sample`] keeps.
const MAX_SEARCHED: usize = 16;

/// One method at work on one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call<'a> {
    /// The method.
    pub method: Method<'a>,
    /// The legal moves that its engine found with it.
    pub moves: Vec<Move>,
    /// A generator's call lists all moves, before any is tested for leaving the king in check. A
    /// detector's finds the attackers of both kings.
    pub cost: Cost,
}

/// Every method at work on one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trial<'a> {
    /// The position.
    pub record: Record,
    /// Its legal moves, by a chess library that shares nothing with the methods.
    pub legal_moves: Vec<Move>,
    /// In the order of the methods.
    pub calls: Vec<Call<'a>>,
    /// Whether it counts in totals and means. A position that only widens the range does not.
    pub in_totals: bool,
}

impl<'a> Trial<'a> {
    /// The calls of the methods for one job.
    pub fn calls_for(&self, job: Job) -> impl Iterator<Item = &Call<'a>> {
        self.calls.iter().filter(move |call| call.method.job == job)
    }

    fn run(rigs: &[Rig<'a>], record: Record, in_totals: bool) -> Result<Self, Error> {
        let calls = rigs.iter().map(|rig| rig.calls(&record.position));
        Ok(Self {
            calls: calls.collect::<Result<Vec<_>, _>>()?.concat(),
            legal_moves: record.position.legal_moves(),
            record,
            in_totals,
        })
    }

    /// How a call's moves differ from the legal ones, if they do.
    fn fault_of(&self, call: &Call) -> Option<String> {
        let mut surplus = call.moves.clone();
        let mut faults = Vec::new();
        for legal in &self.legal_moves {
            match surplus.iter().position(|listed| listed == legal) {
                Some(index) => _ = surplus.remove(index),
                None => faults.push(format!("misses {legal}")),
            }
        }
        faults.extend(surplus.iter().map(|listed| format!("adds {listed}")));
        (!faults.is_empty()).then(|| {
            let (job, name) = (call.method.job, call.method.name);
            let fen = self.record.position.fen();
            format!("{job} {name} {} in {fen}", faults.join(", "))
        })
    }
}

/// Where one generator's line crosses another's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossover<'a> {
    /// The generator that is quicker with fewer moves.
    pub below: Method<'a>,
    /// The one that is quicker with more.
    pub above: Method<'a>,
    /// The number of moves.
    pub moves: f64,
    /// What both take there.
    pub clocks: f64,
}

/// Some methods at work on some positions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison<'a> {
    /// The methods.
    pub methods: Vec<Method<'a>>,
    /// One for each position, in order.
    pub trials: Vec<Trial<'a>>,
}

impl<'a> Comparison<'a> {
    /// Times each method on each position. `config` must be on one CPU of a Cray, and another
    /// engine's methods run on the same machine.
    pub fn measure(
        config: &Config,
        methods: &[Method<'a>],
        positions: &Collection,
        executor: impl Executor,
    ) -> Result<Self, Error> {
        Self::measure_with_span(config, methods, positions, &Collection::default(), executor)
    }

    /// The same, and then on the positions of `span`, which count for the lines and their
    /// crossovers but not in the totals.
    pub fn measure_with_span(
        config: &Config,
        methods: &[Method<'a>],
        positions: &Collection,
        span: &Collection,
        executor: impl Executor,
    ) -> Result<Self, Error> {
        model_of(config)?;
        let builds = methods.chunk_by(|a, b| (a.engine, a.added) == (b.engine, b.added));
        let rigs = builds.map(|methods| Rig::new(config, methods));
        let rigs = rigs.collect::<Result<Vec<_>, _>>()?;
        let records = positions.records().chain(span.records()).enumerate();
        let trial = |(index, record)| Trial::run(&rigs, record, index < positions.len());
        Ok(Self {
            methods: methods.to_vec(),
            trials: executor.map(records, trial)?,
        })
    }

    /// A line for each call whose moves were not exactly the legal ones.
    pub fn disagreements(&self) -> impl Iterator<Item = String> {
        (self.trials.iter())
            .flat_map(|trial| trial.calls.iter().filter_map(|call| trial.fault_of(call)))
    }

    /// The methods for one job.
    pub fn methods_for(&self, job: Job) -> impl Iterator<Item = Method<'a>> {
        (self.methods.iter().copied()).filter(move |method| method.job == job)
    }

    fn calls_of(&self, method: Method) -> impl Iterator<Item = &Call<'a>> {
        let calls = self.trials.iter().flat_map(|trial| &trial.calls);
        calls.filter(move |call| call.method == method)
    }

    /// The trials that count in totals and means.
    pub fn totalled(&self) -> impl Iterator<Item = &Trial<'a>> {
        self.trials.iter().filter(|trial| trial.in_totals)
    }

    /// The legal moves of [those](Self::totalled) positions.
    pub fn moves(&self) -> usize {
        self.totalled().map(|t| t.legal_moves.len()).sum()
    }

    /// What a method's calls in [those](Self::totalled) positions cost together.
    pub fn total(&self, method: Method) -> Cost {
        let calls = self.totalled().flat_map(|trial| &trial.calls);
        (calls.filter(|call| call.method == method))
            .fold(Cost::default(), |sum, call| sum + call.cost)
    }

    /// The moves and the clocks of each of a method's calls.
    pub fn points(&self, method: Method) -> Vec<(f64, f64)> {
        let point = |call: &Call| (call.moves.len() as f64, call.cost.clocks as f64);
        self.calls_of(method).map(point).collect()
    }

    /// The fewest and the most legal moves of any position. Outside these a line is only a guess.
    pub fn move_range(&self) -> [usize; 2] {
        let counts = || self.trials.iter().map(|trial| trial.legal_moves.len());
        [counts().min(), counts().max()].map(Option::unwrap_or_default)
    }

    /// The line through a method's [points](Self::points), unless every position has the same number of moves.
    pub fn trend(&self, method: Method) -> Option<Trend> {
        Trend::through(&self.points(method))
    }

    /// The method for a job that took fewest clocks.
    pub fn best(&self, job: Job) -> Option<Method<'a>> {
        (self.methods_for(job)).min_by_key(|&method| self.total(method).clocks)
    }

    /// The vector generator that took fewest clocks.
    pub fn best_vector_generator(&self) -> Option<Method<'a>> {
        let vector = self.methods_for(Job::Generator).filter(|m| m.is_vector);
        vector.min_by_key(|&method| self.total(method).clocks)
    }

    /// The number of positions in which a scalar generator took fewest clocks.
    pub fn scalar_wins(&self) -> usize {
        let is_won = |trial: &&Trial| {
            let calls = trial.calls_for(Job::Generator);
            let best = calls.min_by_key(|call| call.cost.clocks);
            best.is_some_and(|call| !call.method.is_vector)
        };
        self.trials.iter().filter(is_won).count()
    }

    /// Where the best vector generator's line crosses a scalar one's, where any other's crosses the
    /// baseline's, and where an added generator's crosses any, within the
    /// [range that was measured](Self::move_range).
    pub fn crossovers(&self) -> Vec<Crossover<'a>> {
        let [fewest, most] = self.move_range();
        let range = fewest as f64..=most as f64;
        let crossover = |(one, other): (Method<'a>, Method<'a>)| {
            let (line, other_line) = (self.trend(one)?, self.trend(other)?);
            let moves = line.meets(other_line).filter(|at| range.contains(at))?;
            let (below, above) = match line.per_move < other_line.per_move {
                true => (other, one),
                false => (one, other),
            };
            Some(Crossover {
                below,
                above,
                moves,
                clocks: line.at(moves),
            })
        };
        let generators = self.methods_for(Job::Generator).collect_vec();
        let baseline = generators.iter().copied().find(|method| !method.is_vector);
        let landmarks = [baseline, self.best_vector_generator()];
        let is_of_interest = |&(one, other): &(Method, Method)| {
            let has_landmark = landmarks.contains(&Some(one)) || landmarks.contains(&Some(other));
            one.is_added() || other.is_added() || has_landmark && one.is_vector != other.is_vector
        };
        let mut crossovers: Vec<_> = (generators.iter().copied().tuple_combinations())
            .filter(is_of_interest)
            .filter_map(crossover)
            .collect();
        crossovers.sort_by(|a, b| a.moves.total_cmp(&b.moves));
        crossovers
    }
}

fn model_of(config: &Config) -> Result<&Model, Error> {
    match config.machine() {
        Machine::Cray(model) if config.cpus() == 1 => Ok(model),
        _ => Err(Error::Config(
            "generators are compared on one CPU of a simulated Cray".into(),
        )),
    }
}

/// Composed positions with fewer and more moves than games have, from none to the record of 218.
pub fn span_sample() -> Collection {
    let text = include_bytes!("../data/movegen/span.epd");
    Collection::from_bytes("span.epd", text).expect("the built-in positions are legal")
}

/// Up to 16 of the positions, evenly spaced and without their histories, which is enough for [`search_with`].
pub fn search_sample(positions: &Collection) -> Collection {
    let spacing = positions.len().div_ceil(MAX_SEARCHED).max(1);
    let afresh = |record: Record| Record::new(record.position.without_history());
    positions.records().step_by(spacing).map(afresh).collect()
}

/// Searches so many nodes of each position with one method, by the engine that has it.
pub fn search_with(
    config: &Config,
    method: Method,
    positions: &Collection,
    nodes: u64,
    executor: impl Executor,
) -> Result<Run, Error> {
    let config = method.apply_to(method.config_like(config)?)?;
    Run::measure(&config, positions, Some(Limits::nodes(nodes)), executor)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;

    #[test]
    fn a_missing_move_and_a_repeated_one_are_both_faults() {
        let position = Position::from_fen("k7/8/8/8/8/8/7P/7K w - -").unwrap();
        let legal_moves = position.legal_moves();
        let call = |moves: &str| Call {
            method: Job::Generator.method("fill").unwrap(),
            moves: moves.split(' ').map(|m| m.parse().unwrap()).collect(),
            cost: Cost::default(),
        };
        let comparison = Comparison {
            methods: Vec::new(),
            trials: vec![Trial {
                record: Record::new(position),
                legal_moves,
                calls: vec![call("h2h4 h1g2 h2h3 h1g1"), call("h2h4 h1g2 h2h3 h2h3")],
                in_totals: true,
            }],
        };
        assert_eq!(
            comparison.disagreements().collect::<Vec<_>>(),
            ["generator fill misses h1g1, adds h2h3 in k7/8/8/8/8/8/7P/7K w - - 0 1"]
        );
    }
}
