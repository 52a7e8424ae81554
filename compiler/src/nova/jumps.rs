//! What a profiled routine's jumps cost, in a given order of its blocks.

use super::pattern::Exit;
use super::routine::Routine;
use crate::ir::BlockId;

/// How far a jump is likely to reach without a literal, once the pools are among the code.
const REACH: usize = 108;

/// The cycles of one call that a word of code is worth, which only breaks ties.
const WORD: f64 = 0.002;

/// The memory cycles of one call that depend on the order. A jump takes one, or two if it is far.
pub fn cycles(routine: &Routine, order: &[BlockId]) -> f64 {
    let mut spans = routine.blocks.map(|_| 0..0);
    let mut end = 0;
    for (place, &id) in order.iter().enumerate() {
        let (block, next) = (&routine.blocks[id], order.get(place + 1).copied());
        let jumps = match block.exit {
            Exit::Jump(to) => usize::from(Some(to) != next),
            Exit::Branch { skipped, .. } if Some(skipped) == next => 1,
            Exit::Branch { otherwise, .. }
                if Some(otherwise) == next && can_invert(routine, id) =>
            {
                1
            }
            Exit::Branch { .. } => 2,
            Exit::Leave => 0,
        };
        spans[id] = end..end + block.code.len() + jumps;
        end = spans[id].end;
    }

    let mut cycles = WORD * end as f64;
    for (place, &id) in order.iter().enumerate() {
        let (block, next) = (&routine.blocks[id], order.get(place + 1).copied());
        let jump = |to: BlockId| match (routine.blocks[to].code.len(), routine.blocks[to].exit) {
            // A jump to a lone return is replaced by that return.
            (1, Exit::Leave) => 0.0,
            _ if spans[id].end.abs_diff(spans[to].start) <= REACH => 1.0,
            _ => 2.0,
        };
        let onward = |to: BlockId| if Some(to) == next { 0.0 } else { jump(to) };
        let each = match block.exit {
            Exit::Jump(to) => onward(to),
            Exit::Branch { skipped, otherwise } => {
                // The way that skips pays a cycle for that, and then goes on.
                let way = |skipped: BlockId, otherwise: BlockId, skips: f64| {
                    let arm = &routine.blocks[skipped];
                    let goes_under_skip = Some(skipped) == next
                        && arm.code.len() == 1
                        && arm.exit == Exit::Jump(otherwise)
                        && order.get(place + 2) == Some(&otherwise);
                    let skipping = if goes_under_skip {
                        0.0
                    } else {
                        1.0 + onward(skipped)
                    };
                    skips * skipping + (1.0 - skips) * jump(otherwise)
                };
                let skips = block.skips.unwrap_or(0.5);
                let is_inverted = next == Some(otherwise) || next != Some(skipped) && skips > 0.5;
                match is_inverted && can_invert(routine, id) {
                    true => way(otherwise, skipped, 1.0 - skips),
                    false => way(skipped, otherwise, skips),
                }
            }
            Exit::Leave => 0.0,
        };
        cycles += block.weight * each;
    }
    cycles
}

fn can_invert(routine: &Routine, id: BlockId) -> bool {
    let test = routine.blocks[id].code.last();
    test.is_some_and(|test| test.instruction.inverted().is_some())
}
