//! Estimated edge frequencies, and trace selection.

use crate::analysis::{ControlFlow, Dominators, Frequencies, Loops};
use crate::ir::{BlockId, Function, IdVec};

/// Bounds the time that the search spends looking back along a trace.
const LONGEST_TRACE: usize = 48;

/// Even code that never runs is worth a good allocation.
const LEAST: f64 = 1e-6;

/// The estimated frequencies of blocks and edges, for one call of the function.
pub struct Weights {
    blocks: IdVec<BlockId, f64>,
    edges: IdVec<BlockId, Vec<(BlockId, f64)>>,
}

impl Weights {
    /// `flow` is that of the function's selected code, which has the same blocks.
    pub fn new(function: &Function, flow: &ControlFlow) -> Self {
        let loops = Loops::new(flow, &Dominators::new(flow));
        let Some(measured) = Frequencies::measured(function, flow, &loops) else {
            return Self::guessed(flow, &loops);
        };
        let edges = flow.successors.iter().map(|(from, successors)| {
            let edge = |&to: &BlockId| (to, measured.edge(from, to).max(LEAST));
            successors.iter().map(edge).collect()
        });
        Self {
            edges: edges.collect(),
            blocks: measured.blocks.map(|weight| weight.max(LEAST)),
        }
    }

    fn guessed(flow: &ControlFlow, loops: &Loops) -> Self {
        let blocks = loops.guessed_weights(flow).map(|weight| weight.max(LEAST));
        let edges = flow.successors.iter().map(|(from, successors)| {
            let is_only_edge_to = |to: BlockId| flow.predecessors[to].len() == 1;
            let share =
                |to: BlockId, other: BlockId| match (is_only_edge_to(to), is_only_edge_to(other)) {
                    (true, _) => blocks[to],
                    (false, true) => (blocks[from] - blocks[other]).max(blocks[from] / 16.0),
                    (false, false) => {
                        let [this, that] = [to, other].map(|block| blocks[block].min(blocks[from]));
                        blocks[from] * this / (this + that)
                    }
                };
            match successors[..] {
                [one, other] => vec![(one, share(one, other)), (other, share(other, one))],
                _ => successors.iter().map(|&to| (to, blocks[from])).collect(),
            }
        });
        Self {
            edges: edges.collect(),
            blocks,
        }
    }

    pub fn of_block(&self, block: BlockId) -> f64 {
        self.blocks[block]
    }

    pub fn of_edge(&self, from: BlockId, to: BlockId) -> f64 {
        self.edges[from]
            .iter()
            .find(|edge| edge.0 == to)
            .map_or(0.0, |edge| edge.1)
    }
}

/// Divides the blocks into paths that go forwards, and stay in one loop. The busiest come first.
pub fn traces(flow: &ControlFlow, weights: &Weights) -> Vec<Vec<BlockId>> {
    let loops = Loops::new(flow, &Dominators::new(flow));
    let header = |block| loops.innermost(block).map(|found| found.header);
    let can_follow =
        |from, to| flow.position(from) < flow.position(to) && header(from) == header(to);
    let mut seeds = flow.order.clone();
    seeds.sort_by(|&one, &other| weights.of_block(other).total_cmp(&weights.of_block(one)));

    let mut is_taken = flow.successors.map(|_| false);
    let mut traces = Vec::new();
    for seed in seeds {
        let mut trace = Vec::new();
        let mut next = Some(seed).filter(|&seed| !is_taken[seed]);
        while let Some(from) = next.filter(|_| trace.len() < LONGEST_TRACE) {
            is_taken[from] = true;
            trace.push(from);
            let open = flow.successors[from]
                .iter()
                .rev()
                .copied()
                .filter(|&to| !is_taken[to] && can_follow(from, to));
            // Of two equally likely successors, prefer the arm of an `if` to its join, since the
            // arm leads there.
            let merit = |to| {
                weights.of_edge(from, to)
                    * if flow.predecessors[to].len() == 1 {
                        1.01
                    } else {
                        1.0
                    }
            };
            next = open.max_by(|&one, &other| merit(one).total_cmp(&merit(other)));
        }
        traces.extend((!trace.is_empty()).then_some(trace));
    }
    traces
}
