//! Puts a probe at the entry of each function, and on both edges of each branch.

use super::{Profile, sites};
use crate::ir::{Block, Function, Id, IdVec, Inst, Intrinsic, Op, ProbeId, Program, Terminator};
use crate::line_table::LineTable;
use crate::source::{SourceMap, Span};

/// What the probes of an instrumented program count, and where they are.
#[derive(Clone, Debug, Default)]
pub struct Probes {
    probes: IdVec<ProbeId, Probe>,
}

#[derive(Clone, Debug)]
struct Probe {
    function: String,
    /// A branch and which of its two edges, or else the function's entry.
    edge: Option<(sites::Key, usize)>,
    /// The code address of each copy that the optimiser has left.
    addresses: Vec<u32>,
}

impl Probes {
    /// The profile of runs in which the instruction at each code address ran so many times.
    /// Addresses past the end of `counts` never ran.
    pub fn profile(&self, counts: &[u64]) -> Profile {
        let mut profile = Profile::default();
        for probe in self.probes.values() {
            let copies = probe.addresses.iter();
            let runs: u64 = copies.filter_map(|&at| counts.get(at as usize)).sum();
            let function = profile.functions.entry(probe.function.clone()).or_default();
            match probe.edge {
                None => function.calls += runs,
                Some(_) if runs == 0 => {}
                Some((key, way)) => function.branches.entry(key).or_default()[way] += runs,
            }
        }
        profile
    }

    pub(crate) fn located(mut self, lines: &LineTable) -> Self {
        for entry in &lines.entries {
            if let Some(probe) = entry.probe.map(ProbeId::from_index) {
                self.probes[probe].addresses.push(entry.address);
            }
        }
        self
    }

    fn add(&mut self, function: &Function, edge: Option<(sites::Key, usize)>, span: Span) -> Inst {
        let probe = self.probes.push(Probe {
            function: function.name.clone(),
            edge,
            addresses: Vec::new(),
        });
        let op = Op::Intrinsic {
            intrinsic: Intrinsic::Probe(probe),
            argument: None,
            result: None,
        };
        Inst { op, span }
    }
}

pub fn instrument(program: &mut Program, sources: &SourceMap) -> Probes {
    let mut probes = Probes::default();
    for function in program.functions.values_mut() {
        for (id, key) in sites::branches(function, sources) {
            let span = function.blocks[id].terminator_span;
            let targets = function.blocks[id].terminator.successors();
            for (way, target) in targets.into_iter().enumerate() {
                let mut edge = Block::ending_in(Terminator::Jump(target), span);
                (edge.instructions).push(probes.add(function, Some((key, way)), span));
                let edge = function.blocks.push(edge);
                *function.blocks[id].terminator.successors_mut()[way] = edge;
            }
        }
        function.separate_entry();
        let entry = probes.add(function, None, function.span);
        function.blocks[Function::ENTRY].instructions.push(entry);
    }
    probes
}
