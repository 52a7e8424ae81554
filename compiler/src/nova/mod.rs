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
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{FunctionId, IdVec, Program};
use crate::output::Compiled;
use crate::source::SourceMap;
use bounds::OperandBounds;
use homes::Homes;
use listing::Listing;
use reach::NearTables;
use sequence::Statement;

pub fn generate(program: &Program, sources: &SourceMap) -> Result<Compiled> {
    let calls = CallGraph::new(program);
    let runs = calls.weights(program);
    let near_tables = NearTables::new(program, &runs);
    let bounds = OperandBounds::new(program);
    let mut program = program.clone();
    for id in program.functions.ids() {
        pointers::step_pointers(&mut program.functions[id], &near_tables, |span, reg| {
            bounds.of(id, span, reg)
        });
    }
    let stack = convention::apply(&mut program, &calls)?;

    let statements = compile_functions(&program, &runs, &bounds, &near_tables);
    let image = link::link(&program, statements, &near_tables, stack.as_ref())?;
    let listing = Listing::new(&program, &image, &near_tables, stack.as_ref(), sources)?;
    let main = &program.functions[program.entry];
    let assembled = sim_nova::assemble(&listing.text).map_err(|error| {
        let line = listing
            .text
            .lines()
            .nth(error.line().saturating_sub(1))
            .unwrap_or_default();
        Diagnostic::new(
            main.span,
            format!("the compiler wrote faulty assembly: {error}: {line}"),
        )
    })?;
    Ok(Compiled {
        binary: assembled.tape().to_bytes(),
        assembly: listing.text,
        symbols: listing.symbols,
        checks: listing.checks,
        returns_value: !main.results.is_empty(),
    })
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
            let mut routine = allocate::allocate(&select::select(&context, id), runs[id]);
            homes.extend(homes::assign_homes(&mut routine, &homes_of));
            homes.extend(
                effects.calls.callees[id]
                    .iter()
                    .flat_map(|&callee| &homes_of[callee]),
            );
            routine.tidy();
            spoilt_by[id] = routine.spoils();
            statements.extend(sequence::sequence(&routine, id, runs[id]));
        }
        for &id in component {
            homes_of[id] = homes.clone();
        }
    }
    statements
}
