//! Register allocation, and the final choice of instructions with it.
//!
//! Four accumulators are too few for colouring, but few enough to search. They are treated as a
//! cache of variables, constants and fixed words. A function is cut into traces, busiest first, and
//! along each a beam search tries every recipe with every sensible choice of accumulators. Where
//! traces meet, the colder one pays for the transfers. A second round revisits each trace now that
//! all its neighbours are known.

mod choice;
mod contents;
mod demand;
mod search;
mod trace;

use super::code::Line;
use super::recipe::{Exit, Origin, Plan, Value};
use super::routine::{Block, Routine};
use crate::analysis::ControlFlow;
use crate::ir::{BlockId, IdVec};
use choice::{Choice, Situation};
use contents::{Contents, Transfer};
use demand::Demand;
use trace::Weights;

/// How many states the search keeps, in code that runs often and in code that does not.
const WIDE_BEAM: usize = 12;
const NARROW_BEAM: usize = 3;
/// The number of runs that counts as often.
const OFTEN: f64 = 500.0;

/// How one block uses the accumulators.
struct Decision {
    entry: Contents,
    choices: Vec<Choice>,
    exit: Contents,
}

struct Allocator<'a> {
    plan: &'a Plan,
    flow: ControlFlow,
    weights: Weights,
    demand: Demand,
    load_costs: IdVec<Value, f64>,
    decisions: IdVec<BlockId, Option<Decision>>,
}

/// `calls` is a guess at how often the function runs.
pub fn allocate(plan: &Plan, calls: f64) -> Routine {
    let flow = plan.flow();
    let weights = Weights::new(&flow);
    let demand = Demand::new(plan, &flow, |from, to| {
        weights.of_edge(from, to) / weights.of_block(from)
    });
    let traces = trace::traces(&flow, &weights);
    let load_cost = |(value, origin): (Value, &Origin)| f64::from(origin.load(value, 0).cost());
    let mut allocator = Allocator {
        plan,
        flow,
        weights,
        demand,
        load_costs: plan.origins.iter().map(load_cost).collect(),
        decisions: plan.blocks.map(|_| None),
    };
    for trace in traces
        .iter()
        .chain(if traces.len() > 1 { &traces[..] } else { &[] })
    {
        let runs = calls * allocator.weights.of_block(trace[0]);
        let decisions = allocator.search(trace, if runs < OFTEN { NARROW_BEAM } else { WIDE_BEAM });
        for (&block, decision) in trace.iter().zip(decisions) {
            allocator.decisions[block] = Some(decision);
        }
    }
    allocator.routine()
}

impl Allocator<'_> {
    fn situations(&self, block: BlockId) -> impl Iterator<Item = Situation<'_>> {
        let steps = self.plan.blocks[block]
            .steps
            .iter()
            .zip(&self.demand.after_steps[block]);
        steps.map(|(step, outlook)| Situation {
            origins: &self.plan.origins,
            step,
            outlook,
        })
    }

    fn conform(
        &self,
        exit: Contents,
        to: BlockId,
        entry: &Contents,
        add: &mut impl FnMut(Transfer),
    ) {
        exit.conform(
            entry,
            |value| self.demand.liveness.is_live_in(to, value),
            add,
        );
    }

    /// Writes out what was decided, with a new block on each edge.
    fn routine(&self) -> Routine {
        let mut blocks: IdVec<BlockId, Block> = self
            .plan
            .blocks
            .ids()
            .map(|block| self.block(block))
            .collect();
        for &from in &self.flow.order {
            let (mut exit, span) = (blocks[from].exit, blocks[from].span);
            for to in exit.targets_mut() {
                let mut code = Vec::new();
                if let (Some(before), Some(after)) = (&self.decisions[from], &self.decisions[*to]) {
                    self.conform(before.exit, *to, &after.entry, &mut |transfer| {
                        code.push(Line {
                            instruction: transfer.instruction(&self.plan.origins),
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
                });
            }
            blocks[from].exit = exit;
        }
        Routine {
            blocks,
            variables: self.plan.origins.len(),
        }
    }

    fn block(&self, id: BlockId) -> Block {
        let mut code = Vec::new();
        if let Some(decision) = &self.decisions[id] {
            let mut contents = decision.entry;
            for (situation, choice) in self.situations(id).zip(&decision.choices) {
                let mut add = |instruction| {
                    code.push(Line {
                        instruction,
                        span: situation.step.span,
                    });
                };
                contents = situation.apply(contents, choice, &mut |transfer| {
                    add(transfer.instruction(&self.plan.origins));
                });
                for instruction in &situation.step.recipes[choice.recipe].code {
                    add(instruction.assigned(choice.acs));
                }
            }
        }
        let planned = &self.plan.blocks[id];
        Block {
            code,
            exit: planned.exit,
            span: planned.span,
            weight: self.weights.of_block(id),
        }
    }
}
