//! The Cray back end: IR to CAL to an image.
//!
//! Routines are compiled callees first, so that each knows which registers its calls leave alone.

mod allocate;
mod emit;
mod homes;
mod jumps;
mod link;
mod memory;
mod mir;
mod ordering;
mod residents;
mod runtime;
mod schedule;
mod select;
mod simplify;
mod vectors;

use self::link::Linkage;
use self::mir::{Opcode, RegSet, Routine};
use self::schedule::Timing;
use crate::analysis::Ranges;
use crate::diagnostic::Result;
use crate::ir::{FunctionId, Program};
use crate::output::Compiled;
use crate::source::SourceMap;

pub fn generate(program: &Program, sources: &SourceMap) -> Result<Compiled> {
    let mut linkage = Linkage::new(program)?;
    let ranges = Ranges::new(program);
    let mut timing = Timing::new();
    let mut routines = Vec::new();
    for cycle in linkage.calls.components.clone() {
        let mut clobbers = RegSet::default();
        for &id in &cycle {
            let routine = compile(id, &ranges, &mut linkage, &mut timing)?;
            for inst in routine.instructions() {
                clobbers.extend(inst.results.iter().copied());
                if let Opcode::Call(callee) = inst.opcode {
                    clobbers.union_with(linkage.clobbers(id, callee));
                }
            }
            routines.push((id, routine));
        }
        cycle
            .iter()
            .for_each(|&id| linkage.set_clobbers(id, clobbers.clone()));
    }
    routines.reverse();
    emit::emit(&routines, &linkage, &mut timing, sources)
}

fn compile(
    id: FunctionId,
    ranges: &Ranges,
    linkage: &mut Linkage,
    timing: &mut Timing,
) -> Result<Routine> {
    let mut routine = select::select(id, ranges, linkage);
    simplify::reuse_values(&mut routine);
    simplify::remove_repeated_controls(&mut routine, id, linkage);
    simplify::remove_dead_code(&mut routine);
    // The limit on vectors applies to the order of the source, and that order is the fallback.
    let mut in_source_order = routine.clone();
    vectors::assign_registers(&mut in_source_order)?;
    schedule::schedule(&mut routine, timing);
    if vectors::assign_registers(&mut routine).is_err() {
        routine = in_source_order;
        schedule::schedule(&mut routine, timing);
    }
    simplify::address_vectors_by_a0(&mut routine);
    simplify::compute_into_register_zero(&mut routine);
    allocate::allocate(&mut routine, id, linkage);
    homes::assign(&mut routine, id, linkage);
    simplify::remove_dead_code(&mut routine);
    schedule::schedule(&mut routine, timing);
    ordering::order_vector_references(&mut routine, linkage);
    jumps::straighten(&mut routine);
    Ok(routine)
}
