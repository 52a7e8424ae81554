//! Chooses the functions to inline.

use super::budget::Budget;
use super::splice::{self, Site};
use crate::analysis::{CallGraph, block_weights};
use crate::ir::{Function, FunctionId, Inlining, Op, Program};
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

/// About how many operations go with a call, with each argument, and with each constant among those.
const SAVED_BY_CALL: f64 = 4.0;
const SAVED_BY_ARGUMENT: f64 = 0.5;
const SAVED_BY_CONSTANT: f64 = 3.0;

/// A call that is to be inlined.
pub struct Call {
    caller: FunctionId,
    site: Site,
    /// How often it runs, if a profile says.
    runs: Option<f64>,
}

/// Inlines the chosen calls of a function.
pub fn run(program: &mut Program, id: FunctionId, chosen: &[Call]) {
    let callee = program.functions[id].clone();
    for calls in chosen.chunk_by(|one, other| one.caller == other.caller) {
        let caller = calls[0].caller;
        if program.functions[caller].size() + calls.len() * callee.size() <= LARGEST_CALLER {
            for call in calls {
                splice::replace_call(&mut program.functions[caller], call.site, &callee);
                program.functions[id].lose_calls(call.runs);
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

/// The calls that are worth inlining, of a function that has been simplified.
pub fn choose(
    program: &Program,
    graph: &CallGraph,
    budget: &mut Budget,
    id: FunctionId,
) -> Vec<Call> {
    let callee = &program.functions[id];
    let slot_words: u32 = callee.slots.values().map(|slot| slot.words).sum();
    if callee.inlining == Inlining::Never
        || slot_words > MOST_SLOT_WORDS
        || callee.callees().any(|called| called == id)
    {
        return Vec::new();
    }
    let mut calls = Vec::new();
    for &caller in &graph.callers[id] {
        let function = &program.functions[caller];
        let weights = function.calls.map(|calls| (calls, block_weights(function)));
        calls.extend(splice::sites(function, id).into_iter().map(|site| Call {
            caller,
            site,
            runs: (weights.as_ref()).map(|(calls, weights)| calls * weights[site.block]),
        }));
    }
    if !pays_everywhere(program, graph, budget, id, calls.len()) {
        let only = calls.len() == 1;
        calls.retain(|call| !graph.is_recursive(id) && pays_here(program, budget, id, call, only));
    }
    calls
}

fn growth(callee: &Function) -> usize {
    callee.size().saturating_sub(2 + callee.parameters.len())
}

/// Whether a function is so small or so seldom named that all its `sites` should be inlined.
fn pays_everywhere(
    program: &Program,
    graph: &CallGraph,
    budget: &mut Budget,
    id: FunctionId,
    sites: usize,
) -> bool {
    let (callee, callers) = (&program.functions[id], &graph.callers[id]);
    let (size, growth) = (callee.size(), growth(callee) * sites);
    let limits = Limits::of(program.target.family);
    match sites {
        _ if callee.inlining == Inlining::Always || growth == 0 => true,
        // One frame in a cycle is cheaper than two.
        1 if graph.is_recursive(id) => true,
        1 if callers.iter().any(|&caller| graph.is_recursive(caller)) => {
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

/// Whether the profile shows that one call, perhaps the `only` one, is worth its copy.
fn pays_here(
    program: &Program,
    budget: &mut Budget,
    id: FunctionId,
    call: &Call,
    only: bool,
) -> bool {
    let (caller, callee) = (&program.functions[call.caller], &program.functions[id]);
    let Op::Call { arguments, .. } =
        &caller.blocks[call.site.block].instructions[call.site.index].op
    else {
        unreachable!("a site holds a call");
    };
    let constants = arguments.iter().filter(|it| it.reg().is_none()).count();
    let saved = SAVED_BY_CALL
        + SAVED_BY_ARGUMENT * arguments.len() as f64
        + SAVED_BY_CONSTANT * constants as f64;
    // The original goes with its only call, but a longer function has longer jumps.
    let growth = if only {
        growth(callee) / 10 + 1
    } else {
        growth(callee)
    };
    !program.is_kept_apart(callee, caller)
        && call
            .runs
            .is_some_and(|runs| budget.buys(runs * saved, growth))
}
