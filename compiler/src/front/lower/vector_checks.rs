//! The run-time checks of vector code: lengths, the words that lanes reach, and `i32` lanes.

use super::Lowerer;
use super::value::{Value, VectorValue};
use crate::ir::BinaryOp::{self, Add, And, Multiply, Or, ShiftLeft, Subtract, Xor};
use crate::ir::Condition::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual};
use crate::ir::Operand::{self, Const};
use crate::ir::{Cause, LaneTest, Op, Ty};
use crate::target::MASK_LANES;

impl Lowerer<'_, '_> {
    /// Checks the length that is given to `Lanes::new`.
    pub(super) fn check_length(&mut self, length: Operand) {
        let most = self.target.vector_length();
        let cause = Cause::VectorLength { most };
        self.check((Greater, self.index_type(), length, Const(0)), cause);
        let fits = (LessOrEqual, self.index_type(), length, Const(most.into()));
        self.check(fits, cause);
    }

    /// Checks the length of a new vector, even in unchecked code, if the registers are short. They
    /// would break a program that is sound elsewhere, and a constant `Lanes` has had no other check.
    pub(super) fn check_fits_register(&mut self, length: Operand) {
        let most = self.target.vector_length();
        if most < MASK_LANES {
            let fits = (LessOrEqual, self.index_type(), length, Const(most.into()));
            self.ir.check(fits, self.trap(Cause::VectorLength { most }));
        }
    }

    /// Checks, even in unchecked code, that a mask has a bit for each lane.
    pub(super) fn check_fits_mask(&mut self, length: Operand) {
        if self.target.vector_length() > MASK_LANES {
            let fits = (
                LessOrEqual,
                self.index_type(),
                length,
                Const(MASK_LANES.into()),
            );
            self.ir.check(fits, self.trap(Cause::MaskLength));
        }
    }

    /// Checks that a vector has lanes. A compressed index may have none, and the hardware reads a
    /// length of 0 as a whole register.
    pub(super) fn check_not_empty(&mut self, length: Operand) {
        self.check(
            (Greater, self.index_type(), length, Const(0)),
            Cause::EmptyVector,
        );
    }

    pub(super) fn check_same_length(&mut self, one: VectorValue, other: VectorValue) {
        let test = (Equal, self.index_type(), one.length, other.length);
        self.check(test, Cause::UnequalLengths);
    }

    pub(super) fn check_lane(&mut self, vector: VectorValue, lane: Operand) {
        self.check(
            (GreaterOrEqual, self.index_type(), lane, Const(0)),
            Cause::Lane,
        );
        self.check((Less, self.index_type(), lane, vector.length), Cause::Lane);
    }

    /// Checks the first and the last word of a strided load or store, in a table of `length`.
    pub(super) fn check_stream(
        &mut self,
        length: Operand,
        lanes: Operand,
        [start, step]: [Operand; 2],
    ) {
        if !self.checks.general {
            return;
        }
        self.check_element(self.index_type(), start, length);
        self.as_check(|this| {
            // A stride of up to 64 words cannot carry the last address out of an A register
            // unnoticed.
            let ty = match step {
                Const(-64..=64) => this.index_type(),
                _ => Ty::I64,
            };
            let [lanes, start, step] =
                [lanes, start, step].map(|n| this.ir.convert(this.target.index_type(), ty, n));
            let steps = this.ir.binary(Subtract, ty, lanes, Const(1));
            let distance = this.ir.binary(Multiply, ty, steps, step);
            let last = this.ir.binary(Add, ty, start, distance);
            this.check_element(ty, last, length);
        });
    }

    /// Checks that a lane reaches an element. The two halves can be proved apart.
    fn check_element(&mut self, ty: Ty, index: Operand, length: Operand) {
        let end = self.as_check(|this| this.ir.convert(this.index_type(), ty, length));
        self.check((GreaterOrEqual, ty, index, Const(0)), out_of_bounds(length));
        self.check((Less, ty, index, end), out_of_bounds(length));
    }

    /// Checks each `start + index` of a gather or a scatter, in a table of `length`.
    pub(super) fn check_indices(
        &mut self,
        length: Operand,
        start: Operand,
        indices: VectorValue,
        are_narrow: bool,
    ) {
        if !self.checks.general {
            return;
        }
        let operands = [Value::Vector(indices), Value::Scalar(start)];
        self.check_lanes(out_of_bounds(length), operands, |this, [index, first]| {
            let index = match start {
                Const(0) => index,
                _ => this.on_lanes(Add, index, first),
            };
            let last = match length {
                Const(length) => number(length - 1),
                _ => {
                    let length = Value::Scalar(this.lane_scalar(length));
                    this.on_lanes(Subtract, length, number(1))
                }
            };
            if are_narrow {
                let index = this.on_lanes(And, index, number(this.index_type().mask()));
                return this.on_lanes(Subtract, last, index);
            }
            let room = this.on_lanes(Subtract, last, index);
            this.on_lanes(Or, index, room)
        });
    }

    /// Checks an operator on `i32` lanes, of which only an A register's bits are kept.
    pub(super) fn check_narrow_lanes(&mut self, op: BinaryOp, (left, right): (Value, Value)) {
        let ty = self.index_type();
        match op {
            _ if !self.checks.overflow => {}
            Add | Subtract => {
                self.check_lanes(Cause::Truncation(ty), [left, right], |this, [a, b]| {
                    let result = this.on_lanes(op, a, b);
                    let opposed = this.on_lanes(Xor, b, if op == Add { result } else { a });
                    let changed = this.on_lanes(Xor, a, result);
                    let both = this.on_lanes(And, changed, opposed);
                    this.on_lanes(ShiftLeft, both, number(64 - i64::from(ty.bits())))
                });
            }
            ShiftLeft => self.check_lanes(Cause::Truncation(ty), [left], |this, [lane]| {
                // Extend the sign and shift; then the rest of Rust's 32 bits must repeat it.
                let steps = [
                    (And, number(ty.mask())),
                    (Xor, number(ty.sign_bit())),
                    (Add, number(-ty.sign_bit())),
                    (ShiftLeft, right),
                    (Add, number(ty.sign_bit())),
                    (And, number(i64::from(u32::MAX) & !ty.mask())),
                ];
                let apply = |value, (op, operand)| this.on_lanes(op, value, operand);
                let excess = steps.into_iter().fold(lane, apply);
                this.on_lanes(Subtract, number(0), excess)
            }),
            _ => {}
        }
    }

    /// Checks that `as_i32` loses nothing.
    pub(super) fn check_narrowing(&mut self, vector: VectorValue) {
        if self.checks.overflow {
            let ty = self.index_type();
            self.check_lanes(
                Cause::Truncation(ty),
                [Value::Vector(vector)],
                |this, [lane]| {
                    let above_least = this.on_lanes(Add, lane, number(ty.sign_bit()));
                    let below_most = this.on_lanes(Subtract, number(ty.sign_bit() - 1), lane);
                    this.on_lanes(Or, above_least, below_most)
                },
            );
        }
    }

    /// Traps if `margin` is negative in any lane. At least one operand is a vector.
    fn check_lanes<const N: usize>(
        &mut self,
        cause: Cause,
        operands: [Value; N],
        margin: impl FnOnce(&mut Self, [Value; N]) -> Value,
    ) {
        let trap = self.trap(cause);
        self.as_check(|this| {
            if !this.checks.lane_by_lane {
                let margins = margin(this, operands).vector();
                let failing = this.test(LaneTest::Negative, margins, None);
                return this.ir.check((Equal, Ty::U64, failing, Const(0)), trap);
            }
            let lane = this
                .ir
                .copy(this.index_type(), Value::length_among(&operands));
            let top = this.ir.block();
            this.ir.enter(top);
            this.ir.update(Subtract, lane, Const(1));
            let elements = operands.map(|operand| this.element_of(operand, lane.into()));
            let margin = margin(this, elements).scalar();
            this.ir
                .check((GreaterOrEqual, Ty::I64, margin, Const(0)), trap);
            this.ir
                .unless((LessOrEqual, this.index_type(), lane.into(), Const(0)), top);
        });
    }

    /// One lane of a vector, or the scalar that stands for every lane, as an `i64`.
    fn element_of(&mut self, operand: Value, lane: Operand) -> Value {
        Value::Scalar(match operand {
            Value::Vector(VectorValue {
                register: vector, ..
            }) => (self
                .ir
                .define(Ty::I64, |to| Op::Element { to, vector, lane }))
            .into(),
            _ => self.lane_scalar(operand.scalar()),
        })
    }

    /// Emits a 64-bit operation on all lanes, or on one lane if they are checked one by one.
    fn on_lanes(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        match (left, right) {
            (Value::Scalar(left), Value::Scalar(right)) => {
                Value::Scalar(self.ir.binary(op, Ty::I64, left, right))
            }
            values => Value::Vector(self.lanewise(op, values)),
        }
    }
}

fn out_of_bounds(length: Operand) -> Cause {
    match length {
        Const(length) => Cause::VectorIndex {
            length: length as u32,
        },
        Operand::Reg(_) => Cause::SliceIndex,
    }
}

fn number(value: i64) -> Value {
    Value::Scalar(Const(value))
}
