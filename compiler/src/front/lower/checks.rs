//! The run-time checks of scalar code: indices, arithmetic, shifts and assertions.

use super::Lowerer;
use crate::diagnostic::Result;
use crate::front::tree::{ExprId, Kind};
use crate::front::types::Type;
use crate::ir::BinaryOp::{self, Add, And, Divide, Multiply, Remainder, ShiftLeft, Subtract};
use crate::ir::Condition::{Equal, GreaterOrEqual, Less, NotEqual};
use crate::ir::Operand::{self, Const};
use crate::ir::{Cause, Op, Terminator, Test, Trap, Ty, UnaryOp};

impl Lowerer<'_, '_> {
    pub(super) fn trap(&self, cause: Cause) -> Trap {
        let place = Some(self.ir.span);
        Trap { cause, place }
    }

    /// Traps unless the test holds, if the program is checked.
    pub(super) fn check(&mut self, test: Test, cause: Cause) {
        if self.checks.general {
            self.ir.check(test, self.trap(cause));
        }
    }

    /// Marks all that `write` emits as part of a check.
    pub(super) fn as_check<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.ir.is_in_check, true);
        let result = write(self);
        self.ir.is_in_check = outer;
        result
    }

    /// Checks that `value` is from 0 up to `end`. The two halves can be proved apart.
    pub(super) fn check_below(&mut self, ty: Ty, value: Operand, end: i64, cause: Cause) {
        if ty.is_signed() {
            self.check((GreaterOrEqual, ty, value, Const(0)), cause);
        }
        if ty.wrap(end) == end {
            self.check((Less, ty, value, Const(end)), cause);
        }
    }

    /// The length of a table, or of the table that a reference leads to.
    pub(super) fn length_of(&self, table: ExprId) -> u32 {
        let mut ty = &self.expr(table).ty;
        loop {
            match ty {
                Type::Table(_, length) => return *length,
                Type::Reference { to, .. } => ty = to,
                _ => unreachable!("checked to be a table"),
            }
        }
    }

    pub(super) fn check_index(&mut self, table: ExprId, index: Operand) {
        let length = self.length_of(table);
        let cause = Cause::Index { length };
        self.check_below(self.index_type(), index, length.into(), cause);
    }

    /// An operation that wraps if it overflows, but cannot divide by zero.
    pub(super) fn wrapping(
        &mut self,
        op: BinaryOp,
        ty: Ty,
        left: Operand,
        right: Operand,
    ) -> Operand {
        self.check_divisor(op, ty, right);
        self.ir.binary(op, ty, left, right)
    }

    fn check_divisor(&mut self, op: BinaryOp, ty: Ty, divisor: Operand) {
        if matches!(op, Divide | Remainder) {
            self.check((NotEqual, ty, divisor, Const(0)), Cause::DivisionByZero);
        }
    }

    /// An operation as Rust's operator has it.
    pub(super) fn arithmetic(
        &mut self,
        op: BinaryOp,
        ty: Ty,
        left: Operand,
        right: Operand,
    ) -> Operand {
        let can_overflow = match op {
            Add | Subtract | Multiply => true,
            Divide => ty.is_signed(),
            // A short `i32`'s minimum is not Rust's, so Rust gives its remainder.
            Remainder => ty.is_signed() && !ty.is_short_i32(),
            _ => false,
        };
        if self.checks.overflow && can_overflow {
            self.check_divisor(op, ty, right);
            let trap = self.trap(Cause::Overflow(ty, op));
            let checked = |to| Op::Checked {
                op,
                to,
                left,
                right,
                trap,
            };
            return self.ir.define(ty, checked).into();
        }
        if self.checks.overflow && op == ShiftLeft && ty.is_short_i32() {
            self.as_check(|this| {
                let wide = this.ir.convert(ty, Ty::I64, left);
                let shifted = this.ir.binary(op, Ty::I64, wide, right);
                this.check_truncation(shifted);
            });
        }
        self.wrapping(op, ty, left, right)
    }

    /// Checks a `u32` subtraction. A `u32` is held in the index type, where going below zero does
    /// not overflow.
    pub(super) fn check_count_difference(&mut self, difference: Operand) {
        if self.checks.overflow {
            let test = (GreaterOrEqual, self.index_type(), difference, Const(0));
            let cause = Cause::Overflow(Ty::U64, Subtract);
            self.ir.check(test, self.trap(cause));
        }
    }

    pub(super) fn checked_negation(&mut self, ty: Ty, value: Operand) -> Operand {
        if self.checks.overflow {
            let lowest = Const(-1 << (ty.bits() - 1));
            let trap = self.trap(Cause::Overflow(ty, Subtract));
            self.ir.check((NotEqual, ty, value, lowest), trap);
        }
        self.ir.unary(UnaryOp::Negate, ty, ty, value)
    }

    pub(super) fn checked_cast(&mut self, from: Ty, to: Ty, value: Operand) -> Operand {
        if self.checks.overflow && to.is_short_i32() && from != to {
            self.as_check(|this| {
                let signed = this.ir.convert(from, Ty::I64, value);
                this.check_truncation(signed);
            });
        }
        self.ir.convert(from, to, value)
    }

    /// Checks that an `i32` fits an A register. A cast or a shift may drop the top 32 bits, but no
    /// others.
    fn check_truncation(&mut self, value: Operand) {
        let ty = self.index_type();
        let biased = self.ir.binary(Add, Ty::I64, value, Const(ty.sign_bit()));
        let biased = self.ir.convert(Ty::I64, Ty::U64, biased);
        let raised = (self.ir).binary(
            BinaryOp::ShiftRight,
            Ty::U64,
            biased,
            Const(ty.bits().into()),
        );
        let excess = self
            .ir
            .binary(And, Ty::U64, raised, Const((u32::MAX >> ty.bits()).into()));
        let trap = self.trap(Cause::Truncation(ty));
        self.ir.check((Equal, Ty::U64, excess, Const(0)), trap);
    }

    /// Traps unless a condition is `wanted`.
    pub(super) fn assert(&mut self, condition: ExprId, wanted: bool, cause: Cause) -> Result<()> {
        match (&self.expr(condition).kind, wanted) {
            (Kind::Not(operand), _) => self.assert(*operand, !wanted, cause),
            (Kind::And(left, right), true) | (Kind::Or(left, right), false) => {
                self.assert(*left, wanted, cause)?;
                self.assert(*right, wanted, cause)
            }
            _ => {
                let test = self.as_check(|this| this.comparison(condition, wanted))?;
                self.ir.check(test, self.trap(cause));
                Ok(())
            }
        }
    }

    /// Traps whenever it is reached.
    pub(super) fn panic(&mut self, cause: Cause) {
        let never = (NotEqual, self.index_type(), Const(0), Const(0));
        self.ir.check(never, self.trap(cause));
        self.ir.leave(Terminator::Unreachable);
    }
}
