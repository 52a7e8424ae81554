//! Dominators, by the iterative method of Cooper, Harvey and Kennedy.

use std::ops::Range;

use super::ControlFlow;
use crate::ir::{BlockId, Function, IdVec};

/// Which blocks lie on every path from the entry to each block.
pub struct Dominators {
    parents: IdVec<BlockId, Option<BlockId>>,
    /// The positions in a pre-order walk of the tree that each block's subtree takes.
    subtrees: IdVec<BlockId, Range<usize>>,
}

impl Dominators {
    pub fn new(flow: &ControlFlow) -> Self {
        let parents = find_parents(flow);
        let mut sizes = parents.map(|_| 1);
        for &block in flow.order.iter().rev() {
            if let Some(parent) = parents[block] {
                sizes[parent] += sizes[block];
            }
        }

        let mut subtrees = parents.map(|_| 0..0);
        for &block in &flow.order {
            let start = parents[block].map_or(0, |parent| {
                subtrees[parent].end += sizes[block];
                subtrees[parent].end - sizes[block]
            });
            subtrees[block] = start..start + 1;
        }
        Self { parents, subtrees }
    }

    /// The nearest block, other than itself, that dominates `block`.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.parents[block]
    }

    /// Whether every path to `block` passes `dominator`. A reachable block dominates itself.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        self.subtrees[dominator].contains(&self.subtrees[block].start)
    }

    /// The reachable blocks, each followed at once by all that it dominates.
    pub fn pre_order(&self) -> Vec<BlockId> {
        let reachable = |&block: &BlockId| !self.subtrees[block].is_empty();
        let mut order: Vec<_> = self.subtrees.ids().filter(reachable).collect();
        order.sort_by_key(|&block| self.subtrees[block].start);
        order
    }
}

fn find_parents(flow: &ControlFlow) -> IdVec<BlockId, Option<BlockId>> {
    let mut parents = flow.successors.map(|_| None);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &flow.order[1..] {
            let common_ancestor = |mut one: BlockId, mut other: BlockId| {
                while one != other {
                    if flow.position(one) < flow.position(other) {
                        std::mem::swap(&mut one, &mut other);
                    }
                    one = parents[one].unwrap_or(Function::ENTRY);
                }
                one
            };
            let parent = flow.predecessors[block]
                .iter()
                .copied()
                .filter(|&from| from == Function::ENTRY || parents[from].is_some())
                .reduce(common_ancestor);
            changed |= std::mem::replace(&mut parents[block], parent) != parent;
        }
    }
    parents
}
