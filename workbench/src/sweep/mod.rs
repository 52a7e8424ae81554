//! Sweeps: one program, timed at each value of its constants and of the machine's parameters.
//!
//! ```
//! use ironmate_workbench::program::{Additions, Loader, Setup};
//! use ironmate_workbench::sweep::{Findings, Sweep};
//!
//! let source = "START A1 N\n VL A1\n V2 V0+FV1\n EX";
//! let sweep = Sweep::new(&["N=8..56:8".parse()?], &[])?;
//! let mut measurements = Vec::new();
//! for point in sweep.points() {
//!     let mut additions = Additions::default();
//!     additions.definitions.clone_from(&point.definitions);
//!     let program = Loader::default().load_with("add.cal", source.as_bytes(), &additions)?;
//!     let setup = Setup::new(point.machine(program.family().default_machine())?);
//!     measurements.push(point.measure(&program, &setup, Some("START"))?);
//! }
//! let fit = Findings::new("add.cal", measurements).fits()[0].1;
//! assert_eq!(fit.r_infinity.round(), 105.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod hockney;
mod report;
mod values;

use std::io;

use itertools::Itertools;
use sim_core::{ConstantError, Definition, Usage};

use crate::inspect::{InspectError, Subject};
use crate::program::{Ending, Keyboard, Program, ProgramError, Setup};
use crate::{Machine, MachineError};
pub use hockney::Hockney;
pub use report::Findings;
pub use values::Variable;

/// The most runs of one sweep.
pub const MOST_POINTS: usize = 2000;

/// Why a sweep cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SweepError {
    /// A list or a range is malformed.
    #[error("`{0}`: {1}")]
    Values(String, &'static str),
    /// A constant is given something that is no number.
    #[error(transparent)]
    Constant(#[from] ConstantError),
    /// There would be more than [`MOST_POINTS`] runs.
    #[error("a sweep may have at most {MOST_POINTS} runs")]
    TooManyPoints,
    /// The program cannot be run.
    #[error(transparent)]
    Program(#[from] ProgramError),
    /// The routine cannot be timed.
    #[error(transparent)]
    Routine(#[from] InspectError),
}

/// Every combination of the values of some constants and parameters.
#[derive(Clone, Debug)]
pub struct Sweep {
    points: Vec<Point>,
}

/// One combination.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Point {
    /// The program's constants.
    pub definitions: Vec<Definition>,
    /// The machine's parameters, each with its value.
    pub parameters: Vec<(String, String)>,
    /// The names that take several values, with their values here. Constants come first.
    swept: Vec<(String, String)>,
}

impl Sweep {
    /// The first name with several values varies fastest. Of two with one name, the later stands.
    pub fn new(
        constants: &[Variable],
        parameters: &[(String, String)],
    ) -> Result<Self, SweepError> {
        let parameters = parameters
            .iter()
            .map(|(name, list)| Variable::new(name, list));
        let parameters: Vec<_> = parameters.try_collect()?;
        let mut points = vec![Point::default()];
        for (variables, are_constants) in [(constants, true), (&parameters[..], false)] {
            let standing = variables.iter().rev().unique_by(|variable| &variable.name);
            for Variable { name, values } in standing.collect_vec().into_iter().rev() {
                if points.len() * values.len() > MOST_POINTS {
                    return Err(SweepError::TooManyPoints);
                }
                let extended = |(text, point): (&String, &Point)| {
                    let (mut point, name) = (point.clone(), name.clone());
                    (point.swept).extend((values.len() > 1).then(|| (name.clone(), text.clone())));
                    match are_constants {
                        true => point.definitions.push(Definition {
                            name,
                            value: text.parse()?,
                        }),
                        false => point.parameters.push((name, text.clone())),
                    }
                    Ok::<_, SweepError>(point)
                };
                points = values
                    .iter()
                    .cartesian_product(&points)
                    .map(extended)
                    .try_collect()?;
            }
        }
        Ok(Self { points })
    }

    /// The combinations, of which there is at least one.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// What all the runs share: `daxpy in lab.rs on xmp48, banks=16, STRIDE=2`.
    pub fn title(
        &self,
        program: &str,
        routine: Option<&str>,
        model: Machine,
        cpus: usize,
    ) -> Result<String, MachineError> {
        let mut shared = self.points[0].clone();
        let is_swept = |name: &String| self.points[0].swept.iter().any(|it| it.0 == *name);
        shared.parameters.retain(|(name, _)| !is_swept(name));
        shared.definitions.retain(|it| !is_swept(&it.name));
        let routine = routine.map_or(String::new(), |routine| format!("{routine} in "));
        let machine = shared.machine(model)?.label(cpus);
        let constants = shared
            .definitions
            .iter()
            .map(|it| format!(", {it}"))
            .join("");
        Ok(format!("{routine}{program} on {machine}{constants}"))
    }
}

/// What came of one point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurement {
    /// The values.
    pub point: Point,
    /// Why the run stopped.
    pub ending: Ending,
    /// What `main` returned, if it did.
    pub result: Option<i64>,
    /// What the run spent, or its routine.
    pub usage: Usage,
}

impl Point {
    /// `base`, with this point's parameters.
    pub fn machine(&self, mut base: Machine) -> Result<Machine, MachineError> {
        (self.parameters.iter()).try_for_each(|(name, value)| base.set(name, value))?;
        Ok(base)
    }

    /// What tells this point from the others: `N=64, banks=16`.
    pub fn label(&self) -> String {
        label(&self.swept)
    }

    /// Runs the program with no input. With a `routine`, only the first call of that is timed.
    pub fn measure(
        &self,
        program: &Program,
        setup: &Setup,
        routine: Option<&str>,
    ) -> Result<Measurement, SweepError> {
        let run = program.run(setup, &mut Keyboard::script(io::empty()), &mut io::sink())?;
        let mut measurement = Measurement {
            point: self.clone(),
            ending: run.ending,
            result: run.result,
            usage: run.usage.unwrap_or_default(),
        };
        if let Some(routine) = routine.filter(|_| measurement.failure().is_none()) {
            let mut subject = Subject::program(program, setup)?;
            subject.set_limit(setup.limit);
            measurement.usage = subject.time(routine)?;
        }
        Ok(measurement)
    }
}

impl Measurement {
    /// Why the run did not come to its end, if it did not.
    pub fn failure(&self) -> Option<&str> {
        match self.ending {
            Ending::Limit => Some("the run reached its limit"),
            Ending::EndOfInput => Some("the guest waits for a key, and a timed run has no input"),
            _ => self.ending.reason(),
        }
    }
}

fn label(values: &[(String, String)]) -> String {
    (values.iter().map(|(name, value)| format!("{name}={value}"))).join(", ")
}
