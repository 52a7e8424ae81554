//! The methods of the integer types that are lowered in place. The rest are in the library.

use super::Lowerer;
use super::arithmetic::Mode;
use super::control::Comparison;
use super::conversion::{Number, constant};
use crate::analysis::Range;
use crate::diagnostic::Result;
use crate::front::constant::Folder;
use crate::front::intrinsic::IntegerMethod;
use crate::front::layout::{Numeric, Words};
use crate::front::tree::{ExprId, Kind};
use crate::front::types::{Integer, Type};
use crate::ir::Operand::Const;
use crate::ir::{BinaryOp, Cause, Condition, Operand, Terminator};

impl Lowerer<'_, '_> {
    /// A shift count or an exponent. A cast to `u32` is left out where it could only keep the number
    /// or make it too large.
    pub(super) fn count(&mut self, id: ExprId) -> Result<Number> {
        if let Ok(count) = Folder::new(self.body).number(id)
            && Range::exactly(count).fits(self.index_type())
        {
            return Ok(self.small_number(Const(count as i64), Range::exactly(count)));
        }
        let (Kind::Cast(operand), Type::Integer(Integer::U32)) =
            (&self.expr(id).kind, &self.expr(id).ty)
        else {
            return self.number(id);
        };
        let mut count = self.count(*operand)?;
        if count.words.len() > 2 {
            count = Number::new(self.convert(count, self.numeric(id)), self.numeric(id));
        } else if count.types[0].bits() > 32 && self.checks.general {
            let low = self.ir.binary(
                BinaryOp::And,
                count.types[0],
                count.words[0],
                Const(u32::MAX.into()),
            );
            count.words = Words::one(low);
        }
        Ok(count)
    }

    /// The low bits of a shift count, as the index type.
    fn low_count(&mut self, id: ExprId) -> Result<Operand> {
        let count = self.count(id)?;
        Ok(self
            .ir
            .convert(count.types[0], self.index_type(), count.words[0]))
    }

    pub(super) fn integer_method(
        &mut self,
        id: ExprId,
        method: IntegerMethod,
        arguments: &[ExprId],
    ) -> Result<Words<Operand>> {
        use IntegerMethod as M;
        let (numeric, value) = (self.numeric(id), self.words(arguments[0])?);
        let wraps = matches!(
            method,
            M::Wrapping(_) | M::WrappingNeg | M::WrappingAbs | M::RotateLeft | M::RotateRight
        );
        let mode = if wraps {
            Mode::Wrapping
        } else {
            Mode::Operator
        };
        if wraps {
            self.require_full_width(numeric, "wrapping methods");
        }
        Ok(match method {
            M::Abs | M::WrappingAbs => self.abs(numeric, value, mode)?,
            M::Signum => {
                let at_most_one =
                    self.extreme(M::Min, numeric, [value, constant(1, numeric.types)]);
                let lowest = constant(numeric.held().low.signum(), numeric.types);
                self.extreme(M::Max, numeric, [at_most_one, lowest])
            }
            M::Min | M::Max => {
                let bound = self.words(arguments[1])?;
                self.extreme(method, numeric, [value, bound])
            }
            M::Clamp => {
                let (low, high) = (self.words(arguments[1])?, self.words(arguments[2])?);
                if self.checks.general {
                    self.insist(
                        Comparison::new(Condition::LessOrEqual, numeric.types, low, high),
                        Cause::ClampBounds,
                    );
                }
                let raised = self.extreme(M::Max, numeric, [value, low]);
                self.extreme(M::Min, numeric, [raised, high])
            }
            M::Pow => self.power(numeric, value, arguments[1])?,
            M::Wrapping(op @ (BinaryOp::ShiftLeft | BinaryOp::ShiftRight)) => {
                let count = self.low_count(arguments[1])?;
                self.wrapping_shift(op, numeric, value, count)?
            }
            M::Wrapping(op) => {
                let right = self.words(arguments[1])?;
                self.arithmetic(op, numeric, [value, right], mode)?
            }
            M::WrappingNeg => self.negated(numeric, value, mode)?,
            M::RotateLeft | M::RotateRight => {
                let count = self.low_count(arguments[1])?;
                self.rotate(method == M::RotateLeft, numeric, value, count)?
            }
            M::CountOnes | M::LeadingZeros | M::TrailingZeros => {
                unreachable!("a bit count is small")
            }
        })
    }

    fn abs(
        &mut self,
        numeric: Numeric,
        value: Words<Operand>,
        mode: Mode,
    ) -> Result<Words<Operand>> {
        let (result, after) = (self.copies(numeric.types, value), self.ir.block());
        self.ir.unless(
            (Condition::Less, numeric.types.top(), value.top(), Const(0)),
            after,
        );
        let negated = self.negated(numeric, value, mode)?;
        self.assign_words(result, negated);
        self.ir.enter(after);
        Ok(result.iter().map(|&word| word.into()).collect())
    }

    /// `min` or `max`.
    pub(super) fn extreme(
        &mut self,
        method: IntegerMethod,
        numeric: Numeric,
        [value, bound]: [Words<Operand>; 2],
    ) -> Words<Operand> {
        let beyond = if method == IntegerMethod::Min {
            Condition::Greater
        } else {
            Condition::Less
        };
        let (result, after) = (self.copies(numeric.types, value), self.ir.block());
        self.branch(Comparison::new(beyond, numeric.types, value, bound), after);
        self.assign_words(result, bound);
        self.ir.enter(after);
        result.iter().map(|&word| word.into()).collect()
    }

    fn power(
        &mut self,
        numeric: Numeric,
        base: Words<Operand>,
        exponent: ExprId,
    ) -> Result<Words<Operand>> {
        let (index, exponent) = (self.index_type(), self.count(exponent)?);
        if self.checks.general {
            let cause = numeric.overflow(BinaryOp::Multiply);
            self.insist_within(exponent, Range::new(0, Range::of(index).high), cause);
        }
        let exponent = self.ir.convert(exponent.types[0], index, exponent.words[0]);
        let result = self.copies(numeric.types, constant(1, numeric.types));
        let (so_far, remaining) = (
            result.iter().map(|&word| word.into()).collect(),
            self.ir.copy(index, exponent),
        );
        let top = self.ir.block();
        self.ir.enter(top);
        let after = self.ir.block();
        self.ir.unless(
            (Condition::NotEqual, index, remaining.into(), Const(0)),
            after,
        );
        let product =
            self.arithmetic(BinaryOp::Multiply, numeric, [so_far, base], Mode::Operator)?;
        self.assign_words(result, product);
        self.ir.update(BinaryOp::Subtract, remaining, Const(1));
        self.ir.terminate(Terminator::Jump(top), after);
        Ok(so_far)
    }
}
