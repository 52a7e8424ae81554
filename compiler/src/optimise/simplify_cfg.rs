//! Simplifies the control-flow graph: folds decided branches, bypasses empty blocks and merges
//! straight lines.

use super::prune;
use crate::analysis::ControlFlow;
use crate::ir::{Block, BlockId, Function, Operand, Terminator};

/// Simplifies a function, and leaves every block reachable. Returns whether it removed a branch.
pub fn run(function: &mut Function) -> bool {
    let mut removed_branch = false;
    loop {
        bypass_empty_blocks(function);
        if !fold_branches(function) {
            break;
        }
        removed_branch = true;
    }
    merge_blocks(function);
    prune::blocks(function);
    removed_branch
}

fn bypass_empty_blocks(function: &mut Function) {
    let mut onward = function.blocks.map(|block| match block.terminator {
        Terminator::Jump(next) if block.instructions.is_empty() => Some(next),
        _ => None,
    });
    for block in function.blocks.values_mut() {
        for target in block.terminator.successors_mut() {
            // Taking each step out of the table ends the walk round an empty loop.
            let mut passed = Vec::new();
            while let Some(next) = onward[*target].take() {
                passed.push(std::mem::replace(target, next));
            }
            for block in passed.into_iter().filter(|block| block != target) {
                onward[block] = Some(*target);
            }
        }
    }
}

/// Turns each branch that has no real choice into a jump, and returns whether there were any.
fn fold_branches(function: &mut Function) -> bool {
    let is_dead_end = function
        .blocks
        .map(|block| block.instructions.is_empty() && block.terminator == Terminator::Unreachable);
    let mut folded = false;
    for block in function.blocks.values_mut() {
        let Terminator::Branch {
            condition,
            ty,
            left,
            right,
            then,
            otherwise,
            ..
        } = block.terminator
        else {
            continue;
        };
        let holds = match (left, right) {
            (Operand::Const(left), Operand::Const(right)) => condition.holds(ty, left, right),
            _ if then == otherwise || is_dead_end[otherwise] => true,
            _ if is_dead_end[then] => false,
            _ => continue,
        };
        block.terminator = Terminator::Jump(if holds { then } else { otherwise });
        folded = true;
    }
    folded
}

/// Appends each block that has only one predecessor, a jump, to the block that jumps.
fn merge_blocks(function: &mut Function) {
    let flow = ControlFlow::new(function);
    let has_one_predecessor =
        |block: BlockId| block != Function::ENTRY && flow.predecessors[block].len() == 1;
    for &id in &flow.order {
        while let Terminator::Jump(next) = function.blocks[id].terminator
            && has_one_predecessor(next)
        {
            let placeholder = Block::ending_in(Terminator::Unreachable, function.span);
            let next = std::mem::replace(&mut function.blocks[next], placeholder);
            let block = &mut function.blocks[id];
            block.instructions.extend(next.instructions);
            (block.terminator, block.terminator_span) = (next.terminator, next.terminator_span);
        }
    }
}

/// Tail merging: keeps one of each set of blocks that have the same code and the same successor.
pub fn merge_tails(function: &mut Function) {
    let flow = ControlFlow::new(function);
    for &join in flow.order.iter().rev() {
        let mut distinct: Vec<BlockId> = Vec::new();
        for &id in &flow.predecessors[join] {
            let operations =
                |id: BlockId| function.blocks[id].instructions.iter().map(|inst| &inst.op);
            if function.blocks[id].terminator != Terminator::Jump(join) || id == Function::ENTRY {
                continue;
            }
            match distinct
                .iter()
                .find(|&&other| operations(other).eq(operations(id)))
            {
                Some(&twin) => {
                    function.blocks[id].instructions.clear();
                    function.blocks[id].terminator = Terminator::Jump(twin);
                }
                None => distinct.push(id),
            }
        }
    }
    run(function);
}
