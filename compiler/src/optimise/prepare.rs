//! What is done to every program, optimised or not.

use super::{prune, splice, transparent};
use crate::analysis::CallGraph;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Base, Function, Global, Program, Storage, Ty};

/// Establishes what every back end relies on: no unreachable block or function, no call that passes
/// a vector, and no slot in a function that does not recurse.
///
/// If the optimiser is to follow, the slots of passing values stay until it calls [`settle_values`],
/// since inlining may yet take them out of memory.
pub fn prepare(program: &mut Program, will_optimise: bool) -> Result<()> {
    for function in program.functions.values_mut() {
        prune::blocks(function);
    }
    prune::functions(program);
    transparent::inline(program);
    prune::functions(program);
    if !will_optimise {
        settle_values(program);
    }
    fix_slots(program);
    inline_vector_functions(program)?;
    prune::functions(program);
    prune::globals(program);
    Ok(())
}

/// Lets the passing values that are still in memory have fixed addresses.
pub(super) fn settle_values(program: &mut Program) {
    let slots = program
        .functions
        .values_mut()
        .flat_map(|function| function.slots.values_mut());
    if slots.fold(false, |any, slot| std::mem::take(&mut slot.is_value) | any) {
        fix_slots(program);
    }
}

/// Gives a fixed address to the slots of each function that is never active twice at once.
pub(super) fn fix_slots(program: &mut Program) {
    let calls = CallGraph::new(program);
    for id in calls.bottom_up().filter(|&id| !calls.is_recursive(id)) {
        let function = &mut program.functions[id];
        let bases = std::mem::take(&mut function.slots).map(|slot| {
            if slot.is_value {
                return Base::Slot(function.slots.push(slot.clone()));
            }
            Base::Global(program.globals.push(Global {
                name: format!("{}::{}", function.name, slot.name),
                span: function.span,
                words: slot.words,
                storage: Storage::Private,
                fields: slot.fields.clone(),
            }))
        });
        for address in function.addresses_mut() {
            if let Base::Slot(slot) = address.base {
                address.base = bases[slot];
            }
        }
    }
}

/// The most operations in a function after inlining, which can double it at each level of calls.
const MOST_INSTRUCTIONS: usize = 200_000;

fn inline_vector_functions(program: &mut Program) -> Result<()> {
    let calls = CallGraph::new(program);
    let must_inline = program.functions.map(passes_vectors);
    for id in calls.bottom_up().filter(|&id| must_inline[id]) {
        let callee = program.functions[id].clone();
        if calls.is_recursive(id) {
            let message = "a function that takes or returns a vector cannot recurse";
            return Err(Diagnostic::new(callee.span, message)
                .help("such functions are always inlined; pass the lanes in a table instead"));
        }
        for &caller in &calls.callers[id] {
            let caller = &mut program.functions[caller];
            let sites = splice::sites(caller, id);
            let added = sites.len() * (callee.instructions().count() + callee.blocks.len());
            if caller.instructions().count() + caller.blocks.len() + added > MOST_INSTRUCTIONS {
                let message = format!(
                    "this function has over {MOST_INSTRUCTIONS} operations once its vector \
                     functions are inlined"
                );
                return Err(Diagnostic::new(caller.span, message)
                    .help("pass tables rather than vectors to the larger functions"));
            }
            for site in sites {
                splice::replace_call(caller, site, &callee);
            }
            prune::blocks(caller);
        }
    }
    Ok(())
}

fn passes_vectors(function: &Function) -> bool {
    let mut parameters = function.parameters.iter();
    function.results.contains(&Ty::Vector)
        || parameters.any(|&parameter| function.registers[parameter] == Ty::Vector)
}
