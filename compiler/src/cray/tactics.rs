//! Tries several ways to schedule a hot routine, and keeps for each trace the one that the
//! scheduler's model finds quickest once registers have been allocated.

use sim_cray::Feature;

use super::link::Linkage;
use super::mir::{Routine, TraceId};
use super::schedule::{self, Tactic, Timing};
use super::{peephole, regalloc, vector_regalloc};
use crate::ir::{FunctionId, IdVec};

/// The instructions that a routine must run in a profiled run to be worth the trials.
const HOT: f64 = 50_000.0;

pub fn choose(
    routine: &Routine,
    id: FunctionId,
    linkage: &Linkage,
    timing: &Timing,
) -> IdVec<TraceId, Tactic> {
    let Some(calls) = linkage.program.functions[id].calls else {
        return routine.traces.map(|_| Tactic::CAUTIOUS);
    };
    let mut best = routine.traces.map(|_| (f64::INFINITY, Tactic::BOLD[0]));
    let weights = routine.traces.values().flat_map(|trace| trace.weighted());
    let instructions = calls * weights.map(|(_, weight)| weight).sum::<f64>();
    if instructions < HOT {
        return best.map(|best| best.1);
    }
    for tactic in Tactic::BOLD {
        let Some(clocks) = try_out(routine.clone(), tactic, id, linkage, timing) else {
            continue;
        };
        for (best, &clocks) in best.values_mut().zip(clocks.values()) {
            if clocks < best.0 {
                *best = (clocks, tactic);
            }
        }
    }
    best.map(|best| best.1)
}

/// The clocks of each trace, unless the tactic needs too many V registers.
fn try_out(
    mut routine: Routine,
    tactic: Tactic,
    id: FunctionId,
    linkage: &Linkage,
    timing: &Timing,
) -> Option<IdVec<TraceId, f64>> {
    let tactics = routine.traces.map(|_| tactic);
    schedule::schedule(&mut routine, timing, &tactics);
    let has_recursion = linkage.program.target.has(Feature::VectorRecursion);
    vector_regalloc::assign_registers(&mut routine, has_recursion).ok()?;
    peephole::address_vectors_by_a0(&mut routine);
    peephole::compute_into_register_zero(&mut routine);
    regalloc::allocate(&mut routine, id, linkage);
    peephole::remove_dead_code(&mut routine);
    Some(schedule::schedule(&mut routine, timing, &tactics))
}
