//! The interface for running a program.

use std::time::Duration;

use crate::{Console, Stop};

/// A computer with a program loaded: a simulator, or anything else that has a console and a clock.
///
/// A call covers a whole run, so a `dyn Machine` costs nothing for each instruction.
pub trait Machine: Console + Send {
    /// Runs until [`Self::elapsed`] reaches `deadline`, or there is another reason to stop. On a
    /// simulator, several short runs give exactly the same result as one long one.
    fn run(&mut self, deadline: Duration) -> Stop;

    /// The time since power-on, by the machine's own clock.
    fn elapsed(&self) -> Duration;
}
