//! Constant folding, identities and strength reduction.
//!
//! Constants end up on the right, and subtracting one becomes adding its negative.

use super::{Expr, Numbering};
use crate::ir::BinaryOp::{
    self, Add, And, Divide, Multiply, Or, Remainder, ShiftLeft, ShiftRight, Subtract, Xor,
};
use crate::ir::Operand::{self, Const};
use crate::ir::UnaryOp::{self, Convert, Negate, Not};
use crate::ir::{Reg, Ty};

impl Numbering<'_> {
    pub(super) fn convert(&mut self, to: Ty, operand: Operand) -> Operand {
        let from = operand.reg().map_or(to, |reg| self.types[reg]);
        self.unary(Convert, from, to, operand)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, from: Ty, to: Ty, operand: Operand) -> Operand {
        let reg = match operand {
            Const(value) => return Const(to.wrap(op.apply(from, value))),
            Operand::Reg(_) if op == Convert && from == to => return operand,
            Operand::Reg(reg) => reg,
        };
        match (op, self.expr(operand)) {
            (Negate | Not, Some(Expr::Unary(inner, source))) if inner == op => source.into(),
            (Negate, Some(Expr::Binary(Subtract, left, right)))
                if self.sole_expr(operand).is_some() =>
            {
                self.binary(Subtract, to, right, left)
            }
            (Convert, Some(Expr::Unary(Convert, source))) if from.bits() >= to.bits() => {
                self.convert(to, source.into())
            }
            _ => self.compute(Expr::Unary(op, reg), to),
        }
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        ty: Ty,
        left: Operand,
        right: Operand,
    ) -> Operand {
        let simpler = match (left, right) {
            (Const(left), Const(right)) => {
                op.apply(ty, left, right).map(|value| Const(ty.wrap(value)))
            }
            (Const(_), _) if op.is_commutative() => Some(self.binary(op, ty, right, left)),
            (Const(value), Operand::Reg(_)) => self.with_constant_left(op, ty, value, right),
            (Operand::Reg(_), Const(value)) => self.with_constant_right(op, ty, left, value),
            (Operand::Reg(left), Operand::Reg(right)) => self.with_registers(op, ty, left, right),
        };
        simpler.unwrap_or_else(|| {
            let is_commuted =
                op.is_commutative() && self.is_computed(Expr::Binary(op, right, left), ty);
            let (left, right) = if is_commuted {
                (right, left)
            } else {
                (left, right)
            };
            self.compute(Expr::Binary(op, left, right), ty)
        })
    }

    fn is_computed(&self, expr: Expr, ty: Ty) -> bool {
        self.computed.contains_key(&(expr, ty))
    }

    fn with_constant_left(
        &mut self,
        op: BinaryOp,
        ty: Ty,
        value: i64,
        right: Operand,
    ) -> Option<Operand> {
        Some(match (op, value, self.sole_expr(right)) {
            (ShiftLeft | ShiftRight, 0, _) => Const(0),
            (Subtract, _, Some(Expr::Binary(Add, inner, Const(added)))) => self.binary(
                Subtract,
                ty,
                Const(ty.wrap(value.wrapping_sub(added))),
                inner,
            ),
            (Subtract, 0, _) => self.unary(Negate, ty, ty, right),
            _ => return None,
        })
    }

    fn with_constant_right(
        &mut self,
        op: BinaryOp,
        ty: Ty,
        left: Operand,
        value: i64,
    ) -> Option<Operand> {
        let is_all_ones = value == ty.wrap(-1);
        let power = (value as u64).is_power_of_two() && ty.number(value) > 0;
        let exponent = Const(value.trailing_zeros().into());
        Some(match op {
            Add | Or | Xor | ShiftLeft | ShiftRight if value == 0 => left,
            Multiply | Divide if value == 1 => left,
            Multiply | And if value == 0 => Const(0),
            Remainder if value == 1 => Const(0),
            And if is_all_ones => left,
            Or if is_all_ones => Const(value),
            Xor if is_all_ones => self.unary(Not, ty, ty, left),
            Multiply if is_all_ones => self.unary(Negate, ty, ty, left),
            Subtract => self.binary(Add, ty, left, Const(ty.wrap(value.wrapping_neg()))),
            Multiply if power => self.binary(ShiftLeft, ty, left, exponent),
            Divide if power && !ty.is_signed() => self.binary(ShiftRight, ty, left, exponent),
            Remainder if power && !ty.is_signed() => self.binary(And, ty, left, Const(value - 1)),
            _ => return self.combine_constants(op, ty, left, value),
        })
    }

    /// Merges a constant with one that went into the other operand.
    fn combine_constants(
        &mut self,
        op: BinaryOp,
        ty: Ty,
        left: Operand,
        outer: i64,
    ) -> Option<Operand> {
        let is_count = |count: i64| (0..ty.bits().into()).contains(&count);
        Some(match (op, self.expr(left)?) {
            (Add, Expr::Address(address)) => self.pointer_plus(address, Const(outer))?,
            (Add, Expr::Binary(Subtract, Const(inner), right)) => self.binary(
                Subtract,
                ty,
                Const(ty.wrap(inner.wrapping_add(outer))),
                right,
            ),
            (Add | Multiply | And | Or | Xor, Expr::Binary(first, source, Const(inner)))
                if first == op =>
            {
                self.binary(op, ty, source, Const(ty.wrap(op.apply(ty, inner, outer)?)))
            }
            (ShiftLeft | ShiftRight, Expr::Binary(first, source, Const(inner)))
                if first == op && is_count(inner) && is_count(outer) && is_count(inner + outer) =>
            {
                self.binary(op, ty, source, Const(inner + outer))
            }
            (ShiftLeft, Expr::Binary(ShiftRight, source, Const(inner)))
                if inner == outer && is_count(outer) =>
            {
                self.binary(And, ty, source, Const(ty.wrap(-1 << outer)))
            }
            (ShiftLeft, Expr::Binary(Multiply, source, Const(inner)))
                if is_count(outer) && self.sole_expr(left).is_some() =>
            {
                self.binary(Multiply, ty, source, Const(ty.wrap(inner << outer)))
            }
            _ => return None,
        })
    }

    fn with_registers(&mut self, op: BinaryOp, ty: Ty, left: Reg, right: Reg) -> Option<Operand> {
        let (left, right) = (Operand::Reg(left), Operand::Reg(right));
        Some(match (op, self.expr(left), self.expr(right)) {
            (Subtract | Xor, ..) if left == right => Const(0),
            (And | Or, ..) if left == right => left,
            (Add, Some(Expr::Address(address)), _) => self.pointer_plus(address, right)?,
            (Add, _, Some(Expr::Address(address))) => self.pointer_plus(address, left)?,
            (Add, _, Some(Expr::Unary(Negate, source))) => {
                self.binary(Subtract, ty, left, source.into())
            }
            (Add, Some(Expr::Unary(Negate, source)), _) => {
                self.binary(Subtract, ty, right, source.into())
            }
            (Subtract, _, Some(Expr::Unary(Negate, source))) => {
                self.binary(Add, ty, left, source.into())
            }
            (Subtract, Some(Expr::Binary(Add, one, other)), _) if one == right => other,
            (Subtract, Some(Expr::Binary(Add, one, other)), _) if other == right => one,
            (Add | Subtract, ..) => return self.gather_constants(op, ty, left, right),
            _ => return None,
        })
    }

    /// `(a + 1) + (b + 2)` is `(a + b) + 3`. Even one constant is moved out, to meet another later.
    fn gather_constants(
        &mut self,
        op: BinaryOp,
        ty: Ty,
        left: Operand,
        right: Operand,
    ) -> Option<Operand> {
        let parts = |operand| match self.sole_expr(operand) {
            Some(Expr::Binary(Add, rest, Const(constant))) => (rest, constant),
            _ => (operand, 0),
        };
        let ((left, one), (right, other)) = (parts(left), parts(right));
        if (one, other) == (0, 0) || !self.context.stage.folds_indices() {
            return None;
        }
        let variable = self.binary(op, ty, left, right);
        Some(self.binary(Add, ty, variable, Const(ty.wrap(op.apply(ty, one, other)?))))
    }
}
