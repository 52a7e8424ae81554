//! Casts, unary operators, and the methods of the integer types.

use super::Lowerer;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::constant;
use crate::front::tree::{ExprId, IntegerMethod, Kind};
use crate::front::types::{Integer, Type};
use crate::ir::Operand::Const;
use crate::ir::{BinaryOp, Cause, Condition, Operand, Terminator, Ty, UnaryOp};

impl Lowerer<'_, '_> {
    pub(super) fn negate(&mut self, operand: ExprId) -> Result<Operand> {
        if let Type::Integer(
            unsigned @ Integer {
                is_signed: false, ..
            },
        ) = self.expr(operand).ty
        {
            let message = format!("a `{unsigned}` cannot be negated");
            return Err(Diagnostic::new(self.ir.span, message).help("use `wrapping_neg()`"));
        }
        let (ty, value) = (self.ty(operand)?, self.scalar(operand)?);
        Ok(self.checked_negation(ty, value))
    }

    pub(super) fn not(&mut self, operand: ExprId) -> Result<Operand> {
        self.check_can_grow(operand)?;
        let (ty, value) = (self.ty(operand)?, self.scalar(operand)?);
        Ok(match self.expr(operand).ty {
            Type::Bool => self.ir.binary(BinaryOp::Subtract, ty, Const(1), value),
            _ => self.ir.unary(UnaryOp::Not, ty, ty, value),
        })
    }

    pub(super) fn cast(&mut self, operand: ExprId, to: &Type) -> Result<Operand> {
        let Type::Integer(to) = to else {
            unreachable!("checked to be an integer")
        };
        let to = to.on(self.target, self.ir.span)?;
        let (from, value) = (self.ty(operand)?, self.scalar(operand)?);
        Ok(self.checked_cast(from, to, value))
    }

    /// A shift count or an exponent, in its own type. Here alone `as u32` is allowed.
    fn wide_count(&mut self, id: ExprId) -> Result<(Ty, Operand)> {
        let (expr, index) = (self.expr(id), self.index_type());
        if let Ok(count) = constant::scalar(self.body, id) {
            return Ok((
                index,
                Const(constant::machine_word(count, index, expr.span)?),
            ));
        }
        match expr.kind {
            Kind::Cast(operand) if expr.ty == Type::Integer(Integer::U32) => {
                let (ty, mut count) = self.wide_count(operand)?;
                if ty.bits() > 32 && self.checks.general {
                    count = self
                        .ir
                        .binary(BinaryOp::And, ty, count, Const(u32::MAX.into()));
                }
                Ok((ty, count))
            }
            _ => Ok((self.ty(id)?, self.scalar(id)?)),
        }
    }

    /// A shift count as the index type, for a method that takes only its low bits.
    fn count(&mut self, id: ExprId) -> Result<Operand> {
        let (ty, count) = self.wide_count(id)?;
        Ok(self.ir.convert(ty, self.index_type(), count))
    }

    /// The count of `<<` or `>>`, which must be below the width of Rust's type.
    pub(super) fn shift_count(&mut self, shifted: ExprId, id: ExprId) -> Result<Operand> {
        let width = match self.expr(shifted).ty {
            Type::Integer(integer) => integer.bits,
            _ => Ty::Vector.bits(),
        };
        let (ty, count) = self.wide_count(id)?;
        self.check_below(ty, count, width.into(), Cause::ShiftCount { width });
        Ok(self.ir.convert(ty, self.index_type(), count))
    }

    /// Refuses arithmetic that could make a `u32` large, since it is held in the narrower index
    /// type.
    pub(super) fn check_can_grow(&self, operand: ExprId) -> Result<()> {
        match self.expr(operand).ty {
            Type::Integer(Integer::U32) => Integer::U32.on(self.target, self.ir.span).map(drop),
            _ => Ok(()),
        }
    }

    pub(super) fn integer_method(
        &mut self,
        method: IntegerMethod,
        arguments: &[ExprId],
    ) -> Result<Operand> {
        use IntegerMethod as M;
        let (ty, value) = (self.ty(arguments[0])?, self.scalar(arguments[0])?);
        if !matches!(method, M::Min | M::Max | M::Clamp) {
            self.check_can_grow(arguments[0])?;
        }
        let wraps = matches!(
            method,
            M::Wrapping(_) | M::WrappingNeg | M::WrappingAbs | M::RotateLeft | M::RotateRight
        );
        if wraps && ty.is_short_i32() {
            let rewrite = format!(
                "an `i32` has only {} bits on the Cray; use `i64` or `u64`",
                ty.bits()
            );
            return Err(Diagnostic::outside_subset(
                self.ir.span,
                "wrapping methods of `i32`",
                rewrite,
            ));
        }
        Ok(match method {
            M::Abs | M::WrappingAbs => self.abs(ty, value, wraps),
            M::Signum => {
                let at_most_one = self.limit(Condition::Greater, ty, value, Const(1));
                self.limit(Condition::Less, ty, at_most_one, Const(-1))
            }
            M::Min | M::Max => {
                let beyond = if method == M::Min {
                    Condition::Greater
                } else {
                    Condition::Less
                };
                let bound = self.scalar(arguments[1])?;
                self.limit(beyond, ty, value, bound)
            }
            M::Clamp => {
                let (low, high) = (self.scalar(arguments[1])?, self.scalar(arguments[2])?);
                self.check((Condition::LessOrEqual, ty, low, high), Cause::ClampBounds);
                let raised = self.limit(Condition::Less, ty, value, low);
                self.limit(Condition::Greater, ty, raised, high)
            }
            M::Pow => {
                let (from, exponent) = self.wide_count(arguments[1])?;
                let exponent = self.checked_cast(from, self.index_type(), exponent);
                self.power(ty, value, exponent)
            }
            M::Wrapping(op @ (BinaryOp::ShiftLeft | BinaryOp::ShiftRight)) => {
                let count = self.count(arguments[1])?;
                self.wrapping_shift(op, ty, value, count)
            }
            M::Wrapping(op) => {
                let right = self.scalar(arguments[1])?;
                self.wrapping(op, ty, value, right)
            }
            M::WrappingNeg => self.ir.unary(UnaryOp::Negate, ty, ty, value),
            M::RotateLeft | M::RotateRight => {
                let count = self.count(arguments[1])?;
                self.rotate(method == M::RotateLeft, ty, value, count)
            }
            M::CountOnes => self.count_bits(UnaryOp::CountOnes, ty, value),
            M::LeadingZeros => self.count_bits(UnaryOp::LeadingZeros, ty, value),
            M::TrailingZeros => self.trailing_zeros(ty, value),
        })
    }

    fn abs(&mut self, ty: Ty, value: Operand, wraps: bool) -> Operand {
        let result = self.ir.copy(ty, value);
        let after = self.ir.block();
        self.ir
            .unless((Condition::Less, ty, value, Const(0)), after);
        let negated = match wraps {
            true => self.ir.unary(UnaryOp::Negate, ty, ty, value),
            false => self.checked_negation(ty, value),
        };
        self.ir.assign(result, negated);
        self.ir.enter(after);
        result.into()
    }

    /// `value`, or `bound` if it is `beyond` that.
    fn limit(&mut self, beyond: Condition, ty: Ty, value: Operand, bound: Operand) -> Operand {
        let result = self.ir.copy(ty, value);
        self.ir
            .when((beyond, ty, value, bound), |ir| ir.assign(result, bound));
        result.into()
    }

    fn power(&mut self, ty: Ty, base: Operand, exponent: Operand) -> Operand {
        let index = self.index_type();
        let (result, remaining) = (self.ir.copy(ty, Const(1)), self.ir.copy(index, exponent));
        let top = self.ir.block();
        self.ir.enter(top);
        let after = self.ir.block();
        self.ir.unless(
            (Condition::NotEqual, index, remaining.into(), Const(0)),
            after,
        );
        let product = self.arithmetic(BinaryOp::Multiply, ty, result.into(), base);
        self.ir.assign(result, product);
        self.ir.update(BinaryOp::Subtract, remaining, Const(1));
        self.ir.terminate(Terminator::Jump(top), after);
        result.into()
    }

    fn wrapping_shift(&mut self, op: BinaryOp, ty: Ty, value: Operand, count: Operand) -> Operand {
        let count = self.ir.binary(
            BinaryOp::And,
            self.index_type(),
            count,
            Const(i64::from(ty.bits()) - 1),
        );
        self.ir.binary(op, ty, value, count)
    }

    fn rotate(&mut self, is_left: bool, ty: Ty, value: Operand, count: Operand) -> Operand {
        let (unsigned, index) = (
            if ty.bits() == 16 { Ty::U16 } else { Ty::U64 },
            self.index_type(),
        );
        let bits = self.ir.convert(ty, unsigned, value);
        let opposite = self.ir.unary(UnaryOp::Negate, index, index, count);
        let (left, right) = if is_left {
            (count, opposite)
        } else {
            (opposite, count)
        };
        let high = self.wrapping_shift(BinaryOp::ShiftLeft, unsigned, bits, left);
        let low = self.wrapping_shift(BinaryOp::ShiftRight, unsigned, bits, right);
        let rotated = self.ir.binary(BinaryOp::Or, unsigned, high, low);
        self.ir.convert(unsigned, ty, rotated)
    }

    fn count_bits(&mut self, op: UnaryOp, ty: Ty, value: Operand) -> Operand {
        let index = self.index_type();
        if !ty.is_a() {
            return self.ir.unary(op, ty, index, value);
        }
        // Rust counts 32 bits. They go to the top of a word, over a one that ends the zeros.
        let wide = self.ir.convert(ty, Ty::U64, value);
        let mut top = self
            .ir
            .binary(BinaryOp::ShiftLeft, Ty::U64, wide, Const(32));
        if op == UnaryOp::LeadingZeros {
            top = self.ir.binary(BinaryOp::Or, Ty::U64, top, Const(1 << 31));
        }
        self.ir.unary(op, Ty::U64, index, top)
    }

    /// Neither machine counts from the bottom, so count the ones of `!x & (x - 1)`.
    fn trailing_zeros(&mut self, ty: Ty, value: Operand) -> Operand {
        let wide = if ty.is_a() { Ty::I64 } else { ty };
        let mut value = self.ir.convert(ty, wide, value);
        if ty.is_a() {
            value = self.ir.binary(BinaryOp::Or, wide, value, Const(1 << 32));
        }
        let inverse = self.ir.unary(UnaryOp::Not, wide, wide, value);
        let lowered = self.ir.binary(BinaryOp::Subtract, wide, value, Const(1));
        let below = self.ir.binary(BinaryOp::And, wide, inverse, lowered);
        self.count_bits(UnaryOp::CountOnes, wide, below)
    }
}
