//! The values that each register can hold at each point, over the whole program.
//!
//! The analysis is optimistic. It starts by assuming that nothing runs but the entry, and follows
//! values forwards through branches, calls, results and memory until nothing changes. So an
//! argument that a recursive function merely passes on is still seen to be constant.

mod interval;
mod memory;
mod solver;
mod value;

pub use interval::Range;
pub use value::Value;

use crate::ir::{BlockId, FunctionId, IdVec, Operand, Program, Reg, Ty};

/// What is known at one instruction or terminator.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    operands: Vec<(Reg, Value)>,
    result: Option<Value>,
}

impl Facts {
    /// The range of an operand of this instruction, read as `ty`. Any other register gets the
    /// type's whole range.
    pub fn range(&self, operand: impl Into<Operand>, ty: Ty) -> Range {
        match operand.into() {
            Operand::Const(value) => Range::exactly(ty.number(ty.wrap(value))),
            Operand::Reg(reg) => self
                .value(reg)
                .map_or(Range::of(ty), |value| value.range(ty)),
        }
    }

    /// The value of a register that this instruction reads, unless the instruction is unreachable.
    pub fn value(&self, reg: Reg) -> Option<Value> {
        let mut operands = self.operands.iter();
        operands.find(|known| known.0 == reg).map(|known| known.1)
    }

    /// The instruction's first result, unless it never gives one.
    pub fn result(&self) -> Option<Value> {
        self.result
    }
}

/// The facts for a program as it was when they were found.
pub struct Ranges {
    facts: IdVec<FunctionId, IdVec<BlockId, Vec<Facts>>>,
    parameters: IdVec<FunctionId, Vec<Option<Value>>>,
}

impl Ranges {
    pub fn new(program: &Program) -> Self {
        solver::solve(program)
    }

    /// The facts at instruction `index` of a block. The terminator comes after the last
    /// instruction.
    pub fn at(&self, function: FunctionId, block: BlockId, index: usize) -> &Facts {
        static NONE: Facts = Facts {
            operands: Vec::new(),
            result: None,
        };
        self.facts[function][block].get(index).unwrap_or(&NONE)
    }

    /// What the calls of a function pass in each position, if there are any that run.
    pub fn parameters(&self, function: FunctionId) -> &[Option<Value>] {
        &self.parameters[function]
    }
}
