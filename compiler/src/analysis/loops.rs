//! Natural loops, and estimated block frequencies.

use super::{ControlFlow, Dominators, Frequencies};
use crate::ir::{BlockId, Function, IdVec};

/// How many times a loop is assumed to go round.
const TRIPS: f64 = 8.0;

/// A natural loop: the blocks that its header dominates, and that can reach a back edge to the
/// header.
pub struct Loop {
    pub header: BlockId,
    /// The blocks that jump back to the header.
    pub latches: Vec<BlockId>,
    /// The loop's blocks, with those of inner loops, in reverse post-order. The header is first.
    pub blocks: Vec<BlockId>,
    members: Vec<BlockId>,
}

impl Loop {
    fn new(header: BlockId, latches: Vec<BlockId>, flow: &ControlFlow) -> Self {
        let mut members = std::collections::BTreeSet::from([header]);
        let mut pending = latches.clone();
        while let Some(block) = pending.pop() {
            if members.insert(block) {
                pending.extend(&flow.predecessors[block]);
            }
        }
        let members = Vec::from_iter(members);
        let mut blocks = members.clone();
        blocks.sort_by_key(|&block| flow.position(block));
        Self {
            header,
            latches,
            blocks,
            members,
        }
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.members.binary_search(&block).is_ok()
    }
}

/// Every loop of a function.
pub struct Loops {
    loops: Vec<Loop>,
    /// The loops that each block is in, outermost first.
    nests: IdVec<BlockId, Vec<usize>>,
}

impl Loops {
    pub fn new(flow: &ControlFlow, dominators: &Dominators) -> Self {
        let mut loops = Vec::new();
        let mut nests = flow.successors.map(|_| Vec::new());
        for &header in &flow.order {
            let mut latches = flow.predecessors[header].clone();
            latches.retain(|&from| dominators.dominates(header, from));
            if !latches.is_empty() {
                let found = Loop::new(header, latches, flow);
                for &block in &found.blocks {
                    nests[block].push(loops.len());
                }
                loops.push(found);
            }
        }
        Self { loops, nests }
    }

    /// The loops, each before the loops inside it.
    pub fn iter(&self) -> std::slice::Iter<'_, Loop> {
        self.loops.iter()
    }

    /// How many loops a block is in.
    pub fn depth(&self, block: BlockId) -> usize {
        self.nests[block].len()
    }

    pub fn innermost(&self, block: BlockId) -> Option<&Loop> {
        self.nests[block].last().map(|&index| &self.loops[index])
    }

    /// The frequency of each block in one call, by the profile or else by a guess.
    pub fn weights(&self, function: &Function, flow: &ControlFlow) -> IdVec<BlockId, f64> {
        Frequencies::measured(function, flow, self)
            .map_or_else(|| self.guessed_weights(flow), |measured| measured.blocks)
    }

    /// Guesses that a branch goes either way equally, unless one way leaves a loop. Whatever enters
    /// a loop comes out again, shared among its exits.
    pub fn guessed_weights(&self, flow: &ControlFlow) -> IdVec<BlockId, f64> {
        let exits = |found: &Loop| {
            let targets = found.blocks.iter().flat_map(|&b| &flow.successors[b]);
            targets.filter(|&&to| !found.contains(to)).count() as f64
        };
        let exits: Vec<f64> = self.iter().map(exits).collect();
        let mut weights = flow.successors.map(|_| 0.0);
        weights[Function::ENTRY] = 1.0;
        for &block in &flow.order {
            if self.innermost(block).is_some_and(|l| l.header == block) {
                weights[block] = f64::min(weights[block] * TRIPS, 1e12);
            }
            let loop_left = |to: BlockId| {
                let mut nest = self.nests[block].iter().copied();
                nest.find(|&index| !self.loops[index].contains(to))
            };
            let successors = &flow.successors[block];
            let staying = successors.iter().filter(|&&to| loop_left(to).is_none());
            let share = weights[block] / staying.count().max(1) as f64;
            for &to in successors {
                if flow.position(to) > flow.position(block) {
                    weights[to] += loop_left(to).map_or(share, |index| {
                        weights[self.loops[index].header] / TRIPS / exits[index]
                    });
                }
            }
        }
        weights
    }
}

/// [`Loops::weights`], for a caller that needs nothing else.
pub fn block_weights(function: &Function) -> IdVec<BlockId, f64> {
    let flow = ControlFlow::new(function);
    Loops::new(&flow, &Dominators::new(&flow)).weights(function, &flow)
}
