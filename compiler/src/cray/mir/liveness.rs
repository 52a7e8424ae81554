//! Which registers hold something that may yet be read.

use std::collections::HashMap;

use super::{Inst, Reg, RegSet, Routine, Trace, TraceId};
use crate::ir::IdVec;

pub struct Liveness {
    live_in: IdVec<TraceId, RegSet>,
}

impl Liveness {
    /// Follows each register back from its uses, so the work grows with the answer alone.
    pub fn new(routine: &Routine) -> Self {
        // For each way into a trace: the trace that it comes from, and its place there.
        let mut ways_in = routine.traces.map(|_| Vec::new());
        let mut first_writes: HashMap<(TraceId, Reg), usize> = HashMap::new();
        let mut live_in = routine.traces.map(|_| RegSet::default());
        let mut pending: Vec<(TraceId, Reg)> = Vec::new();
        for (id, trace) in routine.traces.iter() {
            for (place, inst) in trace.code.iter().enumerate() {
                for &reg in &inst.operands {
                    if !first_writes.contains_key(&(id, reg)) && routine.fixed.get(reg).is_none() {
                        pending.push((id, reg));
                    }
                }
                for &reg in &inst.results {
                    first_writes.entry((id, reg)).or_insert(place);
                }
                if let Some(target) = inst.successor() {
                    ways_in[target].push((id, place));
                }
            }
        }
        while let Some((trace, reg)) = pending.pop() {
            if !live_in[trace].contains(reg) {
                live_in[trace].insert(reg);
                let open = ways_in[trace].iter().filter(|&&(from, place)| {
                    (first_writes.get(&(from, reg))).is_none_or(|&written| written > place)
                });
                pending.extend(open.map(|&(from, _)| (from, reg)));
            }
        }
        Self { live_in }
    }

    /// Fixed values, which can be made anywhere, are left out.
    pub fn live_in(&self, trace: TraceId) -> &RegSet {
        &self.live_in[trace]
    }

    /// Turns what is live after `inst` into what is live before it.
    pub fn step_back(&self, inst: &Inst, live: &mut RegSet) {
        if let Some(target) = inst.successor() {
            live.union_with(&self.live_in[target]);
        }
        inst.results.iter().for_each(|&reg| live.remove(reg));
        live.extend(inst.operands.iter().copied());
    }

    /// Visits a trace's instructions in order, by place, with what is live if control goes on.
    ///
    /// A set for each instruction would be quadratic, so this undoes a backward walk's changes.
    pub fn walk_forwards(&self, trace: &Trace, mut visit: impl FnMut(usize, &RegSet)) {
        let mut live = RegSet::default();
        let mut changes = Vec::new();
        for inst in trace.code.iter().rev() {
            let onward = inst.successor().map(|target| self.live_in[target].iter());
            let touched = inst.registers().chain(onward.into_iter().flatten());
            let mut before: Vec<_> = touched.map(|reg| (reg, live.contains(reg))).collect();
            self.step_back(inst, &mut live);
            before.retain(|&(reg, was_live)| live.contains(reg) != was_live);
            before.shrink_to_fit();
            changes.push(before);
        }
        for (place, undone) in changes.into_iter().rev().enumerate() {
            for (reg, was_live) in undone {
                match was_live {
                    true => live.insert(reg),
                    false => live.remove(reg),
                }
            }
            visit(place, &live);
        }
    }

    /// Visits a trace's instructions, last first, with what is live if control goes on from each.
    pub fn walk_backwards(&self, trace: &Trace, mut visit: impl FnMut(&Inst, &RegSet)) {
        let mut live = RegSet::default();
        for inst in trace.code.iter().rev() {
            visit(inst, &live);
            self.step_back(inst, &mut live);
        }
    }
}
