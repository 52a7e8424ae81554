//! Register allocation, and the final choice of instructions with it.
//!
//! Four accumulators are too few for colouring, but few enough to search. They are treated as a
//! cache of variables, constants and fixed words. A function is cut into traces, busiest first, and
//! along each a beam search tries every pattern with every sensible choice of accumulators. Where
//! traces meet, the colder one pays for the transfers. Later rounds revisit each trace now that
//! all its neighbours are known.

mod assignment;
mod next_use;
mod search;
mod state;
mod trace;

use super::code::Line;
use super::pattern::{Exit, Origin, Selection, Value};
use super::routine::{Block, Routine};
use crate::analysis::ControlFlow;
use crate::ir::{BlockId, Function, IdVec};
use assignment::{Assignment, Site};
use next_use::Lookahead;
use search::Beam;
use state::{RegisterState, Transfer};
use trace::Weights;

/// The search in code that seldom runs, that is guessed to run often, and that is known to.
const NARROW_BEAM: Beam = Beam {
    width: 3,
    margin: 11.0,
};
const WIDE_BEAM: Beam = Beam {
    width: 12,
    margin: 11.0,
};
const WIDEST_BEAM: Beam = Beam {
    width: 24,
    margin: 16.0,
};
/// The estimated frequency from which code gets the wide beam.
const OFTEN: f64 = 500.0;

/// How one block uses the accumulators.
struct Decision {
    entry: RegisterState,
    assignments: Vec<Assignment>,
    exit: RegisterState,
}

struct Allocator<'a> {
    selection: &'a Selection,
    flow: ControlFlow,
    weights: Weights,
    /// Whether the weights come from a profile.
    is_measured: bool,
    lookahead: Lookahead,
    load_costs: IdVec<Value, f64>,
    decisions: IdVec<BlockId, Option<Decision>>,
}

/// Allocates one function's accumulators. `calls` is an estimate of how often it runs.
pub fn allocate(selection: &Selection, function: &Function, calls: f64) -> Routine {
    let flow = selection.flow();
    let weights = Weights::new(function, &flow);
    let lookahead = Lookahead::new(selection, &flow, |from, to| {
        weights.of_edge(from, to) / weights.of_block(from)
    });
    let traces = trace::traces(&flow, &weights);
    let load_cost = |(value, origin): (Value, &Origin)| f64::from(origin.load(value, 0).cost());
    let mut allocator = Allocator {
        selection,
        flow,
        weights,
        is_measured: function.calls.is_some(),
        lookahead,
        load_costs: selection.origins.iter().map(load_cost).collect(),
        decisions: selection.blocks.map(|_| None),
    };
    let (rounds, hot_beam) = match allocator.is_measured {
        true => (3, WIDEST_BEAM),
        false => (2, WIDE_BEAM),
    };
    let rounds = if traces.len() > 1 { rounds } else { 1 };
    for trace in (0..rounds).flat_map(|_| &traces) {
        let runs = calls * allocator.weights.of_block(trace[0]);
        let decisions = allocator.search(trace, if runs < OFTEN { NARROW_BEAM } else { hot_beam });
        for (&block, decision) in trace.iter().zip(decisions) {
            allocator.decisions[block] = Some(decision);
        }
    }
    allocator.routine()
}

impl Allocator<'_> {
    fn sites(&self, block: BlockId) -> impl Iterator<Item = Site<'_>> {
        let operations = self.selection.blocks[block]
            .operations
            .iter()
            .zip(&self.lookahead.after_operations[block]);
        operations.map(|(operation, live_after)| Site {
            origins: &self.selection.origins,
            operation,
            live_after,
        })
    }

    fn resolve_edge(
        &self,
        exit: RegisterState,
        to: BlockId,
        entry: &RegisterState,
        add: &mut impl FnMut(Transfer),
    ) {
        exit.resolve_edge(
            entry,
            |value| self.lookahead.liveness.is_live_in(to, value),
            add,
        );
    }

    /// Writes out what was decided, with a new block on each edge.
    fn routine(&self) -> Routine {
        let mut blocks: IdVec<BlockId, Block> = self
            .selection
            .blocks
            .ids()
            .map(|block| self.block(block))
            .collect();
        for &from in &self.flow.order {
            let (mut exit, span) = (blocks[from].exit, blocks[from].span);
            for to in exit.targets_mut() {
                let mut code = Vec::new();
                if let (Some(before), Some(after)) = (&self.decisions[from], &self.decisions[*to]) {
                    self.resolve_edge(before.exit, *to, &after.entry, &mut |transfer| {
                        code.push(Line {
                            instruction: transfer.instruction(&self.selection.origins),
                            span,
                        });
                    });
                }
                let weight = self.weights.of_edge(from, *to);
                *to = blocks.push(Block {
                    code,
                    exit: Exit::Jump(*to),
                    span,
                    weight,
                    skips: None,
                });
            }
            blocks[from].exit = exit;
        }
        Routine {
            blocks,
            variables: self.selection.origins.len(),
        }
    }

    fn block(&self, id: BlockId) -> Block {
        let mut code = Vec::new();
        if let Some(decision) = &self.decisions[id] {
            let mut state = decision.entry;
            for (site, assignment) in self.sites(id).zip(&decision.assignments) {
                let mut add = |instruction| {
                    code.push(Line {
                        instruction,
                        span: site.operation.span,
                    });
                };
                state = site.apply(state, assignment, &mut |transfer| {
                    add(transfer.instruction(&self.selection.origins));
                });
                for instruction in &site.operation.patterns[assignment.pattern].code {
                    add(instruction.assigned(assignment.acs));
                }
            }
        }
        let selected = &self.selection.blocks[id];
        Block {
            code,
            exit: selected.exit,
            span: selected.span,
            weight: self.weights.of_block(id),
            skips: match selected.exit {
                Exit::Branch { skipped, .. } if self.is_measured => {
                    Some(self.weights.of_edge(id, skipped) / self.weights.of_block(id))
                }
                _ => None,
            },
        }
    }
}
