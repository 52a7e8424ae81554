//! Where a program spends its simulated time: by routine, and by source line.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Write;
use std::time::Duration;

use ironmate_compiler::SourceLine;
use sim_core::{Executed, Observer, Time};

use super::symbols::Symbols;
use crate::program::{Keyboard, Program, ProgramError, Run, Setup};

/// Stands for interrupt entry, the data channel, and code that has no name.
const UNNAMED: &str = "(no routine)";

/// What one part of a program has cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// Instructions executed.
    pub instructions: u64,
    picos: u64,
}

impl Cost {
    /// Simulated time.
    pub fn time(self) -> Duration {
        Duration::from_nanos(self.picos / 1000)
    }

    fn add(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.picos += other.picos;
    }
}

/// The time of one run. With several processors it is their sum.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProgramProfile {
    /// What came of the run.
    pub run: Run,
    /// The cost of all of it.
    pub total: Cost,
    /// The routines that ran, the dearest first. Each has what was inlined into it, but not what it
    /// called. In assembly, each label begins a routine.
    pub routines: Vec<(String, Cost)>,
    /// The source lines that ran, the dearest first.
    pub lines: Vec<(SourceLine, Cost)>,
}

#[derive(Default)]
struct Meter {
    by_address: Vec<Cost>,
    overhead: Cost,
}

impl Observer for Meter {
    fn instruction(&mut self, executed: Executed) {
        let address = executed.address as usize;
        if address >= self.by_address.len() {
            self.by_address.resize(address + 1, Cost::default());
        }
        self.by_address[address].add(Cost {
            instructions: 1,
            picos: executed.time.as_picos(),
        });
    }

    fn overhead(&mut self, _cpu: usize, time: Time) {
        self.overhead.picos += time.as_picos();
    }
}

impl Program {
    /// As [`Self::run`], and charges each instruction to its routine and its line.
    pub fn profile(
        &self,
        setup: &Setup,
        keys: &mut Keyboard,
        paper: &mut impl Write,
    ) -> Result<ProgramProfile, ProgramError> {
        let mut meter = Meter::default();
        let run = self.run_observed(setup, keys, paper, Some(&mut meter))?;
        let (symbols, mut total) = (Symbols::of(self, &setup.machine), meter.overhead);
        let mut routines = BTreeMap::from([(UNNAMED.to_owned(), meter.overhead)]);
        let mut lines = BTreeMap::<SourceLine, Cost>::new();
        for (address, cost) in (0..).zip(meter.by_address) {
            if cost.instructions == 0 {
                continue;
            }
            total.add(cost);
            let name = symbols.routine(address).map_or(UNNAMED, |(name, _)| name);
            routines.entry(name.to_owned()).or_default().add(cost);
            if let Some(line) = symbols.source_line(address, self.name()) {
                lines.entry(line).or_default().add(cost);
            }
        }
        Ok(ProgramProfile {
            run,
            total,
            routines: dearest_first(routines),
            lines: dearest_first(lines),
        })
    }
}

fn dearest_first<T>(costs: BTreeMap<T, Cost>) -> Vec<(T, Cost)> {
    let mut costs = Vec::from_iter(costs.into_iter().filter(|(_, cost)| cost.picos > 0));
    costs.sort_by_key(|(_, cost)| Reverse(cost.picos));
    costs
}
