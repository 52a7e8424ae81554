//! A CPU's place in the graph, and how it gets on and off.

use super::processor::Processor;
use crate::fast::{Edge, Graph, NodeId, Tally};
use crate::timing::Timing;

/// So near the end of a turn, looking for a node is not worth while.
const SHORTEST_RUN: u64 = 32;

/// How far a CPU has got with its node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stage {
    Entered,
    /// The steps are done, and the action comes next.
    AtAction,
    /// It is with the plain processor, as it always is between runs.
    #[default]
    Off,
}

/// Where a CPU is in the graph. Meanwhile its P, reservations and counts are out of date.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor {
    pub node: NodeId,
    pub stage: Stage,
    /// The clock period of that node's action.
    pub now: u64,
    pub tally: Tally,
    /// When the tally has to be paid.
    pub due: u64,
    /// The clock at which [`Processor::began`] was last right.
    pub began_at: u64,
}

impl Cursor {
    /// When it entered its node.
    pub fn entered(&self, graph: &Graph) -> u64 {
        self.now - u64::from(graph.node(self.node).lead)
    }

    #[inline(always)]
    pub fn take(&mut self, edge: &Edge) {
        (self.node, self.stage) = (edge.next, Stage::Entered);
        self.now += u64::from(edge.clocks);
        self.tally.add(edge);
    }
}

impl Processor {
    /// Gets on the graph, if that is possible and worth while.
    #[inline(never)]
    pub fn enter(&mut self, graph: &mut Graph, until: u64) {
        let (p, now) = (self.cpu.p, self.timing.now());
        if now >= Timing::MEMORY && now + SHORTEST_RUN < until && self.buffers.is_at(p) {
            let code = graph.version(p, &mut self.buffers);
            let node = graph.enter(p, code, &self.timing, self.cpu.modes.bidirectional);
            self.cursor = Cursor {
                node,
                stage: Stage::Entered,
                now: now + u64::from(graph.node(node).lead),
                tally: Tally::default(),
                due: now + Tally::SPAN,
                began_at: now,
            };
        }
    }

    /// Brings P, the reservations and the counts up to date, and leaves the graph.
    #[inline(never)]
    pub fn settle(&mut self, graph: &Graph) {
        let cursor @ Cursor { node, tally, .. } = std::mem::take(&mut self.cursor);
        if cursor.stage == Stage::Off {
            return;
        }
        let entered = cursor.entered(graph);
        tally.pay(&mut self.timing, entered);
        self.instructions += u64::from(tally.instructions);
        self.vector_instructions += u64::from(tally.vector_instructions);
        self.cpu.p = graph.restore(node, entered, &mut self.timing, &mut self.buffers);
        if cursor.stage == Stage::AtAction {
            let instructions;
            (self.cpu.p, instructions) = graph.time_steps(node, &mut self.timing);
            self.instructions += instructions;
        }
        if self.timing.now() != cursor.began_at {
            self.began = self.timing.now();
        }
        if cursor.stage == Stage::AtAction {
            graph.time_hold(node, &mut self.timing);
        }
    }
}
