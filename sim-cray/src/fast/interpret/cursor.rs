//! A CPU's position in the graph, and the switches between the reference interpreter and the fast
//! path.

use crate::TierCounters;
use crate::fast::cache::{Counts, Edge, Graph, NodeId};
use crate::machine::Processor;
use crate::timing::Timing;

/// With fewer clock periods than this left in a turn, looking up a node does not pay.
const MIN_RUN: u64 = 32;

/// How far a CPU has got with its node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stage {
    AtEntry,
    /// The micro-ops are done, and the terminator comes next.
    AtTerminator,
    /// The reference interpreter has the CPU, as it always does between runs.
    #[default]
    OffGraph,
}

/// A CPU's position in the graph. While the CPU is there, its P, scoreboard and counts are stale.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cursor {
    pub node: NodeId,
    pub stage: Stage,
    /// The clock period in which the node's terminator issues.
    pub now: u64,
    pub counts: Counts,
    /// How many of the instructions in `counts` the cached interpreter ran. The JIT ran the rest.
    pub interpreted: u32,
    /// The clock period by which the CPU must leave the graph, so that `counts` cannot overflow.
    pub flush_at: u64,
    /// The clock period at which [`Processor::began`] was last up to date.
    pub began_at: u64,
}

impl Cursor {
    /// The clock period in which the CPU entered its node.
    pub(in crate::fast) fn entered(&self, graph: &Graph) -> u64 {
        self.now - u64::from(graph.node(self.node).body_clocks)
    }

    /// Follows an edge, in the cached interpreter.
    #[inline(always)]
    pub fn take(&mut self, edge: &Edge) {
        (self.node, self.stage) = (edge.next, Stage::AtEntry);
        self.now += u64::from(edge.clocks);
        self.counts.add(edge);
        self.interpreted += u32::from(edge.instructions);
    }
}

impl Processor {
    /// Moves the CPU on to the graph, unless it needs a fetch first or its turn is nearly over.
    #[inline(never)]
    pub(in crate::fast) fn enter_graph(&mut self, graph: &mut Graph, until: u64) {
        let (p, now) = (self.cpu.p, self.timing.now());
        if now >= Timing::HISTORY && now + MIN_RUN < until && self.buffers.is_at(p) {
            let line = graph.line_id(&mut self.buffers);
            let node = graph.node_at(p, line, &self.timing, self.cpu.modes.bidirectional);
            self.cursor = Cursor {
                node,
                stage: Stage::AtEntry,
                now: now + u64::from(graph.node(node).body_clocks),
                counts: Counts::default(),
                interpreted: 0,
                flush_at: now + Counts::SPAN,
                began_at: now,
            };
        }
    }

    /// Writes back P, the scoreboard and the counts, and hands the CPU to the reference
    /// interpreter.
    #[inline(never)]
    pub(in crate::fast) fn leave_graph(&mut self, graph: &Graph, counters: &mut TierCounters) {
        let cursor @ Cursor { node, counts, .. } = std::mem::take(&mut self.cursor);
        if cursor.stage == Stage::OffGraph {
            return;
        }
        let entered = cursor.entered(graph);
        counts.flush(&mut self.timing, entered);
        self.instructions += u64::from(counts.instructions);
        counters.cached += u64::from(cursor.interpreted);
        counters.jit += u64::from(counts.instructions - cursor.interpreted);
        self.vector_instructions += u64::from(counts.vector_instructions);
        self.cpu.p = graph.restore(node, entered, &mut self.timing, &mut self.buffers);
        if cursor.stage == Stage::AtTerminator {
            let instructions;
            (self.cpu.p, instructions) = graph.time_body(node, &mut self.timing);
            self.instructions += instructions;
            counters.cached += instructions;
        }
        if self.timing.now() != cursor.began_at {
            self.began = self.timing.now();
        }
        if cursor.stage == Stage::AtTerminator {
            graph.time_hold(node, &mut self.timing);
        }
    }
}
