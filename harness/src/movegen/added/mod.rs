//! A user's own generator or detector.
//!
//! The method is first called on its own, with run-time checks, and every answer is held against
//! cozy-chess. It is then compiled without checks into the slot that an engine's manifest offers,
//! and from there on it is a [`Method`] like the engine's own.

mod check;
mod driver;
mod mistake;
mod oracle;
mod source;
mod starter;

use std::time::Duration;

use itertools::Itertools;
use sim_core::{Clocks, Executed};

use super::{Job, Method, Unavailable};
use crate::chess::{Collection, Position};
use crate::engine::Slot;
use crate::rom::Build;
use crate::{Config, Engine, Error, Executor, Limits, Progress};
use check::{Check, Verdict};
use driver::{CALL_LIMIT, Trail};
pub use mistake::Mistake;
pub use source::Source;
pub use starter::{Language, starter};

/// Why a method was not added.
#[derive(Debug, derive_more::From)]
pub enum Rejection {
    /// It gave a wrong answer.
    Wrong(Box<Mistake>),
    /// It did not compile, or a call did not return.
    Failed(Error),
}

/// A user's method that has passed its check, and the engine that was built with it.
#[derive(Debug)]
pub struct Added {
    name: String,
    job: Job,
    source: Source,
    engine: Engine,
    is_vector: bool,
    checked_positions: usize,
    pub(super) build: Build,
}

impl Added {
    /// Checks each method of `sources`, in `positions` and then in others, and builds the engine of
    /// `config` with it. A name that is taken gets a number after it. Those that the machine
    /// cannot run come second.
    pub fn all(
        config: &Config,
        sources: &[Source],
        positions: &Collection,
        executor: impl Executor,
    ) -> Result<(Vec<Self>, Vec<Unavailable>), Rejection> {
        let model = super::model_of(config)?;
        let mut named: Vec<(Job, String, &Source)> = Vec::new();
        for source in sources {
            for job in source.jobs() {
                let is_free = |name: &String| {
                    let mut earlier = named.iter();
                    job.method(name).is_err() && !earlier.any(|(j, n, _)| (*j, n) == (job, name))
                };
                let numbered = (2..).map(|number| format!("{}-{number}", source.name()));
                let mut names = [source.name().to_owned()].into_iter().chain(numbered);
                named.push((job, names.find(is_free).unwrap_or_default(), source));
            }
        }
        let outcomes = executor.map(named.into_iter(), |(job, name, source)| {
            let engine = config.engine().clone();
            let slot = slot_of(&engine, job)?;
            let check = Check {
                name: &name,
                job,
                source,
                model,
            };
            let (checked_positions, is_vector) = match check.run(positions)? {
                Verdict::Right {
                    positions,
                    is_vector,
                } => (positions, is_vector),
                Verdict::Lacks(feature) => return Ok(Err(Unavailable::new(job, &name, feature))),
            };
            Ok::<_, Rejection>(Ok(Self {
                build: engine.build_in(
                    config.machine(),
                    slot,
                    |package| source.add_to(package, job),
                    false,
                )?,
                name,
                job,
                source: source.clone(),
                engine,
                is_vector,
                checked_positions,
            }))
        })?;
        Ok(outcomes.into_iter().partition_result())
    }

    /// The method, to compare with others.
    pub fn method(&self) -> Method<'_> {
        let mut methods = self.job.methods_of(&self.engine);
        let displaced = methods.find(|method| method.name == self.slot().method);
        Method {
            name: &self.name,
            is_vector: self.is_vector,
            summary: match self.source.is_assembly() {
                true => "Written in CAL",
                false => "Written in guest Rust",
            },
            origin: "Added by the user",
            multiplies: true,
            added: Some(self),
            ..displaced.expect("a slot's method is one of the manifest's")
        }
    }

    /// The number of positions in which its answers were checked.
    pub fn checked_positions(&self) -> usize {
        self.checked_positions
    }

    pub(super) fn slot(&self) -> &Slot {
        slot_of(&self.engine, self.job).expect("it was built in the slot")
    }

    /// Finds where a search with this method fails, by repeating it with run-time checks.
    /// `config` is the one that failed, and gives each search its limit.
    pub(super) fn locate(
        &self,
        config: &Config,
        positions: &Collection,
        nodes: u64,
    ) -> Option<Error> {
        let add = |package| self.source.add_to(package, self.job);
        let build = self
            .engine
            .build_in(config.machine(), self.slot(), add, true)
            .ok()?;
        let config = config.clone().with_rom(build.rom).without_book();
        positions.records().find_map(|record| {
            let mut session = config.boot_at(&record.position).ok()?;
            let mut error = session.search(&Limits::nodes(nodes)).err()?;
            if let Error::Limit { limit, .. } = error {
                let mut trail = Trail::default();
                let mut note = |executed: Executed| trail.note(executed.address);
                if let Ok(Progress::Thinking) = session.advance_observed(CALL_LIMIT, &mut note)
                    && let Some(place) = trail.last_place(&self.source, &build.lines)
                {
                    error = Error::Fault(format!("{place}: still running after {limit:?}"));
                }
            }
            Some(self.blame(error, "searching from", &record.position))
        })
    }

    /// Names this method and the position in a failure of the engine that holds it.
    pub(super) fn blame(&self, error: Error, doing: &str, position: &Position) -> Error {
        let cause = match error {
            Error::Fault(cause) => cause,
            _ if error.is_guest_failure() => error.to_string(),
            _ => return error,
        };
        let (title, job, name, fen) = (self.engine.title(), self.job, &self.name, position.fen());
        Error::Fault(format!(
            "{cause}\n{title}, with the {job} {name}, was {doing} {fen}"
        ))
    }

    /// Ample time for a search of so many nodes, if no call takes more than `clocks`.
    pub(super) fn search_limit(
        config: &Config,
        nodes: u64,
        clocks: u64,
    ) -> Result<Duration, Error> {
        /// Each node may try several moves, and each of those takes a call or two.
        const CALLS_PER_NODE: u64 = 100;
        let node = super::model_of(config)?.time_of(Clocks::new(CALLS_PER_NODE * clocks));
        let nanos = (node.as_picos() / 1000).saturating_mul(nodes);
        Ok(Duration::from_millis(100) + Duration::from_nanos(nanos))
    }
}

/// Each is equal only to itself, as an [`Engine`] is.
impl PartialEq for Added {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Added {}

fn slot_of(engine: &Engine, job: Job) -> Result<&Slot, Error> {
    let slot = job
        .declared_by(engine)
        .and_then(|methods| methods.slot.as_ref());
    slot.ok_or_else(|| Error::Config(format!("{} has no slot for a {job}", engine.name())))
}
