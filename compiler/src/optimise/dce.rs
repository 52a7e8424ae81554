//! Dead code elimination: removes the operations whose results nothing needs.

use super::ssa::Ssa;
use crate::ir::{IdVec, Op, Reg, VectorOp};

pub fn run(ssa: &mut Ssa<'_>) {
    let mut sources = ssa.function.registers.map(|_| Vec::new());
    let mut pending = Vec::new();
    for (id, block) in ssa.function.blocks.iter() {
        for phi in &ssa.phis[id] {
            sources[phi.to].extend(phi.inputs.iter().filter_map(|input| input.reg()));
        }
        for inst in &block.instructions {
            if inst.op.has_effect() {
                pending.extend(inst.op.uses());
            } else {
                for to in inst.op.definitions() {
                    sources[to].extend(inst.op.uses());
                }
            }
        }
        pending.extend(block.terminator.uses());
    }

    let mut needed = sources.map(|_| false);
    while let Some(reg) = pending.pop() {
        needed[reg] = true;
        pending.append(&mut sources[reg]);
    }

    for phis in ssa.phis.values_mut() {
        phis.retain(|phi| needed[phi.to]);
    }
    for block in ssa.function.blocks.values_mut() {
        block
            .instructions
            .retain_mut(|inst| keep(&mut inst.op, &needed));
    }
}

/// Whether an operation is needed. A vector test loses a compressed index that is not.
pub fn keep(op: &mut Op, needed: &IdVec<Reg, bool>) -> bool {
    if let Op::Vector {
        op: VectorOp::Test { indices, .. },
        ..
    } = op
    {
        indices.take_if(|indices| !needed[*indices]);
    }
    op.has_effect() || op.definitions().into_iter().any(|to| needed[to])
}
