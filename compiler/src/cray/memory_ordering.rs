//! Keeps vector references to the same words in order.
//!
//! With bidirectional memory on, a vector load and a vector store use different ports, and either
//! may overtake the other. A scalar reference waits for all ports, so it orders them as `CMR` does.

use super::link::Linkage;
use super::mir::{Access, Callee, Inst, Opcode, Routine, TraceId};
use crate::ir::{IdVec, Region};

#[derive(Clone, Copy, PartialEq)]
struct Reference {
    access: Access,
    is_store: bool,
    is_in_strip_loop: bool,
}

impl Reference {
    fn of(inst: &Inst) -> Option<Self> {
        let access = inst.access().filter(|_| inst.is_vector())?;
        (access.region != Region::Constant).then_some(Self {
            access,
            is_store: inst.is_store(),
            is_in_strip_loop: inst.is_in_strip_loop,
        })
    }

    /// A strip loop begins with `CMR`, so two such references belong to one run of one loop.
    fn may_race(self, other: Self) -> bool {
        self.is_store != other.is_store
            && !(self.is_in_strip_loop && other.is_in_strip_loop)
            && self.access.may_overlap(other.access)
    }
}

/// The vector references that may still be in flight.
#[derive(Clone, Default)]
struct InFlight(Vec<Reference>);

impl InFlight {
    /// Updates the state for `inst`, and returns whether `inst` needs a `CMR` before it.
    fn step(&mut self, inst: &Inst, linkage: &Linkage) -> bool {
        let reference = Reference::of(inst);
        let must_wait = match inst.opcode {
            _ if let Some(reference) = reference => {
                self.0.iter().any(|earlier| earlier.may_race(reference))
            }
            // Each routine starts and ends with nothing in flight that could matter to another.
            Opcode::Call(callee) => !self.0.is_empty() && linkage.uses_vectors(callee),
            Opcode::Return => !self.0.is_empty(),
            _ => false,
        };
        if must_wait
            || matches!(
                inst.opcode,
                Opcode::Load(..) | Opcode::Store(..) | Opcode::CompleteReferences
            )
        {
            self.0.clear();
        }
        if let Some(reference) = reference {
            self.add(reference);
        }
        // Assembly may leave anything in flight.
        if let Opcode::Call(Callee::External(_)) = inst.opcode {
            self.0.extend([false, true].map(|is_store| Reference {
                access: Access::ANYWHERE,
                is_store,
                is_in_strip_loop: false,
            }));
        }
        must_wait
    }

    fn add(&mut self, reference: Reference) -> bool {
        let is_new = !self.0.contains(&reference);
        if is_new {
            self.0.push(reference);
        }
        is_new
    }
}

pub fn order_vector_references(routine: &mut Routine, linkage: &Linkage) {
    let mut entries: IdVec<TraceId, InFlight> = routine.traces.map(|_| InFlight::default());
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (id, trace) in routine.traces.iter() {
            let mut in_flight = entries[id].clone();
            for inst in &trace.code {
                in_flight.step(inst, linkage);
                if let Some(target) = inst.successor() {
                    in_flight
                        .0
                        .iter()
                        .for_each(|&reference| changed |= entries[target].add(reference));
                }
            }
        }
    }
    for (trace, mut in_flight) in routine.traces.values_mut().zip(entries.into_values()) {
        for inst in std::mem::take(&mut trace.code) {
            if in_flight.step(&inst, linkage) {
                trace
                    .code
                    .push(Inst::new(Opcode::CompleteReferences, &[], &[], inst.span));
            }
            trace.code.push(inst);
        }
    }
}
