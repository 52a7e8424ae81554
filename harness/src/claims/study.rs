//! Making all the runs that some claims call for, each of them once.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::design::{Design, Setup};
use super::{Claim, Evidence, Length, Run, Sample, Verdict};
use crate::chess::Record;
use crate::program::cray_target;
use crate::{Config, Error, Executor, Machine};

/// A plan to test some claims on some positions.
#[derive(Debug)]
pub struct Study {
    claims: Vec<(Claim, Result<Design, String>)>,
    positions: Vec<Record>,
    /// Each with whether some claim needs its profile, which changes none of its counts.
    setups: Vec<(Setup, bool)>,
    /// For each engine that runs in parallel, the same search on more and more processors.
    ladders: Vec<Vec<Setup>>,
    recompiles: bool,
}

/// What was found about one claim.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The claim.
    pub claim: Claim,
    /// The runs that test it, or why there are none.
    pub evidence: Result<Evidence, String>,
}

impl Results {
    /// Each claim that could be tested, with the evidence on it.
    pub fn tested(&self) -> impl Iterator<Item = (&Claim, &Evidence)> {
        (self.findings.iter()).filter_map(|f| Some((&f.claim, f.evidence.as_ref().ok()?)))
    }
}

impl Finding {
    /// The finding in a word.
    pub fn verdict(&self) -> Verdict {
        (self.evidence.as_ref()).map_or(Verdict::Untested, Evidence::verdict)
    }
}

/// A run on several processors, against the same on one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpeedUp {
    /// The run.
    pub run: Arc<Run>,
    /// In nodes a second.
    pub in_rate: f64,
    /// In time to the greatest depth that every number of processors finished, if any was.
    pub in_time_to_depth: Option<f64>,
}

/// All that a study found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Results {
    /// One for each claim, in order.
    pub findings: Vec<Finding>,
    /// Those of each engine that ran on several processors.
    pub speed_ups: Vec<SpeedUp>,
    /// Every run that was made.
    pub runs: Vec<Arc<Run>>,
    /// The positions of each run.
    pub positions: Vec<Record>,
}

impl Study {
    /// Plans searches of this length, or else of the usual ones. Positions with no legal move
    /// have no rate, and are left out.
    pub fn new(
        claims: impl IntoIterator<Item = Claim>,
        positions: impl IntoIterator<Item = Record>,
        length: Option<Length>,
    ) -> Result<Self, Error> {
        let has_move = |record: &Record| !record.position.legal_moves().is_empty();
        let mut study = Self {
            claims: Vec::new(),
            positions: positions.into_iter().filter(has_move).collect(),
            setups: Vec::new(),
            ladders: Vec::new(),
            recompiles: false,
        };
        if study.positions.is_empty() {
            return Err(Error::Config("no position has a move to search".into()));
        }
        for claim in claims {
            let design = Design::of(&claim, length)?;
            if let Ok(design) = &design {
                for setup in design.full_runs().cloned().chain(design.short_runs()) {
                    study.require(&setup, claim.shares.is_some());
                }
                study.require_ladder(design.ladder());
            }
            study.claims.push((claim, design));
        }
        Ok(study)
    }

    fn require(&mut self, setup: &Setup, needs_profile: bool) {
        match self.setups.iter_mut().find(|(known, _)| known == setup) {
            Some((_, is_profiled)) => *is_profiled |= needs_profile,
            None => self.setups.push((setup.clone(), needs_profile)),
        }
    }

    fn require_ladder(&mut self, ladder: Vec<Setup>) {
        let engine_of = |ladder: &Vec<Setup>| ladder[0].engine.clone();
        let is_known = (self.ladders.iter()).any(|known| engine_of(known) == engine_of(&ladder));
        if ladder.len() > 1 && !is_known {
            ladder.iter().for_each(|setup| self.require(setup, false));
            self.ladders.push(ladder);
        }
    }

    /// Compiles the engines afresh, instead of booting their built-in images.
    pub fn with_recompilation(self, recompiles: bool) -> Self {
        Self { recompiles, ..self }
    }

    /// The number of searches to be made.
    pub fn searches(&self) -> usize {
        self.setups.len() * self.positions.len()
    }

    /// Makes the searches. The results do not depend on the executor's threads.
    pub fn run(self, executor: impl Executor) -> Result<Results, Error> {
        let runs = self.measure(executor)?;
        let run_of = |setup: &Setup| {
            let index = self.setups.iter().position(|(known, _)| known == setup);
            Arc::clone(&runs[index.expect("every setup was planned")])
        };
        let findings = self.claims.into_iter().map(|(claim, design)| Finding {
            evidence: design.map(|design| Evidence::new(&claim, &design, run_of)),
            claim,
        });
        let ladders = self.ladders.iter().map(|ladder| ladder.iter().map(run_of));
        Ok(Results {
            findings: findings.collect(),
            speed_ups: ladders.flat_map(|runs| speed_ups(runs.collect())).collect(),
            runs,
            positions: self.positions,
        })
    }

    fn measure(&self, executor: impl Executor) -> Result<Vec<Arc<Run>>, Error> {
        let configs = self.configs()?;
        let searches = (self.setups.iter().zip(&configs))
            .flat_map(|run| self.positions.iter().map(move |record| (run, record)));
        let samples = executor.map(searches, |(((setup, is_profiled), config), record)| {
            Sample::measure(config, &record.position, setup.length, *is_profiled)
        })?;
        let mut samples = samples.into_iter();
        let runs = (self.setups.iter().zip(configs)).map(|((setup, _), config)| Run {
            config,
            is_optimised: setup.is_optimised,
            length: setup.length,
            samples: samples.by_ref().take(self.positions.len()).collect(),
        });
        Ok(runs.map(Arc::new).collect())
    }

    /// One for each setup. No image is compiled twice.
    fn configs(&self) -> Result<Vec<Config>, Error> {
        let mut images = BTreeMap::new();
        let mut configs = Vec::new();
        for (setup, _) in &self.setups {
            let target = match &setup.machine {
                Machine::Cray(model) => Machine::Cray(cray_target(model)),
                _ => setup.engine.machine().clone(),
            };
            let key = (setup.engine.argument(), target.label(1), setup.is_optimised);
            let config = match images.get(&key) {
                Some(config) => Config::clone(config),
                None if setup.is_optimised && !self.recompiles => Config::new(&setup.engine),
                None => {
                    let build = (setup.engine).build_for(&target, setup.is_optimised, false)?;
                    Config::new(&setup.engine).with_rom(build.rom)
                }
            };
            images.insert(key, config.clone());
            let mut config = config.without_book().with_machine(setup.machine.clone())?;
            for (name, value) in &setup.options {
                config = config.with_option(name, (*value).into())?;
            }
            configs.push(config.with_cpus(setup.cpus)?);
        }
        Ok(configs)
    }
}

/// The first run is the one on a single processor.
fn speed_ups(runs: Vec<Arc<Run>>) -> Vec<SpeedUp> {
    let time_to_depth = |run: &Run| -> Duration {
        let times = (0..)
            .zip(&run.samples)
            .filter_map(|(index, sample): (usize, _)| {
                let depths = runs.iter().map(|run| run.samples[index].depth_times.len());
                sample.depth_times[..depths.min()?].last()
            });
        times.sum()
    };
    let against_one = |run: &Arc<Run>| SpeedUp {
        run: Arc::clone(run),
        in_rate: run.nps() / runs[0].nps(),
        in_time_to_depth: Some(time_to_depth(&runs[0]).div_duration_f64(time_to_depth(run)))
            .filter(|ratio| ratio.is_finite()),
    };
    runs.iter().map(against_one).collect()
}
