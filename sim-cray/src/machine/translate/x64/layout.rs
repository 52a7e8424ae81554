//! The order of the code: each node falls through to the one that most likely follows it.

use dynasmrt::DynamicLabel;

use super::emitter::Emitter;
use super::{Entries, Exit, Stop, Translation, actions};
use crate::fast::{Edge, Graph, NodeId, Outcome};
use crate::machine::cursor::Stage;

/// The code tries a node's edges one by one, so beyond these the graph's own table is quicker.
const MOST_EDGES: usize = 8;

/// A node that is being translated.
struct Part {
    node: NodeId,
    start: DynamicLabel,
    /// Those that lead to other parts, with the numbers of the parts.
    edges: Vec<(Outcome, Edge, usize)>,
    entries: Entries,
}

/// Code that is yet to be placed: that for a part's edges from this one on.
#[derive(Clone, Copy)]
struct Choice {
    part: usize,
    edge: usize,
    label: DynamicLabel,
}

struct Layout<'a> {
    graph: &'a Graph,
    emitter: Emitter,
    parts: Vec<Part>,
    choices: Vec<Choice>,
}

/// The busiest of `nodes` should come first.
pub(super) fn translate(graph: &Graph, nodes: &[NodeId]) -> Option<Translation> {
    let mut emitter = Emitter::new()?;
    let mut layout = Layout {
        graph,
        parts: parts(graph, nodes, &mut emitter),
        emitter,
        choices: Vec::new(),
    };
    for part in 0..nodes.len() {
        layout.place_from(part);
        while let Some(choice) = layout.choices.pop() {
            layout.emitter.place(choice.label);
            if let Some(next) = layout.choose(choice.part, choice.edge) {
                layout.place_from(next);
            }
        }
    }
    let mut entries = vec![Entries::default(); graph.node_count()];
    for part in layout.parts {
        entries[part.node.0 as usize] = part.entries;
    }
    Some(Translation {
        code: layout.emitter.finish()?,
        entries,
        waits: Default::default(),
    })
}

fn parts(graph: &Graph, nodes: &[NodeId], emitter: &mut Emitter) -> Vec<Part> {
    let mut numbers = vec![None; graph.node_count()];
    let mut parts = Vec::with_capacity(nodes.len());
    for (number, &node) in nodes.iter().enumerate() {
        numbers[node.0 as usize] = Some(number);
        parts.push(Part {
            node,
            start: emitter.label(),
            edges: Vec::new(),
            entries: Entries::default(),
        });
    }
    for (from, outcome, edge) in graph.edges() {
        if let (Some(part), Some(next)) = (numbers[from.0 as usize], numbers[edge.next.0 as usize])
            && actions::can_do(graph.node(from).action)
        {
            parts[part].edges.push((outcome, edge, next));
        }
    }
    for part in &mut parts {
        part.edges.sort_by_key(|&(.., next)| next);
        part.edges.truncate(MOST_EDGES);
    }
    parts
}

impl Layout<'_> {
    fn is_placed(&self, part: usize) -> bool {
        self.parts[part].entries != Entries::default()
    }

    fn place_from(&mut self, first: usize) {
        let mut next = Some(first).filter(|&part| !self.is_placed(part));
        while let Some(number) = next {
            let (part, emitter) = (&mut self.parts[number], &mut self.emitter);
            let node = self.graph.node(part.node);
            part.entries[Stage::Entered as usize] = emitter.offset();
            emitter.place(part.start);
            emitter.check_until(part.stop(Exit::Entered));
            emitter.steps(self.graph.steps(node));
            part.entries[Stage::AtAction as usize] = emitter.offset();
            emitter.begin_action(node.action, |exit| part.stop(exit));
            next = self.choose(number, 0);
        }
    }

    /// Tries one of a part's edges. Returns the next part if the code is to fall through to it.
    fn choose(&mut self, number: usize, index: usize) -> Option<usize> {
        let part = &self.parts[number];
        let action = self.graph.node(part.node).action;
        let no_edge = part.stop(match actions::acts_first(action) {
            true => Exit::Acted,
            false => Exit::AtAction,
        });
        let Some(&(outcome, edge, next)) = part.edges.get(index) else {
            self.emitter.exit(no_edge);
            return None;
        };
        let otherwise = if index + 1 < part.edges.len() {
            let label = self.emitter.label();
            self.choices.push(Choice {
                part: number,
                edge: index + 1,
                label,
            });
            label
        } else {
            self.emitter.exit_label(no_edge)
        };
        self.emitter.finish_action(action, outcome, otherwise);
        self.emitter.take(&edge);
        if !self.is_placed(next) {
            return Some(next);
        }
        self.emitter.jump(self.parts[next].start);
        None
    }
}

impl Part {
    fn stop(&self, exit: Exit) -> Stop {
        Stop::new(self.node, exit, self.entries[Stage::AtAction as usize])
    }
}
