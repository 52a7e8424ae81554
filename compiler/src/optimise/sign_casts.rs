//! Drops the conversions that change only signedness, and so no bit.
//!
//! Afterwards an operand may differ in signedness from its operation. The other passes assume that
//! it does not, so this one comes last.

use super::ssa::{Ssa, rename_inputs};
use crate::ir::{IdVec, Op, Reg, UnaryOp};

pub fn run(ssa: &mut Ssa<'_>) {
    let types = &ssa.function.registers;
    let mut sources: IdVec<Reg, Reg> = types.ids().collect();
    for &id in &ssa.flow.order {
        let block = &mut ssa.function.blocks[id];
        for inst in &mut block.instructions {
            match inst.op {
                Op::Unary {
                    op: UnaryOp::Convert,
                    to,
                    from,
                } if types[to].bits() == types[from].bits() => {
                    sources[to] = sources[from];
                }
                // A copy keeps its exact types, so that it can be coalesced.
                Op::Copy { .. } => continue,
                _ => {}
            }
            rename_inputs(inst.op.inputs_mut(), |reg| sources[reg]);
        }
        rename_inputs(block.terminator.inputs_mut(), |reg| sources[reg]);
    }
}
