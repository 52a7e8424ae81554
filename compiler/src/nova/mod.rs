//! The Nova back end: IR to DG assembly to a tape.
//!
//! `convention` and `frame` write calls and the stack into the IR. Then each function, callees
//! first, goes through `select`, which offers recipes for each operation; `allocate`, which picks
//! among them and gives out accumulators; `homes`, which overlays the variables left in memory; and
//! `sequence`, which puts the blocks in line. `link` places the whole, and `listing` writes it.

mod allocate;
mod bounds;
mod code;
mod convention;
mod display;
mod frame;
mod homes;
mod link;
mod listing;
mod mirrors;
mod pointers;
mod reach;
mod recipe;
mod routine;
mod runtime;
mod select;
mod sequence;

use crate::analysis::{CallGraph, Effects};
use crate::diagnostic::Result;
use crate::ir::{FunctionId, IdVec, Program};
use crate::output::Compiled;
use crate::pass::{Pass, PassManager};
use crate::source::SourceMap;
use bounds::OperandBounds;
use homes::Homes;
use listing::Listing;
use reach::NearTables;
use routine::Routine;
use sequence::Statement;

pub fn generate(
    program: &Program,
    sources: &SourceMap,
    passes: &mut PassManager,
) -> Result<Compiled> {
    let calls = CallGraph::new(program);
    let runs = calls.weights(program);
    let near_tables = NearTables::new(program, &runs);
    let bounds = OperandBounds::new(program);
    let mut program = program.clone();
    for id in program.functions.ids() {
        passes.run(Pass::StrengthReduction, &mut program.functions[id], |it| {
            pointers::run(it, &near_tables, |span, reg| bounds.of(id, span, reg));
        });
    }
    let stack = passes.run(Pass::CallingConvention, &mut program, |it| {
        convention::apply(it, &calls)
    })?;

    let statements = compile_functions(&program, &runs, &bounds, &near_tables, passes);
    let image = link::link(&program, statements, &near_tables, stack.as_ref())?;
    Listing::new(&program, &image, &near_tables, stack.as_ref(), sources)?.assemble()
}

/// How many words it is worth spending to save a memory cycle in code that is guessed to run this
/// often. The guesses multiply with each loop and call, so they are trusted only weakly.
fn importance(runs: f64) -> f64 {
    runs.sqrt().sqrt() / 4.0
}

fn compile_functions(
    program: &Program,
    runs: &IdVec<FunctionId, f64>,
    bounds: &OperandBounds,
    near_tables: &NearTables,
    passes: &mut PassManager,
) -> Vec<Statement> {
    let effects = Effects::new(program);
    let mut spoilt_by = program.functions.map(|_| recipe::ANY_AC);
    let mut homes_of = program.functions.map(|_| Homes::new());
    let mut statements = Vec::new();
    for component in &effects.calls.components {
        let mut homes = Homes::new();
        for &id in component {
            let context = select::Context {
                program,
                effects: &effects,
                bounds,
                near_tables,
                spoilt_by: &spoilt_by,
            };
            passes.routine = Some(id);
            let plan = select::select(&context, id, passes);
            let before = passes.before(Pass::Regalloc, &plan);
            let mut routine = allocate::allocate(&plan, runs[id]);
            passes.after(before, &routine);
            drop(plan);

            homes.extend(passes.run(Pass::SpillSlots, &mut routine, |it| {
                homes::assign(it, &homes_of)
            }));
            homes.extend(
                effects.calls.callees[id]
                    .iter()
                    .flat_map(|&callee| &homes_of[callee]),
            );
            passes.run(Pass::BranchFolding, &mut routine, Routine::fold_branches);
            spoilt_by[id] = routine.spoils();

            let before = passes.before(Pass::BlockLayout, &routine);
            let in_line = sequence::run(&routine, id, runs[id]);
            passes.after(before, &in_line);
            statements.extend(in_line);
        }
        for &id in component {
            homes_of[id] = homes.clone();
        }
    }
    statements
}
