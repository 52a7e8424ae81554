//! The block cache: a graph of the nodes and edges met so far, which memoises the timing rules.

mod index;
mod node;

use rustc_hash::FxHashMap;

use index::{NodeIndex, NodeKey};
use node::Node;
pub(super) use node::{BlockOutcome, Counts, Edge, NodeId};

use super::decode::{BasicBlock, Decoder, MicroOp, Source, Terminator};
use crate::isa::Class;
use crate::timing::{Buffers, Decoded, Grant, LineId, LineSize, Reservation, Timing};
use crate::{Cause, InstructionSet, Model, ParcelAddress};

/// The cache is flushed when it grows past about this many bytes.
const CAPACITY: usize = 24 << 20;
/// A block that takes longer is left to the reference interpreter, so that an edge's fields fit in
/// 16 bits.
const MAX_CLOCKS: u64 = 1 << 15;
/// The clock at which nodes are timed. Any later clock gives the same costs.
const START: u64 = Timing::HISTORY;

/// The block cache of one machine, shared by its CPUs.
pub(super) struct Graph {
    decoder: Decoder,
    nodes: Vec<Node>,
    blocks: Vec<BasicBlock>,
    index: NodeIndex,
    /// The edges beyond the two that a node stores inline.
    other_edges: FxHashMap<(NodeId, BlockOutcome), Edge>,
    /// A scratch scoreboard and snapshot, for timing new nodes and edges.
    timing: Timing,
    snapshot: Vec<Reservation>,
}

impl Graph {
    pub fn new(model: &Model, set: InstructionSet) -> Self {
        Self::empty(Decoder::new(set, LineSize::of(model)), Timing::new(model))
    }

    pub fn clear(&mut self) {
        let decoder = Decoder::new(self.decoder.set, self.decoder.line_size);
        *self = Self::empty(decoder, self.timing.clone());
    }

    fn empty(decoder: Decoder, timing: Timing) -> Self {
        Self {
            decoder,
            nodes: Vec::new(),
            blocks: Vec::new(),
            index: NodeIndex::default(),
            other_edges: FxHashMap::default(),
            timing,
            snapshot: Vec::new(),
        }
    }

    pub fn instruction_set(&self) -> InstructionSet {
        self.decoder.set
    }

    pub fn decoded(&self, first: u16) -> &'static Decoded {
        self.decoder.decoded(first)
    }

    pub fn is_full(&self) -> bool {
        let nodes = size_of_val(&self.nodes[..]) + size_of_val(&self.blocks[..]);
        let edges = 2 * size_of::<(NodeId, BlockOutcome, Edge)>() * self.other_edges.len();
        nodes + edges + self.index.size() + self.decoder.size() > CAPACITY
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    #[inline(always)]
    pub fn micro_ops(&self, node: &Node) -> &[MicroOp] {
        &self.decoder.micro_ops[node.first_micro_op as usize..][..node.micro_ops.into()]
    }

    /// The cached edge for an outcome, if there is one.
    #[inline(always)]
    pub fn edge(&self, id: NodeId, outcome: BlockOutcome) -> Option<&Edge> {
        match &self.node(id).edges {
            [(seen, edge), _] if *seen == outcome => Some(edge),
            [_, (seen, edge)] if *seen == outcome => Some(edge),
            _ => self.other_edge(id, outcome),
        }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Every edge, with the node that it leaves and its outcome.
    pub fn edges(&self) -> impl Iterator<Item = (NodeId, BlockOutcome, Edge)> {
        let in_nodes = (0..).zip(&self.nodes).flat_map(|(id, node)| {
            node.edges
                .map(|(outcome, edge)| (NodeId(id), outcome, edge))
        });
        let others = self.other_edges.iter();
        (in_nodes.filter(|&(_, outcome, _)| outcome != BlockOutcome::UNSEEN))
            .chain(others.map(|(&(id, outcome), &edge)| (id, outcome, edge)))
    }

    #[inline(never)]
    fn other_edge(&self, id: NodeId, outcome: BlockOutcome) -> Option<&Edge> {
        self.other_edges.get(&(id, outcome))
    }

    /// Interns the line in the current buffer, which holds `p`.
    pub fn line_id(&mut self, p: ParcelAddress, buffers: &mut Buffers) -> LineId {
        let line_id = buffers.line_id(|line| Some(self.decoder.line_id(p, line)));
        line_id.expect("every line is given one")
    }

    /// As [`Self::line_id`], but `None` if the line is not the one last fetched from `p`.
    #[inline(always)]
    pub fn known_line_id(&self, p: ParcelAddress, buffers: &mut Buffers) -> Option<LineId> {
        buffers.line_id(|line| self.decoder.known_line_id(p, line))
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
        let source = Source::Buffer(line);
        self.find(NodeKey {
            p,
            source,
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
        if key.source == (Source::Elsewhere { jumped: true }) {
            buffers.note_jump(key.p);
        }
        timing.restore(snapshot, clock);
        key.p
    }

    /// Advances `timing` from a node's entry past its body. Returns P and the number of
    /// instructions issued.
    pub fn time_body(&self, id: NodeId, timing: &mut Timing) -> (ParcelAddress, u64) {
        let block = &self.blocks[id.0 as usize];
        self.decoder.time(block, timing);
        (block.last_address, block.body.len() as u64)
    }

    /// Advances `timing` from the end of a node's body until its terminator can issue.
    pub fn time_hold(&self, id: NodeId, timing: &mut Timing) {
        let (key, _) = self.index.get(id);
        self.decoder
            .hold(&self.blocks[id.0 as usize], key.bidirectional, timing);
    }

    /// The edge for an outcome. On a cache miss the timing rules work it out.
    pub fn edge_or_insert(&mut self, id: NodeId, outcome: BlockOutcome) -> Edge {
        if let Some(&edge) = self.edge(id, outcome) {
            return edge;
        }
        let ((key, snapshot), block) = (self.index.get(id), &self.blocks[id.0 as usize]);
        let timing = &mut self.timing;
        timing.restore(snapshot, START);
        let before = timing.breakdown();
        self.decoder.time(block, timing);
        let (p, source, instructions) = if let Terminator::Fetch { p, .. } = block.terminator {
            let (_, delay, line_id) = outcome.unpack();
            timing.spend(delay, Cause::Fetch);
            (p, Source::Buffer(LineId(line_id as u32)), block.body.len())
        } else {
            self.decoder.hold(block, key.bidirectional, timing);
            let decoded = self.decoder.decoded(block.last.first());
            let (p, jumped) = issue_last(block, decoded, outcome, timing);
            let source = match self.decoder.line_size.same_line(p, key.p) {
                true => key.source,
                false => Source::Elsewhere { jumped },
            };
            (p, source, block.body.len() + 1)
        };
        let spent = timing.breakdown() - before;
        timing.snapshot(&mut self.snapshot);
        let next = self.find(NodeKey { p, source, ..key });
        let clocks =
            spent.total().get() as u16 - self.node(id).body_clocks + self.node(next).body_clocks;
        let edge = Edge::new(next, clocks, spent, instructions);
        let mut places = self.nodes[id.0 as usize].edges.iter_mut();
        if let Some(place) = places.find(|(seen, _)| *seen == BlockOutcome::UNSEEN) {
            *place = (outcome, edge);
        } else {
            self.other_edges.insert((id, outcome), edge);
        }
        edge
    }

    /// Finds or creates the node for `key` and `self.snapshot`.
    fn find(&mut self, key: NodeKey) -> NodeId {
        let id = self.index.intern(key, &self.snapshot);
        if id.0 as usize == self.nodes.len() {
            let blocks = [
                self.decoder.block(key.source, key.p),
                BasicBlock::empty(key.p, Terminator::Fallback),
            ];
            let (node, block) = (blocks.into_iter())
                .find_map(|block| Some((self.node_for(key, &block)?, block)))
                .expect("an empty block takes no time");
            self.nodes.push(node);
            self.blocks.push(block);
        }
        id
    }

    /// Times a new node. Returns `None` if its block takes longer than [`MAX_CLOCKS`].
    fn node_for(&mut self, key: NodeKey, block: &BasicBlock) -> Option<Node> {
        let timing = &mut self.timing;
        let since_start = |clock| (clock - START <= MAX_CLOCKS).then(|| (clock - START) as u16);
        timing.restore(&self.snapshot, START);
        self.decoder.time(block, timing);
        self.decoder.hold(block, key.bidirectional, timing);
        let (body_clocks, mut terminator) = (since_start(timing.now())?, block.terminator);
        if let Terminator::Transfer { delay, parcel, .. } = &mut terminator {
            let class = self.decoder.decoded(*parcel).class;
            *delay = since_start(timing.stream_begins(class, block.last))? - body_clocks;
        }
        Some(Node {
            first_micro_op: block.micro_ops.start,
            micro_ops: block.micro_ops.len() as u16,
            body_clocks,
            terminator,
            edges: [(BlockOutcome::UNSEEN, Edge::default()); 2],
        })
    }
}

/// Issues a block's terminator. Returns the next address, and whether a jump led there.
fn issue_last(
    block: &BasicBlock,
    decoded: &Decoded,
    outcome: BlockOutcome,
    timing: &mut Timing,
) -> (ParcelAddress, bool) {
    let ((length, first, steady), now) = (outcome.unpack(), timing.now());
    match decoded.class {
        Class::ScalarLoad | Class::ScalarStore => timing.issue_reference(decoded, now + first),
        class if class.is_transfer() => {
            let grant = Grant {
                length,
                first: now + first,
                steady: now + steady,
            };
            timing.issue_transfer(class, block.last, grant);
        }
        class if class.is_vector() => timing.issue_vector(class, block.last, length),
        _ if outcome == BlockOutcome::NONE => timing.issue_scalar(decoded, decoded.parcels.into()),
        _ => {
            timing.issue_jump(decoded);
            return (ParcelAddress::new(first as u32), true);
        }
    }
    (block.last_address.offset(decoded.parcels.into()), false)
}
