//! Machine instructions. Each is one line of CAL.

use super::{File, Reg, TraceId};
use crate::ir::{ExternalId, FloatOp, FunctionId, GlobalId, LaneTest, Op, ProbeId, Region, Trap};
use crate::source::Span;

/// A label that the assembler will supply the value of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Anchor {
    /// An address, or for private storage an offset from [`Reg::PRIVATE`].
    Global(GlobalId),
    /// The pool of constants too wide for an instruction.
    Literals,
    Console,
    /// Private words for what finds no room in registers.
    Scratch,
    /// The private word that holds the CPU's number.
    CpuNumber,
    /// The lowest private offset at which a frame may start.
    StackFloor,
}

/// `anchor + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expression {
    pub anchor: Option<Anchor>,
    pub offset: i64,
}

impl Expression {
    pub fn number(offset: i64) -> Self {
        Self {
            anchor: None,
            offset,
        }
    }

    pub fn at(anchor: Anchor, offset: i64) -> Self {
        Self {
            anchor: Some(anchor),
            offset,
        }
    }
}

/// What is known of the words that a load or a store touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The object that the words lie in, if that is known.
    pub within: Option<Anchor>,
    pub region: Region,
    /// Whether the words are sure to lie in memory, so that a load may be speculated.
    pub is_in_bounds: bool,
}

impl Access {
    pub const ANYWHERE: Self = Self {
        within: None,
        region: Region::Unknown,
        is_in_bounds: false,
    };

    pub const SCRATCH: Self = Self {
        within: Some(Anchor::Scratch),
        region: Region::Unknown,
        is_in_bounds: true,
    };

    pub fn may_overlap(self, other: Self) -> bool {
        let apart = match (self.within, other.within) {
            (Some(one), Some(another)) => one != another,
            // No pointer leads to scratch words.
            (known, None) | (None, known) => known == Some(Anchor::Scratch),
        };
        !apart && self.region.may_overlap(other.region)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Trace(TraceId),
    Trap(Trap),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Function(FunctionId),
    /// Unsigned 64-bit division, which gives the quotient and the remainder.
    Divide,
    /// Gives the CPU to another task, with the B and T registers saved.
    SwitchTask,
    External(ExternalId),
}

impl Callee {
    /// What an operation calls, if it is a call.
    pub fn of(op: &Op) -> Option<Self> {
        match *op {
            Op::Call { callee, .. } => Some(Self::Function(callee)),
            Op::CallExternal { routine, .. } => Some(Self::External(routine)),
            _ => None,
        }
    }
}

/// As in CAL, the registers' files say which instruction an opcode stands for: `Add` is 030, 060,
/// 154 or 155. The last operand of a vector instruction is VL.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opcode {
    /// Loads a constant. For an S register it has to fit the target's immediate field or be a mask.
    Constant(Expression),
    /// A copy between any two files that have a path. From A to S it extends with zeros.
    Copy,
    /// A copy to a register that other routines read, and so is never dead.
    Keep,
    SignExtend,
    Add,
    Subtract,
    Increment,
    Decrement,
    Negate,
    Multiply,
    And,
    /// The first operand, less the bits of the second.
    AndNot,
    Or,
    Xor,
    Not,
    /// The first operand, but with the bits of the second where the third has ones.
    Merge,
    ShiftLeft(u32),
    ShiftRight(u32),
    ShiftLeftBy,
    ShiftRightBy,
    Population,
    LeadingZeros,
    /// Converts an A register to a float that is not normalised.
    Float,
    Normalise,
    /// Floating arithmetic. A reciprocal has one operand.
    Floating(FloatOp),
    /// 0.75 x 2^48. Added to a float, it leaves the integer part in the low bits.
    FixingBias,
    /// A scalar load. The operand, if there is one, is the index.
    Load(Expression, Access),
    /// A scalar store. The operands are the value, then the index if there is one.
    Store(Expression, Access),
    /// The operands are the address, which ends up in A0, then a stride or a vector of offsets
    /// unless the stride is 1.
    VectorLoad(Access),
    /// The operands are the vector, then those of a vector load.
    VectorStore(Access),
    VectorClear,
    /// The operands are what is chosen where VM has ones (left out if zero), the other vector, and
    /// VM.
    VectorMerge,
    /// The results are VM, and perhaps a compressed index.
    VectorTest(LaneTest),
    /// Reads one lane. The operands are the vector, then the lane's number.
    Element,
    /// Loads B or T registers from this one up. The operands are A0, then their count.
    BlockLoad(Reg),
    BlockStore(Reg),
    CompleteReferences,
    /// Does nothing, but is counted.
    Probe(ProbeId),
    /// Does nothing. It marks a statement of a debug build where there is no `CMR` to do so.
    Pass,
    ReadClock,
    Acquire(u8),
    Release(u8),
    /// A conditional branch on A0 or S0, with the estimated probability that it is taken.
    Branch {
        test: LaneTest,
        target: Target,
        probability: f64,
    },
    Jump(Target),
    Call(Callee),
    /// The operands are the B register that holds the return address, then the result.
    Return,
    Exit,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub opcode: Opcode,
    pub results: Vec<Reg>,
    pub operands: Vec<Reg>,
    /// For a vector instruction, its length or a guess at it.
    pub lanes: u32,
    /// For a vector instruction, whether it is in a loop over independent strips.
    pub is_in_strip_loop: bool,
    pub span: Span,
}

impl Inst {
    pub fn new(opcode: Opcode, results: &[Reg], operands: &[Reg], span: Span) -> Self {
        Self {
            opcode,
            results: results.to_vec(),
            operands: operands.to_vec(),
            lanes: 0,
            is_in_strip_loop: false,
            span,
        }
    }

    pub fn copy(to: Reg, from: Reg, span: Span) -> Self {
        Self::new(Opcode::Copy, &[to], &[from], span)
    }

    pub fn registers(&self) -> impl Iterator<Item = Reg> {
        self.results.iter().chain(&self.operands).copied()
    }

    pub fn registers_mut(&mut self) -> impl Iterator<Item = &mut Reg> {
        self.results.iter_mut().chain(&mut self.operands)
    }

    pub fn is_vector(&self) -> bool {
        self.operands.last() == Some(&Reg::VL)
    }

    /// The destination and the source, if this copies within one file.
    pub fn as_move(&self) -> Option<(Reg, Reg)> {
        let ends = (self.opcode == Opcode::Copy).then(|| (self.results[0], self.operands[0]));
        ends.filter(|(to, from)| to.file() == from.file())
    }

    /// Whether the result has to overwrite the first operand.
    pub fn works_in_place(&self) -> bool {
        match self.opcode {
            Opcode::ShiftLeft(_) | Opcode::ShiftRight(_) => self.results[0] != Reg::S0,
            Opcode::ShiftLeftBy | Opcode::ShiftRightBy => self.results[0].file() == File::S,
            Opcode::Merge => true,
            _ => false,
        }
    }

    /// The trace that this may go to.
    pub fn successor(&self) -> Option<TraceId> {
        match self.opcode {
            Opcode::Branch {
                target: Target::Trace(trace),
                ..
            }
            | Opcode::Jump(Target::Trace(trace)) => Some(trace),
            _ => None,
        }
    }

    /// The probability that the next instruction is reached from this one.
    pub fn fall_through_probability(&self) -> f64 {
        match self.opcode {
            Opcode::Branch { probability, .. } => 1.0 - probability,
            Opcode::Jump(_) | Opcode::Return | Opcode::Exit => 0.0,
            _ => 1.0,
        }
    }

    pub fn access(&self) -> Option<Access> {
        match self.opcode {
            Opcode::Load(_, access)
            | Opcode::Store(_, access)
            | Opcode::VectorLoad(access)
            | Opcode::VectorStore(access) => Some(access),
            _ => None,
        }
    }

    pub fn is_store(&self) -> bool {
        matches!(self.opcode, Opcode::Store(..) | Opcode::VectorStore(_))
    }

    /// The index register of a scalar load or store.
    pub fn index(&self) -> Option<Reg> {
        match self.opcode {
            Opcode::Load(..) => self.operands.first().copied(),
            Opcode::Store(..) => self.operands.get(1).copied(),
            _ => None,
        }
    }

    /// Whether nothing may be moved past this.
    pub fn is_barrier(&self) -> bool {
        use Opcode::{
            Acquire, BlockLoad, BlockStore, Call, CompleteReferences, Exit, Jump, Pass, ReadClock,
            Release, Return,
        };
        matches!(
            self.opcode,
            BlockLoad(_)
                | BlockStore(_)
                | CompleteReferences
                | Pass
                | ReadClock
                | Acquire(_)
                | Release(_)
                | Jump(_)
                | Call(_)
                | Return
                | Exit
        )
    }

    /// Whether setting its results is all that this does.
    pub fn is_pure(&self) -> bool {
        match self.opcode {
            Opcode::Load(_, access) => access.region != Region::Shared,
            Opcode::Keep | Opcode::Branch { .. } | Opcode::Probe(_) => false,
            _ => !self.is_store() && !self.is_barrier(),
        }
    }
}
