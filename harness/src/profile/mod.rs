//! Where a search or a program spends its simulated time.

mod program;
mod report;

use std::time::Duration;

use serde::Serialize;
use sim_core::{Executed, Observer, Time};

use crate::chess::Collection;
use crate::engine::Routines;
use crate::program::SymbolKind;
use crate::{Config, Error, Executor, Limits, SearchOptions};
pub use program::program_report;

/// The three kinds of work in a search. An engine's manifest says which routines do which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Group {
    /// Move generation and attack detection.
    Generation,
    /// All else: the search itself, making moves, ordering them, hashing, and waiting.
    Bookkeeping,
    /// Static evaluation.
    Evaluation,
}

impl Group {
    /// The groups, in the order that they are reported.
    pub const ALL: [Self; 3] = [Self::Generation, Self::Bookkeeping, Self::Evaluation];

    /// The group of a routine, or `None` for the compiler's own, which work for whoever calls them.
    fn of(path: &str, routines: &Routines) -> Option<Self> {
        if path.starts_with("runtime::") {
            None
        } else if routines.generation.contains(path) {
            Some(Self::Generation)
        } else if routines.evaluation.contains(path) {
            Some(Self::Evaluation)
        } else {
            Some(Self::Bookkeeping)
        }
    }
}

/// The time spent in one routine, with what was inlined into it but not what it called.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Routine {
    /// Its Rust path.
    pub name: String,
    /// Its group, or `None` if its time goes to the groups of its callers.
    pub group: Option<Group>,
    /// Instructions executed.
    pub instructions: u64,
    /// Simulated time.
    pub time: Duration,
}

/// The time of some searches. With several processors it is their sum, waiting included.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// The limits of each search.
    pub limits: Limits,
    /// The nodes searched.
    pub nodes: u64,
    /// The time of each group.
    pub groups: [(Group, Duration); 3],
    /// The routines that ran, the dearest first.
    pub routines: Vec<Routine>,
}

impl Profile {
    /// Searches each position afresh, without the book. With no limits, for as long as `bench` does.
    pub fn measure(
        config: &Config,
        positions: &Collection,
        limits: Option<Limits>,
        executor: impl Executor,
    ) -> Result<Self, Error> {
        if config.machine().family().is_none() {
            let cause = "a native build has no simulated time to profile";
            return Err(Error::Config(cause.into()));
        }
        let config = config.clone().without_book();
        let limits = limits.unwrap_or(Limits::time(config.engine().manifest().bench.time));
        let blank = Profiler::new(&config)?;
        let searches = executor.map(positions.records(), |record| {
            let (mut session, mut profiler) = (config.boot_at(&record.position)?, blank.clone());
            let result =
                session.search_observed(&limits, &SearchOptions::default(), &mut profiler)?;
            Ok::<_, Error>((result.nodes, profiler.tally))
        })?;
        let nodes = searches.iter().map(|(nodes, _)| nodes).sum();
        let tallies: Vec<Tally> = searches.into_iter().map(|(_, tally)| tally).collect();
        Ok(blank.profile(limits, nodes, &tallies))
    }

    /// The time of all the groups.
    pub fn time(&self) -> Duration {
        self.groups.iter().map(|&(_, time)| time).sum()
    }
}

/// Watches a simulator, and charges each instruction to a routine and a group.
#[derive(Clone)]
pub(crate) struct Profiler {
    /// The first stands for time outside any routine: interrupt entry and the data channel.
    routines: Vec<(String, Option<Group>)>,
    routine_at: Vec<usize>,
    group_of_cpu: Vec<Group>,
    tally: Tally,
}

#[derive(Clone)]
struct Tally {
    instructions: Vec<u64>,
    picos: Vec<u64>,
    group_picos: [u64; 3],
}

impl Profiler {
    pub(crate) fn new(config: &Config) -> Result<Self, Error> {
        let groups = &config.engine().manifest().routines;
        let mut routines = vec![("(between routines)".to_owned(), Some(Group::Bookkeeping))];
        let mut routine_at = Vec::new();
        for symbol in config.rom()?.map.of_kind(SymbolKind::Routine) {
            let (start, end) = (symbol.address, symbol.address + symbol.length);
            routine_at.resize(routine_at.len().max(end as usize), 0);
            routine_at[start as usize..end as usize].fill(routines.len());
            routines.push((symbol.name.clone(), Group::of(&symbol.name, groups)));
        }
        Ok(Self {
            tally: Tally {
                instructions: vec![0; routines.len()],
                picos: vec![0; routines.len()],
                group_picos: [0; 3],
            },
            group_of_cpu: vec![Group::Bookkeeping; config.cpus()],
            routines,
            routine_at,
        })
    }

    /// The time so far of each of [`Group::ALL`].
    pub(crate) fn group_times(&self) -> [Duration; 3] {
        (self.tally.group_picos).map(|picos| Duration::from_nanos(picos / 1000))
    }

    fn profile(self, limits: Limits, nodes: u64, tallies: &[Tally]) -> Profile {
        let total = |picos: &dyn Fn(&Tally) -> u64| {
            let picos: u128 = tallies.iter().map(|tally| u128::from(picos(tally))).sum();
            Duration::from_nanos_u128(picos / 1000)
        };
        let mut routines: Vec<Routine> = (self.routines.into_iter().enumerate())
            .map(|(index, (name, group))| Routine {
                name,
                group,
                instructions: tallies.iter().map(|tally| tally.instructions[index]).sum(),
                time: total(&|tally| tally.picos[index]),
            })
            .filter(|routine| !routine.time.is_zero())
            .collect();
        routines.sort_by_key(|routine| std::cmp::Reverse(routine.time));
        Profile {
            limits,
            nodes,
            groups: Group::ALL.map(|group| (group, total(&|t| t.group_picos[group as usize]))),
            routines,
        }
    }
}

impl Observer for Profiler {
    fn instruction(&mut self, executed: Executed) {
        let routine = self.routine_at.get(executed.address as usize);
        let (routine, picos) = (routine.copied().unwrap_or(0), executed.time.as_picos());
        let group = &mut self.group_of_cpu[executed.cpu];
        *group = self.routines[routine].1.unwrap_or(*group);
        self.tally.instructions[routine] += 1;
        self.tally.picos[routine] += picos;
        self.tally.group_picos[*group as usize] += picos;
    }

    fn overhead(&mut self, _cpu: usize, time: Time) {
        self.tally.picos[0] += time.as_picos();
        self.tally.group_picos[Group::Bookkeeping as usize] += time.as_picos();
    }
}
