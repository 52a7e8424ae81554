//! The control-flow graph of a function.

use crate::ir::{BlockId, Function, Id, IdVec};

/// The edges between the blocks that execution can reach.
pub struct ControlFlow {
    /// Each block's predecessors, in reverse post-order. One that branches there both ways is
    /// listed twice.
    pub predecessors: IdVec<BlockId, Vec<BlockId>>,
    pub successors: IdVec<BlockId, Vec<BlockId>>,
    /// Reverse post-order: each block comes before its successors, but for the edges that close
    /// loops. Where there is a choice, `then` comes before `otherwise`.
    pub order: Vec<BlockId>,
    positions: IdVec<BlockId, Option<usize>>,
}

impl ControlFlow {
    pub fn new(function: &Function) -> Self {
        Self::of(function.blocks.map(|block| block.terminator.successors()))
    }

    /// Builds the graph from any table of successors. The first block is the entry.
    pub fn of(successors: IdVec<BlockId, Vec<BlockId>>) -> Self {
        let mut order = post_order(&successors, Function::ENTRY, &mut successors.map(|_| false));
        order.reverse();

        let mut predecessors = successors.map(|_| Vec::new());
        let mut positions = successors.map(|_| None);
        for (position, &block) in order.iter().enumerate() {
            positions[block] = Some(position);
            for &successor in &successors[block] {
                predecessors[successor].push(block);
            }
        }
        Self {
            predecessors,
            successors,
            order,
            positions,
        }
    }

    /// Where a block is in [`Self::order`], if it can be reached.
    pub fn position(&self, block: BlockId) -> Option<usize> {
        self.positions[block]
    }

    /// Whether a back edge leads to `block`. It is false for a block that is newer than the graph.
    pub fn is_loop_header(&self, block: BlockId) -> bool {
        let is_behind = |&from: &BlockId| self.position(from) >= self.position(block);
        block.index() < self.positions.len()
            && self.predecessors[block].last().is_some_and(is_behind)
    }

    /// Where `from` is among the predecessors of `to`.
    pub fn edge_number(&self, from: BlockId, to: BlockId) -> usize {
        self.predecessors[to].partition_point(|&other| self.position(other) < self.position(from))
    }
}

/// The nodes that `root` reaches without passing one already `seen`, each after its descendants.
pub(super) fn post_order<I: Id>(
    edges: &IdVec<I, Vec<I>>,
    root: I,
    seen: &mut IdVec<I, bool>,
) -> Vec<I> {
    let mut order = Vec::new();
    let mut path = Vec::new();
    if !std::mem::replace(&mut seen[root], true) {
        path.push((root, edges[root].iter()));
    }
    while let Some((node, untried)) = path.last_mut() {
        match untried.next_back() {
            Some(&next) if seen[next] => {}
            Some(&next) => {
                seen[next] = true;
                path.push((next, edges[next].iter()));
            }
            None => {
                order.push(*node);
                path.pop();
            }
        }
    }
    order
}
