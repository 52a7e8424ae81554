//! The Cray back end: IR to CAL to an image.
//!
//! Routines are compiled callees first, so that each knows which registers its calls leave alone.

mod branch_folding;
mod display;
mod emit;
mod isel;
mod link;
mod memory;
mod memory_ordering;
mod mir;
mod peephole;
mod pinned;
mod placement;
mod regalloc;
mod runtime;
mod scalarise;
mod schedule;
mod spill_slots;
mod strip_loops;
mod superblocks;
mod tactics;
mod vector_recursion;
mod vector_regalloc;

use sim_cray::{Feature, Model};

use self::link::Linkage;
use self::mir::{Opcode, RegSet, Routine};
use self::schedule::Timing;
use self::strip_loops::StripLoops;
use crate::analysis::Ranges;
use crate::diagnostic::{Diagnostics, Result};
use crate::ir::{FunctionId, Program};
use crate::linker::Layout;
use crate::output::Compiled;
use crate::pass::{Pass, PassManager};
use crate::source::SourceMap;

pub fn generate(
    program: &mut Program,
    model: &Model,
    sources: &SourceMap,
    passes: &mut PassManager,
) -> Result<Compiled, Diagnostics> {
    let layout = Layout::new(program, model, sources)?;
    passes.run(Pass::Scalarise, program, scalarise::run);
    let strips = passes.run(Pass::StripLoops, program, strip_loops::run);
    let mut linkage = Linkage::new(program, &layout)?;
    let ranges = Ranges::new(program);
    let timing = Timing::new(model);
    let mut routines = Vec::new();
    for cycle in linkage.calls.components.clone() {
        let mut clobbers = RegSet::default();
        for &id in &cycle {
            let routine = compile(id, &ranges, &strips[id], &mut linkage, &timing, passes)?;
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
    drop(ranges);
    routines.reverse();
    emit::emit(routines, &linkage, &timing, sources)
}

fn compile(
    id: FunctionId,
    ranges: &Ranges,
    strips: &StripLoops,
    linkage: &mut Linkage,
    timing: &Timing,
    passes: &mut PassManager,
) -> Result<Routine> {
    passes.routine = Some(id);
    let before = passes.before(Pass::Isel, &linkage.program.functions[id]);
    let mut routine = isel::select(id, ranges, strips, linkage);
    passes.after(before, &routine);
    let calls = linkage.program.functions[id].calls;
    if let Some(calls) = calls.filter(|_| !linkage.program.optimise_for_size) {
        passes.run(Pass::Superblocks, &mut routine, |it| {
            superblocks::enlarge(it, calls);
        });
    }
    passes.run(Pass::Peephole, &mut routine, |it| {
        peephole::reuse_values(it);
        peephole::remove_repeated_controls(it, id, linkage);
        peephole::remove_dead_code(it);
    });

    // The limit on vectors applies to the order of the source, and that order is the fallback.
    let may_reorder = linkage.program.debug.is_none();
    let has_recursion = linkage.program.target.has(Feature::VectorRecursion);
    let assign = |routine: &mut Routine| vector_regalloc::assign_registers(routine, has_recursion);
    let mut in_source_order = routine.clone();
    if has_recursion {
        vector_recursion::separate_results(&mut routine);
        let mut separated = routine.clone();
        if assign(&mut separated).is_ok() {
            in_source_order = separated;
        } else {
            vector_regalloc::assign_registers(&mut in_source_order, false)?;
            vector_recursion::borrow_registers(&mut in_source_order, linkage);
        }
    } else {
        assign(&mut in_source_order)?;
    }
    let tactics = tactics::choose(&routine, id, linkage, timing);
    let schedule = |routine: &mut Routine| {
        if may_reorder {
            schedule::schedule(routine, timing, &tactics);
        }
    };
    passes.run(Pass::Schedule, &mut routine, schedule);
    if passes
        .run(Pass::VectorRegalloc, &mut routine, assign)
        .is_err()
    {
        routine = in_source_order;
        passes.run(Pass::Schedule, &mut routine, schedule);
    }

    passes.run(Pass::Peephole, &mut routine, |it| {
        peephole::address_vectors_by_a0(it);
        peephole::compute_into_register_zero(it);
    });
    passes.run(Pass::Regalloc, &mut routine, |it| {
        regalloc::allocate(it, id, linkage);
    });
    passes.run(Pass::SpillSlots, &mut routine, |it| {
        spill_slots::assign(it, id, linkage);
    });
    passes.run(Pass::Peephole, &mut routine, peephole::remove_dead_code);
    passes.run(Pass::Schedule, &mut routine, schedule);
    if linkage.has_bidirectional_memory() {
        passes.run(Pass::MemoryOrdering, &mut routine, |it| {
            memory_ordering::order_vector_references(it, linkage);
        });
    }
    if calls.is_some_and(|calls| calls >= 1.0) {
        passes.run(Pass::Placement, &mut routine, |it| {
            placement::place(it, timing);
        });
    }
    passes.run(
        Pass::BranchFolding,
        &mut routine,
        branch_folding::fold_branches,
    );
    Ok(routine)
}
