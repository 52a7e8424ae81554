//! What the runs say about one claim.

use std::sync::Arc;

use sim_core::Kind;

use super::design::{Design, Setup};
use super::run::{Run, extremes};
use super::{Attainable, Claim, Judgement, Settling, Verdict};

/// The runs that test a claim.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evidence {
    figure: Figure,
    /// Our best guess of the inputs, on the stated processors, or else on one and on all. The
    /// first is the headline.
    pub readings: Vec<Reading>,
    /// Every uncertain input at its slow end, and every one at its fast end.
    pub corners: [Arc<Run>; 2],
    /// The headline run with the engine's default options, if the claim sets any.
    pub with_defaults: Option<Arc<Run>>,
    /// The inputs one at a time, the one that moves the result most first.
    pub sensitivities: Vec<Sensitivity>,
}

/// One way to take a source, measured at three lengths of search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The run of full length.
    pub run: Arc<Run>,
    /// The same with searches a sixteenth and a quarter as long.
    pub shorter: [Arc<Run>; 2],
    /// Whether the result can stand for that of tournament play.
    pub settling: Settling,
}

#[derive(Clone, Copy, Debug)]
enum Figure {
    Rate(f64),
    Shares([f64; 3]),
    /// Instructions a node, on another machine.
    Instructions(f64),
}

impl Figure {
    fn of(claim: &Claim) -> Self {
        match (claim.shares, claim.instructions_per_node()) {
            (Some(shares), _) => Self::Shares(shares.fractions()),
            (_, Some(allowed)) => Self::Instructions(allowed),
            _ => Self::Rate(claim.nps().unwrap_or_default()),
        }
    }

    /// The result of one run as a multiple of another's. Of shares, it is the one that moves most.
    fn factor(self, reference: &Run, varied: &Run) -> f64 {
        match self {
            Self::Rate(_) => varied.nps() / reference.nps(),
            Self::Instructions(_) => {
                varied.instructions_per_node() / reference.instructions_per_node()
            }
            Self::Shares(_) => (varied.shares().into_iter().zip(reference.shares()))
                .map(|(after, before)| after / before)
                .filter(|factor| factor.is_normal())
                .max_by(|a, b| a.ln().abs().total_cmp(&b.ln().abs()))
                .unwrap_or(1.0),
        }
    }
}

/// How far one input moves a result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sensitivity {
    /// The input's name.
    pub input: &'static str,
    /// Each way in which it was changed.
    pub effects: Vec<Effect>,
}

/// Two runs that differ in one input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effect {
    /// What was done to the input.
    pub change: String,
    /// What that multiplied the rate by; or the instructions a node, or the share that moved most,
    /// if the claim is about those.
    pub factor: f64,
    /// The run without the change.
    pub reference: Arc<Run>,
    /// The run with it.
    pub varied: Arc<Run>,
}

impl Sensitivity {
    /// The least and greatest factors, counting 1 for no change.
    pub fn factors(&self) -> [f64; 2] {
        let factors = self.effects.iter().map(|effect| effect.factor);
        extremes(factors.chain([1.0])).unwrap_or([1.0; 2])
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

impl Budget {
    /// The budget on the machine of `run` at `nps` nodes a second.
    pub fn at(run: &Run, nps: f64) -> Self {
        let totals = run.totals();
        let nanos = run.config.cpus() as f64 * 1e9 / nps;
        let parameters = run.config.machine().parameters();
        let clock = parameters.iter().find(|p| p.kind == Kind::ClockPeriod);
        let picos = clock.map(|clock| clock.value as f64);
        Self {
            instructions: totals.rate_of(totals.usage.instructions) / nps,
            clocks: picos.map(|picos| nanos * 1000.0 / picos),
            nanos,
        }
    }
}

impl Evidence {
    pub(super) fn new(claim: &Claim, design: &Design, run_of: impl Fn(&Setup) -> Arc<Run>) -> Self {
        let figure = Figure::of(claim);
        let reading = |setup: &Setup| {
            let (run, shorter) = (run_of(setup), setup.shorter().each_ref().map(&run_of));
            let drifts = shorter.each_ref().map(|short| figure.factor(short, &run));
            Reading {
                settling: Settling::of(&run, drifts),
                run,
                shorter,
            }
        };
        let mut evidence = Self {
            figure,
            readings: design.readings.iter().map(reading).collect(),
            corners: design.corners.each_ref().map(&run_of),
            with_defaults: design.with_defaults.as_ref().map(&run_of),
            sensitivities: Vec::new(),
        };
        if let [one, all] = &design.readings[..] {
            let change = format!("{}, not {}", all.cpus, one.cpus);
            evidence.add_effect("processors", change, run_of(one), run_of(all));
        }
        let full = &design.readings[0];
        let brief = run_of(&full.shorter()[0]);
        evidence.add_effect("search length", "a sixteenth".into(), run_of(full), brief);
        if let Some(varied) = evidence.with_defaults.clone() {
            let change = "the defaults".into();
            evidence.add_effect("engine options", change, run_of(full), varied);
        }
        for probe in &design.probes {
            let (input, change) = (probe.change.input(), probe.change.description().into());
            let (reference, varied) = (run_of(&probe.reference), run_of(&probe.varied));
            evidence.add_effect(input, change, reference, varied);
        }
        let span = |sensitivity: &Sensitivity| sensitivity.factors()[1] / sensitivity.factors()[0];
        (evidence.sensitivities).sort_by(|a, b| span(b).total_cmp(&span(a)));
        evidence
    }

    fn add_effect(
        &mut self,
        input: &'static str,
        change: String,
        reference: Arc<Run>,
        varied: Arc<Run>,
    ) {
        let effect = Effect {
            change,
            factor: self.figure.factor(&reference, &varied),
            reference,
            varied,
        };
        match self.sensitivities.iter_mut().find(|s| s.input == input) {
            Some(sensitivity) => sensitivity.effects.push(effect),
            None => self.sensitivities.push(Sensitivity {
                input,
                effects: vec![effect],
            }),
        }
    }

    /// The run whose result is quoted.
    pub fn headline(&self) -> &Run {
        &self.readings[0].run
    }

    /// The run of full length of each reading.
    pub fn reading_runs(&self) -> impl Iterator<Item = &Run> {
        self.readings.iter().map(|reading| reading.run.as_ref())
    }

    /// The readings, and then the corners.
    pub fn full_runs(&self) -> impl Iterator<Item = &Run> {
        self.reading_runs()
            .chain(self.corners.iter().map(Arc::as_ref))
    }

    /// The lowest and highest rates of the full runs.
    pub fn range(&self) -> [f64; 2] {
        extremes(self.full_runs().map(Run::nps)).unwrap_or_default()
    }

    /// The fewest and most instructions a node in the full runs.
    pub fn instruction_range(&self) -> [f64; 2] {
        extremes(self.full_runs().map(Run::instructions_per_node)).unwrap_or_default()
    }

    /// Whether the runs were on a stand-in, so that only their instructions are compared.
    pub fn is_across_machines(&self) -> bool {
        matches!(self.figure, Figure::Instructions(_))
    }

    /// The fractions of a run's time in each of [`Group::ALL`](crate::profile::Group::ALL), if the
    /// claim is about those.
    pub fn shares_of(&self, run: &Run) -> Option<[f64; 3]> {
        matches!(self.figure, Figure::Shares(_)).then(|| run.shares())
    }

    /// The lowest and highest share of each group in the full runs, if the claim is about those.
    pub fn share_ranges(&self) -> Option<[[f64; 2]; 3]> {
        let range = |group: usize| extremes(self.full_runs().map(|run| run.shares()[group]));
        self.shares_of(self.headline())?;
        Some([range(0)?, range(1)?, range(2)?])
    }

    /// The rule's answers on one of the readings, unless they would rest on a result that has not
    /// settled.
    pub fn judgement_of(&self, reading: &Reading) -> Option<Judgement> {
        let run = &reading.run;
        let judgement = match self.figure {
            Figure::Rate(nps) => Judgement::of_rate(nps, run.nps(), self.range()[1]),
            Figure::Shares(shares) => Judgement::of_shares(shares, run.shares()),
            Figure::Instructions(allowed) => {
                Judgement::of_instructions(allowed, run.instructions_per_node())
            }
        };
        let is_settled = |reading: &Reading| reading.settling.is_settled();
        // "No" is said of the top of the range, which moves with the fastest reading.
        let stands = match judgement.attainable {
            Some(Attainable::No) => self.readings.iter().all(is_settled),
            _ => is_settled(reading),
        };
        stands.then_some(judgement)
    }

    /// The rule's answers on the claim: to each question, the best of any reading.
    pub fn judgement(&self) -> Option<Judgement> {
        let each = self.readings.iter().map(|r| self.judgement_of(r));
        Judgement::best_of(&each.collect::<Vec<_>>())
    }

    /// The finding on one of the readings, in a word.
    pub fn verdict_of(&self, reading: &Reading) -> Verdict {
        (self.judgement_of(reading)).map_or(Verdict::Unsettled, Judgement::verdict)
    }

    /// The finding on the claim, in a word.
    pub fn verdict(&self) -> Verdict {
        self.judgement()
            .map_or(Verdict::Unsettled, Judgement::verdict)
    }
}
