//! Code layout: each node falls through to its likeliest successor.

use dynasmrt::DynamicLabel;

use super::emitter::Emitter;
use super::{Code, Entries, Exit, ExitKind, terminators};
use crate::fast::cache::{BlockOutcome, Edge, Graph, NodeId};
use crate::fast::interpret::Stage;
use crate::timing::Banks;

/// Generated code tests a node's edges one by one, so beyond this many the graph's hash table is
/// quicker.
const MAX_EDGES: usize = 8;

/// A node that is being compiled.
struct Fragment {
    node: NodeId,
    start: DynamicLabel,
    /// The edges that lead to other compiled nodes, each with the index of its target fragment.
    edges: Vec<(BlockOutcome, Edge, usize)>,
    entries: Entries,
}

/// Code still to be emitted: the tests of a fragment's edges, from index `edge` on.
#[derive(Clone, Copy)]
struct PendingEdge {
    fragment: usize,
    edge: usize,
    label: DynamicLabel,
}

struct Layout<'a> {
    graph: &'a Graph,
    emitter: Emitter,
    fragments: Vec<Fragment>,
    pending_edges: Vec<PendingEdge>,
}

/// Compiles `nodes`, which should be in order from the hottest.
pub(super) fn compile(graph: &Graph, banks: &Banks, nodes: &[NodeId]) -> Option<Code> {
    let mut emitter = Emitter::new(graph.instruction_set(), banks)?;
    let mut layout = Layout {
        graph,
        fragments: fragments(graph, nodes, &mut emitter),
        emitter,
        pending_edges: Vec::new(),
    };
    for fragment in 0..nodes.len() {
        layout.place_from(fragment);
        while let Some(pending) = layout.pending_edges.pop() {
            layout.emitter.place(pending.label);
            if let Some(next) = layout.emit_edge(pending.fragment, pending.edge) {
                layout.place_from(next);
            }
        }
    }
    let mut entries = vec![Entries::default(); graph.node_count()];
    for fragment in layout.fragments {
        entries[fragment.node.0 as usize] = fragment.entries;
    }
    Some(Code {
        buffer: layout.emitter.finish()?,
        entries,
        turn_exits: Default::default(),
    })
}

fn fragments(graph: &Graph, nodes: &[NodeId], emitter: &mut Emitter) -> Vec<Fragment> {
    let mut numbers = vec![None; graph.node_count()];
    let mut fragments = Vec::with_capacity(nodes.len());
    for (number, &node) in nodes.iter().enumerate() {
        numbers[node.0 as usize] = Some(number);
        fragments.push(Fragment {
            node,
            start: emitter.label(),
            edges: Vec::new(),
            entries: Entries::default(),
        });
    }
    for (from, outcome, edge) in graph.edges() {
        if let (Some(fragment), Some(next)) =
            (numbers[from.0 as usize], numbers[edge.next.0 as usize])
            && terminators::is_supported(graph.node(from).terminator, graph)
        {
            fragments[fragment].edges.push((outcome, edge, next));
        }
    }
    for fragment in &mut fragments {
        fragment.edges.sort_by_key(|&(.., next)| next);
        fragment.edges.truncate(MAX_EDGES);
    }
    fragments
}

impl Layout<'_> {
    fn is_placed(&self, fragment: usize) -> bool {
        self.fragments[fragment].entries != Entries::default()
    }

    fn place_from(&mut self, first: usize) {
        let mut next = Some(first).filter(|&fragment| !self.is_placed(fragment));
        while let Some(number) = next {
            let (fragment, emitter) = (&mut self.fragments[number], &mut self.emitter);
            let node = self.graph.node(fragment.node);
            fragment.entries[Stage::AtEntry as usize] = emitter.offset();
            emitter.place(fragment.start);
            emitter.check_until(fragment.exit(ExitKind::AtEntry));
            emitter.micro_ops(self.graph.micro_ops(node));
            fragment.entries[Stage::AtTerminator as usize] = emitter.offset();
            emitter.begin_terminator(node.terminator, |kind| fragment.exit(kind));
            next = self.emit_edge(number, 0);
        }
    }

    /// Emits the test of one edge. Returns the target fragment if the code is to fall through to
    /// it.
    fn emit_edge(&mut self, number: usize, index: usize) -> Option<usize> {
        let fragment = &self.fragments[number];
        let terminator = self.graph.node(fragment.node).terminator;
        let no_edge = fragment.exit(match terminators::runs_before_edges(terminator) {
            true => ExitKind::AfterTerminator,
            false => ExitKind::AtTerminator,
        });
        let Some(&(outcome, edge, next)) = fragment.edges.get(index) else {
            self.emitter.exit(no_edge);
            return None;
        };
        let otherwise = if index + 1 < fragment.edges.len() {
            let label = self.emitter.label();
            self.pending_edges.push(PendingEdge {
                fragment: number,
                edge: index + 1,
                label,
            });
            label
        } else {
            self.emitter.exit_label(no_edge)
        };
        self.emitter
            .finish_terminator(terminator, outcome, otherwise);
        self.emitter.take(&edge);
        if !self.is_placed(next) {
            return Some(next);
        }
        self.emitter.jump(self.fragments[next].start);
        None
    }
}

impl Fragment {
    fn exit(&self, kind: ExitKind) -> Exit {
        Exit::new(self.node, kind, self.entries[Stage::AtTerminator as usize])
    }
}
