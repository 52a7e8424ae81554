//! Runs the IR directly: the reference for what it means.
//!
//! There is one CPU and no sense of time: the clocks count steps. The Nova's I/O bus is empty.

mod machine;
mod memory;
mod vector;
mod world;

use crate::diagnostic::{CompileError, Diagnostic, Diagnostics};
use crate::ir::{Program, Trap};
use crate::source::SourceMap;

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

type Fallible<T> = Result<T, Stop>;

fn fault<T>(message: impl Into<String>) -> Fallible<T> {
    Err(Stop::Fault(message.into()))
}

pub fn run(program: &Program, sources: &SourceMap, input: &str, max_steps: u64) -> Interpreted {
    let mut machine = machine::Machine::new(program, input);
    let fault = |error: Diagnostic| Ending::Fault(Diagnostics::from(error).render(sources));
    let ending = match machine.run(max_steps) {
        Ok(result) => Ending::Returned(result),
        Err(Stop::EndOfInput) => Ending::EndOfInput,
        Err(Stop::OutOfSteps) => Ending::OutOfSteps,
        Err(Stop::Fault(cause)) => fault(Diagnostic::new(machine.span, cause)),
        Err(Stop::Trap(trap, values)) => {
            let values = values.map_or(String::new(), |values| format!(" ({values})"));
            let cause = trap.cause.describe(sources) + &values;
            fault(Diagnostic::new(trap.place.unwrap_or(machine.span), cause))
        }
    };
    Interpreted {
        ending,
        console: machine.world.printed.replace("\r\n", "\n"),
        steps: machine.steps,
    }
}
