//! The call graph, its strongly connected components, and estimated call frequencies.

use super::block_weights;
use super::flow::post_order;
use crate::ir::{Function, FunctionId, IdVec, Program};

/// How many times a recursive function is assumed to run for each call from outside its cycle.
const RECURSIVE_CALLS: f64 = 64.0;

/// The calls among the functions that the entry reaches.
pub struct CallGraph {
    /// The functions that each function calls, in ascending order.
    pub callees: IdVec<FunctionId, Vec<FunctionId>>,
    /// The functions that call each function, in ascending order.
    pub callers: IdVec<FunctionId, Vec<FunctionId>>,
    /// The strongly connected components, callees before their callers. A function that does not
    /// recurse is alone in its own.
    pub components: Vec<Vec<FunctionId>>,
    component_of: IdVec<FunctionId, Option<usize>>,
}

impl CallGraph {
    pub fn new(program: &Program) -> Self {
        let callees = program.functions.map(distinct_callees);
        let mut reached = callees.map(|_| false);
        let finished = post_order(&callees, program.entry, &mut reached);
        let mut callers = callees.map(|_| Vec::new());
        for (caller, called) in callees.iter().filter(|&(caller, _)| reached[caller]) {
            for &callee in called {
                callers[callee].push(caller);
            }
        }

        // Kosaraju's second pass.
        let mut seen = callees.map(|_| false);
        let mut components: Vec<_> = (finished.iter().rev())
            .map(|&function| post_order(&callers, function, &mut seen))
            .filter(|component| !component.is_empty())
            .collect();
        components.reverse();
        let mut component_of = callees.map(|_| None);
        for (index, component) in components.iter().enumerate() {
            for &function in component {
                component_of[function] = Some(index);
            }
        }
        Self {
            callees,
            callers,
            components,
            component_of,
        }
    }

    /// The reachable functions, with callees before their callers as far as cycles allow.
    pub fn bottom_up(&self) -> impl DoubleEndedIterator<Item = FunctionId> {
        self.components.iter().flatten().copied()
    }

    /// The position in [`Self::components`] of a function that the entry reaches.
    pub fn component(&self, function: FunctionId) -> Option<usize> {
        self.component_of[function]
    }

    /// Whether a call from `caller` to `callee` can lead back to `caller`.
    pub fn in_same_cycle(&self, caller: FunctionId, callee: FunctionId) -> bool {
        self.component(caller) == self.component(callee)
    }

    /// Whether a function can be active twice at once.
    pub fn is_recursive(&self, function: FunctionId) -> bool {
        let mut callees = self.callees[function].iter();
        callees.any(|&callee| self.in_same_cycle(function, callee))
    }

    /// The number of calls of each function in one run, by the profile or else by a guess.
    pub fn weights(&self, program: &Program) -> IdVec<FunctionId, f64> {
        let mut weights = program.functions.map(|_| 0.0);
        weights[program.entry] = 1.0;
        for component in self.components.iter().rev() {
            if self.is_recursive(component[0]) {
                let entries: f64 = component.iter().map(|&member| weights[member]).sum();
                for &member in component {
                    weights[member] = entries * RECURSIVE_CALLS;
                }
            }
            for &caller in component {
                let function = &program.functions[caller];
                weights[caller] = function.calls.unwrap_or(weights[caller]);
                for (block, weight) in block_weights(function).iter() {
                    for inst in &function.blocks[block].instructions {
                        let callees = inst.op.callees().iter().copied();
                        for callee in callees.filter(|&it| !self.in_same_cycle(caller, it)) {
                            let calls = weights[callee] + weights[caller] * weight;
                            weights[callee] = f64::min(calls, 1e30);
                        }
                    }
                }
            }
        }
        weights
    }
}

fn distinct_callees(function: &Function) -> Vec<FunctionId> {
    let mut callees: Vec<_> = function.callees().collect();
    callees.sort_unstable();
    callees.dedup();
    callees
}
