//! Why a run ends.

use crate::{Feature, Instruction, ParcelAddress, WordAddress};

/// The reason that a run returned, which is never `Halt`.
pub type Stop = sim_core::Stop<Fault>;

/// A guest's mistake. The machine stays as it was, to be inspected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("CPU {cpu} at P = {p} ({instruction}): {kind}")]
#[non_exhaustive]
pub struct Fault {
    /// The CPU's number.
    pub cpu: usize,
    /// The address of the instruction.
    pub p: ParcelAddress,
    /// The instruction.
    pub instruction: Instruction,
    /// What was wrong.
    pub kind: FaultKind,
}

impl From<Fault> for sim_core::Fault {
    fn from(fault: Fault) -> Self {
        Self {
            cpu: fault.cpu,
            address: fault.p.get(),
            cause: fault.to_string(),
        }
    }
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FaultKind {
    /// `ERR`, which is also what zeroed memory holds.
    #[error("error exit")]
    ErrorExit,
    /// An encoding that no Cray has.
    #[error("undefined instruction")]
    UndefinedInstruction,
    /// An instruction of another model.
    #[error("this machine lacks {0}, {history}", history = .0.history())]
    Lacks(Feature),
    /// P has passed the end of memory.
    #[error("the instruction is outside memory")]
    ProgramRange,
    /// A load or store past the end of memory.
    #[error("word {0} (octal) is outside memory")]
    OperandRange(WordAddress),
    /// A vector or block load of a word that an unfinished store is to write. It is looked for
    /// only after [`crate::Machine::check_memory_order`].
    #[error("the load may overtake an unfinished store to word {0} (octal); put CMR between them")]
    LoadOvertakesStore(WordAddress),
    /// Likewise, a store to a word that an unfinished load is to read.
    #[error("the store may overtake an unfinished load of word {0} (octal); put CMR between them")]
    StoreOvertakesLoad(WordAddress),
    /// Floating-point overflow after `EFI`. The reciprocal of zero overflows.
    #[error("floating-point overflow, or division by zero")]
    FloatingPoint,
    /// Every CPU that has not exited waits for a semaphore.
    #[error("deadlock: every remaining CPU waits for a semaphore")]
    Deadlock,
    /// A call, on a machine that has been given no [`crate::FrontEnd`].
    #[error("the program calls a front end, and this machine has none")]
    NoFrontEnd,
    /// The front end has refused a call, and [`crate::Machine::refusal`] says why.
    #[error("the front end refused the request")]
    Refused,
}
