//! Puts a copy of a function's body in place of a call.

use crate::ir::{
    Base, Block, BlockId, Function, FunctionId, Id, Inst, Op, Operand, Reg, Terminator, Ty,
    VectorOp,
};
use crate::source::Span;

/// Where a call is.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub block: BlockId,
    pub index: usize,
}

/// The calls of `callee`, last first, so that replacing one does not move those still to come.
pub fn sites(caller: &Function, callee: FunctionId) -> Vec<Site> {
    let mut sites = Vec::new();
    for (block, Block { instructions, .. }) in caller.blocks.iter().rev() {
        for (index, inst) in instructions.iter().enumerate().rev() {
            if matches!(inst.op, Op::Call { callee: called, .. } if called == callee) {
                sites.push(Site { block, index });
            }
        }
    }
    sites
}

/// Inlines one call. The copied instructions keep their spans, and what follows the call moves to a
/// new block.
pub fn replace_call(caller: &mut Function, site: Site, callee: &Function) {
    let body_start = BlockId::from_index(caller.blocks.len());
    let resume = BlockId::from_index(caller.blocks.len() + callee.blocks.len());
    let block = &mut caller.blocks[site.block];
    let rest = block.instructions.split_off(site.index + 1);
    let Some(Inst {
        op: Op::Call {
            arguments, results, ..
        },
        span,
    }) = block.instructions.pop()
    else {
        unreachable!("a site holds a call");
    };
    let after = Block {
        instructions: rest,
        terminator: std::mem::replace(&mut block.terminator, Terminator::Jump(body_start)),
        terminator_span: std::mem::replace(&mut block.terminator_span, span),
    };

    let body = adopt(caller, callee, &arguments, &results);
    for (&parameter, &argument) in body.parameters.iter().zip(&arguments) {
        if argument != parameter.into() {
            let pass = copy(caller, parameter, argument, span);
            caller.blocks[site.block].instructions.push(pass);
        }
    }
    for mut block in body.blocks.into_values() {
        for target in block.terminator.successors_mut() {
            *target = BlockId::from_index(body_start.index() + target.index());
        }
        if let Terminator::Return(values) = &block.terminator {
            let span = block.terminator_span;
            let returned = results.iter().zip(values);
            let copies = returned.map(|(&to, &from)| copy(caller, to, from, span));
            block.instructions.extend(copies);
            block.terminator = Terminator::Jump(resume);
        }
        caller.blocks.push(block);
    }
    caller.blocks.push(after);
}

/// A copy of `callee` whose registers and slots are new ones of `caller`.
///
/// Vector registers are too few to copy idly, so a vector that the callee only reads stays put.
fn adopt(
    caller: &mut Function,
    callee: &Function,
    arguments: &[Operand],
    results: &[Reg],
) -> Function {
    let mut registers = callee.registers.map(|&ty| caller.registers.push(ty));
    for (&parameter, argument) in callee.parameters.iter().zip(arguments) {
        let writes_it = |inst: &Inst| inst.op.definitions().contains(&parameter);
        if let &Operand::Reg(vector) = argument
            && callee.registers[parameter] == Ty::Vector
            && !results.contains(&vector)
            && !callee.instructions().any(writes_it)
        {
            registers[parameter] = vector;
        }
    }
    let slots = callee.slots.map(|slot| caller.slots.push(slot.clone()));

    let mut body = callee.clone();
    body.rename_registers(|reg| registers[reg]);
    for address in body.addresses_mut() {
        if let Base::Slot(slot) = &mut address.base {
            *slot = slots[*slot];
        }
    }
    body
}

fn copy(function: &Function, to: Reg, from: Operand, span: Span) -> Inst {
    let op = match function.registers[to] {
        Ty::Vector => Op::Vector {
            op: VectorOp::Fill { to, from },
            length: Operand::Const(64),
        },
        _ => Op::Copy { to, from },
    };
    Inst { op, span }
}
