//! The Nova back end: IR to DG assembly to a tape.
//!
//! `convention` and `frame` write calls and the stack into the IR. Then each function, callees
//! first, goes through `isel`, which offers patterns for each operation; `regalloc`, which picks
//! among them and gives out accumulators; `spill_slots`, which overlays the variables left in
//! memory; and `block_layout`, which puts the blocks in line. `link` places the whole, and
//! `listing` writes it.

mod auto_index;
mod block_layout;
mod bounds;
mod code;
mod convention;
mod display;
mod frame;
mod isel;
mod jumps;
mod link;
mod listing;
mod near_tables;
mod pattern;
mod regalloc;
mod remat;
mod routine;
mod runtime;
mod spill_slots;
mod strength_reduction;

use crate::analysis::{CallGraph, Effects};
use crate::diagnostic::Result;
use crate::ir::{FunctionId, IdVec, Program};
use crate::linker::Linked;
use crate::output::Compiled;
use crate::pass::{Pass, PassManager};
use crate::source::SourceMap;
use block_layout::Statement;
use bounds::OperandBounds;
use listing::Listing;
use near_tables::NearTables;
use spill_slots::SpillSlots;

/// A word of code is worth a memory cycle in this many runs, by a profile.
const RUNS_PER_WORD: f64 = 50.0;

pub fn generate(
    program: &Program,
    linked: &Linked,
    sources: &SourceMap,
    passes: &mut PassManager,
) -> Result<Compiled> {
    let calls = CallGraph::new(program);
    let runs = calls.weights(program);
    let mut program = program.clone();
    // Linked assembly may have its own use for the auto-index locations.
    let has_cursor = linked.end.is_none()
        && linked.page_zero_end.is_none()
        && passes.run(Pass::AutoIndex, &mut program, auto_index::run);
    let near_tables = NearTables::new(&program, &runs, linked, has_cursor);
    let bounds = OperandBounds::new(&program);
    for id in program.functions.ids() {
        passes.run(Pass::StrengthReduction, &mut program.functions[id], |it| {
            strength_reduction::run(it, &near_tables, |span, reg| bounds.of(id, span, reg));
        });
    }
    let stack = passes.run(Pass::CallingConvention, &mut program, |it| {
        convention::apply(it, &calls)
    })?;

    let statements = compile_functions(&program, &runs, &bounds, &near_tables, passes);
    let image = link::link(&program, linked, statements, &near_tables, stack.as_ref())?;
    Listing::new(
        &program,
        linked,
        &image,
        &near_tables,
        stack.as_ref(),
        sources,
    )?
    .assemble()
}

/// How many words it is worth spending to save a memory cycle in code that runs this often. Guesses
/// multiply with each loop and call, so they are trusted only weakly.
fn importance(program: &Program, runs: f64) -> f64 {
    match program.is_profiled() {
        true => runs / RUNS_PER_WORD,
        false => runs.sqrt().sqrt() / 4.0,
    }
}

fn compile_functions(
    program: &Program,
    runs: &IdVec<FunctionId, f64>,
    bounds: &OperandBounds,
    near_tables: &NearTables,
    passes: &mut PassManager,
) -> Vec<Statement> {
    let effects = Effects::new(program);
    let mut clobbers = program.functions.map(|_| pattern::ANY_AC);
    let mut spill_slots_of = program.functions.map(|_| SpillSlots::new());
    let mut statements = Vec::new();
    for component in &effects.calls.components {
        let mut spill_slots = SpillSlots::new();
        for &id in component {
            let context = isel::Context {
                program,
                effects: &effects,
                bounds,
                near_tables,
                clobbers: &clobbers,
            };
            passes.routine = Some(id);
            let selection = isel::select(&context, id, passes);
            let before = passes.before(Pass::Regalloc, &selection);
            let mut routine = regalloc::allocate(&selection, &program.functions[id], runs[id]);
            passes.after(before, &routine);
            drop(selection);

            spill_slots.extend(passes.run(Pass::SpillSlots, &mut routine, |it| {
                spill_slots::assign(it, &spill_slots_of)
            }));
            spill_slots.extend(
                effects.calls.callees[id]
                    .iter()
                    .flat_map(|&callee| &spill_slots_of[callee]),
            );
            passes.run(Pass::BranchFolding, &mut routine, |it| {
                it.fold_branches(program.debug.is_none(), program.functions[id].calls);
            });
            clobbers[id] = routine.clobbers();

            let before = passes.before(Pass::BlockLayout, &routine);
            let in_line = block_layout::run(&routine, id, runs[id]);
            passes.after(before, &in_line);
            statements.extend(in_line);
        }
        for &id in component {
            spill_slots_of[id] = spill_slots.clone();
        }
    }
    statements
}
