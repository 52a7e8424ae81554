//! What instruction selection hands to the register allocator: for each step of a function, every
//! good way to do it, with the accumulators left open.

use super::code::{ACCUMULATORS, Ac, Instruction, Label, Place, Word};
use crate::analysis::{self, ControlFlow, Liveness};
use crate::ir::{BlockId, IdVec, Reg};
use crate::source::Span;

/// Anything that an accumulator can hold. The IR's registers keep their numbers.
pub type Value = Reg;

/// Where a value comes from when no accumulator has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A word of its own, to which it is stored if need be.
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

/// What a recipe leaves in an accumulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Kept,
    Spoilt,
    Result,
}

/// The part that one accumulator plays in a recipe.
#[derive(Clone, Copy, Debug)]
pub struct Role {
    pub input: Option<Value>,
    pub fate: Fate,
    pub allowed: AcSet,
    /// It is written only after every input has been read, so it may take the place of one.
    pub is_late: bool,
}

impl Role {
    fn new(input: Option<Value>, fate: Fate) -> Self {
        Self {
            input,
            fate,
            allowed: ANY_AC,
            is_late: false,
        }
    }

    pub fn read(value: Value) -> Self {
        Self::new(Some(value), Fate::Kept)
    }

    pub fn spoil(value: Value) -> Self {
        Self::new(Some(value), Fate::Spoilt)
    }

    /// Starts as `value` and ends as the result.
    pub fn update(value: Value) -> Self {
        Self::new(Some(value), Fate::Result)
    }

    pub fn scratch() -> Self {
        Self::new(None, Fate::Spoilt)
    }

    pub fn result() -> Self {
        Self {
            is_late: true,
            ..Self::early_result()
        }
    }

    /// A result that is written while inputs are still needed.
    pub fn early_result() -> Self {
        Self::new(None, Fate::Result)
    }

    /// An address, and so in AC2 or AC3.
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

/// One way to do a step. Carry holds nothing of value before or after it.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// At most four. Those with a restricted choice come first, and a late result last.
    pub roles: Vec<Role>,
    /// A value that the code finds in memory instead.
    pub in_memory: Option<Value>,
    pub code: Vec<Instruction>,
}

impl Recipe {
    pub fn new<I: Into<Instruction>>(
        roles: impl Into<Vec<Role>>,
        code: impl IntoIterator<Item = I>,
    ) -> Self {
        let roles = roles.into();
        debug_assert!(roles.len() <= ACCUMULATORS);
        Self {
            roles,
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

/// What a step does besides computing its result from its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    Reads(analysis::Place),
    Writes(analysis::Place),
    Anything,
}

/// One operation, and the ways to do it.
#[derive(Clone, Debug)]
pub struct Step {
    pub recipes: Vec<Recipe>,
    /// A recipe with no role for it leaves it in memory.
    pub result: Option<Value>,
    pub effect: Effect,
    /// The values of [`Origin::Memory`] that it may change.
    pub changes: Vec<Value>,
    /// The value of [`Origin::Memory`] to which it stores its first role.
    pub stores: Option<Value>,
    pub span: Span,
}

impl Step {
    /// Whatever any of its recipes reads, perhaps more than once.
    pub fn inputs(&self) -> impl Iterator<Item = Value> {
        self.recipes.iter().flat_map(|recipe| {
            let in_accumulators = recipe.roles.iter().filter_map(|role| role.input);
            in_accumulators.chain(recipe.in_memory)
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

pub struct PlannedBlock {
    pub steps: Vec<Step>,
    pub exit: Exit,
    /// That of the exit.
    pub span: Span,
}

/// A function whose instructions are chosen, but not its accumulators.
pub struct Plan {
    pub origins: IdVec<Value, Origin>,
    /// What each accumulator holds on entry.
    pub arrivals: [Option<Value>; ACCUMULATORS],
    pub blocks: IdVec<BlockId, PlannedBlock>,
}

impl Plan {
    pub fn flow(&self) -> ControlFlow {
        ControlFlow::of(self.blocks.map(|block| block.exit.targets()))
    }

    pub fn is_variable(&self, value: Value) -> bool {
        self.origins[value] == Origin::Variable
    }

    /// That of the variables.
    pub fn liveness(&self, flow: &ControlFlow) -> Liveness {
        Liveness::of(flow, |block| {
            let steps = self.blocks[block].steps.iter();
            steps.map(|step| {
                (
                    step.inputs().filter(|&value| self.is_variable(value)),
                    step.result,
                )
            })
        })
    }

    /// Removes the steps that are of no use, and returns what is then live.
    pub fn prune(&mut self) -> Liveness {
        let flow = self.flow();
        loop {
            let liveness = self.liveness(&flow);
            let mut is_settled = true;
            for &block in &flow.order {
                let mut live = liveness.live_out(block);
                let steps = &mut self.blocks[block].steps;
                steps.reverse();
                steps.retain(|step| {
                    let is_read = step.result.is_some_and(|result| live.remove(result));
                    let is_needed =
                        is_read || matches!(step.effect, Effect::Writes(_) | Effect::Anything);
                    if is_needed {
                        live.extend(step.inputs());
                    }
                    is_settled &= is_needed;
                    is_needed
                });
                steps.reverse();
            }
            if is_settled {
                return liveness;
            }
        }
    }
}
