//! The hook for profilers and tracers.

use crate::Time;

/// An instruction of one to three 16-bit parcels, or a Nova's word, padded with zeros.
pub type Code = [u16; 3];

/// One executed instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Executed {
    /// The CPU's number, or a Nova's index in its network.
    pub cpu: usize,
    /// The instruction's code address.
    pub address: u32,
    /// The instruction.
    pub code: Code,
    /// The time from when it could first have begun to when the next one can. On a Cray that
    /// takes in its fetch and every hold, but not time parked on the console.
    pub time: Time,
}

/// Is told of all that the CPUs spend time on. One CPU's instructions come in order, and those of
/// different CPUs in batches. Any `FnMut(Executed)` is an observer.
pub trait Observer {
    /// Called after each instruction.
    fn instruction(&mut self, executed: Executed);

    /// Called for time between instructions: interrupt entry and data-channel cycles.
    fn overhead(&mut self, _cpu: usize, _time: Time) {}

    /// Whether it must be told of every instruction. If not, a machine may take its fast path, and
    /// skip the turns of idle loops.
    #[inline(always)]
    fn is_watching(&self) -> bool {
        true
    }
}

impl<F: FnMut(Executed)> Observer for F {
    fn instruction(&mut self, executed: Executed) {
        self(executed);
    }
}

/// The observer of a plain run, which compiles to nothing.
#[derive(Clone, Copy, Debug)]
pub struct Unobserved;

impl Observer for Unobserved {
    #[inline(always)]
    fn instruction(&mut self, _: Executed) {}

    #[inline(always)]
    fn is_watching(&self) -> bool {
        false
    }
}
