//! The dependence graph of one scheduling window.

use std::collections::BTreeMap;

use super::scoreboard::{can_chain, extra_hold};
use super::timing::{Cost, Holds};
use crate::cray::mir::{File, Inst, Liveness, Opcode, Reg};
use crate::ir::Region;

/// An instruction is speculated only if its result is at least this likely to be wanted.
const LEAST_PROBABILITY: f64 = 0.2;

pub struct Node {
    pub cost: Cost,
    /// Later instructions that wait for this one, and for how many clocks.
    pub successors: Vec<(usize, u32)>,
    pub waiting_for: usize,
    /// The critical path from here to the end, weighted by the probability of getting there.
    pub height: f64,
    /// The probability of reaching the instruction from the start of the window.
    pub probability: f64,
}

pub struct Graph(pub Vec<Node>);

impl Graph {
    pub fn new(code: &[Inst], costs: &[Cost], liveness: &Liveness, holds: Holds) -> Self {
        let mut probability = 1.0;
        let node = |(inst, &cost): (&Inst, &Cost)| {
            let node = Node {
                cost,
                successors: Vec::new(),
                waiting_for: 0,
                height: 0.0,
                probability,
            };
            probability *= inst.fall_through_probability();
            node
        };
        let mut graph = Self(code.iter().zip(costs).map(node).collect());
        graph.order_registers(code, holds);
        graph.order_memory(code);
        graph.order_branches(code, liveness);
        graph.measure(code);
        graph
    }

    fn order(&mut self, earlier: usize, later: usize, clocks: u32) {
        if earlier != later {
            self.0[earlier].successors.push((later, clocks));
            self.0[later].waiting_for += 1;
        }
    }

    fn order_registers(&mut self, code: &[Inst], holds: Holds) {
        let mut writers: BTreeMap<Reg, usize> = BTreeMap::new();
        let mut readers: BTreeMap<Reg, Vec<usize>> = BTreeMap::new();
        for (place, inst) in code.iter().enumerate() {
            for &reg in &inst.operands {
                if let Some(&writer) = writers.get(&reg) {
                    let cannot_chain = code[writer].is_vector()
                        && (reg.file() == File::Vm || !can_chain(inst, holds));
                    let stream = if cannot_chain { code[writer].lanes } else { 0 };
                    self.order(
                        writer,
                        place,
                        self.0[writer].cost.latency + stream + extra_hold(inst, reg, holds),
                    );
                }
                readers.entry(reg).or_default().push(place);
            }
            // Before allocation a vector reference does not name A0, but it is going to use it.
            if inst.is_vector() && inst.access().is_some() {
                readers.entry(Reg::A0).or_default().push(place);
            }
            for &reg in &inst.results {
                for earlier in readers
                    .remove(&reg)
                    .into_iter()
                    .flatten()
                    .chain(writers.insert(reg, place))
                {
                    let stream = if reg.file() == File::V {
                        code[earlier].lanes + holds.operand_release
                    } else {
                        1
                    };
                    self.order(earlier, place, stream);
                }
            }
        }
    }

    fn order_memory(&mut self, code: &[Inst]) {
        let references: Vec<_> = (0..code.len())
            .filter(|&place| code[place].access().is_some())
            .collect();
        for (count, &later) in references.iter().enumerate() {
            for &earlier in &references[..count] {
                if conflict(&code[earlier], &code[later]) {
                    self.order(
                        earlier,
                        later,
                        self.0[earlier].cost.issue + code[earlier].lanes,
                    );
                }
            }
        }
    }

    /// Adds control dependences. An instruction may cross a branch either way if the branch's
    /// target cannot tell.
    fn order_branches(&mut self, code: &[Inst], liveness: &Liveness) {
        for (place, branch) in code.iter().enumerate() {
            if branch.is_barrier() {
                (0..place).for_each(|earlier| self.order(earlier, place, 1));
            }
            if !matches!(branch.opcode, Opcode::Branch { .. }) {
                continue;
            }
            let live = branch.successor().map(|target| liveness.live_in(target));
            for (other, inst) in code.iter().enumerate() {
                let is_unseen = inst.is_pure()
                    && live.is_none_or(|live| inst.results.iter().all(|&reg| !live.contains(reg)));
                let may_speculate = is_safe_to_speculate(inst)
                    && self.0[other].probability >= LEAST_PROBABILITY * self.0[place].probability;
                if other < place && !is_unseen {
                    self.order(other, place, 1);
                } else if other > place && !(is_unseen && may_speculate) {
                    self.order(place, other, self.0[place].cost.issue);
                }
            }
        }
    }

    fn measure(&mut self, code: &[Inst]) {
        let mut tallest_after = 0.0;
        for place in (0..code.len()).rev() {
            let node = &self.0[place];
            let through = |&(later, clocks): &(usize, u32)| {
                f64::from(clocks) * self.0[later].probability + self.0[later].height
            };
            let alone = match code[place].opcode {
                // Whatever follows a branch waits for it in effect.
                Opcode::Branch { .. } => {
                    f64::from(node.cost.issue) * node.probability + tallest_after
                }
                _ if code[place].is_pure() => {
                    f64::from(node.cost.latency + code[place].lanes) * node.probability
                }
                _ => 0.0,
            };
            let height = node.successors.iter().map(through).fold(alone, f64::max);
            self.0[place].height = height;
            tallest_after = height.max(tallest_after);
        }
    }
}

/// Whether an instruction is safe to speculate. A load outside memory would be a fault.
fn is_safe_to_speculate(inst: &Inst) -> bool {
    !inst.is_vector()
        && inst.access().is_none_or(|access| access.is_in_bounds)
        && !matches!(inst.opcode, Opcode::Floating(_) | Opcode::Element)
}

fn conflict(earlier: &Inst, later: &Inst) -> bool {
    let (Some(one), Some(other)) = (earlier.access(), later.access()) else {
        return false;
    };
    if one.region == Region::Shared && other.region == Region::Shared {
        return true;
    }
    let displacement = |inst: &Inst| match inst.opcode {
        Opcode::Load(displacement, _) | Opcode::Store(displacement, _) => Some(displacement),
        _ => None,
    };
    // If the index register is written in between, that keeps the two in order anyway.
    let are_neighbours =
        displacement(earlier)
            .zip(displacement(later))
            .is_some_and(|(one, other)| {
                one.anchor == other.anchor
                    && one.offset != other.offset
                    && earlier.index() == later.index()
            });
    (earlier.is_store() || later.is_store()) && one.may_overlap(other) && !are_neighbours
}
