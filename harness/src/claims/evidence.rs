//! What the runs say about one claim.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use itertools::{Itertools, chain};

use super::{
    ACROSS_MACHINES_FACTOR, Claim, Effect, Estimate, HEADROOM, HEADROOM_PLIES, Judgement, Node,
    Quantity, Reading, Run, SHARE_MARGIN, TOURNAMENT_MOVE, Verdict,
};
use crate::profile::Group;

/// What a claim says, in numbers. A pair is the two ends of a range, which may be the same.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Figure {
    /// Nodes a second.
    Rate([f64; 2]),
    /// The same, on a machine that has no model, and makes so many million instructions a second.
    AcrossMachines([f64; 2], f64),
    /// Plies, finished in this time.
    Depth([f64; 2], Duration),
    /// The fractions of the time in each of [`Group::ALL`].
    Shares([f64; 3]),
    /// Nothing: ours is measured, and that is all.
    Missing,
}

impl Figure {
    pub(super) fn of(claim: &Claim) -> Self {
        match (claim.rate, claim.mips, claim.depth, claim.shares) {
            (Some(rate), None, ..) => Self::Rate(rate.ends()),
            (Some(rate), Some(mips), ..) => Self::AcrossMachines(rate.ends(), mips),
            (.., Some(it), _) => Self::Depth(it.ends(), Duration::from_secs_f64(it.seconds)),
            (.., Some(shares)) => Self::Shares(shares.fractions()),
            _ => Self::Missing,
        }
    }

    /// The time of the moves that it was seen in.
    pub(super) fn move_time(self) -> Duration {
        match self {
            Self::Depth(_, time) => time,
            _ => TOURNAMENT_MOVE,
        }
    }

    /// Its ends, if it is one number or a range.
    pub fn ends(self) -> Option<[f64; 2]> {
        match self {
            Self::Rate(ends) | Self::AcrossMachines(ends, _) | Self::Depth(ends, _) => Some(ends),
            Self::Shares(_) | Self::Missing => None,
        }
    }

    /// What it is held against.
    pub fn quantities(self, node: Node) -> Vec<Quantity> {
        match self {
            Self::Rate(_) | Self::Missing => vec![Quantity::Rate(node)],
            Self::AcrossMachines(..) => vec![Quantity::Instructions(node)],
            Self::Depth(_, time) => vec![Quantity::Depth(time)],
            Self::Shares(_) => Group::ALL.map(Quantity::Share).into(),
        }
    }

    /// Of the factors that `of` gives for those quantities, the one furthest from 1.
    pub(super) fn greatest_factor(self, node: Node, of: impl Fn(Quantity) -> f64) -> f64 {
        let factors = self.quantities(node).into_iter().map(of);
        (factors.max_by(|a, b| a.ln().abs().total_cmp(&b.ln().abs()))).unwrap_or(1.0)
    }

    /// The result of one run as a multiple of that of a shorter one.
    pub(super) fn drift(self, node: Node, shorter: &Run, run: &Run) -> f64 {
        self.greatest_factor(node, |quantity| quantity.of(run) / quantity.of(shorter))
    }
}

/// Something that a source leaves open, and in which its readings differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    /// How many processors were in use.
    Processors,
    /// By which method this was done.
    Method(String),
    /// What a node was.
    Node,
}

impl fmt::Display for Question {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Processors => "processors",
            Self::Method(subject) => subject,
            Self::Node => "node",
        })
    }
}

impl Question {
    /// Whether two readings answer it differently. One that it does not arise in has no answer.
    pub fn divides(&self, one: &Reading, other: &Reading) -> bool {
        match self {
            Self::Processors => one.cpus() != other.cpus(),
            Self::Node => one.node != other.node,
            Self::Method(subject) => (one.methods.iter().cartesian_product(&other.methods))
                .any(|(a, b)| a.subject == *subject && b.subject == *subject && a != b),
        }
    }
}

/// The figures that would have had one verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Band {
    /// The verdict.
    pub verdict: Verdict,
    /// The least figure, unless there is no least.
    pub from: Option<f64>,
    /// The greatest, likewise.
    pub to: Option<f64>,
}

/// The runs that test a claim.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evidence {
    /// What they are held against.
    pub figure: Figure,
    /// The first is the headline: the fewest processors, the engine's usual methods, and moves made.
    pub readings: Vec<Reading>,
    /// What our optimiser is worth. It is no part of a range.
    pub unoptimised: Effect,
    /// The engine's default options, if the claim sets any.
    pub with_defaults: Option<Effect>,
    /// Better documented machines in place of one whose every time is an estimate.
    pub neighbours: Vec<Effect>,
    /// The engine on 1, 2, 4 and so on up to the most processors, if a reading has several.
    pub(super) ladder: Vec<Arc<Run>>,
}

impl Evidence {
    /// The reading whose result is quoted.
    pub fn headline(&self) -> &Reading {
        &self.readings[0]
    }

    /// Whether the runs were on a stand-in, so that only their instructions are compared.
    pub fn is_across_machines(&self) -> bool {
        matches!(self.figure, Figure::AcrossMachines(..))
    }

    /// A reading's result in the units of the figure: a rate, unless that is a depth.
    pub fn result(&self, reading: &Reading) -> Estimate {
        match self.figure {
            Figure::Depth(_, time) => reading.estimate(Quantity::Depth(time)),
            Figure::AcrossMachines(_, mips) => {
                let ours = reading.estimate(Quantity::Instructions(reading.node));
                let rate = |instructions: f64| mips * 1e6 / instructions;
                let rates = |[fewest, most]: [f64; 2]| {
                    [
                        most * ACROSS_MACHINES_FACTOR,
                        fewest / ACROSS_MACHINES_FACTOR,
                    ]
                    .map(rate)
                };
                Estimate {
                    value: rate(ours.value),
                    range: rates(ours.range),
                    worst: rates(ours.worst),
                    ..ours
                }
            }
            _ => reading.rate(),
        }
    }

    /// A reading's share of the time in each of [`Group::ALL`], if the claim is about those.
    pub fn shares(&self, reading: &Reading) -> Option<[Estimate; 3]> {
        let is_split = matches!(self.figure, Figure::Shares(_));
        is_split.then(|| Group::ALL.map(|group| reading.estimate(Quantity::Share(group))))
    }

    /// The top of what is not out of reach.
    fn ceiling(&self, ours: &Estimate) -> f64 {
        match self.figure {
            Figure::Depth(..) => ours.range[1] + HEADROOM_PLIES,
            _ => ours.range[1] * HEADROOM,
        }
    }

    /// A count of plies stands for any mean that rounds to it.
    fn rounding(&self) -> f64 {
        match self.figure {
            Figure::Depth(..) => 0.5,
            _ => 0.0,
        }
    }

    /// What the rule would say of a figure of the same kind with these ends.
    pub fn judge(&self, [least, most]: [f64; 2], ours: &Estimate) -> Judgement {
        let ends = [least - self.rounding(), most + self.rounding()];
        match self.is_across_machines() {
            true => Judgement::of_likeness([[ends, ours.range]]),
            false => Judgement::of_feat(ends, ours, self.ceiling(ours)),
        }
    }

    /// What it says of the figure under one reading, unless the result has not settled.
    pub fn judgement_of(&self, reading: &Reading) -> Option<Judgement> {
        let judgement = match self.figure {
            Figure::Shares(shares) => {
                let theirs = shares.map(|share| [share - SHARE_MARGIN, share + SHARE_MARGIN]);
                let ours = self.shares(reading)?.map(|share| share.range);
                Judgement::of_likeness(theirs.into_iter().zip(ours).map(Into::into))
            }
            figure => self.judge(figure.ends()?, &self.result(reading)),
        };
        reading.settling.is_settled().then_some(judgement)
    }

    /// The finding under one reading, in a word.
    pub fn verdict_of(&self, reading: &Reading) -> Verdict {
        match (self.figure, self.judgement_of(reading)) {
            (Figure::Missing, _) => Verdict::Untested,
            (_, judgement) => judgement.map_or(Verdict::Unsettled, |it| it.verdict),
        }
    }

    /// The finding on the claim: what holds under every reading.
    pub fn verdict(&self) -> Verdict {
        Verdict::of_all(self.readings.iter().map(|it| self.verdict_of(it)))
    }

    /// Each question in which some readings differ.
    pub fn questions(&self) -> Vec<Question> {
        let methods = self.readings.iter().flat_map(|reading| &reading.methods);
        let subjects = methods.map(|method| Question::Method(method.subject.clone()));
        let pairs = self.readings.iter().tuple_combinations();
        let is_open = |it: &Question| pairs.clone().any(|(one, other)| it.divides(one, other));
        let all = chain![[Question::Processors], subjects.unique(), [Question::Node]];
        all.filter(is_open).collect()
    }

    /// Those whose answer alone can change the verdict.
    pub fn depends_on(&self) -> Vec<Question> {
        let questions = self.questions();
        let judged = (self.readings.iter()).filter_map(|it| Some((it, self.judgement_of(it)?)));
        let judged = judged.collect_vec();
        let turning = (judged.iter().tuple_combinations())
            .filter(|((_, a), (_, b))| a.verdict != b.verdict)
            .filter_map(|((one, _), (other, _))| {
                (questions
                    .iter()
                    .filter(|it| it.divides(one, other))
                    .exactly_one())
                .ok()
            })
            .collect_vec();
        (questions.iter().filter(|it| turning.contains(it)).cloned()).collect()
    }

    /// The verdict that each figure would have had under all of `readings`, from the least figure up.
    /// There are none for a split of time, or from a result that has not settled.
    pub fn bands(&self, readings: &[Reading]) -> Vec<Band> {
        let is_split = matches!(self.figure, Figure::Shares(_));
        if is_split || !readings.iter().all(|it| it.settling.is_settled()) {
            return Vec::new();
        }
        let results = readings.iter().map(|it| self.result(it)).collect_vec();
        let edges = results.iter().flat_map(|ours| {
            let ([low, high], rounding) = (ours.range, self.rounding());
            [
                low - rounding,
                high + rounding,
                self.ceiling(ours) + rounding,
            ]
        });
        let edges = edges.sorted_by(f64::total_cmp).dedup().map(Some);
        let bands = chain![[None], edges, [None]]
            .tuple_windows()
            .map(|(from, to)| {
                let inside = match (from, to) {
                    (Some(from), Some(to)) => f64::midpoint(from, to),
                    (_, Some(to)) => to - 1.0,
                    _ => f64::MAX,
                };
                let verdicts = results.iter().map(|it| self.judge([inside; 2], it).verdict);
                let verdict = Verdict::of_all(verdicts);
                Band { verdict, from, to }
            });
        let joined = bands.coalesce(|band, next| match band.verdict == next.verdict {
            true => Ok(Band {
                to: next.to,
                ..band
            }),
            false => Err((band, next)),
        });
        joined.collect()
    }

    /// What an effect multiplies the headline by. Of shares, it is the one that moves most.
    pub fn factor(&self, effect: &Effect) -> f64 {
        (self.figure).greatest_factor(self.headline().node, |it| effect.factor.of(it))
    }

    /// The effects in the range of some reading, each with the processors that it was taken for.
    pub fn effects(&self) -> Vec<(usize, &Effect)> {
        let each = self.readings.iter().unique_by(|reading| reading.cpus());
        let effects = each.flat_map(|it| it.effects.iter().map(|effect| (it.cpus(), effect)));
        let size = |(_, effect): &(usize, &Effect)| self.factor(effect).ln().abs();
        let runs = |(_, effect): &(usize, &Effect)| {
            Vec::from_iter(
                effect
                    .factor
                    .0
                    .iter()
                    .map(|ratio| Arc::as_ptr(&ratio.varied)),
            )
        };
        (effects
            .unique_by(runs)
            .sorted_by(|a, b| size(b).total_cmp(&size(a))))
        .collect()
    }
}
