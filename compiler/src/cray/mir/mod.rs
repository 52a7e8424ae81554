//! The machine-level representation: traces of X-MP instructions.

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

/// Straight-line code that is entered only at the top, though branches may leave it anywhere.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The last is a jump, a return or an exit.
    pub code: Vec<Inst>,
    /// How often it is guessed to be entered in one call.
    pub weight: f64,
}

/// How one instruction makes a value that never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fixed {
    Immediate(Expression),
    /// It stays in this T register for the whole run.
    Resident(Reg),
}

impl Fixed {
    pub fn make(self, to: Reg, span: Span) -> Inst {
        match self {
            Self::Immediate(value) => Inst::new(Opcode::Constant(value), &[to], &[], span),
            Self::Resident(from) => Inst::copy(to, from, span),
        }
    }
}

/// The code of one function.
#[derive(Clone, Debug, Default)]
pub struct Routine {
    /// In the order in which they are laid out. Nothing jumps to the first.
    pub traces: IdVec<TraceId, Trace>,
    /// Those that arrive in registers.
    pub parameters: Vec<Reg>,
    /// Virtual registers that no instruction sets: each is made afresh wherever it is needed.
    pub fixed: RegMap<Option<Fixed>>,
    /// What the routine takes from the stack on entry.
    pub frame_words: u32,
    /// The most that it pushes around any one call.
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
    pub fn entrances(&self) -> IdVec<TraceId, u32> {
        let mut entrances = self.traces.map(|_| 0);
        for trace in self.instructions().filter_map(Inst::successor) {
            entrances[trace] += 1;
        }
        entrances
    }

    /// Each trace before those it leads to, loops apart, and likely ways before unlikely ones.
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
    /// Each instruction, and how often it is guessed to run in one call.
    pub fn weighted(&self) -> impl Iterator<Item = (&Inst, f64)> {
        self.code.iter().scan(self.weight, |weight, inst| {
            let here = *weight;
            *weight *= inst.chance_of_going_on();
            Some((inst, here))
        })
    }

    /// Each way to another trace, and how often it is guessed to be taken.
    pub fn exits(&self) -> impl Iterator<Item = (TraceId, f64)> {
        self.weighted().filter_map(|(inst, weight)| {
            Some((
                inst.successor()?,
                weight * (1.0 - inst.chance_of_going_on()),
            ))
        })
    }
}
