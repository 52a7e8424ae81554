//! Branch folding: removes jumps to jumps, duplicates short returns, and inverts branches to fall
//! through.

use super::mir::{Inst, Opcode, Routine, Target, TraceId};
use crate::ir::{Id, IdVec, LaneTest};

/// A trace that returns within this many instructions is copied in place of a jump to it.
const SHORT_ENDING: usize = 3;

/// The most jumps in a row that are followed, since they may go round in a circle.
const LONGEST_CHAIN: usize = 8;

/// Sends each branch and jump past the jumps that it leads to.
pub fn bypass_jumps(routine: &mut Routine) {
    let destinations: IdVec<TraceId, Target> = routine
        .traces
        .ids()
        .map(|trace| destination(routine, trace))
        .collect();
    for inst in routine
        .traces
        .values_mut()
        .flat_map(|trace| &mut trace.code)
    {
        if let Opcode::Branch { target, .. } | Opcode::Jump(target) = &mut inst.opcode
            && let Target::Trace(trace) = *target
        {
            *target = destinations[trace];
        }
    }
    remove_unreached(routine);
}

pub fn fold_branches(routine: &mut Routine) {
    bypass_jumps(routine);
    for id in routine.traces.ids() {
        let next = Target::Trace(TraceId::from_index(id.index() + 1));
        let mut code = std::mem::take(&mut routine.traces[id].code);
        turn_last_branch(&mut code, Some(next), |taken| taken < 0.5);
        if let Some(&Inst {
            opcode: Opcode::Jump(target @ Target::Trace(trace)),
            ..
        }) = code.last()
            && let ending @ [.., last] = &routine.traces[trace].code[..]
            && target != next
            && last.opcode == Opcode::Return
            && ending.len() <= SHORT_ENDING
        {
            code.pop();
            code.extend_from_slice(ending);
        }
        routine.traces[id].code = code;
    }
    remove_unreached(routine);
}

/// Where a jump to `trace` ends up.
fn destination(routine: &Routine, trace: TraceId) -> Target {
    (0..LONGEST_CHAIN).fold(Target::Trace(trace), |target, _| match target {
        Target::Trace(trace) if let Opcode::Jump(onward) = routine.traces[trace].code[0].opcode => {
            onward
        }
        _ => target,
    })
}

/// Where a branch is followed by a jump, lets the jump fall through if it can, and otherwise swaps
/// their targets if the branch's probability `is_wrong`.
pub fn turn_last_branch(code: &mut [Inst], next: Option<Target>, is_wrong: fn(f64) -> bool) {
    if let [.., branch, jump] = code
        && let (
            Opcode::Branch {
                test,
                target,
                probability,
            },
            Opcode::Jump(onward),
        ) = (&mut branch.opcode, &mut jump.opcode)
        && Some(*onward) != next
        && (Some(*target) == next || is_wrong(*probability))
    {
        std::mem::swap(target, onward);
        *probability = 1.0 - *probability;
        *test = match *test {
            LaneTest::Zero => LaneTest::NonZero,
            LaneTest::NonZero => LaneTest::Zero,
            LaneTest::Negative => LaneTest::NonNegative,
            LaneTest::NonNegative => LaneTest::Negative,
        };
    }
}

pub fn remove_unreached(routine: &mut Routine) {
    let mut kept = routine.reverse_post_order();
    kept.sort_unstable();
    keep_in_order(routine, &kept);
}

/// Lays out these traces, which lead to no other, and drops the rest.
pub fn keep_in_order(routine: &mut Routine, kept: &[TraceId]) {
    let mut places = routine.traces.map(|_| TraceId::ENTRY);
    for (place, &trace) in kept.iter().enumerate() {
        places[trace] = TraceId::from_index(place);
    }
    routine.traces = kept
        .iter()
        .map(|&trace| routine.traces[trace].clone())
        .collect();
    for inst in routine
        .traces
        .values_mut()
        .flat_map(|trace| &mut trace.code)
    {
        if let Opcode::Branch {
            target: Target::Trace(trace),
            ..
        }
        | Opcode::Jump(Target::Trace(trace)) = &mut inst.opcode
        {
            *trace = places[*trace];
        }
    }
}
