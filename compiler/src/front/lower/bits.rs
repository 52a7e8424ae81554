//! Rotations, masked shifts and bit counts.

use super::Lowerer;
use super::arithmetic::Mode;
use super::conversion::Number;
use crate::diagnostic::Result;
use crate::front::intrinsic::IntegerMethod;
use crate::front::layout::{Fit, Numeric, Words};
use crate::front::tree::ExprId;
use crate::front::types::Integer;
use crate::ir::BinaryOp::{self, Add, And, Or, ShiftLeft, ShiftRight, Subtract};
use crate::ir::Operand::{self, Const};
use crate::ir::{Condition, Ty, UnaryOp};

impl Lowerer<'_, '_> {
    pub(super) fn wrapping_shift(
        &mut self,
        op: BinaryOp,
        numeric: Numeric,
        value: Words<Operand>,
        count: Operand,
    ) -> Result<Words<Operand>> {
        let mask = i64::from(numeric.integer.bits) - 1;
        let count = match count {
            Const(count) if numeric.fit == Fit::Multiword => Const(count & mask),
            _ => self.ir.binary(And, self.index_type(), count, Const(mask)),
        };
        self.arithmetic(op, numeric, [value, Words::one(count)], Mode::Wrapping)
    }

    pub(super) fn rotate(
        &mut self,
        is_left: bool,
        numeric: Numeric,
        value: Words<Operand>,
        count: Operand,
    ) -> Result<Words<Operand>> {
        let (unsigned, index) = (
            self.widths().numeric(numeric.integer.with_sign(false)),
            self.index_type(),
        );
        let bits = self.convert(Number::new(value, numeric), unsigned);
        let opposite = match count {
            Const(count) if numeric.fit == Fit::Multiword => Const(-count),
            _ => self.ir.unary(UnaryOp::Negate, index, index, count),
        };
        let (left, right) = if is_left {
            (count, opposite)
        } else {
            (opposite, count)
        };
        let high = self.wrapping_shift(ShiftLeft, unsigned, bits, left)?;
        let low = self.wrapping_shift(ShiftRight, unsigned, bits, right)?;
        let rotated = self.arithmetic(Or, unsigned, [high, low], Mode::Wrapping)?;
        Ok(self.convert(Number::new(rotated, unsigned), numeric))
    }

    /// Counts the ones, the leading zeros or the trailing zeros, in the index type.
    pub(super) fn bit_count(&mut self, method: IntegerMethod, operand: ExprId) -> Result<Operand> {
        let (numeric, value, index) = (
            self.numeric(operand),
            self.words(operand)?,
            self.index_type(),
        );
        if numeric.fit == Fit::Exact || numeric.fit == Fit::Short && numeric.integer == Integer::I32
        {
            return Ok(self.count_in_word(method, numeric.types[0], value[0]));
        }
        // The bits are counted in whole unsigned words, and the padding is then allowed for.
        let own = numeric.integer.with_sign(false);
        let own = self
            .widths()
            .numeric(if own.is_size() { Integer::U64 } else { own });
        let whole = match own.fit {
            Fit::Padded => self
                .widths()
                .numeric(Integer::widest(self.target).with_sign(false)),
            _ => own,
        };
        let bits = self.convert(Number::new(value, numeric), own);
        let (mut words, ty) = (
            self.convert(Number::new(bits, own), whole).to_vec(),
            whole.types[0],
        );
        let padding = i64::from(whole.integer.bits - own.integer.bits);
        match method {
            IntegerMethod::LeadingZeros => words.reverse(),
            IntegerMethod::TrailingZeros if padding > 0 => {
                words[0] = self
                    .ir
                    .binary(Or, ty, words[0], Const(1 << own.integer.bits));
            }
            _ => {}
        }
        let start = if method == IntegerMethod::LeadingZeros {
            -padding
        } else {
            0
        };
        let (total, done) = (self.ir.copy(index, Const(start)), self.ir.block());
        for (at, &word) in words.iter().enumerate() {
            if at > 0 && method != IntegerMethod::CountOnes {
                self.ir
                    .unless((Condition::Equal, ty, words[at - 1], Const(0)), done);
            }
            let count = self.count_in_word(method, ty, word);
            self.ir.update(Add, total, count);
        }
        self.ir.enter(done);
        Ok(total.into())
    }

    fn count_in_word(&mut self, method: IntegerMethod, ty: Ty, value: Operand) -> Operand {
        match method {
            IntegerMethod::CountOnes => self.count_bits(UnaryOp::CountOnes, ty, value),
            IntegerMethod::LeadingZeros => self.count_bits(UnaryOp::LeadingZeros, ty, value),
            _ => self.trailing_zeros(ty, value),
        }
    }

    fn count_bits(&mut self, op: UnaryOp, ty: Ty, value: Operand) -> Operand {
        let index = self.index_type();
        if !ty.is_a() {
            return self.ir.unary(op, ty, index, value);
        }
        // Rust counts 32 bits. They go to the top of a word, over a one that ends the zeros.
        let wide = self.ir.convert(ty, Ty::U64, value);
        let mut top = self.ir.binary(ShiftLeft, Ty::U64, wide, Const(32));
        if op == UnaryOp::LeadingZeros {
            top = self.ir.binary(Or, Ty::U64, top, Const(1 << 31));
        }
        self.ir.unary(op, Ty::U64, index, top)
    }

    /// Neither machine counts from the bottom, so count the ones of `!x & (x - 1)`.
    fn trailing_zeros(&mut self, ty: Ty, value: Operand) -> Operand {
        let wide = if ty.is_a() { Ty::I64 } else { ty };
        let mut value = self.ir.convert(ty, wide, value);
        if ty.is_a() {
            value = self.ir.binary(Or, wide, value, Const(1 << 32));
        }
        let inverse = self.ir.unary(UnaryOp::Not, wide, wide, value);
        let lowered = self.ir.binary(Subtract, wide, value, Const(1));
        let below = self.ir.binary(And, wide, inverse, lowered);
        self.count_bits(UnaryOp::CountOnes, wide, below)
    }
}
