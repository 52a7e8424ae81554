//! Keeps vector references to the same words in order.
//!
//! With bidirectional memory on, a vector load and a vector store use different ports, and either
//! may overtake the other. A scalar reference waits for all ports, so it orders them as `CMR` does.

use super::link::Linkage;
use super::mir::{Access, Callee, Inst, Opcode, Routine, TraceId};
use crate::ir::{IdVec, Region};

/// The vector references that may still be under way: what each touches, and whether it stores.
#[derive(Clone, Default)]
struct UnderWay(Vec<(Access, bool)>);

impl UnderWay {
    /// Allows for `inst`, and says whether it has to wait.
    fn step(&mut self, inst: &Inst, linkage: &Linkage) -> bool {
        let must_wait = match inst.opcode {
            Opcode::VectorLoad(access) | Opcode::VectorStore(access) => self
                .0
                .iter()
                .any(|&(earlier, stores)| stores != inst.is_store() && earlier.may_overlap(access)),
            // Each routine starts and ends with nothing under way that could matter to another.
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
    let mut entries: IdVec<TraceId, UnderWay> = routine.traces.map(|_| UnderWay::default());
    let mut changed = routine.instructions().any(Inst::is_vector);
    while std::mem::take(&mut changed) {
        for (id, trace) in routine.traces.iter() {
            let mut under_way = entries[id].clone();
            for inst in &trace.code {
                under_way.step(inst, linkage);
                if let Some(target) = inst.successor() {
                    under_way
                        .0
                        .iter()
                        .for_each(|&reference| changed |= entries[target].add(reference));
                }
            }
        }
    }
    for (trace, mut under_way) in routine.traces.values_mut().zip(entries.into_values()) {
        for inst in std::mem::take(&mut trace.code) {
            if under_way.step(&inst, linkage) {
                trace
                    .code
                    .push(Inst::new(Opcode::CompleteReferences, &[], &[], inst.span));
            }
            trace.code.push(inst);
        }
    }
}
