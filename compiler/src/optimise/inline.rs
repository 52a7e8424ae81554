//! Chooses the functions to inline.

use super::budget::Budget;
use super::splice;
use crate::analysis::CallGraph;
use crate::ir::{FunctionId, Inlining, Program};
use crate::target::Target;

/// The sizes up to which inlining pays on one machine.
struct Limits {
    /// The size of a hot function.
    small: usize,
    /// What all the copies of one such function may add to the program.
    growth: usize,
    /// The size of a function with only one call. A larger one gains little, and keeps its name in
    /// profiles.
    called_once: usize,
    /// The size of such a function if its variables would move to the stack frame of a recursive
    /// caller.
    into_recursion: usize,
}

impl Limits {
    fn of(target: Target) -> Self {
        match target {
            Target::Nova => Self {
                small: 20,
                growth: 160,
                called_once: 150,
                into_recursion: 30,
            },
            Target::Cray => Self {
                small: 30,
                growth: 200,
                called_once: 150,
                into_recursion: 30,
            },
        }
    }
}

/// No function grows past this, whatever the source asks.
const LARGEST_CALLER: usize = 5000;

/// The most words of stack slots in an inlined function, since a Nova reaches only 128 words of a
/// frame.
const MOST_SLOT_WORDS: u32 = 32;

/// Inlines a function into all of its callers.
pub fn run(program: &mut Program, calls: &CallGraph, id: FunctionId) {
    let callee = program.functions[id].clone();
    for &caller in &calls.callers[id] {
        let caller = &mut program.functions[caller];
        let sites = splice::sites(caller, id);
        if caller.size() + sites.len() * callee.size() <= LARGEST_CALLER {
            for site in sites {
                splice::replace_call(caller, site, &callee);
            }
        }
    }
}

/// Forbids the inlining of each function of a crate that another crate calls, unless it asks for it.
pub fn keep_calls_into(program: &mut Program, crate_name: &str) {
    let prefix = format!("{crate_name}::");
    let outside = (program.functions.values()).filter(|caller| !caller.name.starts_with(&prefix));
    let called: Vec<_> = outside.flat_map(|caller| caller.callees()).collect();
    for id in called {
        let callee = &mut program.functions[id];
        if callee.name.starts_with(&prefix) && callee.inlining == Inlining::IfWorthwhile {
            callee.inlining = Inlining::Never;
        }
    }
}

/// Whether a function, which has been simplified, is worth inlining.
pub fn pays(program: &Program, calls: &CallGraph, budget: &mut Budget, id: FunctionId) -> bool {
    let callee = &program.functions[id];
    let slot_words: u32 = callee.slots.values().map(|slot| slot.words).sum();
    if callee.inlining == Inlining::Never
        || slot_words > MOST_SLOT_WORDS
        || callee.callees().any(|called| called == id)
    {
        return false;
    }
    let callers = &calls.callers[id];
    let called = callers
        .iter()
        .flat_map(|&caller| program.functions[caller].callees());
    let sites = called.filter(|&called| called == id).count();
    let size = callee.size();
    let growth = size.saturating_sub(2 + callee.parameters.len()) * sites;
    let limits = Limits::of(program.target.family);
    match sites {
        _ if callee.inlining == Inlining::Always || growth == 0 => true,
        // One frame in a cycle is cheaper than two.
        1 if calls.is_recursive(id) => true,
        1 if callers.iter().any(|&caller| calls.is_recursive(caller)) => {
            size <= limits.into_recursion
        }
        1 => size <= limits.called_once,
        _ => {
            budget.is_hot(id)
                && size <= limits.small
                && growth <= limits.growth
                && budget.spend(growth)
        }
    }
}
