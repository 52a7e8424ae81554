//! Loop rotation: `while test { body }` becomes `if test { do { body } while test }`.
//!
//! The first test can often be decided at compile time, and the body then runs at least once, so
//! that loads may be hoisted out of it.

use crate::analysis::{ControlFlow, Dominators, Loop, Loops};
use crate::ir::{BlockId, Function};

/// The largest test that is worth having twice.
const MOST_WORK: usize = 6;

pub fn run(function: &mut Function) {
    let flow = ControlFlow::new(function);
    let loops = Loops::new(&flow, &Dominators::new(&flow));
    // The copies made so far, each with the header that it is a copy of.
    let mut guards: Vec<(BlockId, BlockId)> = Vec::new();
    for found in loops.iter().filter(|found| tests_at_top(found, &flow)) {
        let header = &function.blocks[found.header];
        if header.size() > MOST_WORK {
            continue;
        }
        let guard = function.blocks.push(header.clone());
        let originals = flow.predecessors[found.header]
            .iter()
            .map(|&from| (from, from));
        for (from, original) in originals.chain(guards.iter().copied()) {
            if !found.contains(original) {
                function.blocks[from]
                    .terminator
                    .redirect(found.header, guard);
            }
        }
        guards.push((guard, found.header));
    }
}

fn tests_at_top(found: &Loop, flow: &ControlFlow) -> bool {
    let can_leave = |block: BlockId| flow.successors[block].iter().any(|&to| !found.contains(to));
    can_leave(found.header) && !found.latches.iter().all(|&latch| can_leave(latch))
}
