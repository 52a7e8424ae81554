//! Block frequencies that follow from a profile's branch probabilities.
//!
//! A block runs as often as its incoming edges together. These equations are solved exactly, by
//! elimination from the last block to the first, so loops may have any shape.

use std::collections::BTreeMap;

use super::{ControlFlow, Dominators, Loops};
use crate::ir::{BlockId, Function, IdVec, Terminator};

/// A profile's counts are scaled to a run of this many operations.
pub const RUN_LENGTH: f64 = 1e7;

/// How often a branch that the profile lacks is assumed to leave its loop.
const LEAVING: f64 = 0.125;

/// A loop that seems to go round more often than this has no way out, as a command loop has none.
const MOST_TRIPS: f64 = 1e7;
const TRIPS_IF_ENDLESS: f64 = 30.0;

const MOST_RUNS: f64 = 1e12;

/// How often each block and edge runs in one call.
pub struct Frequencies {
    pub blocks: IdVec<BlockId, f64>,
    /// Each block's successors, with the probability of each.
    ways: IdVec<BlockId, Vec<(BlockId, f64)>>,
}

impl Frequencies {
    /// The frequencies in a function that the profile knows.
    pub fn measured(function: &Function, flow: &ControlFlow, loops: &Loops) -> Option<Self> {
        function.calls?;
        let ways: IdVec<_, _> = (function.blocks.ids())
            .map(|id| ways(function, loops, id))
            .collect();
        Some(Self {
            blocks: solve(flow, &ways),
            ways,
        })
    }

    /// The same in a whole run, and not in one call.
    pub fn in_run(function: &Function, flow: &ControlFlow) -> Option<Self> {
        let calls = function.calls?;
        let loops = Loops::new(flow, &Dominators::new(flow));
        let mut frequencies = Self::measured(function, flow, &loops)?;
        (frequencies.blocks.values_mut()).for_each(|runs| *runs *= calls);
        Some(frequencies)
    }

    pub fn edge(&self, from: BlockId, to: BlockId) -> f64 {
        let ways = self.ways[from].iter().filter(|way| way.0 == to);
        self.blocks[from] * ways.map(|way| way.1).sum::<f64>()
    }
}

fn ways(function: &Function, loops: &Loops, block: BlockId) -> Vec<(BlockId, f64)> {
    match function.blocks[block].terminator {
        Terminator::Jump(to) => vec![(to, 1.0)],
        Terminator::Branch {
            then,
            otherwise,
            probability,
            ..
        } => {
            let leaves = |to| loops.innermost(block).is_some_and(|it| !it.contains(to));
            let guess = match (leaves(then), leaves(otherwise)) {
                (true, false) => LEAVING,
                (false, true) => 1.0 - LEAVING,
                _ => 0.5,
            };
            let probability = probability.map_or(guess, f64::from);
            vec![(then, probability), (otherwise, 1.0 - probability)]
        }
        Terminator::Return(_) | Terminator::Unreachable => Vec::new(),
    }
}

fn solve(flow: &ControlFlow, ways: &IdVec<BlockId, Vec<(BlockId, f64)>>) -> IdVec<BlockId, f64> {
    // Each block's frequency as a sum of multiples of others. `None` stands for the call itself.
    let mut sums = ways.map(|_| BTreeMap::<Option<BlockId>, f64>::new());
    sums[Function::ENTRY].insert(None, 1.0);
    for &from in &flow.order {
        for &(to, probability) in &ways[from] {
            *sums[to].entry(Some(from)).or_default() += probability;
        }
    }
    // Only the sum of a loop's header can mention a later block.
    let mut headers = flow.order.clone();
    headers.retain(|&block| flow.is_loop_header(block));
    for &block in flow.order.iter().rev() {
        headers.pop_if(|header| *header == block);
        let mut sum = std::mem::take(&mut sums[block]);
        let trips = match 1.0 - sum.remove(&Some(block)).unwrap_or(0.0) {
            leaving if leaving * MOST_TRIPS > 1.0 => 1.0 / leaving,
            _ => TRIPS_IF_ENDLESS,
        };
        sum.values_mut().for_each(|factor| *factor *= trips);
        for &header in &headers {
            if let Some(share) = sums[header].remove(&Some(block)) {
                for (&term, factor) in &sum {
                    *sums[header].entry(term).or_default() += share * factor;
                }
            }
        }
        sums[block] = sum;
    }
    let mut runs = ways.map(|_| 0.0);
    for &block in &flow.order {
        let terms = sums[block].iter();
        let sum = terms.map(|(from, factor)| factor * from.map_or(1.0, |from| runs[from]));
        runs[block] = f64::min(sum.sum(), MOST_RUNS);
    }
    runs
}
