//! The Nova's 32-bit and 64-bit integers, a word at a time.
//!
//! Products, quotients and shifts by a variable count are the work of the library's `multiword`.

use super::Lowerer;
use super::control::Comparison;
use super::conversion::constant;
use crate::diagnostic::Result;
use crate::front::layout::{Numeric, Words};
use crate::ir::BinaryOp::{
    self, Add, And, Divide, Multiply, Or, Remainder, ShiftLeft, ShiftRight, Subtract, Xor,
};
use crate::ir::Condition::{Equal, GreaterOrEqual, Less, NotEqual};
use crate::ir::Operand::{self, Const};
use crate::ir::{Terminator, Ty, UnaryOp};

const WORD_BITS: i64 = 16;

impl Lowerer<'_, '_> {
    pub(super) fn multiword(
        &mut self,
        op: BinaryOp,
        numeric: Numeric,
        [left, right]: [Words<Operand>; 2],
        is_checked: bool,
    ) -> Result<Words<Operand>> {
        let types = numeric.types;
        let function = match (op, right[0]) {
            (Add | Subtract, _) => {
                let result = self.sum(op, types, [left, right]);
                if is_checked {
                    self.as_check(|this| this.check_sum(op, numeric, [left, right], result));
                }
                return Ok(result);
            }
            (And | Or | Xor, _) => {
                return Ok((0..types.len())
                    .map(|at| self.ir.binary(op, types[at], left[at], right[at]))
                    .collect());
            }
            (ShiftLeft | ShiftRight, Const(count)) => {
                return Ok(self.shifted(op, types, left, count));
            }
            (ShiftLeft, _) => "shift_left",
            (ShiftRight, _) => "shift_right",
            (Multiply, _) if is_checked => "multiply",
            (Multiply, _) => "wrapping_multiply",
            (Divide, _) => "divide",
            (Remainder, _) => "remainder",
            (BinaryOp::Float(_), _) => unreachable!("a float is one word"),
        };
        if is_checked && numeric.integer.is_signed && matches!(op, Divide | Remainder) {
            self.as_check(|this| {
                let after = this.ir.block();
                this.branch(
                    Comparison::new(Equal, types, right, constant(-1, types)),
                    after,
                );
                let lowest = constant(numeric.held().low, types);
                this.insist(
                    Comparison::new(NotEqual, types, left, lowest),
                    numeric.overflow(op),
                );
                this.ir.enter(after);
            });
        }
        self.call_multiword(function, numeric, [left, right])
    }

    /// Adds or subtracts each word alone, and then lets each carry ripple upwards.
    pub(super) fn sum(
        &mut self,
        op: BinaryOp,
        types: Words<Ty>,
        [left, right]: [Words<Operand>; 2],
    ) -> Words<Operand> {
        let partial: Words<_> = (0..types.len())
            .map(|at| self.ir.binary(op, types[at], left[at], right[at]))
            .collect();
        let result = self.copies(types, partial);
        for at in (0..types.len() - 1).filter(|&at| right[at] != Const(0)) {
            let done = self.ir.block();
            let (low, high) = if op == Add {
                (partial[at], right[at])
            } else {
                (left[at], right[at])
            };
            self.ir.unless((Less, Ty::U16, low, high), done);
            for above in at + 1..types.len() {
                self.ir.update(op, result[above], Const(1));
                if above + 1 < types.len() {
                    let wrapped = Const(if op == Add { 0 } else { Ty::U16.mask() });
                    self.ir
                        .unless((Equal, Ty::U16, result[above].into(), wrapped), done);
                }
            }
            self.ir.enter(done);
        }
        result.iter().map(|&word| word.into()).collect()
    }

    fn check_sum(
        &mut self,
        op: BinaryOp,
        numeric: Numeric,
        [left, right]: [Words<Operand>; 2],
        result: Words<Operand>,
    ) {
        let (cause, types, ty) = (numeric.overflow(op), numeric.types, numeric.types.top());
        if !numeric.integer.is_signed {
            let (larger, smaller) = if op == Add {
                (result, right)
            } else {
                (left, right)
            };
            return self.insist(
                Comparison::new(GreaterOrEqual, types, larger, smaller),
                cause,
            );
        }
        // A sum has overflowed if its sign changed against the direction of the step.
        let for_step = |this: &mut Self, is_negative: bool| {
            let (lower, higher) = match is_negative == (op == Subtract) {
                true => (left.top(), result.top()),
                false => (result.top(), left.top()),
            };
            let inverse = this.ir.unary(UnaryOp::Not, ty, ty, lower);
            let both = this.ir.binary(And, ty, inverse, higher);
            this.ir
                .check((GreaterOrEqual, ty, both, Const(0)), this.trap(cause));
        };
        if let Const(step) = right.top() {
            return for_step(self, step < 0);
        }
        let (negative, after) = (self.ir.block(), self.ir.block());
        self.ir
            .unless((GreaterOrEqual, ty, right.top(), Const(0)), negative);
        for_step(self, false);
        self.ir.terminate(Terminator::Jump(after), negative);
        for_step(self, true);
        self.ir.enter(after);
    }

    fn shifted(
        &mut self,
        op: BinaryOp,
        types: Words<Ty>,
        value: Words<Operand>,
        count: i64,
    ) -> Words<Operand> {
        let (top, count) = (
            types.len() as i64 - 1,
            count & (types.len() as i64 * WORD_BITS - 1),
        );
        let sign = match op == ShiftRight && types.top().is_signed() && count >= WORD_BITS {
            true => self
                .ir
                .binary(ShiftRight, Ty::I16, value.top(), Const(WORD_BITS - 1)),
            false => Const(0),
        };
        // Each word of the result is made of the bits from `start` upwards.
        let word = |at: i64| {
            let start = at * WORD_BITS + if op == ShiftRight { count } else { -count };
            let (from, bits) = (start.div_euclid(WORD_BITS), start.rem_euclid(WORD_BITS));
            let mut part = |from: i64, op, bits| {
                let (ty, word) = match from {
                    ..0 => return Const(0),
                    _ if from > top => (types.top(), sign),
                    _ => (types[from as usize], value[from as usize]),
                };
                let word = if bits == 0 {
                    word
                } else {
                    self.ir.binary(op, ty, word, Const(bits))
                };
                self.ir.convert(ty, Ty::U16, word)
            };
            // The top word's own shift brings in its sign.
            let low = part(from, ShiftRight, bits);
            let high = if bits == 0 || from >= top {
                Const(0)
            } else {
                part(from + 1, ShiftLeft, WORD_BITS - bits)
            };
            let whole = self.ir.binary(Add, Ty::U16, low, high);
            self.ir.convert(Ty::U16, types[at as usize], whole)
        };
        (0..=top).map(word).collect()
    }
}
