//! A CPU's position in the graph, and the switches between the reference interpreter and the fast
//! path.

use crate::fast::cache::{Counts, Edge, Graph, NodeId};
use crate::machine::Processor;
use crate::timing::Timing;
use crate::{Cause, TierCounters};

/// With fewer clock periods than this left in a turn, looking up a node does not pay.
const MIN_RUN: u64 = 32;

/// How far a CPU has got with its node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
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
    /// The instructions that have been flushed from `counts`.
    instructions: u64,
    /// How many of all those the cached interpreter ran. The JIT ran the rest.
    interpreted: u64,
    /// The clock period by which `counts` must be flushed, so that it cannot overflow.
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
        self.now += edge.clocks();
        self.counts.add(edge);
        self.interpreted += edge.instructions();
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
                instructions: 0,
                interpreted: 0,
                flush_at: now + Counts::SPAN,
                began_at: now,
            };
        }
    }

    #[inline(never)]
    pub(in crate::fast) fn flush_counts(&mut self, graph: &Graph) {
        let [instructions, vector_instructions] = self.cursor.counts.flush(&mut self.timing);
        self.cursor.instructions += instructions;
        self.vector_instructions += vector_instructions;
        self.cursor.flush_at = self.cursor.entered(graph) + Counts::SPAN;
    }

    /// Writes back P, the scoreboard and the counts, and hands the CPU to the reference
    /// interpreter.
    #[inline(never)]
    pub(in crate::fast) fn leave_graph(&mut self, graph: &Graph, counters: &mut TierCounters) {
        if self.cursor.stage == Stage::OffGraph {
            return;
        }
        self.flush_counts(graph);
        let cursor @ Cursor { node, .. } = std::mem::take(&mut self.cursor);
        let entered = cursor.entered(graph);
        let issuing = entered - self.timing.breakdown().total().get();
        self.timing.account(Cause::Issue, issuing);
        self.instructions += cursor.instructions;
        counters.cached += cursor.interpreted;
        counters.jit += cursor.instructions - cursor.interpreted;
        self.cpu.p = graph.restore(node, entered, &mut self.timing, &mut self.buffers);
        let source = graph.decoder.block(graph.node(node).block).source;
        if let Some(code) = graph.decoder.straddling(source, self.cpu.p) {
            self.held = Some((self.cpu.p, self.instructions, code));
        }
        if cursor.stage == Stage::AtTerminator {
            let block = graph.time_body(node, &mut self.timing);
            self.cpu.p = block.last_address;
            self.instructions += block.body.len() as u64;
            self.vector_instructions += u64::from(block.vector_operations);
            counters.cached += block.body.len() as u64;
        }
        if self.timing.now() != cursor.began_at {
            self.began = self.timing.now();
        }
        if cursor.stage == Stage::AtTerminator {
            graph.time_hold(node, &mut self.timing);
        }
    }
}
