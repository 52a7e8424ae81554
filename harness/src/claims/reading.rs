//! One way to take a source: its result, and the range of doubt around that.

use std::sync::Arc;

use itertools::Itertools;
use sim_core::Kind;

use super::run::extremes;
use super::{Factor, Node, Quantity, Run, Series, Settling};

/// The range allows for so many standard errors of sampling, which is about 95%.
const STANDARD_ERRORS: f64 = 2.0;

/// A number of processors, a documented method for each thing that had several, and a meaning of
/// the word node.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The methods.
    pub methods: Vec<Method>,
    /// What is counted.
    pub node: Node,
    /// The engine so set, on the claim's machine.
    pub run: Arc<Run>,
    /// What brings that run's result to every position, and to the longest searches.
    pub scale: Factor,
    /// Each doubt that goes into the range, but for sampling.
    pub effects: Vec<Effect>,
    /// How the result depends on the length of the search.
    pub lengths: Series,
    /// Whether it can stand for that of tournament play.
    pub settling: Settling,
}

/// How the engine does one thing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Method {
    /// The thing.
    pub subject: String,
    /// The way.
    pub name: String,
}

/// What one change does to a result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effect {
    /// What is changed. Changes of one input exclude each other.
    pub input: String,
    /// How it is in the result.
    pub usual: String,
    /// How it is changed.
    pub change: String,
    /// The runs with and without the change.
    pub factor: Factor,
}

impl Effect {
    /// The input whose two effects are the slow end of a machine's times, and the fast end.
    pub const TIMES: &str = "unsourced times";

    pub(super) fn new(input: &str, usual: &str, change: &str, factor: Factor) -> Self {
        Self {
            input: input.to_owned(),
            usual: usual.to_owned(),
            change: change.to_owned(),
            factor,
        }
    }
}

/// A result, and how far it may be out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// Our best guess.
    pub value: f64,
    /// Its standard error from the choice of positions, as a fraction of it, if there are several.
    pub sampling_error: Option<f64>,
    /// The range. On each side, the doubts add as independent errors do: in quadrature.
    pub range: [f64; 2],
    /// What it would be with every doubt at its worst at once, on each side.
    pub worst: [f64; 2],
}

impl Estimate {
    /// `doubts` has the least and the greatest factor of each input.
    pub(super) fn new(value: f64, sampling_error: Option<f64>, doubts: &[[f64; 2]]) -> Self {
        let margin = (STANDARD_ERRORS * sampling_error.unwrap_or(0.0)).ln_1p();
        let logs = |side: usize| {
            doubts
                .iter()
                .map(move |it| it[side].ln().abs())
                .chain([margin])
        };
        let ends = |[down, up]: [f64; 2]| [value / down.exp(), value * up.exp()];
        Self {
            value,
            sampling_error,
            range: ends([0, 1].map(|side| logs(side).fold(0.0, f64::hypot))),
            worst: ends([0, 1].map(|side| logs(side).sum())),
        }
    }
}

impl Reading {
    /// The number of processors.
    pub fn cpus(&self) -> usize {
        self.run.cpus()
    }

    /// Our best guess of a quantity.
    pub fn value(&self, quantity: Quantity) -> f64 {
        quantity.of(&self.run) * self.scale.of(quantity)
    }

    /// The same, with its range.
    pub fn estimate(&self, quantity: Quantity) -> Estimate {
        let doubts = self.doubts(quantity).into_iter().map(|(_, ends)| ends);
        let error = self.scale.error_with(&self.run, quantity);
        Estimate::new(self.value(quantity), error, &doubts.collect_vec())
    }

    /// Its nodes a second.
    pub fn rate(&self) -> Estimate {
        self.estimate(Quantity::Rate(self.node))
    }

    /// Each input with its least and greatest factor, counting 1 for no change. The input that moves
    /// the quantity most is first.
    pub fn doubts(&self, quantity: Quantity) -> Vec<(&str, [f64; 2])> {
        let inputs = self.effects.iter().map(|effect| &effect.input[..]).unique();
        let ends = |input| {
            let effects = self.effects.iter().filter(|effect| effect.input == input);
            let factors = effects.map(|effect| effect.factor.of(quantity));
            (input, extremes(factors.chain([1.0])).unwrap_or([1.0; 2]))
        };
        let span = |(_, [least, most]): &(&str, [f64; 2])| most / least;
        (inputs
            .map(ends)
            .sorted_by(|a, b| span(b).total_cmp(&span(a))))
        .collect()
    }

    /// What one processor can spend on a node at `nps` nodes a second.
    pub fn budget(&self, nps: f64) -> Budget {
        let nanos = self.cpus() as f64 * 1e9 / nps;
        let parameters = self.run.setup.config.machine().parameters();
        let clock = parameters.iter().find(|p| p.kind == Kind::ClockPeriod);
        let ours = [Quantity::Instructions, Quantity::Rate].map(|it| self.value(it(self.node)));
        Budget {
            instructions: ours[0] * ours[1] / nps,
            clocks: clock.map(|clock| nanos * 1000.0 / clock.value as f64),
            nanos,
        }
    }
}

/// What one processor can spend on a node at some rate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Budget {
    /// Instructions, at the average pace of ours, with those spent in waiting.
    pub instructions: f64,
    /// Clock periods, on a machine that has one clock. A Nova has not.
    pub clocks: Option<f64>,
    /// Nanoseconds.
    pub nanos: f64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubts_add_in_quadrature_on_each_side() {
        // Logarithms of 0.3 and 0.4 make 0.5.
        let doubts = [[(-0.3_f64).exp(), 1.0], [(-0.4_f64).exp(), 1.25]];
        let Estimate { range, worst, .. } = Estimate::new(100.0, None, &doubts);
        let rounded = |ends: [f64; 2]| ends.map(|end| (10.0 * end).round() / 10.0);
        assert_eq!(rounded(range), [60.7, 125.0]);
        assert_eq!(rounded(worst), [49.7, 125.0]);
        let sampled = Estimate::new(110.0, Some(0.05), &[]);
        assert_eq!(rounded(sampled.range), [100.0, 121.0]);
    }
}
