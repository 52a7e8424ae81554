//! Formulas that folding and lowering share, so that a constant has the value that the machine gives.

use super::tree::Operator;
use crate::ir::{Arithmetic, BinaryOp};

/// Some way to do real arithmetic.
pub trait Reals {
    type Value: Copy;

    fn operate(&mut self, op: Arithmetic, left: Self::Value, right: Self::Value) -> Self::Value;

    /// The Cray's exponents are wide enough for the schoolbook formulas.
    fn complex(
        &mut self,
        op: Arithmetic,
        [a, b]: [Self::Value; 2],
        [c, d]: [Self::Value; 2],
    ) -> [Self::Value; 2] {
        use Arithmetic::{Add, Divide, Multiply, Subtract};
        let mut products = |join, pairs: [(Self::Value, Self::Value); 2]| {
            let [left, right] = pairs.map(|(x, y)| self.operate(Multiply, x, y));
            self.operate(join, left, right)
        };
        match op {
            Add | Subtract => [self.operate(op, a, c), self.operate(op, b, d)],
            Multiply => [
                products(Subtract, [(a, c), (b, d)]),
                products(Add, [(a, d), (b, c)]),
            ],
            Divide => {
                let norm = products(Add, [(c, c), (d, d)]);
                let parts = [
                    products(Add, [(a, c), (b, d)]),
                    products(Subtract, [(b, c), (a, d)]),
                ];
                parts.map(|part| self.operate(Divide, part, norm))
            }
        }
    }
}

/// A power above 0, by squaring.
pub fn power<T: Copy>(base: T, exponent: i64, mut multiply: impl FnMut(T, T) -> T) -> T {
    (0..exponent.ilog2()).rev().fold(base, |power, bit| {
        let square = multiply(power, power);
        if exponent >> bit & 1 == 1 {
            multiply(square, base)
        } else {
            square
        }
    })
}

impl Operator {
    pub fn arithmetic(self) -> Option<Arithmetic> {
        Some(match self {
            Self::Add => Arithmetic::Add,
            Self::Subtract => Arithmetic::Subtract,
            Self::Multiply => Arithmetic::Multiply,
            Self::Divide => Arithmetic::Divide,
            _ => return None,
        })
    }

    pub fn on_integers(self) -> Option<BinaryOp> {
        Some(match self {
            Self::Add => BinaryOp::Add,
            Self::Subtract => BinaryOp::Subtract,
            Self::Multiply => BinaryOp::Multiply,
            Self::Divide => BinaryOp::Divide,
            Self::Remainder => BinaryOp::Remainder,
            Self::And => BinaryOp::And,
            Self::Or => BinaryOp::Or,
            Self::Xor => BinaryOp::Xor,
            _ => return None,
        })
    }
}
