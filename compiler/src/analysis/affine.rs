//! Scalar evolution: each register as a sum of multiples of unknowns.
//!
//! The sums serve to compare addresses, so they hold only modulo the width of the index type.

use std::collections::BTreeMap;

use super::{ControlFlow, Liveness, Loop, Loops};
use crate::ir::{
    Address, Base, BinaryOp, BlockId, Function, GlobalId, IdVec, Op, Operand, Reg, SlotId, UnaryOp,
};

/// A value that is not broken down further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unknown {
    Parameter(Reg),
    Global(GlobalId),
    Slot(SlotId),
    /// What a register held when a block was last entered.
    OnEntry(BlockId, Reg),
    /// What the operation at this place last gave a register.
    Result(BlockId, usize, Reg),
}

impl Unknown {
    pub fn varies_in(self, found: &Loop) -> bool {
        matches!(self, Self::OnEntry(block, _) | Self::Result(block, ..) if found.contains(block))
    }
}

/// A constant, plus a multiple of each of some unknowns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Affine {
    pub terms: BTreeMap<Unknown, i64>,
    pub constant: i64,
}

impl From<Unknown> for Affine {
    fn from(unknown: Unknown) -> Self {
        Self {
            terms: BTreeMap::from([(unknown, 1)]),
            constant: 0,
        }
    }
}

impl Affine {
    /// A longer sum is taken for an unknown.
    const MOST_TERMS: usize = 8;

    fn number(constant: i64) -> Self {
        Self {
            constant,
            ..Self::default()
        }
    }

    pub fn as_number(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// `self + factor * other`.
    pub fn plus(mut self, factor: i64, other: &Self) -> Self {
        let add = |sum: &mut i64, term: i64| *sum = sum.wrapping_add(term.wrapping_mul(factor));
        add(&mut self.constant, other.constant);
        for (&unknown, &multiple) in &other.terms {
            add(self.terms.entry(unknown).or_default(), multiple);
        }
        self.terms.retain(|_, multiple| *multiple != 0);
        self
    }
}

/// The value of each live register at one point.
#[derive(Clone, Default)]
pub struct Values(BTreeMap<Reg, Affine>);

impl Values {
    pub fn of(&self, operand: Operand) -> Affine {
        match operand {
            Operand::Reg(reg) => self.0[&reg].clone(),
            Operand::Const(value) => Affine::number(value),
        }
    }

    pub fn address(&self, address: Address) -> Affine {
        let base = match address.base {
            Base::Absolute => Affine::default(),
            Base::Global(global) => Unknown::Global(global).into(),
            Base::Slot(slot) => Unknown::Slot(slot).into(),
        };
        let index = self.of(address.index.map_or(Operand::Const(0), Operand::Reg));
        (base.plus(1, &index)).plus(1, &Affine::number(address.offset.into()))
    }

    /// Moves on past the operation at this place.
    pub fn step(&mut self, op: &Op, (block, index): (BlockId, usize)) {
        let result = (self.result(op)).filter(|sum| sum.terms.len() <= Affine::MOST_TERMS);
        for to in op.definitions() {
            let unknown = || Unknown::Result(block, index, to).into();
            self.0.insert(to, result.clone().unwrap_or_else(unknown));
        }
    }

    fn result(&self, op: &Op) -> Option<Affine> {
        let times = |factor, operand| Affine::default().plus(factor, &self.of(operand));
        Some(match *op {
            Op::Copy { from, .. } => self.of(from),
            Op::AddressOf { address, .. } => self.address(address),
            Op::Unary { op, from, .. } => match op {
                UnaryOp::Convert => self.of(from.into()),
                UnaryOp::Negate => times(-1, from.into()),
                _ => return None,
            },
            Op::Binary {
                op, left, right, ..
            } => match (op, right) {
                (BinaryOp::Add, _) => self.of(left).plus(1, &self.of(right)),
                (BinaryOp::Subtract, _) => self.of(left).plus(-1, &self.of(right)),
                (BinaryOp::Multiply, Operand::Const(factor)) => times(factor, left),
                (BinaryOp::ShiftLeft, Operand::Const(count @ 0..64)) => times(1 << count, left),
                _ => return None,
            },
            _ => return None,
        })
    }
}

/// The values at both ends of each block. No register may be narrower than the index type.
pub struct Evolution {
    pub on_entry: IdVec<BlockId, Values>,
    on_exit: IdVec<BlockId, Option<Values>>,
}

impl Evolution {
    pub fn new(function: &Function, flow: &ControlFlow, loops: &Loops, live: &Liveness) -> Self {
        let mut this = Self {
            on_entry: function.blocks.map(|_| Values::default()),
            on_exit: function.blocks.map(|_| None),
        };
        for &block in &flow.order {
            let headed = loops.innermost(block).filter(|found| found.header == block);
            let body = headed.iter().flat_map(|found| &found.blocks);
            let code = body.flat_map(|&id| &function.blocks[id].instructions);
            let written: Vec<_> = code.flat_map(|inst| inst.op.definitions()).collect();
            let mut from = flow.predecessors[block].clone();
            from.retain(|&from| headed.is_none_or(|found| !found.contains(from)));
            let value = |reg| {
                let known = match block {
                    _ if written.contains(&reg) => None,
                    Function::ENTRY => Some(Unknown::Parameter(reg).into()),
                    _ => this.after_all(&from, reg),
                };
                (reg, known.unwrap_or(Unknown::OnEntry(block, reg).into()))
            };
            let mut values = Values(live.live_in(block).iter().map(value).collect());
            this.on_entry[block] = values.clone();
            for (index, inst) in function.blocks[block].instructions.iter().enumerate() {
                values.step(&inst.op, (block, index));
            }
            this.on_exit[block] = Some(values);
        }
        this
    }

    /// The value that `reg` has at the end of each of these blocks, if that is the same.
    pub fn after_all(&self, blocks: &[BlockId], reg: Reg) -> Option<Affine> {
        let mut values = (blocks.iter()).map(|&block| self.on_exit[block].as_ref()?.0.get(&reg));
        let first = values.next()??;
        (values.all(|value| value == Some(first))).then(|| first.clone())
    }

    /// What is added to `value` from one trip of a loop to the next, if that can be said.
    pub fn step(&self, value: &Affine, found: &Loop) -> Option<Affine> {
        let mut step = Affine::default();
        for (&unknown, &multiple) in &value.terms {
            match unknown {
                Unknown::OnEntry(block, reg) if block == found.header => {
                    let next = self.after_all(&found.latches, reg)?;
                    step = step.plus(multiple, &next.plus(-1, &unknown.into()));
                }
                _ if unknown.varies_in(found) => return None,
                _ => {}
            }
        }
        Some(step)
    }

    /// `value` in the first trip of a loop, which is entered from these blocks.
    pub fn start(&self, value: &Affine, found: &Loop, entries: &[BlockId]) -> Affine {
        let mut start = value.clone();
        for (&unknown, &multiple) in &value.terms {
            if let Unknown::OnEntry(block, reg) = unknown
                && block == found.header
                && let Some(first) = self.after_all(entries, reg)
            {
                start = start.plus(multiple, &first.plus(-1, &unknown.into()));
            }
        }
        start
    }
}
