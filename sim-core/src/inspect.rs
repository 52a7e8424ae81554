//! The interface for looking inside a simulated machine.

use std::time::Duration;

use derive_more::{Add, Sub, Sum};

use crate::{Breakdown, Code, Machine, Observer, Register, Step, Stop, Time};

/// A simulated machine. Stepping, observing and reading it change neither its results nor its times.
///
/// Data is addressed by word, and code by the machine's own unit: the word on a Nova, and the
/// parcel on a Cray. The Novas of a network count as CPUs, each with its own memory. Methods panic
/// on a CPU or a register that the machine does not have.
pub trait Inspect: Machine {
    /// As [`Machine::run`], telling `observer` of each instruction. It does without the fast path.
    fn run_observed(&mut self, deadline: Duration, observer: &mut dyn Observer) -> Stop;

    /// Executes one instruction on the CPU that is furthest behind, and adds it to `steps`. Novas
    /// that are level all execute one. Returns [`Stop::Limit`] if there is no other reason to stop.
    fn step(&mut self, steps: &mut Vec<Step>) -> Stop;

    /// The number of CPUs in use.
    fn cpus(&self) -> usize;

    /// What has been spent since power-on.
    fn usage(&self) -> Usage;

    /// The unit of a [`Step`]'s moments: the clock period, or else the nanosecond.
    fn tick(&self) -> Time;

    /// Where a CPU has spent its clock periods, if it is pipelined.
    fn breakdown(&self, _cpu: usize) -> Option<Breakdown> {
        None
    }

    /// The code address of a CPU's next instruction.
    fn pc(&self, cpu: usize) -> u32;

    /// The code address of the instruction that has halted a CPU, if one has.
    fn halt_address(&self, _cpu: usize) -> Option<u32> {
        None
    }

    /// The instruction at a code address, unless that is outside memory.
    fn code(&self, cpu: usize, address: u32) -> Option<Code>;

    /// A word of memory, unless the address is outside it.
    fn word(&self, cpu: usize, address: u32) -> Option<u64>;

    /// Changes a word that [`Self::word`] can read.
    fn set_word(&mut self, cpu: usize, address: u32, value: u64);

    /// The contents of a register.
    fn register(&self, cpu: usize, register: Register) -> u64;

    /// Changes a register to a value that fits it.
    fn set_register(&mut self, cpu: usize, register: Register, value: u64);
}

/// What a simulated machine spent. With several processors the counts are sums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Add, Sub, Sum)]
pub struct Usage {
    /// Elapsed simulated time.
    pub time: Duration,
    /// Instructions executed.
    pub instructions: u64,
    /// Those of them that were vector instructions.
    pub vector_instructions: u64,
    /// Results of the floating-point units: one for each addition, multiplication or reciprocal,
    /// and for each element of a vector's.
    pub flops: u64,
}

impl Usage {
    /// Millions of floating-point operations in a simulated second.
    pub fn mflops(&self) -> f64 {
        1e3 * self.flops as f64 / self.time.as_nanos().max(1) as f64
    }
}
