//! The backtrace of a run that has faulted.
//!
//! Optimised code keeps no record of its calls, and to watch them would slow every run. So the
//! program is run again in a debug build, with the same keys.

use std::time::Duration;

use itertools::Itertools;
use sim_core::Stop;

use super::Subject;
use super::source::View;
use crate::Family;
use crate::program::{Ending, Program, Run, Setup};

/// A run of more instructions than this is not repeated.
const LONGEST_RUN: u64 = 200_000_000;
/// How many times as long the debug build is given.
const SLOWDOWN: u32 = 40;

/// Why a fault has no backtrace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoBacktrace {
    /// To run it again would take too long.
    #[error("the run is too long to repeat; use `ironmate debug`")]
    TooLong,
    /// It has no debug build.
    #[error("the program does not compile as a debug build; use `ironmate debug`")]
    NoBuild,
    /// The fault depends on time, or on where things are in memory.
    #[error("the fault does not recur in a debug build; use `ironmate debug --optimise`")]
    Unrepeatable,
    /// To run it again would change its files again.
    #[error("the run may have changed its files, and so is not repeated; use `ironmate debug`")]
    HasFiles,
}

impl Program {
    /// The calls that were active, a line for each, if a run of compiled code with these `keys` has
    /// ended in a fault.
    pub fn backtrace(
        &self,
        setup: &Setup,
        run: &Run,
        keys: &[u8],
    ) -> Option<Result<Vec<String>, NoBacktrace>> {
        let (Ending::Fault(_), Some(usage), Some(_)) = (&run.ending, run.usage, self.symbols())
        else {
            return None;
        };
        if usage.instructions > LONGEST_RUN {
            return Some(Err(NoBacktrace::TooLong));
        }
        if setup.files.is_some() {
            return Some(Err(NoBacktrace::HasFiles));
        }
        let again = self.debug_build().ok_or(NoBacktrace::NoBuild);
        Some(again.and_then(|again| {
            let lines = again.repeat_fault(setup, &run.ending, usage.time, keys);
            lines.ok_or(NoBacktrace::Unrepeatable)
        }))
    }

    fn repeat_fault(
        &self,
        setup: &Setup,
        fault: &Ending,
        time: Duration,
        keys: &[u8],
    ) -> Option<Vec<String>> {
        let slice = match self.family() {
            Family::Nova => Duration::from_secs(10),
            Family::Cray => Duration::from_millis(50),
        };
        let mut subject = Subject::program(self, setup).ok()?;
        let machine = &mut *subject.machine;
        machine.type_bytes(keys);
        let stop = loop {
            let stop = machine.run(machine.elapsed() + slice);
            machine.take_output();
            match self.ending(machine, &stop) {
                Some(ending) if ending == *fault => break stop,
                None if stop != Stop::AwaitingInput && machine.elapsed() < time * SLOWDOWN => {}
                None if stop == Stop::AwaitingInput && machine.end_input() => {}
                _ => return None,
            }
        };
        let trap_at = |address: u32| self.traps().iter().find(|trap| trap.address == address);
        let (cpu, address) = match stop {
            Stop::Fault(fault) => (fault.cpu, fault.address),
            _ => (0..machine.cpus())
                .filter_map(|cpu| Some((cpu, machine.halt_address(cpu)?)))
                .find(|&(_, address)| trap_at(address).is_some())?,
        };
        let mut site = subject.symbols.site(address);
        let place = trap_at(address).and_then(|trap| trap.place.as_ref());
        site.line = place
            .map(|(file, line)| (file.as_str(), *line))
            .or(site.line);
        let view = View::new(&subject, cpu);
        Some(view.backtrace(&view.frames(site).collect_vec(), None))
    }
}
