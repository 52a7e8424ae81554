//! Runs the IR directly: the reference for what it means.
//!
//! There is one CPU and no sense of time: the clocks count steps. The Nova's I/O bus is empty.

mod machine;
mod memory;
mod vector;
mod world;

use crate::diagnostic::{CompileError, Diagnostic, Diagnostics};
use crate::ir::{Program, Trap};
use crate::source::{SourceMap, Span};

/// What a program did in the interpreter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Interpreted {
    /// Why it stopped.
    pub ending: Ending,
    /// What it printed, with `\n` for line ends.
    pub console: String,
    /// How many IR operations it ran.
    pub steps: u64,
}

/// Why the interpreter stopped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Ending {
    /// `main` returned, with its result if it has one.
    Returned(Option<i64>),
    /// The program waits for a key, and the input is used up.
    EndOfInput,
    /// The budget of steps is used up.
    OutOfSteps,
    /// The program did something that has no meaning, at this place in its source.
    Fault(CompileError),
}

/// What ends a run early. A fault gets its place from the operation that raised it.
enum Stop {
    EndOfInput,
    OutOfSteps,
    Fault(String),
    /// A check has failed, perhaps with a word on the values.
    Trap(Trap, Option<String>),
}

impl Stop {
    /// The error, if the program was at fault in the operation at `span`.
    fn diagnostic(self, span: Span, sources: &SourceMap) -> Option<Diagnostic> {
        match self {
            Self::EndOfInput | Self::OutOfSteps => None,
            Self::Fault(cause) => Some(Diagnostic::new(span, cause)),
            Self::Trap(trap, values) => {
                let values = values.map_or(String::new(), |values| format!(" ({values})"));
                let cause = trap.cause.describe(sources) + &values;
                Some(Diagnostic::new(trap.place.unwrap_or(span), cause))
            }
        }
    }
}

type Fallible<T> = Result<T, Stop>;

fn fault<T>(message: impl Into<String>) -> Fallible<T> {
    Err(Stop::Fault(message.into()))
}

/// Runs the code of a constant, and returns what its entry returns with all of memory.
pub fn evaluate(
    program: &Program,
    sources: &SourceMap,
    max_steps: u64,
) -> Result<(i64, Vec<i64>), Diagnostic> {
    let mut machine = machine::Machine::new(program, "");
    match machine.run(max_steps) {
        Ok(result) => Ok((result.unwrap_or_default(), machine.memory.into_words())),
        Err(stop) => Err(stop.diagnostic(machine.span, sources).unwrap_or_else(|| {
            let message = format!("this constant takes more than {max_steps} steps to work out");
            Diagnostic::new(program.functions[program.entry].span, message)
                .help("look for an endless loop, or split the table into several constants")
        })),
    }
}

fn float_fault<T>() -> Fallible<T> {
    fault(sim_cray::FaultKind::FloatingPoint.to_string())
}

pub fn run(program: &Program, sources: &SourceMap, input: &str, max_steps: u64) -> Interpreted {
    let mut machine = machine::Machine::new(program, input);
    let fault = |error: Diagnostic| Ending::Fault(Diagnostics::from(error).render(sources));
    let ending = match machine.run(max_steps) {
        Ok(result) => Ending::Returned(result),
        Err(Stop::EndOfInput) => Ending::EndOfInput,
        Err(stop) => (stop.diagnostic(machine.span, sources)).map_or(Ending::OutOfSteps, fault),
    };
    Interpreted {
        ending,
        console: machine.world.printed.replace("\r\n", "\n"),
        steps: machine.steps,
    }
}
