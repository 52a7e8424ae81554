//! The nodes and edges met so far, and how new ones are worked out.

use rustc_hash::FxHashMap;

use super::action::Action;
use super::catalogue::{Catalogue, Key};
use super::code::{Code, Source, Stretch};
use super::node::{Edge, Node, NodeId, Outcome};
use super::step::Step;
use crate::isa::Class;
use crate::timing::{Buffers, Granted, Pending, Timing, Version, same_block};
use crate::{Cause, Model, ParcelAddress};

/// Past about this many bytes the graph is thrown away and begun again.
const CAPACITY: usize = 24 << 20;
/// A stretch that takes longer is left to the plain processor, so that edges stay small.
const LONGEST: u64 = 1 << 15;
/// The clock at which nodes are worked out. Any later one would do.
const START: u64 = Timing::MEMORY;

/// Shared by the CPUs of one machine.
pub(crate) struct Graph {
    code: Code,
    nodes: Vec<Node>,
    stretches: Vec<Stretch>,
    catalogue: Catalogue,
    /// The edges that are not in their nodes.
    other_edges: FxHashMap<(NodeId, Outcome), Edge>,
    /// Where costs are worked out.
    timing: Timing,
    pending: Vec<Pending>,
}

impl Graph {
    pub fn new(model: &Model) -> Self {
        Self {
            code: Code::default(),
            nodes: Vec::new(),
            stretches: Vec::new(),
            catalogue: Catalogue::default(),
            other_edges: FxHashMap::default(),
            timing: Timing::new(model),
            pending: Vec::new(),
        }
    }

    pub fn is_full(&self) -> bool {
        let nodes = size_of_val(&self.nodes[..]) + size_of_val(&self.stretches[..]);
        let edges = 2 * size_of::<(NodeId, Outcome, Edge)>() * self.other_edges.len();
        nodes + edges + self.catalogue.size() + self.code.size() > CAPACITY
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    #[inline(always)]
    pub fn steps(&self, node: &Node) -> &[Step] {
        &self.code.steps[node.first_step as usize..][..node.steps.into()]
    }

    /// The edge for an outcome, if that has been seen before.
    #[inline(always)]
    pub fn edge(&self, id: NodeId, outcome: Outcome) -> Option<&Edge> {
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
    pub fn edges(&self) -> impl Iterator<Item = (NodeId, Outcome, Edge)> {
        let in_nodes = (0..).zip(&self.nodes).flat_map(|(id, node)| {
            node.edges
                .map(|(outcome, edge)| (NodeId(id), outcome, edge))
        });
        let others = self.other_edges.iter();
        (in_nodes.filter(|&(_, outcome, _)| outcome != Outcome::UNSEEN))
            .chain(others.map(|(&(id, outcome), &edge)| (id, outcome, edge)))
    }

    #[inline(never)]
    fn other_edge(&self, id: NodeId, outcome: Outcome) -> Option<&Edge> {
        self.other_edges.get(&(id, outcome))
    }

    /// The number for the contents of the current buffer, which holds `p`.
    pub fn version(&mut self, p: ParcelAddress, buffers: &mut Buffers) -> Version {
        let version = buffers.version(|block| Some(self.code.version(p, block)));
        version.expect("every block is given one")
    }

    /// The same, unless the code there is new.
    #[inline(always)]
    pub fn same_version(&self, p: ParcelAddress, buffers: &mut Buffers) -> Option<Version> {
        buffers.version(|block| self.code.same_version(p, block))
    }

    /// The node for a CPU whose current buffer holds `p`.
    pub fn enter(
        &mut self,
        p: ParcelAddress,
        code: Version,
        timing: &Timing,
        bidirectional: bool,
    ) -> NodeId {
        timing.snapshot(&mut self.pending);
        let source = Source::Buffer(code);
        self.find(Key {
            p,
            source,
            bidirectional,
        })
    }

    /// Puts a CPU as it is on entering the node at `clock`, and returns P.
    pub fn restore(
        &self,
        id: NodeId,
        clock: u64,
        timing: &mut Timing,
        buffers: &mut Buffers,
    ) -> ParcelAddress {
        let (key, snapshot) = self.catalogue.get(id);
        if key.source == (Source::Elsewhere { jumped: true }) {
            buffers.note_jump(key.p);
        }
        timing.restore(snapshot, clock);
        key.p
    }

    /// Takes `timing` on from there past the steps. Returns P and the instructions issued.
    pub fn time_steps(&self, id: NodeId, timing: &mut Timing) -> (ParcelAddress, u64) {
        let stretch = &self.stretches[id.0 as usize];
        self.code.time(stretch, timing);
        (stretch.last_address, stretch.leading.len() as u64)
    }

    /// And on from there to the action.
    pub fn time_hold(&self, id: NodeId, timing: &mut Timing) {
        let (key, _) = self.catalogue.get(id);
        hold(&self.stretches[id.0 as usize], key.bidirectional, timing);
    }

    /// The edge for an outcome, worked out if it is new.
    pub fn learn(&mut self, id: NodeId, outcome: Outcome) -> Edge {
        if let Some(&edge) = self.edge(id, outcome) {
            return edge;
        }
        let ((key, snapshot), stretch) = (self.catalogue.get(id), &self.stretches[id.0 as usize]);
        let timing = &mut self.timing;
        timing.restore(snapshot, START);
        let before = timing.breakdown();
        let (p, source, instructions) = if let Action::Fetch { p, .. } = stretch.action {
            let (_, delay, version) = outcome.unpack();
            timing.spend(delay, Cause::Fetch);
            (p, Source::Buffer(Version(version as u32)), 0)
        } else {
            self.code.time(stretch, timing);
            hold(stretch, key.bidirectional, timing);
            let (p, jumped) = issue_last(stretch, outcome, timing);
            let source = match same_block(p, key.p) {
                true => key.source,
                false => Source::Elsewhere { jumped },
            };
            (p, source, stretch.leading.len() + 1)
        };
        let spent = timing.breakdown() - before;
        timing.snapshot(&mut self.pending);
        let next = self.find(Key { p, source, ..key });
        let clocks = spent.total().get() as u16 - self.node(id).lead + self.node(next).lead;
        let edge = Edge::new(next, clocks, spent, instructions);
        let mut places = self.nodes[id.0 as usize].edges.iter_mut();
        if let Some(place) = places.find(|(seen, _)| *seen == Outcome::UNSEEN) {
            *place = (outcome, edge);
        } else {
            self.other_edges.insert((id, outcome), edge);
        }
        edge
    }

    /// The node for the snapshot in `self.pending`.
    fn find(&mut self, key: Key) -> NodeId {
        let id = self.catalogue.number(key, &self.pending);
        if id.0 as usize == self.nodes.len() {
            let stretches = [
                self.code.stretch(key.source, key.p),
                Stretch::empty(key.p, Action::Plain),
            ];
            let (node, stretch) = (stretches.into_iter())
                .find_map(|stretch| Some((self.node_for(key, &stretch)?, stretch)))
                .expect("an empty stretch takes no time");
            self.nodes.push(node);
            self.stretches.push(stretch);
        }
        id
    }

    /// Fails if the stretch takes too long.
    fn node_for(&mut self, key: Key, stretch: &Stretch) -> Option<Node> {
        let timing = &mut self.timing;
        let since_start = |clock| (clock - START <= LONGEST).then(|| (clock - START) as u16);
        timing.restore(&self.pending, START);
        self.code.time(stretch, timing);
        hold(stretch, key.bidirectional, timing);
        let (lead, mut action) = (since_start(timing.now())?, stretch.action);
        if let Action::Transfer { delay, x, .. } = &mut action {
            *delay = since_start(timing.stream_begins(stretch.decoded().class, *x))? - lead;
        }
        Some(Node {
            first_step: stretch.steps.start,
            steps: stretch.steps.len() as u16,
            lead,
            action,
            edges: [(Outcome::UNSEEN, Edge::default()); 2],
        })
    }
}

fn hold(stretch: &Stretch, bidirectional: bool, timing: &mut Timing) {
    if stretch.action.issues() {
        timing.hold(stretch.decoded(), stretch.last, bidirectional);
    }
}

/// Issues a stretch's last instruction, and returns the address of the next and whether it jumped.
fn issue_last(stretch: &Stretch, outcome: Outcome, timing: &mut Timing) -> (ParcelAddress, bool) {
    let decoded = stretch.decoded();
    let ((length, first, steady), now) = (outcome.unpack(), timing.now());
    match decoded.class {
        Class::ScalarLoad | Class::ScalarStore => timing.issue_reference(decoded, now + first),
        class if class.is_transfer() => {
            let granted = Granted {
                length,
                first: now + first,
                steady: now + steady,
            };
            timing.issue_transfer(decoded, stretch.last, granted);
        }
        class if class.is_vector() => timing.issue_vector(class, stretch.last, length),
        _ if outcome == Outcome::NONE => timing.issue_scalar(decoded, decoded.parcels.into()),
        _ => {
            timing.issue_jump(decoded);
            return (ParcelAddress::new(first as u32), true);
        }
    }
    (stretch.last_address.offset(decoded.parcels.into()), false)
}
