//! The operators, on integers that are held in each of the ways that `Fit` lists.

use super::Lowerer;
use super::control::Comparison;
use super::conversion::{Number, constant};
use crate::analysis::Range;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::layout::{Fit, Numeric, Words};
use crate::front::tree::ExprId;
use crate::front::types::Type;
use crate::ir::BinaryOp::{
    self, Add, And, Divide, Multiply, Remainder, ShiftLeft, ShiftRight, Subtract,
};
use crate::ir::Condition::{Equal, GreaterOrEqual, Less, NotEqual};
use crate::ir::Operand::{self, Const};
use crate::ir::{Cause, Op, Ty, UnaryOp};

/// What an operation does with a result that its type cannot hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// As Rust's operator: it is a fault if overflow is checked.
    Operator,
    Wrapping,
}

impl Lowerer<'_, '_> {
    /// One operation. The right operand of a shift is a sound count, in the index type.
    pub(super) fn arithmetic(
        &mut self,
        op: BinaryOp,
        numeric: Numeric,
        [left, right]: [Words<Operand>; 2],
        mode: Mode,
    ) -> Result<Words<Operand>> {
        let is_checked = self.checks.overflow && mode == Mode::Operator;
        if matches!(op, Divide | Remainder) {
            self.check_divisor(numeric.types, right);
        }
        // Only the type says that these registers are never negative.
        let is_natural = !numeric.integer.is_signed && numeric.fit != Fit::Exact;
        if let (Divide | Remainder, true, Some(power)) = (op, is_natural, power_of_two(right)) {
            let (op, right) = match op {
                Divide => (ShiftRight, Words::one(Const(power.into()))),
                _ => (And, constant((1 << power) - 1, numeric.types)),
            };
            return self.arithmetic(op, numeric, [left, right], mode);
        }
        let operands = [left[0], right[0]];
        Ok(Words::one(match numeric.fit {
            Fit::Multiword => return self.multiword(op, numeric, [left, right], is_checked),
            Fit::Padded => self.padded(op, numeric, operands, is_checked),
            Fit::Short if numeric.integer.is_size() => {
                self.short_size(op, numeric, operands, is_checked)
            }
            Fit::Exact | Fit::Short => self.native(op, numeric, operands, is_checked),
        }))
    }

    /// An operation on a type that is the register's own.
    fn native(
        &mut self,
        op: BinaryOp,
        numeric: Numeric,
        [left, right]: [Operand; 2],
        is_checked: bool,
    ) -> Operand {
        let ty = numeric.types[0];
        let can_overflow = match op {
            Add | Subtract | Multiply => true,
            Divide => numeric.integer.is_signed,
            // A short type's minimum is not Rust's, so Rust gives its remainder.
            Remainder => numeric.integer.is_signed && numeric.fit == Fit::Exact,
            _ => false,
        };
        if is_checked && can_overflow {
            return self.checked(op, numeric, [left, right]);
        }
        if is_checked && op == ShiftLeft && numeric.fit == Fit::Short {
            self.as_check(|this| {
                let wide = this.ir.convert(ty, Ty::I64, left);
                let shifted = this.ir.binary(op, Ty::I64, wide, right);
                this.check_truncation(shifted);
            });
        }
        self.ir.binary(op, ty, left, right)
    }

    /// An operation that traps if its result does not fit the register.
    fn checked(&mut self, op: BinaryOp, numeric: Numeric, [left, right]: [Operand; 2]) -> Operand {
        let trap = self.trap(numeric.overflow(op));
        let checked = |to| Op::Checked {
            op,
            to,
            left,
            right,
            trap,
        };
        self.ir.define(numeric.types[0], checked).into()
    }

    fn padded(
        &mut self,
        op: BinaryOp,
        numeric: Numeric,
        [left, right]: [Operand; 2],
        is_checked: bool,
    ) -> Operand {
        let (ty, held) = (numeric.types[0], numeric.held());
        if is_checked && op == Remainder && held.low < 0 {
            let trap = self.trap(numeric.overflow(op));
            let test = (NotEqual, ty, left, Const(held.low as i64));
            self.as_check(|this| {
                this.ir
                    .when((Equal, ty, right, Const(-1)), |ir| ir.check(test, trap));
            });
        }
        let range = match op {
            Add => held.plus(held),
            Subtract => held.minus(held),
            Divide => Range::new(held.low, held.high.max(-held.low)),
            Multiply => Range::new(held.low * held.high, held.high.max(-held.low).pow(2)),
            ShiftLeft => Range::of(ty),
            _ => held,
        };
        let result = match is_checked && !range.fits(ty) {
            true => self.checked(op, numeric, [left, right]),
            false => self.ir.binary(op, ty, left, right),
        };
        if held.contains(range) {
            result
        } else if is_checked && op != ShiftLeft {
            let number = Number::new(Words::one(result), numeric);
            self.insist_within(Number { range, ..number }, held, numeric.overflow(op));
            result
        } else {
            self.wrapped(result, numeric)
        }
    }

    /// An operation on a `usize` or an `isize` in one address register.
    fn short_size(
        &mut self,
        op: BinaryOp,
        numeric: Numeric,
        [left, right]: [Operand; 2],
        is_checked: bool,
    ) -> Operand {
        let (ty, index) = (numeric.types[0], self.index_type());
        let has_spare_sign = ty.is_signed() && !numeric.integer.is_signed;
        let is_within = (Less, index, right, Const(ty.bits().into()));
        let check = |this: &mut Self, test| this.ir.check(test, this.trap(numeric.overflow(op)));
        match op {
            ShiftRight if !matches!(right, Const(count) if count < ty.bits().into()) => {
                let beyond = match numeric.integer.is_signed {
                    true => self
                        .ir
                        .binary(op, ty, left, Const(i64::from(ty.bits()) - 1)),
                    false => Const(0),
                };
                let result = self.ir.copy(ty, beyond);
                self.ir.when(is_within, |ir| {
                    let shifted = ir.binary(op, ty, left, right);
                    ir.assign(result, shifted);
                });
                result.into()
            }
            ShiftLeft | Subtract if is_checked && (op == ShiftLeft || has_spare_sign) => {
                let result = self.ir.binary(op, ty, left, right);
                if op == ShiftLeft {
                    check(self, is_within);
                    let restored =
                        self.as_check(|this| this.ir.binary(ShiftRight, ty, result, right));
                    check(self, (Equal, ty, restored, left));
                }
                if has_spare_sign {
                    check(self, (GreaterOrEqual, ty, result, Const(0)));
                }
                result
            }
            _ => self.native(op, numeric, [left, right], is_checked),
        }
    }

    pub(super) fn negate(&mut self, operand: ExprId) -> Result<Words<Operand>> {
        let numeric = self.numeric(operand);
        if !numeric.integer.is_signed && !self.is_library {
            let message = format!("a `{}` cannot be negated", numeric.integer);
            return Err(Diagnostic::new(self.ir.span, message).help("use `wrapping_neg()`"));
        }
        let value = self.words(operand)?;
        self.negated(numeric, value, Mode::Operator)
    }

    pub(super) fn negated(
        &mut self,
        numeric: Numeric,
        value: Words<Operand>,
        mode: Mode,
    ) -> Result<Words<Operand>> {
        let (types, ty) = (numeric.types, numeric.types[0]);
        if matches!(numeric.fit, Fit::Padded | Fit::Multiword) {
            return self.arithmetic(Subtract, numeric, [constant(0, types), value], mode);
        }
        if self.checks.overflow && mode == Mode::Operator {
            let lowest = constant(numeric.held().low, types);
            self.insist(
                Comparison::new(NotEqual, types, value, lowest),
                numeric.overflow(Subtract),
            );
        }
        Ok(Words::one(self.ir.unary(UnaryOp::Negate, ty, ty, value[0])))
    }

    pub(super) fn not(&mut self, operand: ExprId) -> Result<Words<Operand>> {
        let (numeric, value) = (self.numeric(operand), self.words(operand)?);
        if !numeric.integer.is_signed {
            self.require_full_width(numeric, "complements");
        }
        let is_padded = numeric.fit == Fit::Padded && !numeric.integer.is_signed;
        let complement = |(&ty, &word)| match is_padded {
            true => self
                .ir
                .binary(Subtract, ty, Const(numeric.held().high as i64), word),
            false => self.ir.unary(UnaryOp::Not, ty, ty, word),
        };
        Ok(numeric
            .types
            .iter()
            .zip(value.iter())
            .map(complement)
            .collect())
    }

    /// Notes that an operation shows all of its type's bits, in case the register has fewer.
    pub(super) fn require_full_width(&mut self, numeric: Numeric, operations: &str) {
        if numeric.fit == Fit::Short {
            let (integer, bits, machine) =
                (numeric.integer, numeric.types[0].bits(), self.target.name());
            let rewrite =
                format!("`{integer}` has only {bits} bits on the {machine}; use `i64` or `u64`");
            let what = format!("{operations} of `{integer}`");
            self.linkage
                .too_narrow
                .push(Diagnostic::outside_subset(self.ir.span, what, rewrite));
        }
    }

    /// The count of `<<` or `>>`, which must be below the width of Rust's type.
    pub(super) fn shift_count(&mut self, shifted: ExprId, id: ExprId) -> Result<Operand> {
        let width = match self.expr(shifted).ty {
            Type::Integer(integer) => integer.bits,
            _ => Ty::Vector.bits(),
        };
        let count = self.count(id)?;
        Ok(self.below(count, Const(width.into()), Cause::ShiftCount { width }))
    }
}

/// The power, if these are the words of a constant power of two.
fn power_of_two(words: Words<Operand>) -> Option<u32> {
    let number = words
        .iter()
        .rev()
        .try_fold(0, |higher: i128, word| match word {
            Const(word) => Some(higher << 16 | i128::from(*word)),
            Operand::Reg(_) => None,
        })?;
    (number > 0 && number.count_ones() == 1).then(|| number.ilog2())
}
