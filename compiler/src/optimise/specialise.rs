//! Gives a function a copy for each set of constant arguments that it is called with.
//!
//! Propagation then makes the constants part of each copy. A function of a side becomes one for
//! White and one for Black, and a method of two objects has fixed addresses for both.

use super::budget::Budget;
use super::splice::{self, Site};
use crate::analysis::{CallGraph, Range, Ranges, Value, block_weights};
use crate::ir::{Function, FunctionId, Op, Operand, Program, Reg, Terminator};
use crate::target::Target;

const MOST_VERSIONS: usize = 3;

/// What all the copies of one function may add to the program.
const MOST_GROWTH: usize = 300;

/// A call, and the arguments that are fixed there.
struct Call {
    caller: FunctionId,
    site: Site,
    fixed: Vec<Option<Value>>,
}

/// Specialises one level of calls. Returns whether it copied anything, and so put `ranges` out of
/// date.
pub fn run(program: &mut Program, ranges: &Ranges) -> bool {
    let graph = CallGraph::new(program);
    let mut budget = Budget::new(program, &graph);
    // What a copied function calls has to wait until the ranges in each copy are known.
    let mut is_unsettled = program.functions.map(|_| false);
    for id in graph.bottom_up().rev() {
        is_unsettled[id] = graph.callers[id].iter().any(|&caller| is_unsettled[caller]);
        let function = &program.functions[id];
        if is_unsettled[id] || graph.is_recursive(id) {
            continue;
        }
        let callers = graph.callers[id].iter();
        let mut calls: Vec<Call> = callers
            .flat_map(|&caller| calls_of(id, caller, program, ranges))
            .collect();
        // On the Cray a second copy costs more in instruction fetches than a known number saves.
        let wants_numbers = budget.is_hot(id) && program.target.family == Target::Nova;
        for (position, &parameter) in function.parameters.iter().enumerate() {
            let keeps_numbers = wants_numbers
                && steers(function, parameter)
                && calls.iter().all(|call| call.fixed[position].is_some());
            for call in &mut calls {
                call.fixed[position]
                    .take_if(|value| matches!(value, Value::Number(_)) && !keeps_numbers);
            }
        }

        let versions = versions(&calls);
        let growth = versions.len().saturating_sub(1) * function.size();
        if (2..=MOST_VERSIONS).contains(&versions.len())
            && growth <= MOST_GROWTH
            && budget.spend(growth)
        {
            for version in &versions[1..] {
                redirect_to_copy(
                    program,
                    id,
                    calls.iter().filter(|call| call.fixed == *version),
                );
            }
            is_unsettled[id] = true;
        }
    }
    is_unsettled.values().any(|&is_unsettled| is_unsettled)
}

fn calls_of(
    callee: FunctionId,
    caller: FunctionId,
    program: &Program,
    ranges: &Ranges,
) -> Vec<Call> {
    let function = &program.functions[caller];
    let call = |site: Site| {
        let Op::Call { arguments, .. } = &function.blocks[site.block].instructions[site.index].op
        else {
            unreachable!("a site holds a call");
        };
        let value = |&argument: &Operand| match argument {
            Operand::Const(value) => Some(Value::Number(Range::exactly(value.into()))),
            Operand::Reg(reg) => ranges.at(caller, site.block, site.index).value(reg),
        };
        let is_fixed =
            |value: &Value| !matches!(value, Value::Number(range) if range.constant().is_none());
        let fixed = arguments
            .iter()
            .map(|argument| value(argument).filter(is_fixed))
            .collect();
        Call {
            caller,
            site,
            fixed,
        }
    };
    splice::sites(function, callee)
        .into_iter()
        .map(call)
        .collect()
}

/// Whether a function branches on a parameter, or passes it on to one that may.
fn steers(function: &Function, parameter: Reg) -> bool {
    let passes_it =
        |op: &Op| matches!(op, Op::Call { arguments, .. } if arguments.contains(&parameter.into()));
    let tests_it = |terminator: &Terminator| matches!(*terminator, Terminator::Branch { left, right: Operand::Const(_), .. } if left == parameter.into());
    function.instructions().any(|inst| passes_it(&inst.op))
        || function
            .blocks
            .values()
            .any(|block| tests_it(&block.terminator))
}

/// The distinct sets of fixed arguments, or enough of them to show that there are too many.
fn versions(calls: &[Call]) -> Vec<&[Option<Value>]> {
    let mut versions = Vec::new();
    for call in calls {
        if versions.len() <= MOST_VERSIONS && !versions.contains(&&call.fixed[..]) {
            versions.push(&call.fixed[..]);
        }
    }
    versions
}

fn redirect_to_copy<'c>(
    program: &mut Program,
    original: FunctionId,
    calls: impl Iterator<Item = &'c Call>,
) {
    let copy = program.functions.push(program.functions[original].clone());
    let mut moved = 0.0;
    for &Call { caller, site, .. } in calls {
        let function = &program.functions[caller];
        moved += (function.calls).map_or(0.0, |calls| calls * block_weights(function)[site.block]);
        let block = &mut program.functions[caller].blocks[site.block];
        if let Op::Call { callee, .. } = &mut block.instructions[site.index].op {
            *callee = copy;
        }
    }
    program.functions[copy].calls = program.functions[original].calls.and(Some(moved));
    program.functions[original].lose_calls(Some(moved));
}
