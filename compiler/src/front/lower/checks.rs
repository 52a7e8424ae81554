//! The run-time checks of indices and assertions, and the means to write any check.

use super::Lowerer;
use super::control::Comparison;
use super::conversion::{Number, constant};
use crate::analysis::Range;
use crate::diagnostic::Result;
use crate::front::layout::Words;
use crate::front::tree::{ExprId, Kind};
use crate::front::types::Type;
use crate::ir::Condition::{Equal, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use crate::ir::Operand::{self, Const};
use crate::ir::{Cause, Terminator, Test, Trap, Ty};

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

    /// Traps unless the comparison holds, whether or not the program is checked.
    pub(super) fn insist(&mut self, comparison: Comparison, cause: Cause) {
        if let Some(test) = comparison.single() {
            return self.ir.check(test, self.trap(cause));
        }
        self.as_check(|this| {
            let (holds, never) = (
                this.ir.block(),
                (NotEqual, this.index_type(), Const(0), Const(0)),
            );
            this.branch(comparison.negated(), holds);
            this.ir.check(never, this.trap(cause));
            this.ir.terminate(Terminator::Unreachable, holds);
        });
    }

    /// Traps unless a number is in a range, whether or not the program is checked.
    pub(super) fn insist_within(&mut self, number: Number, range: Range, cause: Cause) {
        let ends = [
            (GreaterOrEqual, range.low, number.range.low < range.low),
            (LessOrEqual, range.high, number.range.high > range.high),
        ];
        for (condition, end, _) in ends.into_iter().filter(|&(.., may_fail)| may_fail) {
            let end = constant(end, number.types);
            self.insist(
                Comparison::new(condition, number.types, number.words, end),
                cause,
            );
        }
    }

    /// Marks all that `write` emits as part of a check.
    pub(super) fn as_check<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.ir.is_in_check, true);
        let result = write(self);
        self.ir.is_in_check = outer;
        result
    }

    /// A number in the index type, checked to be from 0 up to `end`, which is in that type too.
    pub(super) fn below(&mut self, number: Number, end: Operand, cause: Cause) -> Operand {
        let (ty, low) = (number.types[0], number.words[0]);
        if self.checks.general {
            for (&ty, &word) in number.types.iter().zip(number.words.iter()).skip(1) {
                self.check((Equal, ty, word, Const(0)), cause);
            }
            // A `usize` that has wrapped is negative in its register.
            if ty.is_signed() && (number.range.low < 0 || !self.checks.overflow) {
                self.check((GreaterOrEqual, ty, low, Const(0)), cause);
            }
            if !matches!(end, Const(end) if ty.wrap(end) != end) {
                let end = self.as_check(|this| this.ir.convert(this.index_type(), ty, end));
                self.check((Less, ty, low, end), cause);
            }
        }
        self.ir.convert(ty, self.index_type(), low)
    }

    /// Evaluates an index, and checks it against a length.
    pub(super) fn checked_index(&mut self, mut index: ExprId, length: Operand) -> Result<Operand> {
        // A cast to `usize` keeps a number, or makes it too large for any array.
        while let Kind::Cast(operand) = self.expr(index).kind
            && self.expr(index).ty == Type::USIZE
        {
            index = operand;
        }
        let cause = match length {
            Const(length) => Cause::Index {
                length: length as u32,
            },
            Operand::Reg(_) => Cause::SliceIndex,
        };
        let number = self.number(index)?;
        Ok(self.below(number, length, cause))
    }

    pub(super) fn check_divisor(&mut self, types: Words<Ty>, divisor: Words<Operand>) {
        if self.checks.general || types.len() > 1 {
            let comparison = Comparison::new(NotEqual, types, divisor, constant(0, types));
            self.insist(comparison, Cause::DivisionByZero);
        }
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
                let comparison = self.as_check(|this| this.comparison(condition, wanted))?;
                self.insist(comparison, cause);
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
