//! All that a timing model knows of one instruction.

use crate::{Breakdown, Clocks, Code, Executed};

/// One instruction and its timing. Moments are counted from power-on, in the machine's
/// [ticks](crate::Inspect::tick).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The instruction.
    pub executed: Executed,
    /// When the CPU was done with the instruction before.
    pub began: u64,
    /// When it issued: after any hold, interrupt entry or data-channel cycles.
    pub issued: u64,
    /// When its whole result was there.
    pub finished: u64,
    /// Its floating-point operations, as [`Usage::flops`](crate::Usage::flops) counts them.
    pub flops: u64,
    /// The detail, on a machine whose instructions overlap.
    pub pipeline: Option<Pipeline>,
}

/// An instruction's way through a pipelined CPU.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipeline {
    /// Why it did not issue when it began.
    pub held: Breakdown,
    /// From its issue until the next could issue: its parcels, and the delay after a jump.
    pub issuing: Breakdown,
    /// What went on after it had issued.
    pub work: Work,
    /// Its references to memory, in order.
    pub references: Vec<BankCycle>,
    /// Corrections to earlier steps of its CPU, which have lost banks to later references.
    pub delays: Vec<Delay>,
}

/// One reference at a memory bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BankCycle {
    /// The bank's number.
    pub bank: usize,
    /// When the reference first asked for the bank.
    pub requested: Clocks,
    /// When the bank accepted it.
    pub granted: Clocks,
    /// When the bank is free again.
    pub released: Clocks,
}

/// A correction to the latest step of a CPU that has the same code: a transfer that a reference of
/// higher priority has overtaken, or an instruction chained to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Delay {
    /// The instruction.
    pub code: Code,
    /// How much later it finishes, and releases its unit or port.
    pub clocks: Clocks,
    /// All its references as they now stand, if it is a transfer.
    pub references: Option<Vec<BankCycle>>,
}

/// The life of an instruction after its issue. Moments are counted from power-on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Work {
    /// When the instruction had its first operands: at issue, unless it is chained.
    pub started: Clocks,
    /// When the result, or its element 0, can be used.
    pub first_result: Clocks,
    /// When the whole result is complete.
    pub finished: Clocks,
    /// The length of a vector operation or block transfer.
    pub elements: Option<usize>,
    /// Whether the instruction takes elements from one that is still producing them.
    pub chained: bool,
    /// The unit or port that the instruction reserves at issue, and until when.
    pub reserved: Option<(Resource, Clocks)>,
}

/// A functional unit or memory port that a vector operation or transfer reserves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Resource {
    /// Its place in a list of the machine's resources.
    pub order: u8,
    /// The resource's name, for display.
    pub name: &'static str,
}
