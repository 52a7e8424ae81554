//! Moves a counter's step from the top of its loop to the end.
//!
//! An iterator steps before the body runs, so the old count and the new are both live through the
//! body. With the step last, the loop is the one that a programmer would write. Such a step is
//! known by having the same source as a test in its loop. One that was written out stays put.

use crate::analysis::{ControlFlow, Dominators, Loop, Loops};
use crate::ir::{BinaryOp, BlockId, Function, Op, Operand, Terminator};

pub fn run(function: &mut Function) {
    let flow = ControlFlow::new(function);
    let loops = Loops::new(&flow, &Dominators::new(&flow));
    for &block in &flow.order {
        let Some(found) = loops.innermost(block) else {
            continue;
        };
        for index in (0..function.blocks[block].instructions.len()).rev() {
            let Some((copies, step)) = sunk(function, found, (block, index)) else {
                continue;
            };
            for (latch, at) in copies {
                function.blocks[latch].instructions[at].op = step.clone();
            }
            function.blocks[block].instructions.remove(index);
        }
    }
}

type Position = (BlockId, usize);

/// If an instruction is `next = counter + constant`, and `next` is only copied back to the counter
/// as the loop goes round, returns those copies and the operation that is to replace each.
fn sunk(function: &Function, found: &Loop, step: Position) -> Option<(Vec<Position>, Op)> {
    let Op::Binary {
        op: op @ (BinaryOp::Add | BinaryOp::Subtract),
        to: next,
        left: left @ Operand::Reg(counter),
        right: right @ Operand::Const(_),
    } = function.blocks[step.0].instructions[step.1].op
    else {
        return None;
    };
    let copy = Op::Copy {
        to: counter,
        from: next.into(),
    };
    let mut last = found
        .latches
        .iter()
        .flat_map(|&latch| &function.blocks[latch].instructions);
    let span = function.blocks[step.0].instructions[step.1].span;
    let is_iterators = |&block: &BlockId| {
        let block = &function.blocks[block];
        block.terminator_span == span && matches!(block.terminator, Terminator::Branch { .. })
    };
    if next == counter
        || function.parameters.contains(&next)
        || last.all(|inst| inst.op != copy)
        || !found.blocks.iter().any(is_iterators)
    {
        return None;
    }
    let mut copies = Vec::new();
    for (id, block) in function.blocks.iter() {
        let is_latch = found.contains(id) && block.terminator == Terminator::Jump(found.header);
        let before = copies.len();
        for (at, inst) in block
            .instructions
            .iter()
            .enumerate()
            .filter(|it| (id, it.0) != step)
        {
            let written = inst.op.definitions();
            if is_latch && inst.op == copy && copies.len() == before {
                copies.push((id, at));
            } else if inst.op.uses().contains(&next)
                || written.contains(&next)
                || found.contains(id) && written.contains(&counter)
            {
                return None;
            }
        }
        if block.terminator.uses().contains(&next) {
            return None;
        }
    }
    let to = counter;
    (!copies.is_empty()).then_some((
        copies,
        Op::Binary {
            op,
            to,
            left,
            right,
        },
    ))
}
