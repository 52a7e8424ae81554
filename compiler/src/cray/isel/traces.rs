//! Lays out a function's blocks, and groups them into traces.

use super::if_conversion::{self, Diamond};
use crate::analysis::{ControlFlow, Dominators, Frequencies, Loops};
use crate::backend::{Edge, order_blocks};
use crate::cray::mir::TraceId;
use crate::ir::{BlockId, Condition, Function, IdVec, Op, Operand, Terminator};

/// How often a loop is assumed to go round.
const TRIPS: f64 = 5.0;

/// The discount on a back edge's fall-through, which costs a jump into the loop and splits its
/// trace.
const WORTH_OF_ROTATING: f64 = 0.3;

/// What falling through saves, in clocks: a whole jump, or the extra cost of a taken branch.
const JUMP_SAVED: f64 = 5.0;
const BRANCH_SAVED: f64 = 3.0;
/// What falling through also saves where the two blocks can then be scheduled as one.
const SCHEDULING_SAVED: f64 = 3.0;

pub struct Layout {
    /// The blocks of each trace. The first trace has none if a loop starts at the entry.
    pub traces: IdVec<TraceId, Vec<BlockId>>,
    pub trace_of: IdVec<BlockId, TraceId>,
    pub diamonds: IdVec<BlockId, Option<Diamond>>,
    pub weights: IdVec<BlockId, f64>,
    /// The estimated probability that each block's branch goes to `then`.
    pub probabilities: IdVec<BlockId, f64>,
}

impl Layout {
    pub fn new(function: &Function, flow: &ControlFlow) -> Self {
        let blocks = &function.blocks;
        let measured =
            Frequencies::measured(function, flow, &Loops::new(flow, &Dominators::new(flow)));
        let diamonds = if_conversion::find(function, flow);
        let successors = diamonds.iter().map(|(block, diamond)| {
            diamond.as_ref().map_or_else(
                || flow.successors[block].clone(),
                |diamond| vec![diamond.join],
            )
        });
        let flow = &ControlFlow::of(successors.collect());
        let loops = Loops::new(flow, &Dominators::new(flow));
        let probabilities: IdVec<BlockId, f64> = blocks
            .ids()
            .map(|block| probability_of_then(function, flow, &loops, block))
            .collect();
        let weights =
            measured.map_or_else(|| weights(flow, &loops, &probabilities), |it| it.blocks);
        let has_one_predecessor =
            |to: BlockId| flow.predecessors[to].len() == 1 && to != Function::ENTRY;

        let mut edges = Vec::new();
        for &from in &flow.order {
            let ways = match flow.successors[from][..] {
                [to] => vec![(to, 1.0, JUMP_SAVED)],
                [then, otherwise] => vec![
                    (then, probabilities[from], BRANCH_SAVED),
                    (otherwise, 1.0 - probabilities[from], BRANCH_SAVED),
                ],
                _ => Vec::new(),
            };
            for (to, probability, saved) in ways {
                let saved = saved
                    + if has_one_predecessor(to) {
                        SCHEDULING_SAVED
                    } else {
                        0.0
                    };
                let saved = if flow.position(to) <= flow.position(from) {
                    saved * WORTH_OF_ROTATING
                } else {
                    saved
                };
                edges.push(Edge {
                    from,
                    to,
                    weight: weights[from] * probability * saved,
                });
            }
        }

        let mut traces = IdVec::default();
        let mut trace: TraceId = traces.push(Vec::new());
        let mut trace_of = blocks.map(|_| trace);
        for block in order_blocks(blocks.len(), &edges) {
            let last = traces[trace].last();
            if !flow.predecessors[block].iter().eq(last) {
                trace = traces.push(Vec::new());
            }
            traces[trace].push(block);
            trace_of[block] = trace;
        }
        Self {
            traces,
            trace_of,
            diamonds,
            weights,
            probabilities,
        }
    }
}

/// The estimated frequency of each block in one call.
fn weights(
    flow: &ControlFlow,
    loops: &Loops,
    probabilities: &IdVec<BlockId, f64>,
) -> IdVec<BlockId, f64> {
    let mut weights = probabilities.map(|_| 0.0);
    weights[Function::ENTRY] = 1.0;
    for &block in &flow.order {
        if loops
            .innermost(block)
            .is_some_and(|inner| inner.header == block)
        {
            weights[block] = f64::min(weights[block] * TRIPS, 1e12);
        }
        for (&to, probability) in flow.successors[block]
            .iter()
            .zip([probabilities[block], 1.0 - probabilities[block]])
        {
            if flow.position(to) > flow.position(block) {
                weights[to] += weights[block] * probability;
            }
        }
    }
    weights
}

/// The profile's word, or else static branch prediction, which combines the odds of several heuristics, after Ball and Larus.
fn probability_of_then(
    function: &Function,
    flow: &ControlFlow,
    loops: &Loops,
    block: BlockId,
) -> f64 {
    let (
        Terminator::Branch {
            condition,
            right,
            probability,
            ..
        },
        &[then, otherwise],
    ) = (
        &function.blocks[block].terminator,
        &flow.successors[block][..],
    )
    else {
        return 1.0;
    };
    if let Some(measured) = *probability {
        return measured.into();
    }

    let odds = |to: BlockId, is_equal: bool| {
        let target = &function.blocks[to];
        let is_own = flow.predecessors[to].len() == 1;
        let calls = target
            .instructions
            .iter()
            .any(|inst| matches!(inst.op, Op::Call { .. } | Op::CallExternal { .. }));
        let is_skippable = matches!(target.terminator, Terminator::Jump(join) if join == then || join == otherwise);
        let rules = [
            (target.terminator == Terminator::Unreachable, 0.01),
            (
                loops
                    .innermost(block)
                    .is_some_and(|inner| !inner.contains(to)),
                1.0 / (TRIPS - 1.0),
            ),
            (is_own && is_skippable && calls, 0.25),
            (matches!(target.terminator, Terminator::Return(_)), 0.5),
            (is_equal && *right == Operand::Const(0), 1.3),
            (is_equal && *right != Operand::Const(0), 0.5),
        ];
        rules
            .into_iter()
            .filter(|&(applies, _)| applies)
            .map(|(_, odds)| odds)
            .product::<f64>()
    };
    let odds_on_then = odds(then, *condition == Condition::Equal);
    odds_on_then / (odds_on_then + odds(otherwise, *condition == Condition::NotEqual))
}
