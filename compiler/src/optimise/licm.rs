//! Loop-invariant code motion.

use super::Context;
use super::ssa::Ssa;
use crate::analysis::{Aliases, Loop, Place};
use crate::ir::{Address, BlockId, Function, Inst, Op};

/// The most values hoisted from one loop, since each needs a register or a word for the whole loop.
const MOST_PER_LOOP: usize = 6;

/// How many times as often as the preheader a block must run for its work to be moved there.
const LEAST_GAIN: f64 = 2.5;

pub fn run(ssa: &mut Ssa<'_>, context: &Context<'_>, aliases: &Aliases<'_>) {
    let weights = ssa.loops.weights(ssa.function, &ssa.flow);
    let mut def_blocks = ssa.def_blocks();
    for found in ssa.loops.iter().rev() {
        let effects = effects_in(ssa.function, found);
        // A value that lives across a recursive call goes to the stack and back.
        if effects.iter().any(|op| context.recurses(op)) {
            continue;
        }
        let preheader = ssa.preheader(found);
        let mut hoisted: Vec<Inst> = Vec::new();
        let mut follows_check = false;
        for &id in &found.blocks {
            let is_hot = weights[id] > weights[preheader] * LEAST_GAIN;
            let always_runs = is_hot && always_runs(ssa, found, id);
            let types = &mut ssa.function.registers;
            ssa.function.blocks[id].instructions.retain(|inst| {
                follows_check |= inst.op.is_check();
                let is_invariant = |op: &Op| {
                    op.uses()
                        .into_iter()
                        .all(|reg| !found.contains(def_blocks[reg]))
                };
                if !is_hot
                    || hoisted.len() >= MOST_PER_LOOP
                    || !is_worth_moving(&inst.op)
                    || !is_invariant(&inst.op)
                    || inst.op.is_floating() && (follows_check || !always_runs)
                {
                    return true;
                }
                if let Op::Load {
                    to,
                    address,
                    region,
                } = inst.op
                {
                    // The load may be guarded by a test in the loop, so it is not safe to
                    // speculate.
                    if context.may_fault(address) && (follows_check || !always_runs) {
                        return true;
                    }
                    let place = Place::word(address, region);
                    let mut writers = effects
                        .iter()
                        .filter(|op| aliases.may_write(op, place))
                        .peekable();
                    if writers.peek().is_some() {
                        // A load before the loop lets forwarding carry the word round it.
                        if context.has_spare_registers() && writers.all(|op| stores_to(op, address))
                        {
                            def_blocks.push(preheader);
                            let op = Op::Load {
                                to: types.push(types[to]),
                                address,
                                region,
                            };
                            hoisted.push(Inst {
                                op,
                                span: inst.span,
                            });
                        }
                        return true;
                    }
                }
                for to in inst.op.definitions() {
                    def_blocks[to] = preheader;
                }
                hoisted.push(inst.clone());
                false
            });
        }
        ssa.function.blocks[preheader].instructions.extend(hoisted);
    }
}

fn effects_in(function: &Function, found: &Loop) -> Vec<Op> {
    let instructions = found
        .blocks
        .iter()
        .flat_map(|&id| &function.blocks[id].instructions);
    instructions
        .map(|inst| &inst.op)
        .filter(|op| op.has_effect())
        .cloned()
        .collect()
}

/// Whether a block runs every time round, before the loop can be left.
fn always_runs(ssa: &Ssa<'_>, found: &Loop, block: BlockId) -> bool {
    let ends_trip = |id: &&BlockId| {
        let mut targets = ssa.flow.successors[**id].iter();
        targets.any(|&to| to == found.header || !found.contains(to))
    };
    found
        .blocks
        .iter()
        .filter(ends_trip)
        .all(|&end| ssa.dominators.dominates(block, end))
}

/// Whether hoisting `op` saves work. Constants and fixed addresses are as cheap to rematerialise as
/// to keep.
fn is_worth_moving(op: &Op) -> bool {
    match op {
        Op::AddressOf { address, .. } => address.index.is_some(),
        Op::Unary { .. } | Op::Binary { .. } | Op::Load { .. } => !op.has_effect(),
        _ => false,
    }
}

fn stores_to(op: &Op, word: Address) -> bool {
    matches!(*op, Op::Store { address, .. } if address == word)
}
