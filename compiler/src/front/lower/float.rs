//! Arithmetic on `f64`, and on vectors of them.

use super::Lowerer;
use super::control::Comparison;
use super::value::{Value, VectorValue};
use crate::diagnostic::Result;
use crate::front::layout::Words;
use crate::front::tree::ExprId;
use crate::ir::{Arithmetic, BinaryOp, Cause, Condition, FLOAT, Operand};

impl Lowerer<'_, '_> {
    pub(super) fn float_operator(&mut self, op: BinaryOp, values: (Value, Value)) -> Value {
        let op = match op {
            BinaryOp::Add => Arithmetic::Add,
            BinaryOp::Subtract => Arithmetic::Subtract,
            BinaryOp::Multiply => Arithmetic::Multiply,
            _ => Arithmetic::Divide,
        };
        // Without the check a zero divisor is still a fault, as its reciprocal overflows.
        if let (Arithmetic::Divide, Value::Scalar(divisor)) = (op, values.1) {
            let test = (Condition::NotEqual, FLOAT, divisor, Operand::Const(0));
            self.check(test, Cause::DivisionByZero);
        }
        let [left, right] = [values.0, values.1].map(|value| value.operands()[0]);
        if let (Value::Scalar(_), Value::Scalar(_)) = values {
            return Value::Scalar(self.ir.float(op, left, right));
        }
        let length = self.common_length(values);
        let register = self.ir.float_lanes(op, left, right, length);
        let register = register.reg().expect("a vector is in a register");
        let length = self.snapshot(length);
        Value::Vector(VectorValue { register, length })
    }

    pub(super) fn float_comparison(
        &mut self,
        condition: Condition,
        left: ExprId,
        right: ExprId,
    ) -> Result<Comparison> {
        let (left, right) = (self.scalar(left)?, self.scalar(right)?);
        let (condition, ty, left, right) = self.ir.float_test(condition, left, right);
        Ok(Comparison::new(
            condition,
            Words::one(ty),
            Words::one(left),
            Words::one(right),
        ))
    }
}
