//! Making all the searches that some claims call for, each of them once.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use itertools::Itertools;

use super::design::Design;
use super::journal::Conditions;
use super::run::Search;
use super::{Claim, Effort, Evidence, Journal, Run, Sample, Setup, Totals, Verdict};
use crate::chess::{Phase, Record, held_out_sample};
use crate::program::cray_target;
use crate::{Config, Engine, Error, Executor, Machine};

/// A plan to test some claims on some positions.
#[derive(Debug)]
pub struct Study {
    claims: Vec<Claim>,
    built_in: &'static [Engine],
    positions: Vec<Record>,
    /// A run of fewer positions has the first of these, which are spread over them all.
    order: Vec<usize>,
    effort: Effort,
    /// Each with the most positions that any run of it has.
    setups: Vec<(Setup, usize)>,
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
    /// Every run that they rest on.
    pub runs: Vec<Arc<Run>>,
    /// The positions.
    pub positions: Vec<Record>,
    /// Whether they are the held-out sample, or its first few.
    pub is_held_out: bool,
    /// How much was measured.
    pub effort: Effort,
    /// Whether the engines were compiled afresh.
    pub is_recompiled: bool,
}

impl Results {
    /// Each claim for which something was run, with the evidence on it.
    pub fn tested(&self) -> impl Iterator<Item = (&Claim, &Evidence)> {
        (self.findings.iter()).filter_map(|f| Some((&f.claim, f.evidence.as_ref().ok()?)))
    }

    /// Makes the search of one sample of a run again. With the same engine, it has the same counts.
    pub fn repeat(&self, run: &Run, sample: &Sample) -> Result<Totals, Error> {
        let (setup, position) = (&run.setup, &self.positions[sample.position].position);
        let mut config = setup.config.clone().without_book();
        if !setup.is_optimised {
            let build = config.build(false)?;
            config = config.with_rom(build.rom);
        }
        Ok(Search::make(&config, setup, position)?.totals)
    }

    /// Those of each engine that ran on several processors, on its usual machine.
    pub fn speed_ups(&self) -> Vec<SpeedUp> {
        let ladders = self.tested().map(|(_, evidence)| &evidence.ladder[..]);
        (ladders.filter(|ladder| !ladder.is_empty()))
            .unique_by(|ladder| ladder[0].setup.config.engine().argument())
            .flat_map(speed_ups)
            .collect()
    }
}

impl Study {
    /// Plans the searches. Positions with no legal move have no rate, and are left out.
    pub fn new(
        claims: impl IntoIterator<Item = Claim>,
        positions: impl IntoIterator<Item = Record>,
        effort: Effort,
    ) -> Result<Self, Error> {
        Self::among(Engine::all(), claims, positions, effort)
    }

    fn among(
        built_in: &'static [Engine],
        claims: impl IntoIterator<Item = Claim>,
        positions: impl IntoIterator<Item = Record>,
        effort: Effort,
    ) -> Result<Self, Error> {
        let has_move = |record: &Record| !record.position.legal_moves().is_empty();
        let positions = positions.into_iter().filter(has_move).collect_vec();
        if positions.is_empty() {
            return Err(Error::Config("no position has a move to search".into()));
        }
        let mut order = (0..positions.len()).collect_vec();
        if !is_held_out(&positions) {
            order.sort_by_key(|index| index.reverse_bits());
        }
        let mut study = Self {
            claims: claims.into_iter().collect(),
            built_in,
            positions,
            order,
            effort,
            setups: Vec::new(),
            recompiles: false,
        };
        // Findings from searches that did nothing show which are needed.
        let blank = study.results(|_| String::new(), |_, _| Search::default())?;
        for run in blank.runs {
            let (command, count) = (run.setup.command(), run.samples.len());
            match (study.setups.iter_mut()).find(|(known, _)| known.command() == command) {
                Some((_, most)) => *most = count.max(*most),
                None => study.setups.push((run.setup.clone(), count)),
            }
        }
        Ok(study)
    }

    /// The findings of the published run, which is a full study on the held-out sample. It serves
    /// any claim that needs no other searches, and makes none.
    pub fn published(claims: impl IntoIterator<Item = Claim>) -> Result<Results, Error> {
        Self::published_among(Engine::all(), claims)
    }

    /// Those on every documented figure, for a program that is to have no compiler in it.
    pub fn published_prebuilt() -> Result<Results, Error> {
        let engines = Engine::all_prebuilt();
        Self::published_among(engines, Claim::all_among(engines))
    }

    fn published_among(
        built_in: &'static [Engine],
        claims: impl IntoIterator<Item = Claim>,
    ) -> Result<Results, Error> {
        let bytes = include_bytes!("../data/claims.journal");
        let journal = Journal::from_bytes("claims.journal", bytes)?;
        let study = Self::among(built_in, claims, held_out_sample().records(), Effort::Full)?;
        let mut conditions = BTreeMap::new();
        for (setup, count) in &study.setups {
            let command = setup.command();
            let has_all = |it: &&Conditions| {
                (study.chosen(*count)).all(|(_, at)| journal.find(it, &at.position).is_some())
            };
            let Some(found) = journal.conditions_of(&command).filter(has_all) else {
                let cause = format!("the published run did not make `{command}`; --full makes it");
                return Err(Error::Config(cause));
            };
            conditions.insert(command, found.clone());
        }
        study.recall(&journal, &conditions)
    }

    /// Compiles the engines afresh, instead of booting their built-in images.
    pub fn with_recompilation(self, recompiles: bool) -> Self {
        Self { recompiles, ..self }
    }

    /// The number of searches that it calls for.
    pub fn searches(&self) -> usize {
        self.setups.iter().map(|&(_, count)| count).sum()
    }

    /// Makes the searches. The results do not depend on the executor's threads.
    pub fn run(self, executor: impl Executor) -> Result<Results, Error> {
        self.resume(executor, Journal::default(), |_| Ok(()))
    }

    /// Makes those that `journal` lacks, and as each ends gives `keep` what it adds to the file.
    pub fn resume(
        self,
        executor: impl Executor,
        journal: Journal,
        keep: impl Fn(&str) -> Result<(), Error> + Sync,
    ) -> Result<Results, Error> {
        let prepared = self.prepare()?;
        let journal = Mutex::new(journal);
        let lock = || journal.lock().unwrap_or_else(PoisonError::into_inner);
        let searches = (self.setups.iter().zip(&prepared)).flat_map(|((setup, count), ready)| {
            (self.chosen(*count)).map(move |(_, record)| (setup, ready, &record.position))
        });
        executor.map(searches, |(setup, (config, conditions), position)| {
            if lock().find(conditions, position).is_some() {
                return Ok(());
            }
            let search = Search::make(config, setup, position)?;
            keep(lock().record(conditions, position, &search))
        })?;
        let conditions = (prepared.into_iter()).map(|(_, it)| (it.command.clone(), it));
        self.recall(&lock(), &conditions.collect())
    }

    /// The positions of a run of at most `count`, in order, with their indices.
    fn chosen(&self, count: usize) -> impl Iterator<Item = (usize, &Record)> {
        let indices = self.order.iter().take(count).sorted();
        indices.map(|&index| (index, &self.positions[index]))
    }

    /// Gives each setup its image. None is compiled twice.
    fn prepare(&self) -> Result<Vec<(Config, Conditions)>, Error> {
        let (mut images, mut prepared) = (BTreeMap::new(), Vec::new());
        for (setup, _) in &self.setups {
            let (mut config, engine) = (setup.config.clone(), setup.config.engine());
            if !setup.is_optimised || self.recompiles {
                let target = match config.machine() {
                    Machine::Cray(model) => Machine::Cray(cray_target(model)),
                    _ => engine.machine().clone(),
                };
                let key = (engine.argument(), target.label(1), setup.is_optimised);
                if !images.contains_key(&key) {
                    let build = engine.build_for(&target, setup.is_optimised, false)?;
                    images.insert(key.clone(), build.rom);
                }
                config = config.with_rom(images[&key].clone());
            }
            let conditions = Conditions {
                command: setup.command(),
                image: config.rom()?.fingerprint(),
                version: env!("CARGO_PKG_VERSION").to_owned(),
            };
            prepared.push((config.without_book(), conditions));
        }
        Ok(prepared)
    }

    /// The results, from a journal that has every search. `conditions` are by command.
    fn recall(
        &self,
        journal: &Journal,
        conditions: &BTreeMap<String, Conditions>,
    ) -> Result<Results, Error> {
        let search = |command: &str, record: &Record| {
            let search = journal.find(&conditions[command], &record.position);
            search.expect("every search has been made").clone()
        };
        self.results(|command| conditions[command].image.clone(), search)
    }

    fn results(
        &self,
        image_of: impl Fn(&str) -> String,
        search_of: impl Fn(&str, &Record) -> Search,
    ) -> Result<Results, Error> {
        let runs = RefCell::new(Vec::<(String, Arc<Run>)>::new());
        let run_of = |setup: Setup, count: usize| {
            let (command, count) = (setup.command(), count.min(self.positions.len()));
            let mut runs = runs.borrow_mut();
            let is_it = |(it, run): &&(_, Arc<Run>)| *it == command && run.samples.len() == count;
            if let Some((_, run)) = runs.iter().find(is_it) {
                return Arc::clone(run);
            }
            let samples = self.chosen(count).map(|(position, record)| Sample {
                position,
                phase: Phase::of(&record.position),
                search: search_of(&command, record),
            });
            let run = Arc::new(Run {
                setup,
                image: image_of(&command),
                samples: samples.collect(),
            });
            runs.push((command, Arc::clone(&run)));
            run
        };
        let findings = self.claims.iter().map(|claim| {
            Ok::<_, Error>(Finding {
                evidence: Design::evidence(claim, self.built_in, self.effort, &run_of)?,
                claim: claim.clone(),
            })
        });
        Ok(Results {
            findings: findings.try_collect()?,
            runs: runs.take().into_iter().map(|(_, run)| run).collect(),
            positions: self.positions.clone(),
            is_held_out: is_held_out(&self.positions),
            effort: self.effort,
            is_recompiled: self.recompiles,
        })
    }
}

fn is_held_out(positions: &[Record]) -> bool {
    let sample = held_out_sample();
    let fen = |record: &Record| record.position.fen();
    let first = sample.records().take(positions.len());
    positions.iter().map(fen).eq(first.map(|it| fen(&it)))
}

/// The first run is the one on a single processor.
fn speed_ups(runs: &[Arc<Run>]) -> Vec<SpeedUp> {
    let time_to_depth = |run: &Run| -> Duration {
        let times = run
            .samples
            .iter()
            .enumerate()
            .filter_map(|(index, sample)| {
                let depths = (runs.iter()).map(|run| run.samples[index].search.depth_times.len());
                sample.search.depth_times[..depths.min()?].last()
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
