//! Why a run stops.

use crate::address::Address;

/// The reason that a run returned, which is never `Exit`. Every run can be resumed.
pub type Stop = sim_core::Stop<Fault>;

/// Something that would hang a real machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} at {pc} (instruction {instruction:06o})")]
#[non_exhaustive]
pub struct Fault {
    /// The machine's index in its network; 0 for a lone machine.
    pub cpu: usize,
    /// The address of the instruction that could not be completed.
    pub pc: Address,
    /// That instruction.
    pub instruction: u16,
    /// What went wrong.
    pub kind: FaultKind,
}

impl From<Fault> for sim_core::Fault {
    fn from(fault: Fault) -> Self {
        Self {
            cpu: fault.cpu,
            address: fault.pc.value().into(),
            cause: fault.to_string(),
        }
    }
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FaultKind {
    /// An instruction's chain of indirect addresses did not end.
    #[error("endless indirect chain")]
    EndlessIndirection,
    /// The chain of indirect addresses from location 1 did not end.
    #[error("endless indirect chain through the interrupt vector")]
    EndlessInterruptVector,
}
