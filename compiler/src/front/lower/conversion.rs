//! Numbers of every width, and the casts between them.

use super::Lowerer;
use super::arithmetic::Mode;
use super::place::Place;
use super::value::Value;
use crate::analysis::Range;
use crate::diagnostic::Result;
use crate::front::constant::Folder;
use crate::front::layout::{Fit, Layout, Numeric, Shape, Words, split};
use crate::front::tree::{ExprId, Kind};
use crate::front::types::{Integer, Type};
use crate::ir::BinaryOp::{self, Add, And, Subtract};
use crate::ir::Operand::{self, Const};
use crate::ir::{Cause, Condition, Ty};

/// An integer in registers, which may be narrower than its type.
#[derive(Clone, Copy)]
pub struct Number {
    pub words: Words<Operand>,
    pub types: Words<Ty>,
    pub range: Range,
}

impl Number {
    pub fn new(words: Words<Operand>, numeric: Numeric) -> Self {
        Self {
            words,
            types: numeric.types,
            range: numeric.held(),
        }
    }
}

pub fn constant(number: i128, types: Words<Ty>) -> Words<Operand> {
    split(number, types)
        .iter()
        .map(|&word| Const(word))
        .collect()
}

impl Lowerer<'_, '_> {
    pub(super) fn small_number(&self, operand: Operand, range: Range) -> Number {
        Number {
            words: Words::one(operand),
            types: Words::one(self.index_type()),
            range,
        }
    }

    /// Evaluates an integer, or an enum's tag, in the narrowest registers that are sure to hold it.
    pub(super) fn number(&mut self, id: ExprId) -> Result<Number> {
        if let Some(range) = self.small_range(id) {
            let operand = self.small(id)?;
            return Ok(self.small_number(operand, range));
        }
        let words = match self.shape(id) {
            Shape::Aggregate => {
                let place = self.place(id)?;
                Words::one(self.tag(place, self.layout(id)))
            }
            _ => self.words(id)?,
        };
        Ok(Number::new(words, self.numeric(id)))
    }

    /// Evaluates an integer that is known to fit the index type.
    pub(super) fn index(&mut self, id: ExprId) -> Result<Operand> {
        let number = self.number(id)?;
        Ok(self
            .ir
            .convert(number.types[0], self.index_type(), number.words[0]))
    }

    /// The length of the slice that a reference leads to.
    pub(super) fn length(&mut self, reference: ExprId) -> Result<Number> {
        let (_, length) = self.slice(reference)?;
        Ok(self.small_number(length, Range::new(0, Range::of(self.index_type()).high)))
    }

    pub(super) fn tag(&mut self, place: Place, layout: &Layout) -> Operand {
        match (place, layout.shape) {
            (Place::Memory(whole), Shape::Aggregate) => {
                let tag = self.cell(whole, layout, 0);
                self.load(tag, self.index_type()).into()
            }
            _ => self.read(place, layout).scalar(),
        }
    }

    /// Rust's `as`.
    pub(super) fn convert(&mut self, from: Number, to: Numeric) -> Words<Operand> {
        let (fits, ty) = (to.held().contains(from.range), to.types[0]);
        match to.fit {
            Fit::Short if fits => {}
            // Even unchecked code tests this, since a negative `usize` would compare as small.
            Fit::Short if to.integer != Integer::I32 => {
                self.insist_within(from, to.held(), to.too_narrow());
            }
            Fit::Short if self.checks.overflow && from.types[0] != ty => self.as_check(|this| {
                let signed = this.ir.convert(from.types[0], Ty::I64, from.words[0]);
                this.check_truncation(signed);
            }),
            Fit::Multiword => return self.resized(from, to.types),
            _ => {}
        }
        let low = self.ir.convert(from.types[0], ty, from.words[0]);
        Words::one(if to.fit == Fit::Padded && !fits {
            self.wrapped(low, to)
        } else {
            low
        })
    }

    /// The value of a padded type that has the same low bits as a register.
    pub(super) fn wrapped(&mut self, value: Operand, numeric: Numeric) -> Operand {
        let (ty, Range { low, high }) = (numeric.types[0], numeric.held());
        let mask = Const((high - low) as i64);
        if low == 0 {
            return self.ir.binary(And, ty, value, mask);
        }
        let raised = self.ir.binary(Subtract, ty, value, Const(low as i64));
        let bits = self.ir.binary(And, ty, raised, mask);
        self.ir.binary(Add, ty, bits, Const(low as i64))
    }

    /// A number with words cut off, or with its sign extended.
    fn resized(&mut self, from: Number, types: Words<Ty>) -> Words<Operand> {
        let extension = match from.words.top() {
            _ if from.range.low >= 0 || from.words.len() >= types.len() => Const(0),
            Const(top) => Const(top >> 63),
            top => {
                let (ty, sign) = (from.types.top(), self.ir.copy(from.types.top(), Const(0)));
                self.ir.when((Condition::Less, ty, top, Const(0)), |ir| {
                    ir.assign(sign, Const(-1));
                });
                sign.into()
            }
        };
        let own = from.types.iter().copied().zip(from.words.iter().copied());
        let words = own.chain(std::iter::repeat((from.types.top(), extension)));
        let retyped = |((from, word), &to)| match word {
            Const(word) => Const(Ty::wrap(to, word)),
            _ => self.ir.convert(from, to, word),
        };
        words.zip(types.iter()).map(retyped).collect()
    }

    /// Checks that an `i32` fits an A register. A cast or a shift may drop the top 32 bits, but no
    /// others.
    pub(super) fn check_truncation(&mut self, value: Operand) {
        let ty = self.index_type();
        let biased = self.ir.binary(Add, Ty::I64, value, Const(ty.sign_bit()));
        let biased = self.ir.convert(Ty::I64, Ty::U64, biased);
        let raised = (self.ir).binary(
            BinaryOp::ShiftRight,
            Ty::U64,
            biased,
            Const(ty.bits().into()),
        );
        let excess = (self.ir).binary(
            And,
            Ty::U64,
            raised,
            Const(u32::MAX.unbounded_shr(ty.bits()).into()),
        );
        let trap = self.trap(Cause::Truncation(ty));
        self.ir
            .check((Condition::Equal, Ty::U64, excess, Const(0)), trap);
    }

    /// The operand of a cast to a short `usize` that might not hold it.
    pub(super) fn cast_to_size(&self, id: ExprId) -> Option<ExprId> {
        let (Kind::Cast(operand), to) = (&self.expr(id).kind, self.numeric(id)) else {
            return None;
        };
        let may_not_fit =
            to.fit == Fit::Short && !to.held().contains(self.numeric(*operand).held());
        let is_variable = Folder::new(self.body).value(id).is_err();
        (self.expr(id).ty == Type::USIZE && may_not_fit && is_variable).then_some(*operand)
    }

    /// Whether this is `(index as i32 + step) as usize`, which Rust programs let go below zero, to be
    /// found too large later.
    pub(super) fn is_stepped_index(&self, id: ExprId) -> bool {
        if let Some(sum) = self.cast_to_size(id)
            && let Kind::Binary(Add | Subtract, start, _) = self.expr(sum).kind
            && let Kind::Cast(index) = self.expr(start).kind
        {
            return self.expr(index).ty == Type::USIZE && self.numeric(sum).integer.is_signed;
        }
        false
    }

    /// Evaluates a `usize` as a `u64`, which is what a cast to it really gives.
    pub(super) fn as_u64(&mut self, id: ExprId) -> Result<Words<Operand>> {
        let number = self.number(self.cast_to_size(id).unwrap_or(id))?;
        Ok(self.convert(number, self.widths().numeric(Integer::U64)))
    }

    /// Lowers `hash as usize % size` and its like, where only the result has to fit a short `usize`.
    pub(super) fn reduction(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    ) -> Result<Option<Value>> {
        let Some(operand) = self.cast_to_size(left) else {
            return Ok(None);
        };
        let (size, wide) = (self.numeric(left), self.widths().numeric(Integer::U64));
        let is_wider = self.numeric(operand).held().high > size.held().high;
        let operands = match op {
            And => {
                let number = self.number(operand)?;
                let low = self
                    .ir
                    .convert(number.types[0], size.types[0], number.words[0]);
                let mask = self.scalar(right)?;
                return Ok(Some(Value::Scalar(self.ir.binary(
                    And,
                    size.types[0],
                    low,
                    mask,
                ))));
            }
            BinaryOp::Divide | BinaryOp::Remainder if is_wider => {
                [self.as_u64(left)?, self.as_u64(right)?]
            }
            BinaryOp::ShiftRight if is_wider => [
                self.as_u64(left)?,
                self.right_operand(op, left, right)?.words(),
            ],
            _ => return Ok(None),
        };
        let result = self.arithmetic(op, wide, operands, Mode::Operator)?;
        Ok(Some(Value::of(
            self.convert(Number::new(result, wide), size),
        )))
    }
}
