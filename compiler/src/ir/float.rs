//! The Cray's floating point: its instructions, and the arithmetic that is built from them.
//!
//! As in the machine, a float is a 64-bit word like any other, and only the operation makes it a
//! float. Floats are kept normalised, and zero is all zeros, so equal floats are equal words.

use sim_cray::float::{self, Product};

use super::{BinaryOp, Builder, Condition, LaneOp, Op, Operand, Reg, Test, Ty, VectorOp};

/// The type of the registers that hold floats. A float has the sign of its word.
pub const FLOAT: Ty = Ty::I64;

const ZERO: Operand = Operand::Const(0);

/// One floating instruction. A result that is out of range is a fault, so none may be speculated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Subtract,
    Multiply,
    RoundedMultiply,
    /// Two less the product: the factor that corrects a reciprocal.
    Iterate,
    /// The reciprocal of the right operand, to 30 bits. The left operand is ignored.
    Reciprocal,
}

impl FloatOp {
    /// The result, unless it overflows.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let (left, right) = (left.cast_unsigned(), right.cast_unsigned());
        let outcome = match self {
            Self::Add => float::add(left, right),
            Self::Subtract => float::subtract(left, right),
            Self::Multiply => float::multiply(left, right, Product::Full),
            Self::RoundedMultiply => float::multiply(left, right, Product::Rounded),
            Self::Iterate => float::multiply(left, right, Product::Iteration),
            Self::Reciprocal => float::reciprocal(right),
        };
        (!outcome.overflowed).then_some(outcome.word.cast_signed())
    }

    /// Whether the operands can be exchanged without changing a bit. The multiplier's pyramid is cut
    /// symmetrically.
    pub fn is_commutative(self) -> bool {
        !matches!(self, Self::Subtract | Self::Reciprocal)
    }
}

/// The arithmetic of a source language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Arithmetic {
    /// The result, unless it overflows.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        self.by(Some(left), Some(right), |op, a, b| op.apply(a?, b?))
    }

    /// The result, given what each instruction gives. Division is the hardware manual's sequence.
    fn by<T: Copy>(self, a: T, b: T, mut step: impl FnMut(FloatOp, T, T) -> T) -> T {
        match self {
            Self::Add => step(FloatOp::Add, a, b),
            Self::Subtract => step(FloatOp::Subtract, a, b),
            Self::Multiply => step(FloatOp::RoundedMultiply, a, b),
            Self::Divide => {
                let reciprocal = step(FloatOp::Reciprocal, b, b);
                let estimate = step(FloatOp::Multiply, a, reciprocal);
                let correction = step(FloatOp::Iterate, reciprocal, b);
                step(FloatOp::Multiply, estimate, correction)
            }
        }
    }
}

impl Builder {
    pub fn float(&mut self, op: Arithmetic, left: Operand, right: Operand) -> Operand {
        op.by(left, right, |op, a, b| self.float_instruction(op, a, b))
    }

    /// As [`Self::float`], where either operand or both may be a vector.
    pub fn float_lanes(
        &mut self,
        op: Arithmetic,
        left: Operand,
        right: Operand,
        length: Operand,
    ) -> Operand {
        op.by(left, right, |op, a, b| {
            let (op, left, right) = match (self.as_vector(a), self.as_vector(b)) {
                (None, None) => return self.float_instruction(op, a, b),
                (_, Some(right)) => (op, a, right),
                // Only the left operand of a vector instruction may be a scalar.
                (Some(left), None) if op.is_commutative() => (op, b, left),
                (Some(left), None) => (FloatOp::Add, self.float_instruction(op, ZERO, b), left),
            };
            let op = LaneOp::Float(op);
            let operation = |to| Op::Vector {
                op: VectorOp::Binary {
                    op,
                    to,
                    left,
                    right,
                },
                length,
            };
            self.define(Ty::Vector, operation).into()
        })
    }

    /// The test of integers that compares two floats. A difference is zero only if they are equal.
    pub fn float_test(&mut self, condition: Condition, left: Operand, right: Operand) -> Test {
        match condition {
            _ if left == ZERO || right == ZERO => (condition, FLOAT, left, right),
            Condition::Equal | Condition::NotEqual => (condition, FLOAT, left, right),
            Condition::Greater | Condition::LessOrEqual => {
                self.float_test(condition.swapped(), right, left)
            }
            Condition::Less | Condition::GreaterOrEqual => {
                let difference = self.float_instruction(FloatOp::Subtract, left, right);
                (condition, FLOAT, difference, ZERO)
            }
        }
    }

    fn float_instruction(&mut self, op: FloatOp, left: Operand, right: Operand) -> Operand {
        self.binary(BinaryOp::Float(op), FLOAT, left, right)
    }

    fn as_vector(&self, operand: Operand) -> Option<Reg> {
        (operand.reg()).filter(|&reg| self.function.registers[reg] == Ty::Vector)
    }
}

impl Op {
    pub fn is_floating(&self) -> bool {
        matches!(
            self,
            Self::Binary {
                op: BinaryOp::Float(_),
                ..
            } | Self::Vector {
                op: VectorOp::Binary {
                    op: LaneOp::Float(_),
                    ..
                },
                ..
            }
        )
    }
}
