//! The value ranges of operands, which decide how cheaply they can be handled.

use std::collections::HashMap;

use crate::analysis::Ranges;
use crate::ir::{FunctionId, IdVec, Op, Program, Reg, Ty};
use crate::source::Span;

/// The least and the most that a word can be, read as signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i32,
    pub high: i32,
}

impl Bounds {
    pub const ANY: Self = Self {
        low: i16::MIN as i32,
        high: i16::MAX as i32,
    };

    pub fn exactly(number: i16) -> Self {
        Self {
            low: number.into(),
            high: number.into(),
        }
    }

    /// Whether the word is not negative, and `factor` times it carries nothing out of 16 bits.
    pub fn fits_times(self, factor: i32) -> bool {
        self.low >= 0 && self.high * factor <= u16::MAX.into()
    }

    /// Whether the top bit is set, if that is always the same.
    pub fn sign(self) -> Option<bool> {
        (self.low >= 0 || self.high < 0).then_some(self.high < 0)
    }
}

/// The bounds of each register that arithmetic or a comparison reads.
///
/// They are filed by source span, not by position, so as to outlast the rewriting of functions for
/// the calling convention, which the analysis of ranges would not understand.
pub struct OperandBounds(IdVec<FunctionId, HashMap<(Span, Reg), Bounds>>);

impl OperandBounds {
    pub fn new(program: &Program) -> Self {
        let ranges = Ranges::new(program);
        let mut all = program.functions.map(|_| HashMap::new());
        for (id, function) in program.functions.iter() {
            for (block_id, block) in function.blocks.iter() {
                let instructions = block.instructions.iter().map(|inst| match inst.op {
                    Op::Binary { .. } | Op::Check(_) => (inst.span, inst.op.uses()),
                    _ => (inst.span, Vec::new()),
                });
                let readers =
                    instructions.chain([(block.terminator_span, block.terminator.uses())]);
                for (position, (span, regs)) in readers.enumerate() {
                    for reg in regs {
                        let range = ranges.at(id, block_id, position).range(reg, Ty::I16);
                        let (low, high) = (range.low as i32, range.high as i32);
                        let known = all[id].entry((span, reg)).or_insert(Bounds { low, high });
                        *known = Bounds {
                            low: low.min(known.low),
                            high: high.max(known.high),
                        };
                    }
                }
            }
        }
        Self(all)
    }

    pub fn of(&self, function: FunctionId, span: Span, reg: Reg) -> Bounds {
        self.0[function]
            .get(&(span, reg))
            .copied()
            .unwrap_or(Bounds::ANY)
    }
}
