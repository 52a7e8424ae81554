//! Fully unrolls small loops that have a constant trip count.
//!
//! The copies keep their tests, and the last leads on to the loop itself, so a wrong count does no
//! harm. Constant folding then removes the tests and the loop.

use super::budget::Budget;
use crate::analysis::{CallGraph, ControlFlow, Dominators, Loop, Loops};
use crate::ir::{BinaryOp, BlockId, Function, Id, Op, Operand, Program, Reg, Terminator};
use crate::target::Target;

const MOST_TRIPS: usize = 8;

pub fn run(program: &mut Program) {
    let largest = match program.target {
        Target::Nova => 120,
        Target::Cray => 40,
    };
    let mut budget = Budget::new(program, &CallGraph::new(program));
    for id in program.functions.ids() {
        if !budget.is_hot(id) {
            continue;
        }
        let function = &mut program.functions[id];
        let flow = ControlFlow::new(function);
        let loops = Loops::new(&flow, &Dominators::new(&flow));
        // Last first, so that no loop's copies are a new entry to one that is still to come.
        for found in loops.iter().rev() {
            let is_innermost = found
                .blocks
                .iter()
                .all(|&id| loops.depth(id) == loops.depth(found.header));
            let size: usize = found
                .blocks
                .iter()
                .map(|&id| function.blocks[id].size())
                .sum();
            let mut entries = flow.predecessors[found.header]
                .iter()
                .filter(|&&id| !found.contains(id));
            if is_innermost
                && let (Some(&entry), None) = (entries.next(), entries.next())
                && let Some(trips) = trip_count(function, found, entry)
                && trips * size <= largest
                && budget.spend(trips * size)
            {
                // One more, in case the test comes before the step.
                peel(function, found, entry, trips + 1);
            }
        }
    }
}

/// How many times the loop goes round, unless it is left early.
fn trip_count(function: &Function, found: &Loop, entry: BlockId) -> Option<usize> {
    found.blocks.iter().find_map(|&id| {
        let Terminator::Branch {
            condition,
            ty,
            left: Operand::Reg(counter),
            right: Operand::Const(end),
            then,
            otherwise,
            ..
        } = function.blocks[id].terminator
        else {
            return None;
        };
        let leaves = match (found.contains(then), found.contains(otherwise)) {
            (true, true) => return None,
            (true, false) => condition.negated(),
            (false, _) => condition,
        };
        let &Op::Copy {
            from: Operand::Const(start),
            ..
        } = writes(function, &[entry], counter).last()?
        else {
            return None;
        };
        let [
            &Op::Binary {
                op: BinaryOp::Add,
                left,
                right: Operand::Const(step),
                ..
            },
        ] = writes(function, &found.blocks, counter).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let after = |trips: usize| ty.wrap(start.wrapping_add(step.wrapping_mul(trips as i64)));
        (1..=MOST_TRIPS)
            .find(|&trips| left == counter.into() && leaves.holds(ty, after(trips), end))
    })
}

fn writes<'f>(
    function: &'f Function,
    blocks: &[BlockId],
    reg: Reg,
) -> impl Iterator<Item = &'f Op> {
    let instructions = blocks
        .iter()
        .flat_map(|&id| &function.blocks[id].instructions);
    instructions
        .map(|inst| &inst.op)
        .filter(move |op| op.definitions().contains(&reg))
}

/// Puts copies of a loop's body, one after another, between `entry` and the loop.
fn peel(function: &mut Function, found: &Loop, entry: BlockId, copies: usize) {
    let mut next_trip = found.header;
    for _ in 0..copies {
        let first = function.blocks.len();
        for &id in &found.blocks {
            let mut block = function.blocks[id].clone();
            for target in block.terminator.successors_mut() {
                match found.blocks.iter().position(|member| member == target) {
                    Some(0) => *target = next_trip,
                    Some(position) => *target = BlockId::from_index(first + position),
                    None => {}
                }
            }
            function.blocks.push(block);
        }
        next_trip = BlockId::from_index(first);
    }
    function.blocks[entry]
        .terminator
        .redirect(found.header, next_trip);
}
