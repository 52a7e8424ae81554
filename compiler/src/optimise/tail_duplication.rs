//! Tail duplication: gives a hot edge its own copy of the join that it leads to.
//!
//! That saves a jump and the moves that reconcile registers, and what is known along the edge goes
//! on being known. Only the Nova does it here. The Cray first has to if-convert short branches.

use super::budget::Budget;
use crate::analysis::{CallGraph, ControlFlow, Frequencies};
use crate::ir::{BlockId, Function, Program, Terminator};
use crate::target::Target;

const ROUNDS: usize = 2;

/// About how many operations a copy saves each time.
const SAVED_AFTER_JUMP: f64 = 0.6;
const SAVED_AFTER_BRANCH: f64 = 0.3;

pub fn run(program: &mut Program) {
    if program.target.family != Target::Nova {
        return;
    }
    let mut budget = Budget::new(program, &CallGraph::new(program));
    for function in program.functions.values_mut() {
        // A copy makes joins of its successors, which the next round may copy in turn.
        for _ in 0..ROUNDS {
            duplicate_joins(function, &mut budget);
        }
    }
}

fn duplicate_joins(function: &mut Function, budget: &mut Budget) {
    let flow = ControlFlow::new(function);
    let Some(runs) = Frequencies::in_run(function, &flow) else {
        return;
    };
    // Last first, so that no block is copied before its own edges are settled.
    for &join in flow.order.iter().rev() {
        let block = function.blocks[join].clone();
        if flow.is_loop_header(join) {
            continue;
        }
        let mut sources: Vec<BlockId> = flow.predecessors[join].clone();
        sources.sort_by(|&one, &other| runs.edge(one, join).total_cmp(&runs.edge(other, join)));
        // The busiest edge keeps the original.
        sources.pop();
        for from in sources {
            let jumps = matches!(function.blocks[from].terminator, Terminator::Jump(_));
            let saved = runs.edge(from, join)
                * if jumps {
                    SAVED_AFTER_JUMP
                } else {
                    SAVED_AFTER_BRANCH
                };
            if budget.buys(saved, block.size() + 1) {
                let copy = function.blocks.push(block.clone());
                function.blocks[from].terminator.redirect(join, copy);
            }
        }
    }
}
