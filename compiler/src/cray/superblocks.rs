//! Superblock formation: a hot trace that ends in a jump gets a copy of its target instead.
//!
//! The scheduler can then move work across what was a join. A loop that is one trace gets a copy of
//! itself, so that each second trip starts while the first still waits for its loads.

use std::collections::BTreeMap;

use super::branch_folding::{remove_unreached, turn_last_branch};
use super::mir::{File, Inst, Opcode, RegSet, Routine, Target, TraceId};

/// The most traces that are appended to one.
const MOST_COPIES: usize = 8;
/// How often a jump must run, by the profile, for each instruction that is copied in its place.
const RUNS_PER_INSTRUCTION: f64 = 10.0;

/// A trace is copied for a jump that brings this share of its runs, or for any if it is this short.
const LEAST_SHARE: f64 = 0.4;
const SHORT: f64 = 14.0;

/// A loop is unrolled if it is no longer than this, and at least this likely to go round again.
const LONGEST_LOOP: f64 = 30.0;
const LEAST_REPEATS: f64 = 0.7;

/// `calls` is how often the routine runs, by its profile.
pub fn enlarge(routine: &mut Routine, calls: f64) {
    let liveness = routine.liveness();
    let mut crosses_traces = RegSet::default();
    for trace in routine.traces.ids() {
        crosses_traces.union_with(liveness.live_in(trace));
    }
    let order = routine.reverse_post_order();
    let mut is_header = routine.traces.map(|_| false);
    for (place, &trace) in order.iter().enumerate() {
        for (target, _) in routine.traces[trace].exits() {
            is_header[target] |= order[..=place].contains(&target);
        }
    }
    for &trace in &order {
        for _ in 0..MOST_COPIES {
            turn_last_branch(&mut routine.traces[trace].code, None, |taken| taken > 0.5);
            let Some((target, weight)) = final_jump(routine, trace) else {
                break;
            };
            let length = routine.traces[target].code.len() as f64;
            let pays = match is_header[target] {
                true => {
                    target == trace
                        && length <= LONGEST_LOOP
                        && weight >= LEAST_REPEATS * routine.traces[target].weight
                }
                false => weight >= LEAST_SHARE * routine.traces[target].weight || length <= SHORT,
            };
            if !pays || calls * weight < RUNS_PER_INSTRUCTION * length {
                break;
            }
            let copy = renamed_copy(routine, target, &crosses_traces);
            let code = &mut routine.traces[trace].code;
            code.pop();
            code.extend(copy);
            let left = &mut routine.traces[target].weight;
            if target == trace {
                *left /= 1.0 + weight / *left;
                break;
            }
            *left = f64::max(*left - weight, *left / 1000.0);
        }
    }
    remove_unreached(routine);
}

/// The trace that one ends by jumping to, and how often it does.
fn final_jump(routine: &Routine, trace: TraceId) -> Option<(TraceId, f64)> {
    let (last, weight) = routine.traces[trace].weighted().last()?;
    match last.opcode {
        Opcode::Jump(Target::Trace(target)) => Some((target, weight)),
        _ => None,
    }
}

/// A trace's code with new registers for its temporaries, so that no false dependence ties the copy
/// to the original.
fn renamed_copy(routine: &mut Routine, trace: TraceId, crosses_traces: &RegSet) -> Vec<Inst> {
    let mut code = routine.traces[trace].code.clone();
    let mut renamed = BTreeMap::new();
    for reg in code.iter_mut().flat_map(Inst::registers_mut) {
        let is_temporary = reg.is_virtual()
            && reg.file() <= File::V
            && !crosses_traces.contains(*reg)
            && routine.remat.get(*reg).is_none();
        if is_temporary {
            *reg = *(renamed.entry(*reg)).or_insert_with(|| routine.new_register(reg.file()));
        }
    }
    code
}
