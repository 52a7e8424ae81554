//! The block cache: a graph of the nodes and edges met so far, which memoises the timing rules.

mod edges;
mod index;
mod node;

use edges::OtherEdges;
use index::{NodeIndex, NodeKey};
pub(super) use node::{BlockOutcome, Counts, Edge, Node, NodeId};

use super::decode::{BasicBlock, Decoder, Source, Terminator};
use crate::isa::Class;
use crate::timing::{Buffers, Decoded, Entry, Grant, LineId, LineSize, Reservation, Timing};
use crate::{Cause, Instruction, InstructionSet, Model, ParcelAddress};

/// The cache is flushed when it grows past about this many bytes.
const CAPACITY: usize = 64 << 20;
/// A node that takes longer is left to the reference interpreter, so that an edge's fields fit in
/// 16 bits.
const MAX_CLOCKS: u64 = 1 << 14;
/// The clock at which nodes are timed. Any later clock gives the same costs.
const START: u64 = Timing::HISTORY;

/// The block cache of one machine, shared by its CPUs.
pub(super) struct Graph {
    pub decoder: Decoder,
    nodes: Vec<Node>,
    index: NodeIndex,
    /// The edges beyond the two that a node stores inline.
    other_edges: OtherEdges,
    /// A scratch scoreboard and snapshot, for timing new nodes and edges.
    timing: Timing,
    snapshot: Vec<Reservation>,
}

impl Graph {
    pub fn new(model: &Model, set: InstructionSet) -> Self {
        Self::empty(Decoder::new(set, LineSize::of(model)), Timing::new(model))
    }

    pub fn clear(&mut self) {
        let decoder = Decoder::new(self.decoder.set, self.decoder.lines.size);
        *self = Self::empty(decoder, self.timing.clone());
    }

    fn empty(decoder: Decoder, timing: Timing) -> Self {
        Self {
            decoder,
            nodes: Vec::new(),
            index: NodeIndex::default(),
            other_edges: OtherEdges::default(),
            timing,
            snapshot: Vec::new(),
        }
    }

    pub fn is_full(&self) -> bool {
        let edges = self.other_edges.size();
        size_of_val(&self.nodes[..]) + edges + self.index.size() + self.decoder.size() > CAPACITY
    }

    /// Every node. A [`NodeId`] is a distance from the first.
    #[inline(always)]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    /// The cached edge for an outcome, if there is one.
    #[inline(always)]
    pub fn edge(&self, id: NodeId, outcome: BlockOutcome) -> Option<&Edge> {
        let node = self.node(id);
        let place = usize::from(node.outcomes[0] != outcome);
        match node.outcomes[place] == outcome {
            true => Some(&node.edges[place]),
            false => self.other_edge(id, outcome),
        }
    }

    #[inline(always)]
    pub fn other_edge(&self, id: NodeId, outcome: BlockOutcome) -> Option<&Edge> {
        self.other_edges.get(id, outcome)
    }

    /// Whether a node takes too long for the graph. No cached edge leads to one.
    #[inline(always)]
    pub fn is_too_long(&self, id: NodeId) -> bool {
        self.node(id).delay == u16::MAX
    }

    /// Interns the line in the current buffer.
    pub fn line_id(&mut self, buffers: &mut Buffers) -> LineId {
        buffers.identify(|line| self.decoder.lines.intern(line))
    }

    /// The node for a CPU whose current buffer holds `p`.
    pub fn node_at(
        &mut self,
        p: ParcelAddress,
        line: LineId,
        timing: &Timing,
        bidirectional: bool,
    ) -> NodeId {
        timing.snapshot(&mut self.snapshot);
        self.timing.restore(&self.snapshot, START);
        let block = self.decoder.find_or_decode(Source::Buffer(line), p);
        self.find(NodeKey {
            block,
            length: 0,
            bidirectional,
        })
    }

    /// Restores a CPU's scoreboard and buffer state to those on entering a node at `clock`. Returns
    /// P.
    pub fn restore(
        &self,
        id: NodeId,
        clock: u64,
        timing: &mut Timing,
        buffers: &mut Buffers,
    ) -> ParcelAddress {
        let (key, snapshot) = self.index.get(id);
        let block = self.decoder.block(key.block);
        if block.source == (Source::Elsewhere { jumped: true }) {
            buffers.note_jump(block.first_address);
        }
        buffers.materialise(|id| self.decoder.lines.get(id));
        timing.restore(snapshot, clock);
        block.first_address
    }

    /// Advances `timing` from a node's entry past its body. Returns its block.
    pub fn time_body(&self, id: NodeId, timing: &mut Timing) -> &BasicBlock {
        let (key, _) = self.index.get(id);
        let block = self.decoder.block(key.block);
        self.decoder.time(block, key.length, timing);
        block
    }

    /// Advances `timing` from the end of a node's body until its terminator can issue.
    pub fn time_hold(&self, id: NodeId, timing: &mut Timing) {
        let (key, _) = self.index.get(id);
        (self.decoder).hold(self.decoder.block(key.block), key.bidirectional, timing);
    }

    /// The edge for an outcome. On a cache miss the timing rules work it out.
    pub fn edge_or_insert(&mut self, id: NodeId, outcome: BlockOutcome) -> Edge {
        if let Some(&edge) = self.edge(id, outcome) {
            return edge;
        }
        let edge = self.time_edge(id, outcome);
        if self.is_too_long(edge.next) {
            return edge;
        }
        let node = &mut self.nodes[id.index()];
        let is_kept = self.decoder.block(node.block).terminator.can_fall_through();
        let first = usize::from(is_kept && outcome != BlockOutcome::NONE);
        match (first..2).find(|&place| node.outcomes[place] == BlockOutcome::UNSEEN) {
            Some(place) => (node.outcomes[place], node.edges[place]) = (outcome, edge),
            None => self.other_edges.insert(id, outcome, edge),
        }
        edge
    }

    fn time_edge(&mut self, id: NodeId, outcome: BlockOutcome) -> Edge {
        let (key, snapshot) = self.index.get(id);
        let (block, timing) = (self.decoder.block(key.block), &mut self.timing);
        timing.restore(snapshot, START);
        let before = timing.breakdown();
        self.decoder.time(block, key.length, timing);
        let (body, vectors) = (block.body.len() as u16, block.vector_operations);
        let ((source, p), issued) = if let Terminator::Fetch(_, entry) = block.terminator {
            let (_, delay, line_id) = outcome.unpack();
            timing.spend(delay, Cause::Fetch);
            let source = match (entry, LineId(line_id as u32)) {
                (Entry::Straddle, line_id) => Source::Straddling(line_id, block.last),
                (_, line_id) => Source::Buffer(line_id),
            };
            ((source, block.last_address), [body, vectors])
        } else {
            self.decoder.hold(block, key.bidirectional, timing);
            let decoded = self.decoder.decoded(block.last[0]);
            let target = issue_last(block, decoded, outcome, timing);
            let issued = [body + 1, vectors + u16::from(decoded.class.is_vector())];
            (self.decoder.successor(block, target), issued)
        };
        let spent = timing.breakdown() - before;
        timing.snapshot(&mut self.snapshot);
        let block = self.decoder.find_or_decode(source, p);
        let length = match self.decoder.block(block).vector_operations {
            0 => 0,
            _ => outcome.unpack().0 as u16,
        };
        let next = self.find(NodeKey {
            block,
            length,
            ..key
        });
        let clocks =
            spent.total().get() as u16 - self.node(id).body_clocks + self.node(next).body_clocks;
        Edge::new(next, clocks, spent, issued)
    }

    /// Finds or creates the node for `key` and the scratch scoreboard, of which `self.snapshot` is
    /// the snapshot.
    fn find(&mut self, key: NodeKey) -> NodeId {
        let id = self.index.intern(key, &self.snapshot);
        if id.index() == self.nodes.len() {
            let (body_clocks, delay) = self.time_node(key).unwrap_or((0, u16::MAX));
            self.nodes.push(Node {
                outcomes: [BlockOutcome::UNSEEN; 2],
                edges: Default::default(),
                block: key.block,
                body_clocks,
                delay,
            });
        }
        id
    }

    /// A new node's `body_clocks` and `delay`, unless they pass [`MAX_CLOCKS`].
    fn time_node(&mut self, key: NodeKey) -> Option<(u16, u16)> {
        let (block, timing) = (self.decoder.block(key.block), &mut self.timing);
        let entered = timing.now();
        self.decoder.time(block, key.length, timing);
        self.decoder.hold(block, key.bidirectional, timing);
        let (class, x) = (
            self.decoder.decoded(block.last[0]).class,
            Instruction::short(block.last[0]),
        );
        let begins = match block.terminator {
            Terminator::Transfer(..) => timing.stream_begins(class, x),
            _ => timing.now(),
        };
        let times = (
            (timing.now() - entered) as u16,
            (begins - timing.now()) as u16,
        );
        (begins - entered <= MAX_CLOCKS).then_some(times)
    }
}

/// Issues a block's terminator. Returns the target, if it jumps.
fn issue_last(
    block: &BasicBlock,
    decoded: &Decoded,
    outcome: BlockOutcome,
    timing: &mut Timing,
) -> Option<ParcelAddress> {
    let ((length, first, steady), now) = (outcome.unpack(), timing.now());
    let x = Instruction::short(block.last[0]);
    match decoded.class {
        Class::ScalarLoad | Class::ScalarStore => timing.issue_reference(decoded, now + first),
        class if class.is_transfer() => {
            let grant = Grant {
                length,
                first: now + first,
                steady: now + steady,
            };
            timing.issue_transfer(class, x, grant);
        }
        class if class.is_vector() => timing.issue_vector(class, x, length),
        _ if outcome == BlockOutcome::NONE => timing.issue_scalar(decoded, decoded.parcels.into()),
        _ => {
            timing.issue_jump(decoded);
            return Some(ParcelAddress::new(first as u32));
        }
    }
    None
}
