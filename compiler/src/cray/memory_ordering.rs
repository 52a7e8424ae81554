//! Keeps vector references to the same words in order.
//!
//! With bidirectional memory on, a vector load and a vector store use different ports, and either
//! may overtake the other. A scalar reference waits for all ports, so it orders them as `CMR` does.

use super::link::Linkage;
use super::mir::{Access, Callee, Inst, Opcode, Routine, TraceId};
use crate::ir::{IdVec, Region};

/// The vector references that may still be in flight: what each touches, and whether it stores.
#[derive(Clone, Default)]
struct InFlight(Vec<(Access, bool)>);

impl InFlight {
    /// Updates the state for `inst`, and returns whether `inst` needs a `CMR` before it.
    fn step(&mut self, inst: &Inst, linkage: &Linkage) -> bool {
        let must_wait = match inst.opcode {
            Opcode::VectorLoad(access) | Opcode::VectorStore(access) => self
                .0
                .iter()
                .any(|&(earlier, stores)| stores != inst.is_store() && earlier.may_overlap(access)),
            // Each routine starts and ends with nothing in flight that could matter to another.
            Opcode::Call(Callee::Function(callee)) => {
                !self.0.is_empty() && linkage.uses_vectors(callee)
            }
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
        if let Some(access) = inst
            .access()
            .filter(|access| inst.is_vector() && access.region != Region::Constant)
        {
            self.add((access, inst.is_store()));
        }
        must_wait
    }

    fn add(&mut self, reference: (Access, bool)) -> bool {
        let is_new = !self.0.contains(&reference);
        if is_new {
            self.0.push(reference);
        }
        is_new
    }
}

pub fn order_vector_references(routine: &mut Routine, linkage: &Linkage) {
    let mut entries: IdVec<TraceId, InFlight> = routine.traces.map(|_| InFlight::default());
    let mut changed = routine.instructions().any(Inst::is_vector);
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
