//! Block frequencies that follow from a profile's branch probabilities, by Wu and Larus's method.

use super::{ControlFlow, Loops};
use crate::ir::{BlockId, Function, IdVec, Terminator};

/// A profile's counts are scaled to a run of this many operations.
pub const RUN_LENGTH: f64 = 1e7;

/// How often a branch that the profile lacks is assumed to leave its loop.
const LEAVING: f64 = 0.125;

/// A loop that seems to go round more often than this has no way out, as a command loop has none.
const MOST_TRIPS: f64 = 1e7;
const TRIPS_IF_ENDLESS: f64 = 30.0;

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
        let ways = function.blocks.ids().map(|id| ways(function, loops, id));
        let mut frequencies = Self {
            blocks: function.blocks.map(|_| 0.0),
            ways: ways.collect(),
        };
        // From the inside out, the chance of going round each loop gives its trips.
        let mut trips = function.blocks.map(|_| 1.0);
        for found in loops.iter().rev() {
            frequencies.spread(&found.blocks, flow, &trips);
            let latches = found.latches.iter();
            let again: f64 = (latches.map(|&latch| frequencies.edge(latch, found.header))).sum();
            trips[found.header] = match 1.0 - again {
                leaving if leaving * MOST_TRIPS > 1.0 => 1.0 / leaving,
                _ => TRIPS_IF_ENDLESS,
            };
        }
        frequencies.spread(&flow.order, flow, &trips);
        Some(frequencies)
    }

    /// Enters the first of some blocks once, and follows the forward edges through the others.
    fn spread(&mut self, blocks: &[BlockId], flow: &ControlFlow, trips: &IdVec<BlockId, f64>) {
        for &block in blocks {
            self.blocks[block] = 0.0;
        }
        self.blocks[blocks[0]] = 1.0;
        for &block in blocks {
            let runs = f64::min(self.blocks[block] * trips[block], 1e12);
            self.blocks[block] = runs;
            for &(to, probability) in &self.ways[block] {
                if flow.position(to) > flow.position(block) {
                    self.blocks[to] += runs * probability;
                }
            }
        }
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
