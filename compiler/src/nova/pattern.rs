//! What instruction selection hands to the register allocator: for each operation, its patterns. A
//! pattern is code whose operands have constraints, but no accumulators yet.

use super::code::{ACCUMULATORS, Ac, Instruction, Label, Place, Word};
use crate::analysis::{self, ControlFlow, Liveness};
use crate::ir::{BlockId, IdVec, Reg};
use crate::source::Span;

/// Anything that an accumulator can hold. The IR's registers keep their numbers.
pub type Value = Reg;

/// Where a value comes from when no accumulator has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A spill slot, to which it is stored if need be.
    Variable,
    Constant(Word),
    /// The value is whatever the word at this address now holds.
    Memory(Word),
}

impl Origin {
    pub fn place(self, value: Value) -> Place {
        match self {
            Self::Variable => Place::At(Label::Variable(value).into()),
            Self::Constant(word) => Place::Literal(word),
            Self::Memory(address) => Place::At(address),
        }
    }

    pub fn load(self, value: Value, ac: Ac) -> Instruction {
        match self {
            Self::Constant(word) => Instruction::constant(ac, word),
            _ => Instruction::Lda(ac, self.place(value)),
        }
    }
}

/// A set of accumulators, one bit each.
pub type AcSet = u8;

pub const ANY_AC: AcSet = 0b1111;

/// What a pattern does to an operand's accumulator: only reads it, clobbers it, or leaves the
/// result there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    Use,
    Clobber,
    Def,
}

/// The constraint on one operand of a pattern.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    pub input: Option<Value>,
    pub kind: OperandKind,
    pub allowed: AcSet,
    /// Whether it is written only after every input has been read, so that it may share an input's
    /// accumulator.
    pub is_late: bool,
}

impl Constraint {
    fn new(input: Option<Value>, kind: OperandKind) -> Self {
        Self {
            input,
            kind,
            allowed: ANY_AC,
            is_late: false,
        }
    }

    pub fn read(value: Value) -> Self {
        Self::new(Some(value), OperandKind::Use)
    }

    pub fn clobber(value: Value) -> Self {
        Self::new(Some(value), OperandKind::Clobber)
    }

    /// A tied operand, which starts as `value` and ends as the result.
    pub fn update(value: Value) -> Self {
        Self::new(Some(value), OperandKind::Def)
    }

    pub fn scratch() -> Self {
        Self::new(None, OperandKind::Clobber)
    }

    pub fn result() -> Self {
        Self {
            is_late: true,
            ..Self::early_result()
        }
    }

    /// An early-clobber result, which is written while inputs are still needed.
    pub fn early_result() -> Self {
        Self::new(None, OperandKind::Def)
    }

    /// A base address, which has to be in AC2 or AC3.
    pub fn base(value: Value) -> Self {
        Self {
            allowed: 0b1100,
            ..Self::read(value)
        }
    }

    pub fn only_in(self, ac: Ac) -> Self {
        Self {
            allowed: 1 << ac,
            ..self
        }
    }
}

/// One instruction sequence for an operation. Carry is dead before and after it.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// At most four operands. Those with a restricted choice come first, and a late result last.
    pub constraints: Vec<Constraint>,
    /// A memory operand: a value that the code reads from memory, and not from an accumulator.
    pub in_memory: Option<Value>,
    pub code: Vec<Instruction>,
}

impl Pattern {
    pub fn new<I: Into<Instruction>>(
        constraints: impl Into<Vec<Constraint>>,
        code: impl IntoIterator<Item = I>,
    ) -> Self {
        let constraints = constraints.into();
        debug_assert!(constraints.len() <= ACCUMULATORS);
        Self {
            constraints,
            in_memory: None,
            code: code.into_iter().map(Into::into).collect(),
        }
    }

    pub fn finding_in_memory(self, value: Value) -> Self {
        Self {
            in_memory: Some(value),
            ..self
        }
    }
}

/// What an operation does besides computing its result from its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    Reads(analysis::Place),
    Writes(analysis::Place),
    Anything,
}

/// One operation, and the patterns that can do it.
#[derive(Clone, Debug)]
pub struct Operation {
    pub patterns: Vec<Pattern>,
    /// The result. A pattern with no operand for it leaves it in memory.
    pub result: Option<Value>,
    pub effect: Effect,
    /// The values of [`Origin::Memory`] that it may change.
    pub changes: Vec<Value>,
    /// The value of [`Origin::Memory`] to which it stores its first operand.
    pub stores: Option<Value>,
    pub span: Span,
}

impl Operation {
    /// Whatever any of its patterns reads, perhaps more than once.
    pub fn inputs(&self) -> impl Iterator<Item = Value> {
        self.patterns.iter().flat_map(|pattern| {
            let in_accumulators = pattern
                .constraints
                .iter()
                .filter_map(|constraint| constraint.input);
            in_accumulators.chain(pattern.in_memory)
        })
    }
}

/// How a block ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Jump(BlockId),
    /// The block's last instruction is a skip.
    Branch {
        skipped: BlockId,
        otherwise: BlockId,
    },
    /// Its last instruction jumps out of the routine.
    Leave,
}

impl Exit {
    pub fn targets_mut(&mut self) -> Vec<&mut BlockId> {
        match self {
            Self::Jump(target) => vec![target],
            Self::Branch { skipped, otherwise } => vec![skipped, otherwise],
            Self::Leave => Vec::new(),
        }
    }

    pub fn targets(mut self) -> Vec<BlockId> {
        self.targets_mut()
            .into_iter()
            .map(|target| *target)
            .collect()
    }
}

pub struct SelectedBlock {
    pub operations: Vec<Operation>,
    pub exit: Exit,
    /// The span of the exit.
    pub span: Span,
}

/// A function whose instructions are chosen, but not its accumulators.
pub struct Selection {
    pub origins: IdVec<Value, Origin>,
    /// What each accumulator holds on entry.
    pub live_ins: [Option<Value>; ACCUMULATORS],
    pub blocks: IdVec<BlockId, SelectedBlock>,
}

impl Selection {
    pub fn flow(&self) -> ControlFlow {
        ControlFlow::of(self.blocks.map(|block| block.exit.targets()))
    }

    pub fn is_variable(&self, value: Value) -> bool {
        self.origins[value] == Origin::Variable
    }

    /// The liveness of the variables.
    pub fn liveness(&self, flow: &ControlFlow) -> Liveness {
        Liveness::of(flow, |block| {
            let operations = self.blocks[block].operations.iter();
            operations.map(|operation| {
                (
                    operation.inputs().filter(|&value| self.is_variable(value)),
                    operation.result,
                )
            })
        })
    }

    /// Removes dead operations, and returns what is then live.
    pub fn prune(&mut self) -> Liveness {
        let flow = self.flow();
        loop {
            let liveness = self.liveness(&flow);
            let mut is_settled = true;
            for &block in &flow.order {
                let mut live = liveness.live_out(block);
                let operations = &mut self.blocks[block].operations;
                operations.reverse();
                operations.retain(|operation| {
                    let is_read = operation.result.is_some_and(|result| live.remove(result));
                    let is_needed =
                        is_read || matches!(operation.effect, Effect::Writes(_) | Effect::Anything);
                    if is_needed {
                        live.extend(operation.inputs());
                    }
                    is_settled &= is_needed;
                    is_needed
                });
                operations.reverse();
            }
            if is_settled {
                return liveness;
            }
        }
    }
}
