//! One call of a method, an instruction at a time, with what each leaves in the registers.

mod contents;
mod lanes;

use cozy_chess::Square;
use sim_core::Register;

use super::{Method, model_of};
use crate::chess::Position;
use crate::inspect::{Trace, Window};
use crate::rom::Build;
use crate::{Config, Error};
pub use contents::Contents;
use lanes::Tracker;

/// Several times the longest call that we know of.
const MOST_STEPS: usize = 20_000;

/// The call that [`Comparison`](super::Comparison) times.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Walk {
    /// Its instructions.
    pub trace: Trace,
    /// What they wrote to V and S registers and to the mask, in order.
    pub values: Vec<Value>,
}

/// A register as one instruction has left it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Value {
    /// The index of that instruction's row.
    pub row: usize,
    /// The register.
    pub register: Register,
    /// What its words seem to be.
    pub contents: Contents,
    /// Its elements up to the vector length, or the mask's bits. An S register has one.
    pub lanes: Vec<Lane>,
}

/// One element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lane {
    /// What it holds.
    pub word: u64,
    /// The square that it stands for, if that can be told.
    pub square: Option<Square>,
}

impl Method<'_> {
    /// Steps through its call in a position. `config` is for its engine, and `build` is that
    /// engine compiled for the same machine.
    pub fn walk(&self, config: &Config, build: &Build, position: &Position) -> Result<Walk, Error> {
        model_of(config)?;
        if let Some(lack) = self.unavailable_on(config.machine()) {
            return Err(Error::Config(lack.on(config.machine().name())));
        }
        let config = self.apply_to(config.clone().with_rom(build.rom.clone()))?;
        let mut subject = config.inspect(&position.without_history(), Some(&build.lines))?;
        subject.type_line("MOVES");

        let mut window = Window::default();
        window.routine = Some(self.routine.trim_start_matches(':').to_owned());
        window.max = MOST_STEPS;
        let layout = self.engine.manifest().current_line.as_ref();
        let mut tracker = Tracker::new(&build.rom.map, layout.and_then(|it| it.mailbox()));
        let trace = Trace::record_with(&mut subject, &window, |row, machine| {
            tracker.follow(row, machine);
        });
        Ok(Walk {
            trace: trace.map_err(|error| Error::Fault(error.to_string()))?,
            values: tracker.finish(position),
        })
    }
}
