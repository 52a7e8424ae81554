//! Instructions, and the registers that each reads and writes.

use super::{
    Address, BinaryOp, BlockId, Check, Condition, ExternalId, FunctionId, ProbeId, Reg, Region,
    Trap, Ty, UnaryOp, VectorOp,
};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Reg(Reg),
    /// A constant, in the canonical form of the type that its use calls for.
    Const(i64),
}

impl Operand {
    pub fn reg(self) -> Option<Reg> {
        match self {
            Self::Reg(reg) => Some(reg),
            Self::Const(_) => None,
        }
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg)
    }
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub span: Span,
}

/// An operation. It reads all of its operands before it writes a result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy {
        to: Reg,
        from: Operand,
    },
    /// The operand is a register, so that its type is known.
    Unary {
        op: UnaryOp,
        to: Reg,
        from: Reg,
    },
    Binary {
        op: BinaryOp,
        to: Reg,
        left: Operand,
        right: Operand,
    },
    /// Arithmetic that traps if its exact result does not fit. No back end sees one.
    Checked {
        op: BinaryOp,
        to: Reg,
        left: Operand,
        right: Operand,
        trap: Trap,
    },
    Check(Check),
    AddressOf {
        to: Reg,
        address: Address,
    },
    Load {
        to: Reg,
        address: Address,
        region: Region,
    },
    Store {
        ty: Ty,
        from: Operand,
        address: Address,
        region: Region,
    },
    /// `results` matches the callee's, whether or not they are used.
    Call {
        callee: FunctionId,
        arguments: Vec<Operand>,
        results: Vec<Reg>,
    },
    CallExternal {
        routine: ExternalId,
        arguments: Vec<Operand>,
        result: Option<Reg>,
        /// The functions that the routine may call in its turn, with any arguments.
        callbacks: Vec<FunctionId>,
    },
    Intrinsic {
        intrinsic: Intrinsic,
        argument: Option<Operand>,
        result: Option<Reg>,
    },
    /// `length` is an index from 1 to a V register's, or 0 for a `Fill` whose result is never read.
    Vector {
        op: VectorOp,
        length: Operand,
    },
    /// Reads one lane. `to` may be a [`Ty::A`], which takes the low bits.
    Element {
        to: Reg,
        vector: Reg,
        lane: Operand,
    },
}

/// An effect on the world outside the program. They all keep their order.
///
/// Arguments and results have the index type unless they say otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    PutChar,
    /// Waits for a key, and gives its low seven bits.
    GetChar,
    /// Whether a key is waiting, as 1 or 0.
    CharWaiting,
    /// On the Nova a `U16` that counts 100 Hz interrupts; on the Cray RT, as `I64`.
    Clock,
    /// Nova: `READS`, a `U16`.
    Switches,
    /// Nova: `DIA`, `DIB` or `DIC`, a `U16`.
    DeviceRead(u8, Buffer),
    /// Nova: `DOA`, `DOB` or `DOC`, a `U16`.
    DeviceWrite(u8, Buffer),
    DevicePulse(u8, Pulse),
    /// Nova: the Busy flag, as 1 or 0.
    DeviceBusy(u8),
    /// Nova: the Done flag, as 1 or 0.
    DeviceDone(u8),
    /// Nova: `SKPDN` and `JMP .-1`.
    DeviceWait(u8),
    /// Cray: the number of the CPU that runs this.
    CpuNumber,
    /// Cray: test and set.
    Acquire(u8),
    /// Cray: `CMR`, then clear.
    Release(u8),
    /// Cray: has the front end serve the request at an address.
    Request,
    /// Cray: waits for the vector references that are under way, whatever their regions.
    OrderVectors,
    /// Cray: the same, where another task may read or write any word that a pointer can reach.
    Synchronise,
    /// Cray: saves this task's registers and takes up another's, as three words at an address say.
    SwitchTask,
    /// An instruction that does nothing, at which a debugger stops and may change any variable.
    Statement,
    /// An instruction that does nothing, whose runs are counted for a profile.
    Probe(ProbeId),
    /// Nova: steps the auto-increment location, and stores through it. Only the back end makes this
    /// and the next two.
    Append,
    SetCursor,
    Cursor,
}

impl Intrinsic {
    /// Whether any word may be read or written meanwhile, as by the Nova's data channel.
    pub fn touches_memory(self) -> bool {
        matches!(
            self,
            Self::DeviceRead(..)
                | Self::DeviceWrite(..)
                | Self::DevicePulse(..)
                | Self::DeviceBusy(_)
                | Self::DeviceDone(_)
                | Self::DeviceWait(_)
                | Self::Request
                | Self::Synchronise
                | Self::SwitchTask
                | Self::Statement
                | Self::Append
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Buffer {
    A,
    B,
    C,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pulse {
    Start,
    Clear,
    Special,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Terminator {
    Jump(BlockId),
    Branch {
        condition: Condition,
        ty: Ty,
        left: Operand,
        right: Operand,
        then: BlockId,
        otherwise: BlockId,
        /// How likely the condition is to hold, if a profile says.
        probability: Option<Probability>,
    },
    Return(Vec<Operand>),
    /// Never reached, as after the last arm of a `match`.
    Unreachable,
}

/// A number strictly between 0 and 1, in fixed point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probability(u32);

impl Probability {
    const ONE: f64 = (1u64 << 32) as f64;

    pub fn new(value: f64) -> Self {
        Self(((value * Self::ONE) as u32).max(1))
    }
}

impl From<Probability> for f64 {
    fn from(probability: Probability) -> Self {
        Self::from(probability.0) / Probability::ONE
    }
}

/// One thing that an instruction reads, for a pass to inspect or replace.
pub enum Input<'a> {
    Operand(&'a mut Operand),
    /// A scalar that has to stay in a register.
    Scalar(&'a mut Reg),
    Vector(&'a mut Reg),
    Address(&'a mut Address),
}

impl<'a> Input<'a> {
    pub fn reg(self) -> Option<&'a mut Reg> {
        match self {
            Self::Operand(Operand::Reg(reg)) | Self::Scalar(reg) | Self::Vector(reg) => Some(reg),
            Self::Operand(Operand::Const(_)) => None,
            Self::Address(address) => address.index.as_mut(),
        }
    }
}

impl Op {
    pub fn inputs_mut(&mut self) -> Vec<Input<'_>> {
        use Input::{Address, Operand, Scalar, Vector};
        match self {
            Self::Copy { from, .. } => vec![Operand(from)],
            Self::Unary { from, .. } => vec![Scalar(from)],
            Self::Binary { left, right, .. }
            | Self::Checked { left, right, .. }
            | Self::Check(Check { left, right, .. }) => vec![Operand(left), Operand(right)],
            Self::AddressOf { address, .. } | Self::Load { address, .. } => vec![Address(address)],
            Self::Store { from, address, .. } => vec![Operand(from), Address(address)],
            Self::Call { arguments, .. } | Self::CallExternal { arguments, .. } => {
                arguments.iter_mut().map(Operand).collect()
            }
            Self::Intrinsic { argument, .. } => argument.iter_mut().map(Operand).collect(),
            Self::Vector { op, length } => {
                let mut inputs = op.inputs_mut();
                inputs.push(Operand(length));
                inputs
            }
            Self::Element { vector, lane, .. } => vec![Vector(vector), Operand(lane)],
        }
    }

    pub fn definitions_mut(&mut self) -> Vec<&mut Reg> {
        match self {
            Self::Copy { to, .. }
            | Self::Unary { to, .. }
            | Self::Binary { to, .. }
            | Self::Checked { to, .. }
            | Self::AddressOf { to, .. }
            | Self::Load { to, .. }
            | Self::Element { to, .. } => vec![to],
            Self::Store { .. } | Self::Check(_) => Vec::new(),
            Self::Call { results, .. } => results.iter_mut().collect(),
            Self::Intrinsic { result, .. } | Self::CallExternal { result, .. } => {
                result.iter_mut().collect()
            }
            Self::Vector { op, .. } => op.definitions_mut(),
        }
    }

    /// The registers that this reads.
    pub fn uses(&self) -> Vec<Reg> {
        registers(self.clone().inputs_mut())
    }

    /// The registers that this writes.
    pub fn definitions(&self) -> Vec<Reg> {
        self.clone()
            .definitions_mut()
            .into_iter()
            .map(|reg| *reg)
            .collect()
    }
}

impl Terminator {
    pub fn inputs_mut(&mut self) -> Vec<Input<'_>> {
        match self {
            Self::Branch { left, right, .. } => vec![Input::Operand(left), Input::Operand(right)],
            Self::Return(results) => results.iter_mut().map(Input::Operand).collect(),
            Self::Jump(_) | Self::Unreachable => Vec::new(),
        }
    }

    pub fn uses(&self) -> Vec<Reg> {
        registers(self.clone().inputs_mut())
    }

    pub fn successors_mut(&mut self) -> Vec<&mut BlockId> {
        match self {
            Self::Jump(target) => vec![target],
            Self::Branch {
                then, otherwise, ..
            } => vec![then, otherwise],
            Self::Return(_) | Self::Unreachable => Vec::new(),
        }
    }

    pub fn successors(&self) -> Vec<BlockId> {
        self.clone()
            .successors_mut()
            .into_iter()
            .map(|block| *block)
            .collect()
    }
}

fn registers(inputs: Vec<Input<'_>>) -> Vec<Reg> {
    inputs
        .into_iter()
        .filter_map(|input| input.reg().copied())
        .collect()
}
