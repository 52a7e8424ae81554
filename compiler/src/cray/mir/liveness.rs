//! Liveness of a routine's registers, and walks along a trace with it.

use super::{Inst, Reg, RegSet, Routine, Trace, TraceId};
use crate::analysis::{self, Event};

pub type Liveness = analysis::Liveness<TraceId, Reg>;

impl Inst {
    pub fn events(&self) -> impl DoubleEndedIterator<Item = Event<TraceId, Reg>> {
        let uses = self.operands.iter().copied().map(Event::Use);
        let defs = self.results.iter().copied().map(Event::Def);
        uses.chain(defs).chain(self.successor().map(Event::Exit))
    }
}

impl Routine {
    /// A value that can be rematerialised is never live into a trace.
    pub fn liveness(&self) -> Liveness {
        let counts =
            |event: &_| !matches!(*event, Event::Use(reg) if self.remat.get(reg).is_some());
        let traces = (self.traces.iter())
            .map(|(id, trace)| (id, trace.code.iter().flat_map(Inst::events).filter(counts)));
        Liveness::solve(self.traces.len(), traces)
    }
}

impl Liveness {
    /// Visits a trace's instructions in order, by place, with what is live if control goes on.
    ///
    /// A set for each instruction would be quadratic, so this undoes a backward walk's changes.
    pub fn walk_forwards(&self, trace: &Trace, mut visit: impl FnMut(usize, &RegSet)) {
        let mut live = RegSet::default();
        let mut changes = Vec::new();
        for inst in trace.code.iter().rev() {
            let onward = inst.successor().map(|target| self.live_in(target).iter());
            let touched = inst.registers().chain(onward.into_iter().flatten());
            let mut before: Vec<_> = touched.map(|reg| (reg, live.contains(reg))).collect();
            self.step_back(inst.events(), &mut live);
            before.retain(|&(reg, was_live)| live.contains(reg) != was_live);
            before.shrink_to_fit();
            changes.push(before);
        }
        for (place, undone) in changes.into_iter().rev().enumerate() {
            for (reg, was_live) in undone {
                match was_live {
                    true => live.insert(reg),
                    false => live.remove(reg),
                };
            }
            visit(place, &live);
        }
    }

    /// Visits a trace's instructions, last first, with what is live if control goes on from each.
    pub fn walk_backwards(&self, trace: &Trace, mut visit: impl FnMut(&Inst, &RegSet)) {
        let mut live = RegSet::default();
        for inst in trace.code.iter().rev() {
            visit(inst, &live);
            self.step_back(inst.events(), &mut live);
        }
    }
}
