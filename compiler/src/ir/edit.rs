//! Questions about functions and operations, and small changes to them, that many stages need.

use super::{
    Address, BinaryOp, Block, BlockId, Function, FunctionId, Id, Input, Inst, Intrinsic, Op,
    Operand, Reg, Region, Terminator, VectorOp,
};
use crate::source::Span;

impl Function {
    pub fn instructions(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.instructions)
    }

    pub fn operations_mut(&mut self) -> impl Iterator<Item = &mut Op> {
        let blocks = self.blocks.values_mut();
        blocks.flat_map(|block| block.instructions.iter_mut().map(|inst| &mut inst.op))
    }

    pub fn addresses(&self) -> impl Iterator<Item = Address> {
        self.instructions().filter_map(|inst| inst.op.address())
    }

    pub fn addresses_mut(&mut self) -> impl Iterator<Item = &mut Address> {
        self.operations_mut().filter_map(Op::address_mut)
    }

    /// The targets of each call.
    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        (self.instructions()).flat_map(|inst| inst.op.callees().iter().copied())
    }

    /// Roughly how many operations its code has to do.
    pub fn size(&self) -> usize {
        self.blocks.values().map(Block::size).sum()
    }

    /// Notes that so many of its calls in a profiled run now go elsewhere.
    pub fn lose_calls(&mut self, lost: Option<f64>) {
        if let Some((calls, lost)) = self.calls.zip(lost) {
            // The counts are averages over callers, so they need not add up.
            self.calls = Some(f64::max(calls - lost, calls / 1000.0));
        }
    }

    /// Makes the entry an empty block that nothing jumps to.
    pub fn separate_entry(&mut self) {
        let moved = BlockId::from_index(self.blocks.len());
        let entry = Block::ending_in(Terminator::Jump(moved), self.span);
        let body = std::mem::replace(&mut self.blocks[Self::ENTRY], entry);
        self.blocks.push(body);
        for block in self.blocks.values_mut() {
            for target in block.terminator.successors_mut() {
                if *target == Self::ENTRY {
                    *target = moved;
                }
            }
        }
    }

    /// Replaces every register that is read or written, parameters included.
    pub fn rename_registers(&mut self, mut rename: impl FnMut(Reg) -> Reg) {
        let mut apply = |reg: &mut Reg| *reg = rename(*reg);
        self.parameters.iter_mut().for_each(&mut apply);
        for block in self.blocks.values_mut() {
            for Inst { op, .. } in &mut block.instructions {
                let inputs = op.inputs_mut().into_iter();
                inputs.filter_map(Input::reg).for_each(&mut apply);
                op.definitions_mut().into_iter().for_each(&mut apply);
            }
            let inputs = block.terminator.inputs_mut().into_iter();
            inputs.filter_map(Input::reg).for_each(&mut apply);
        }
    }
}

impl Block {
    /// A block with no instruction but its terminator.
    pub fn ending_in(terminator: Terminator, span: Span) -> Self {
        Self {
            instructions: Vec::new(),
            terminator,
            terminator_span: span,
        }
    }

    pub fn size(&self) -> usize {
        let operations: usize = self.instructions.iter().map(|inst| inst.op.size()).sum();
        operations + usize::from(matches!(self.terminator, Terminator::Branch { .. }))
    }
}

impl Terminator {
    /// Makes one edge that leads to `from`, if there is any, lead to `to`.
    pub fn redirect(&mut self, from: BlockId, to: BlockId) {
        if let Some(target) = self
            .successors_mut()
            .into_iter()
            .find(|target| **target == from)
        {
            *target = to;
        }
    }
}

/// Matches each operation that has an address, and binds that.
macro_rules! with_address {
    ($address:ident) => {
        Op::AddressOf { $address, .. }
            | Op::Load { $address, .. }
            | Op::Store { $address, .. }
            | Op::Vector {
                op: VectorOp::Load { $address, .. } | VectorOp::Store { $address, .. },
                ..
            }
    };
}

impl Op {
    /// The function that this calls, or those that the assembly that it calls may.
    pub fn callees(&self) -> &[FunctionId] {
        match self {
            Self::Call { callee, .. } => std::slice::from_ref(callee),
            Self::CallExternal { callbacks, .. } => callbacks,
            _ => &[],
        }
    }

    /// Whether this does anything besides giving its results.
    pub fn has_effect(&self) -> bool {
        match self {
            Self::Store { .. }
            | Self::Check(_)
            | Self::Checked { .. }
            | Self::Call { .. }
            | Self::CallExternal { .. }
            | Self::Intrinsic { .. }
            | Self::Vector {
                op: VectorOp::Store { .. },
                ..
            } => true,
            Self::Binary {
                op: BinaryOp::Divide | BinaryOp::Remainder,
                right,
                ..
            } => {
                matches!(right, Operand::Reg(_) | Operand::Const(0))
            }
            _ => self.region() == Some(Region::Shared),
        }
    }

    /// Whether this is a run-time check, which later code may rely on to have stopped a faulty run.
    pub fn is_check(&self) -> bool {
        matches!(self, Self::Check(_) | Self::Checked { .. })
    }

    /// The operation's size, for the inliner's budget. Copies count for nothing, as most of them
    /// disappear.
    pub fn size(&self) -> usize {
        match self {
            Self::Copy { .. }
            | Self::Intrinsic {
                intrinsic: Intrinsic::Probe(_),
                ..
            } => 0,
            Self::Call { arguments, .. } | Self::CallExternal { arguments, .. } => {
                2 + arguments.len()
            }
            _ => 1,
        }
    }

    /// The address that this computes, reads or writes.
    pub fn address(&self) -> Option<Address> {
        match self {
            with_address!(address) => Some(*address),
            _ => None,
        }
    }

    pub fn address_mut(&mut self) -> Option<&mut Address> {
        match self {
            with_address!(address) => Some(address),
            _ => None,
        }
    }

    /// The region that this reads or writes, if it is a load or a store.
    pub fn region(&self) -> Option<Region> {
        match self {
            Self::Load { region, .. }
            | Self::Store { region, .. }
            | Self::Vector {
                op: VectorOp::Load { region, .. } | VectorOp::Store { region, .. },
                ..
            } => Some(*region),
            _ => None,
        }
    }
}
