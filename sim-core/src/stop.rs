//! Why a run stops.

/// The reason that a run returned. A simulator's own methods give its own type of fault as `F`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop<F = Fault> {
    /// The guest stopped the processor, as a Nova's `HALT` does. Running again continues after it.
    Halt,
    /// Every CPU has ended its program, as a Cray's `EX` does.
    Exit,
    /// Simulated time reached the limit.
    Limit,
    /// The guest can do nothing until a key is typed, and none is queued.
    AwaitingInput,
    /// The guest printed, and the host had asked to be told.
    Output,
    /// The guest cannot go on. The machine stays as it was, to be inspected.
    Fault(F),
}

impl<F: Into<Fault>> Stop<F> {
    /// The same stop, with any fault in the form that all machines share.
    pub fn erased(self) -> Stop {
        match self {
            Self::Halt => Stop::Halt,
            Self::Exit => Stop::Exit,
            Self::Limit => Stop::Limit,
            Self::AwaitingInput => Stop::AwaitingInput,
            Self::Output => Stop::Output,
            Self::Fault(fault) => Stop::Fault(fault.into()),
        }
    }
}

/// A guest's fault on any machine.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Fault {
    /// The CPU's number.
    pub cpu: usize,
    /// The code address of the instruction at fault.
    pub address: u32,
    /// What went wrong, in the machine's own terms.
    pub cause: String,
}
