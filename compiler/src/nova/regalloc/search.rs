//! A beam search for the cheapest use of the accumulators along one trace.

use super::assignment::{Assignment, Site};
use super::next_use::NextUses;
use super::state::{RegisterState, Transfer, holders};
use super::{Allocator, Decision};
use crate::ir::BlockId;
use crate::nova::pattern::{Origin, Value};

const MOVE: f64 = 5.0;
const STORE: f64 = 9.0;
/// The cost of the jump that transfers on a critical edge are likely to need.
const DETOUR: f64 = 3.0;

/// How much of the search is kept.
#[derive(Clone, Copy)]
pub struct Beam {
    /// The most states at one point.
    pub width: usize,
    /// A state whose estimate is this much worse than the best is pruned.
    pub margin: f64,
}

/// How many laps of a loop are tried, each starting as an earlier one ended.
const LAPS: usize = 3;

/// One state at one point of the trace, and the cheapest way found to it.
#[derive(Clone, Copy)]
struct Node {
    state: RegisterState,
    cost: f64,
    /// The cost so far, plus the heuristic for what this state will add or save later.
    estimate: f64,
    /// The index of the node that this came from, in the layer before.
    parent: usize,
    assignment: Assignment,
}

/// The best states at one point, best first.
struct Layer {
    nodes: Vec<Node>,
}

impl Layer {
    fn offer(&mut self, node: Node) {
        match self
            .nodes
            .iter_mut()
            .find(|known| known.state == node.state)
        {
            Some(known) if node.cost < known.cost => *known = node,
            Some(_) => {}
            None => self.nodes.push(node),
        }
    }
}

/// The search along one trace. A block has a layer for its entry, and one after each operation.
struct Search<'a> {
    allocator: &'a Allocator<'a>,
    trace: &'a [BlockId],
    beam: Beam,
    layers: Vec<Layer>,
    /// The entry layer of each block of the trace so far.
    entries: Vec<usize>,
}

impl Allocator<'_> {
    /// Decides the blocks of `trace`, given what has been decided about their neighbours.
    pub(super) fn search(&self, trace: &[BlockId], beam: Beam) -> Vec<Decision> {
        let run = |starts: &[RegisterState]| Search::run(self, trace, beam, starts);
        let head = trace[0];
        let starts = self.starts(head);
        if !self.flow.predecessors[head]
            .iter()
            .any(|from| trace.contains(from))
        {
            return run(&starts).best().1;
        }

        // What a loop starts with decides what it must end with, so starts cannot share a beam.
        let mut tried = Vec::new();
        let mut best: Option<(f64, Vec<Decision>)> = None;
        let mut start = Search::open_ended(self, trace, beam);
        for lap in 0..LAPS + starts.len() {
            let candidate = if lap < starts.len() {
                Some(starts[lap])
            } else {
                start.pop()
            };
            let Some(candidate) = candidate.filter(|candidate| !tried.contains(candidate)) else {
                continue;
            };
            tried.push(candidate);
            let found = run(&[candidate]).best();
            if best.as_ref().is_none_or(|best| found.0 < best.0) {
                best = Some(found);
            }
        }
        best.map(|best| best.1).unwrap_or_default()
    }

    /// The states that are worth trying at the head of a trace.
    fn starts(&self, head: BlockId) -> Vec<RegisterState> {
        if self.flow.predecessors[head].is_empty() {
            let mut state = RegisterState {
                values: self.selection.live_ins,
                dirty: 0,
            };
            state.dirty = !holders(&state.values, None) & 0b1111;
            return vec![self.on_entering(head, state)];
        }
        let exits = self.flow.predecessors[head]
            .iter()
            .filter_map(|&from| Some(self.decisions[from].as_ref()?.exit));
        let earlier = self.decisions[head].as_ref().map(|decision| decision.entry);
        let mut starts: Vec<RegisterState> = earlier
            .into_iter()
            .chain(exits.map(|exit| self.on_entering(head, exit)))
            .collect();
        starts.truncate(4);
        if starts.is_empty() {
            starts.push(RegisterState::default());
        }
        starts
    }

    /// What is worth keeping of `state` at the start of `block`.
    fn on_entering(&self, block: BlockId, mut state: RegisterState) -> RegisterState {
        state.retain(|value| match self.selection.origins[value] {
            Origin::Variable => self.lookahead.liveness.is_live_in(block, value),
            _ => self.lookahead.on_entry[block].probability(value).is_some(),
        });
        state
    }

    fn price(&self, transfer: Transfer) -> f64 {
        match transfer {
            Transfer::Move(..) => MOVE,
            Transfer::Load(_, value) => self.load_costs[value],
            Transfer::Store(..) => STORE,
        }
    }

    /// What it costs in all to turn `exit` into `entry` between two blocks.
    fn edge_cost(
        &self,
        from: BlockId,
        exit: RegisterState,
        to: BlockId,
        entry: &RegisterState,
    ) -> f64 {
        let mut cost = 0.0;
        self.resolve_edge(exit, to, entry, &mut |transfer| {
            cost += self.price(transfer);
        });
        if cost > 0.0
            && self.flow.successors[from].len() > 1
            && self.flow.predecessors[to].len() > 1
        {
            cost += DETOUR;
        }
        cost * self.weights.of_edge(from, to)
    }

    /// The stores that `state` will probably need, less the loads that it will probably save.
    fn heuristic(&self, state: RegisterState, next_uses: &NextUses) -> f64 {
        let heuristic = |(ac, value): (usize, Value)| {
            let probability = next_uses.probability(value).unwrap_or(0.0);
            let store = if state.is_dirty(ac) {
                STORE * (0.95 - 0.75 * probability)
            } else {
                0.0
            };
            store - self.load_costs[value] * probability.max(0.01)
        };
        state.distinct().map(heuristic).sum()
    }
}

impl<'a> Search<'a> {
    fn new(
        allocator: &'a Allocator<'a>,
        trace: &'a [BlockId],
        beam: Beam,
        starts: &[RegisterState],
    ) -> Self {
        let mut search = Self {
            allocator,
            trace,
            beam,
            layers: Vec::new(),
            entries: Vec::new(),
        };
        let mut layer = Layer { nodes: Vec::new() };
        for &state in starts {
            let cost = search.side_entrances(trace[0], 0, &state);
            layer.offer(Node {
                state,
                cost,
                estimate: 0.0,
                parent: 0,
                assignment: Assignment::default(),
            });
        }
        search.begin(trace[0], layer);
        search
    }

    fn run(
        allocator: &'a Allocator<'a>,
        trace: &'a [BlockId],
        beam: Beam,
        starts: &[RegisterState],
    ) -> Self {
        let mut search = Self::new(allocator, trace, beam, starts);
        for (position, &block) in trace.iter().enumerate() {
            search.pass_through(block);
            let next = trace.get(position + 1).copied();
            search.leave(block, next);
            if let Some(next) = next {
                search.enter(block, next);
            }
        }
        search
    }

    /// The most promising states in which a loop can come round if it starts empty, best last.
    fn open_ended(
        allocator: &'a Allocator<'a>,
        trace: &'a [BlockId],
        beam: Beam,
    ) -> Vec<RegisterState> {
        let head = trace[0];
        let is_latch = |block| allocator.flow.predecessors[head].contains(block);
        let lap = &trace[..=trace.iter().rposition(is_latch).unwrap_or(0)];
        let mut search = Self::new(allocator, lap, beam, &[RegisterState::default()]);
        for (position, &block) in lap.iter().enumerate() {
            search.pass_through(block);
            if let Some(&next) = lap.get(position + 1) {
                search.leave(block, Some(next));
                search.enter(block, next);
            }
        }
        let mut ends = Vec::new();
        for node in search.last() {
            let end = allocator.on_entering(head, node.state);
            if ends.len() < LAPS && !ends.contains(&end) {
                ends.insert(0, end);
            }
        }
        ends
    }

    fn last(&self) -> &[Node] {
        self.layers.last().map_or(&[], |layer| &layer.nodes)
    }

    fn push(&mut self, mut layer: Layer, next_uses: &NextUses, weight: f64) {
        for node in &mut layer.nodes {
            node.estimate = node.cost + weight * self.allocator.heuristic(node.state, next_uses);
        }
        layer
            .nodes
            .sort_by(|one, other| one.estimate.total_cmp(&other.estimate));
        let cutoff = layer.nodes[0].estimate + weight * self.beam.margin;
        layer.nodes.retain(|node| node.estimate <= cutoff);
        layer.nodes.truncate(self.beam.width);
        self.layers.push(layer);
    }

    fn begin(&mut self, block: BlockId, layer: Layer) {
        self.entries.push(self.layers.len());
        self.push(
            layer,
            &self.allocator.lookahead.on_entry[block],
            self.allocator.weights.of_block(block),
        );
    }

    fn pass_through(&mut self, block: BlockId) {
        let allocator = self.allocator;
        let weight = allocator.weights.of_block(block);
        for site in allocator.sites(block) {
            let Site {
                operation,
                live_after,
                ..
            } = site;
            let code_costs: Vec<u32> = operation
                .patterns
                .iter()
                .map(|pattern| pattern.code.iter().map(|code| code.cost()).sum())
                .collect();
            let mut layer = Layer { nodes: Vec::new() };
            for (parent, node) in self.last().iter().enumerate() {
                site.assignments(&node.state, &mut |assignment| {
                    let mut cost = f64::from(code_costs[assignment.pattern]);
                    let state = site.apply(node.state, &assignment, &mut |transfer| {
                        cost += allocator.price(transfer);
                    });
                    layer.offer(Node {
                        state,
                        cost: node.cost + weight * cost,
                        estimate: 0.0,
                        parent,
                        assignment,
                    });
                });
            }
            self.push(layer, &live_after.next_uses, weight);
        }
    }

    /// The state in `layer` on the way to node `index` of the last.
    fn ancestor(&self, mut index: usize, layer: usize) -> RegisterState {
        for later in self.layers[layer + 1..].iter().rev() {
            index = later.nodes[index].parent;
        }
        self.layers[layer].nodes[index].state
    }

    /// The entry layer of a block of the trace that the search has reached.
    fn entry_layer(&self, block: BlockId) -> Option<usize> {
        self.entries
            .get(self.trace.iter().position(|&member| member == block)?)
            .copied()
    }

    /// Charges each state for the edges out of `block`, other than that to `next`.
    fn leave(&mut self, block: BlockId, next: Option<BlockId>) {
        let allocator = self.allocator;
        for &to in allocator.flow.successors[block]
            .iter()
            .filter(|&&to| Some(to) != next)
        {
            let layer = self.entry_layer(to);
            if layer.is_none() && self.trace.contains(&to) {
                continue;
            }
            for index in 0..self.last().len() {
                let exit = self.last()[index].state;
                let decided = allocator.decisions[to]
                    .as_ref()
                    .map(|decision| decision.entry);
                let cost = match layer.map(|layer| self.ancestor(index, layer)).or(decided) {
                    Some(entry) => allocator.edge_cost(block, exit, to, &entry),
                    None => {
                        let heuristic = allocator.heuristic(
                            allocator.on_entering(to, exit),
                            &allocator.lookahead.on_entry[to],
                        );
                        heuristic * allocator.weights.of_edge(block, to)
                    }
                };
                let last = self.layers.len() - 1;
                self.layers[last].nodes[index].cost += cost;
            }
        }
    }

    /// How `block` ends on the way to node `index` of the last layer, if that is known.
    fn exit_of(&self, block: BlockId, index: usize) -> Option<RegisterState> {
        match self.entry_layer(block) {
            Some(entry) => Some(self.ancestor(
                index,
                entry + self.allocator.selection.blocks[block].operations.len(),
            )),
            None => Some(self.allocator.decisions[block].as_ref()?.exit),
        }
    }

    /// The predecessors of `block`, but for those later in the trace, whose edges are charged
    /// there.
    fn entrances(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let is_later = |from: &BlockId| self.trace[self.entries.len()..].contains(from);
        self.allocator.flow.predecessors[block]
            .iter()
            .copied()
            .filter(move |from| !is_later(from))
    }

    /// The cost of the transfers on all the edges into `block`, if it starts with `entry`.
    fn side_entrances(&self, block: BlockId, index: usize, entry: &RegisterState) -> f64 {
        let allocator = self.allocator;
        let cost = |from| match self.exit_of(from, index) {
            Some(exit) => allocator.edge_cost(from, exit, block, entry),
            None => {
                let loads: f64 = entry
                    .distinct()
                    .map(|(_, value)| allocator.load_costs[value])
                    .sum();
                0.6 * loads * allocator.weights.of_edge(from, block)
            }
        };
        self.entrances(block).map(cost).sum()
    }

    fn enter(&mut self, from: BlockId, block: BlockId) {
        let allocator = self.allocator;
        let mut layer = Layer { nodes: Vec::new() };
        for (parent, node) in self.last().iter().enumerate() {
            let arriving = allocator.on_entering(block, node.state);
            let mut candidates = vec![arriving];
            for other in self.entrances(block).filter(|&other| other != from).take(3) {
                match self.exit_of(other, parent) {
                    Some(exit) => {
                        let exit = allocator.on_entering(block, exit);
                        candidates.extend([exit, in_common(arriving, exit)]);
                    }
                    None => {
                        let mut likely = arriving;
                        likely.retain(|value| {
                            allocator.lookahead.on_entry[block].probability(value) > Some(0.5)
                        });
                        candidates.push(likely);
                    }
                }
            }
            for state in candidates {
                let cost = node.cost + self.side_entrances(block, parent, &state);
                layer.offer(Node {
                    state,
                    cost,
                    estimate: 0.0,
                    parent,
                    assignment: Assignment::default(),
                });
            }
        }
        self.begin(block, layer);
    }

    /// The least cost, and the decisions that have it.
    fn best(&self) -> (f64, Vec<Decision>) {
        let ends = self.last().iter().enumerate();
        let (mut index, cost) = ends
            .map(|(index, node)| (index, node.cost))
            .min_by(|one, other| one.1.total_cmp(&other.1))
            .unwrap_or_default();
        let mut path = Vec::new();
        for layer in self.layers.iter().rev() {
            path.push(&layer.nodes[index]);
            index = layer.nodes[index].parent;
        }
        path.reverse();
        let decide = |(&block, &entry): (&BlockId, &usize)| {
            let nodes =
                &path[entry..=entry + self.allocator.selection.blocks[block].operations.len()];
            let assignments = nodes[1..].iter().map(|node| node.assignment).collect();
            Decision {
                entry: nodes[0].state,
                assignments,
                exit: nodes[nodes.len() - 1].state,
            }
        };
        (
            cost,
            self.trace.iter().zip(&self.entries).map(decide).collect(),
        )
    }
}

/// The values that two edges into a block both bring, in the accumulators where the first has them.
fn in_common(mut one: RegisterState, other: RegisterState) -> RegisterState {
    one.retain(|value| other.holding(value) != 0);
    for (ac, value) in other.distinct() {
        if other.is_dirty(ac) {
            one.dirty |= one.holding(value);
        }
    }
    one
}
