//! Small numbers of wide types, which are worked out in the index type.
//!
//! A bit count is a `u32`, and the counter of `0..8` is an `i32`. Neither needs two words on the
//! Nova, or an S register on the Cray. An expression is small if its own form bounds it.

use super::Lowerer;
use super::place::Place;
use crate::analysis::Range;
use crate::diagnostic::Result;
use crate::front::constant::Folder;
use crate::front::intrinsic::{IntegerMethod, Operation};
use crate::front::layout::Fit;
use crate::front::tree::{ExprId, Kind};
use crate::front::types::Type;
use crate::ir::BinaryOp::{
    self, Add, And, Divide, Multiply, Or, Remainder, ShiftRight, Subtract, Xor,
};
use crate::ir::Operand::{self, Const};
use crate::ir::{Cause, Condition, Ty};

impl Lowerer<'_, '_> {
    /// The range of an expression, if it has a wide type but is small.
    pub(super) fn small_range(&mut self, id: ExprId) -> Option<Range> {
        let (numeric, index) = (self.numeric(id), self.index_type());
        let is_wide = match numeric.fit {
            Fit::Exact => numeric.integer.is_size(),
            _ => numeric.types.len() > 1 || numeric.types[0].bits() > index.bits(),
        };
        if !is_wide || !matches!(self.expr(id).ty, Type::Integer(_)) {
            return None;
        }
        if let Some(&known) = self.small_ranges.get(&id) {
            return known;
        }
        let range = self
            .bound(id)
            .filter(|&it| it.fits(index) && numeric.held().contains(it));
        self.small_ranges.insert(id, range);
        range
    }

    fn bound(&mut self, id: ExprId) -> Option<Range> {
        if let Ok(number) = Folder::new(self.body).number(id) {
            return Some(Range::exactly(number));
        }
        match self.expr(id).kind {
            Kind::Local(local) => match self.variables.get(&local)? {
                Place::Small(_, range) => Some(*range),
                _ => None,
            },
            Kind::Cast(operand) => Some(
                self.small_range(operand)
                    .unwrap_or(self.numeric(operand).held()),
            ),
            Kind::Builtin(Operation::Length, _) => {
                Some(Range::new(0, Range::of(self.index_type()).high))
            }
            Kind::Builtin(Operation::Integer(method), ref arguments) => match method {
                IntegerMethod::CountOnes
                | IntegerMethod::LeadingZeros
                | IntegerMethod::TrailingZeros => Some(Range::new(
                    0,
                    self.numeric(arguments[0]).integer.bits.into(),
                )),
                IntegerMethod::Min | IntegerMethod::Max => Some(
                    self.small_range(arguments[0])?
                        .hull(self.small_range(arguments[1])?),
                ),
                _ => None,
            },
            Kind::Binary(op, left, right) => {
                let is_signed = self.numeric(id).integer.is_signed;
                let range = bound(op, self.small_range(left)?, self.small_range(right)?)?;
                // An unsigned difference is checked not to be negative.
                let is_clamped = op == Subtract
                    && !is_signed
                    && range.high >= 0
                    && (self.checks.overflow || !self.checks.general);
                Some(if is_clamped {
                    Range::new(range.low.max(0), range.high)
                } else {
                    range
                })
            }
            _ => None,
        }
    }

    /// Evaluates an expression that has a [`Self::small_range`].
    pub(super) fn small(&mut self, id: ExprId) -> Result<Operand> {
        let ty = self.index_type();
        if let Ok(number) = Folder::new(self.body).number(id) {
            return Ok(Const(number as i64));
        }
        self.at(id, |this| match this.expr(id).kind {
            Kind::Local(local) if let Place::Small(operand, _) = this.variable(local)? => {
                Ok(operand)
            }
            Kind::Cast(operand) => this.index(operand),
            Kind::Builtin(Operation::Length, ref arguments) => {
                Ok(this.length(arguments[0])?.words[0])
            }
            Kind::Builtin(Operation::Integer(method), ref arguments) => match arguments[..] {
                [value, bound] => {
                    let operands = [this.number(value)?.words, this.number(bound)?.words];
                    Ok(this.extreme(method, this.widths().index(), operands)[0])
                }
                _ => this.bit_count(method, arguments[0]),
            },
            Kind::Binary(op, left, right) => {
                let (left, right) = (this.small(left)?, this.small(right)?);
                let result = this.ir.binary(op, ty, left, right);
                if op == Subtract && this.checks.overflow && !this.numeric(id).integer.is_signed {
                    let trap = this.trap(Cause::Overflow(Ty::U64, op));
                    this.ir
                        .check((Condition::GreaterOrEqual, ty, result, Const(0)), trap);
                }
                Ok(result)
            }
            _ => unreachable!("nothing else is small"),
        })
    }
}

/// The range of an operation's results, if it cannot fail in any other way than by overflow.
fn bound(op: BinaryOp, left: Range, right: Range) -> Option<Range> {
    let are_natural = left.low >= 0 && right.low >= 0;
    Some(match op {
        Add => left.plus(right),
        Subtract => left.minus(right),
        Multiply if are_natural => Range::new(left.low * right.low, left.high * right.high),
        Divide if are_natural && right.low > 0 => Range::new(0, left.high / right.low),
        Remainder if are_natural && right.low > 0 => Range::new(0, right.high - 1),
        ShiftRight if are_natural && right.high < 16 => Range::new(0, left.high >> right.low),
        And if are_natural => Range::new(0, left.high.min(right.high)),
        Or | Xor if are_natural => Range::new(0, left.high + right.high),
        _ => return None,
    })
}
