//! The machine-level representation: traces of Cray instructions.

mod inst;
mod liveness;
mod reg;

pub use inst::{Access, Anchor, Callee, Expression, Inst, Opcode, Target};
pub use liveness::Liveness;
pub use reg::{File, Reg, RegMap, RegSet};

use crate::ir::{IdVec, define_ids};
use crate::source::Span;

define_ids! {
    TraceId;
}

impl TraceId {
    pub const ENTRY: Self = Self(0);
}

/// A superblock: straight-line code that is entered only at the top, though branches may leave it
/// anywhere.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The instructions, of which the last is a jump, a return or an exit.
    pub code: Vec<Inst>,
    /// The estimated number of times that the trace is entered in one call.
    pub weight: f64,
}

/// How to rematerialise a constant in one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remat {
    Immediate(Expression),
    /// The constant is pinned in this T register for the whole run.
    Pinned(Reg),
}

impl Remat {
    pub fn make(self, to: Reg, span: Span) -> Inst {
        match self {
            Self::Immediate(value) => Inst::new(Opcode::Constant(value), &[to], &[], span),
            Self::Pinned(from) => Inst::copy(to, from, span),
        }
    }
}

/// The code of one function.
#[derive(Clone, Debug, Default)]
pub struct Routine {
    /// The traces, in the order in which they are laid out. Nothing jumps to the first.
    pub traces: IdVec<TraceId, Trace>,
    /// The parameters that arrive in registers.
    pub parameters: Vec<Reg>,
    /// The virtual registers that have no definition, and are rematerialised at each use.
    pub remat: RegMap<Option<Remat>>,
    /// The words that the routine takes from the stack on entry.
    pub frame_words: u32,
    /// The most words that the routine pushes around any one call.
    pub pushed_words: u32,
    virtuals: [u32; 5],
}

impl Routine {
    pub fn new_register(&mut self, file: File) -> Reg {
        let made = &mut self.virtuals[file as usize];
        *made += 1;
        Reg::new(file, Reg::FIRST_VIRTUAL + *made - 1)
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Inst> {
        self.traces.values().flat_map(|trace| &trace.code)
    }

    /// How many branches and jumps lead to each trace.
    pub fn predecessor_counts(&self) -> IdVec<TraceId, u32> {
        let mut predecessor_counts = self.traces.map(|_| 0);
        for trace in self.instructions().filter_map(Inst::successor) {
            predecessor_counts[trace] += 1;
        }
        predecessor_counts
    }

    /// The reachable traces in reverse post-order, with likely successors before unlikely ones.
    pub fn reverse_post_order(&self) -> Vec<TraceId> {
        let ways_out = |trace: TraceId| {
            let mut ways: Vec<_> = self.traces[trace].exits().collect();
            ways.sort_by(|one, other| other.1.total_cmp(&one.1));
            (trace, ways)
        };
        let mut seen = self.traces.map(|_| false);
        let mut path = vec![ways_out(TraceId::ENTRY)];
        let mut order = Vec::new();
        while let Some((trace, ways)) = path.last_mut() {
            match ways.pop() {
                Some((next, _)) if std::mem::replace(&mut seen[next], true) => {}
                Some((next, _)) => path.push(ways_out(next)),
                None => {
                    order.push(*trace);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }
}

impl Trace {
    /// Each instruction, with its estimated frequency in one call.
    pub fn weighted(&self) -> impl Iterator<Item = (&Inst, f64)> {
        self.code.iter().scan(self.weight, |weight, inst| {
            let here = *weight;
            *weight *= inst.fall_through_probability();
            Some((inst, here))
        })
    }

    /// Each edge to another trace, with its estimated frequency.
    pub fn exits(&self) -> impl Iterator<Item = (TraceId, f64)> {
        self.weighted().filter_map(|(inst, weight)| {
            Some((
                inst.successor()?,
                weight * (1.0 - inst.fall_through_probability()),
            ))
        })
    }
}
