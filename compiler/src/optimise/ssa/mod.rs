//! Static single assignment form, which the passes that follow values work on.
//!
//! The graph of blocks does not change while a function is in this form. Vector registers stay as
//! they are, assigned many times: there are only eight, so no pass may move or merge them.

mod construct;
mod destruct;

use std::fmt;

use crate::analysis::{ControlFlow, Dominators, Loop, Loops};
use crate::ir::{BlockId, Function, FunctionNames, IdVec, Input, Inst, Op, Operand, Reg};
use crate::pass::Print;

/// A function in which each scalar register is written once.
///
/// Only a block that ends in a jump leads to one with several predecessors, and each loop is
/// entered from a single block, its preheader.
pub struct Ssa<'f> {
    pub function: &'f mut Function,
    pub phis: IdVec<BlockId, Vec<Phi>>,
    pub flow: ControlFlow,
    pub dominators: Dominators,
    pub loops: Loops,
}

/// Gives a register the value that belongs to the edge by which its block was entered.
#[derive(Clone, Debug)]
pub struct Phi {
    pub to: Reg,
    /// The value from each predecessor, in their order.
    pub inputs: Vec<Operand>,
}

impl Ssa<'_> {
    pub fn preheader(&self, found: &Loop) -> BlockId {
        // Predecessors are in reverse post-order, so the latches come last.
        self.flow.predecessors[found.header][0]
    }

    /// The block that writes each scalar register.
    pub fn def_blocks(&self) -> IdVec<Reg, BlockId> {
        let mut def_blocks = self.function.registers.map(|_| Function::ENTRY);
        for (id, block) in self.function.blocks.iter() {
            let written = block
                .instructions
                .iter()
                .flat_map(|inst| inst.op.definitions());
            for reg in written.chain(self.phis[id].iter().map(|phi| phi.to)) {
                def_blocks[reg] = id;
            }
        }
        def_blocks
    }

    /// Adds an operation at the end of a block.
    pub fn append(&mut self, block: BlockId, op: Op) {
        let block = &mut self.function.blocks[block];
        let span = block.terminator_span;
        block.instructions.push(Inst { op, span });
    }
}

impl Print for Ssa<'_> {
    fn print(&self, out: &mut dyn fmt::Write, names: &FunctionNames) -> fmt::Result {
        self.function
            .print_with(out, &self.function.name, names, |out, block| {
                self.phis[block].iter().try_for_each(|Phi { to, inputs }| {
                    let edges = self.flow.predecessors[block].iter().zip(inputs);
                    let edges: Vec<_> = edges
                        .map(|(from, input)| format!("{from}: {input}"))
                        .collect();
                    writeln!(
                        out,
                        "    {to}: {} = phi {}",
                        self.function.registers[*to],
                        edges.join(", ")
                    )
                })
            })
    }
}

/// Replaces each register among some inputs.
pub fn rename_inputs(inputs: Vec<Input<'_>>, mut rename: impl FnMut(Reg) -> Reg) {
    for reg in inputs.into_iter().filter_map(Input::reg) {
        *reg = rename(*reg);
    }
}
