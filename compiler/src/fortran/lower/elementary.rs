//! Conversions, `SQRT` and `EXP` without a branch, so that a vector's results are a scalar's.

use sim_cray::float;

use super::{Lowerer, ZERO};
use crate::fortran::tree::Type;
use crate::ir::Arithmetic::{Add, Multiply, Subtract};
use crate::ir::Operand::Const;
use crate::ir::{BinaryOp, Cause, Condition, FloatOp, Operand};

const BIAS: i64 = 0o40000;
const FRACTION: i64 = (1 << 48) - 1;
const LEADING_BIT: i64 = 1 << 47;

/// The first part has trailing zeros, so that its multiples are exact.
const LN_2_PARTS: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
/// The largest argument of `EXP` whose result the machine can hold.
const MOST_LOGARITHM: f64 = 5677.0;
const EXPONENTIAL_TERMS: u32 = 12;

fn real(value: f64) -> Operand {
    Const(
        float::from_f64(value)
            .expect("the constant is in range")
            .cast_signed(),
    )
}

/// 0.75 x 2^(48 + scale). Added to a smaller number, it leaves that over 2^scale in the low bits.
fn fixing_bias(scale: i64) -> Operand {
    Const((BIAS + 48 + scale) << 48 | 3 << 46)
}

impl Lowerer<'_, '_> {
    /// A bias holds only 46 bits, so a vector's integers are found in two halves.
    pub(super) fn fix(&mut self, x: Operand) -> Operand {
        if !self.is_vector(x) {
            return self.library("fix", &[x]);
        }
        let high = self.float(Add, x, fixing_bias(32));
        let whole = self.float(Subtract, high, fixing_bias(32));
        let rest = self.float(Subtract, x, whole);
        let low = self.float(Add, rest, fixing_bias(0));
        // The first bias has nothing in its low 32 bits.
        let high = self.shift_left(high, 32);
        let sum = self.integer(BinaryOp::Add, high, low);
        self.integer(BinaryOp::Subtract, sum, fixing_bias(0))
    }

    pub(super) fn float_of(&mut self, number: Operand) -> Operand {
        if !self.is_vector(number) {
            return self.library("float", &[number]);
        }
        let unnormalised = |scale: i64| (BIAS + 48 + scale) << 48;
        let high = self.shift_right(number, 32);
        let high = self.integer(BinaryOp::Xor, high, Const(unnormalised(32) | 1 << 31));
        let high = self.float(Add, high, Const(i64::MIN | unnormalised(32) | 1 << 31));
        let low = self.integer(BinaryOp::And, number, Const(u32::MAX.into()));
        let low = self.integer(BinaryOp::Or, low, Const(unnormalised(0)));
        self.float(Add, high, low)
    }

    /// Heron's rule with the approximate reciprocal gives 24 bits, whose square is exact. The last
    /// step works from that remainder, so the root of a square is exact too.
    pub(super) fn square_root(&mut self, x: Operand) -> Operand {
        let x = self.harmless(x, Type::Real);
        self.require_non_negative(x, Cause::Stated("the square root of a negative number"));
        let (odd, fraction) = (
            self.integer(BinaryOp::And, x, Const(1 << 48)),
            self.integer(BinaryOp::And, x, Const(FRACTION)),
        );
        let fraction = self.integer(BinaryOp::Or, fraction, Const(BIAS << 48 | LEADING_BIT));
        let square = self.integer(BinaryOp::Subtract, fraction, odd);
        let [whole, reduced] = [x, square].map(|it| self.shift_right(it, 1));
        let scale = self.integer(BinaryOp::Subtract, whole, reduced);

        let slope = self.float(Multiply, real(0.68629), square);
        let mut root = self.float(Add, real(0.34314), slope);
        // The last estimate is raised a little, so that to cut it short is to round it.
        for half in [0.5, 0.5, 0.5 + 0.5_f64.powi(27)] {
            let quotient = self.over(square, root);
            let sum = self.float(Add, root, quotient);
            root = self.float(Multiply, real(half), sum);
        }
        root = self.integer(BinaryOp::And, root, Const(-1 << 24));
        let product = self.instruction(BinaryOp::Float(FloatOp::Multiply), root, root);
        let remainder = self.float(Subtract, square, product);
        let twice = self.float(Add, root, root);
        let correction = self.over(remainder, twice);
        let root = self.float(Add, root, correction);
        let root = self.integer(BinaryOp::Add, root, scale);
        let is_zero = self.compare_lanes(Condition::Equal, Type::Real, x, ZERO);
        self.select(is_zero, ZERO, root)
    }

    /// A quotient to 30 bits.
    fn over(&mut self, dividend: Operand, divisor: Operand) -> Operand {
        let reciprocal = self.instruction(BinaryOp::Float(FloatOp::Reciprocal), divisor, divisor);
        self.float(Multiply, dividend, reciprocal)
    }

    /// A power of two, times a series in what is left of the argument.
    pub(super) fn exponential(&mut self, x: Operand) -> Operand {
        const OFFSET: i64 = 1 << 14;
        let x = self.harmless(x, Type::Real);
        let room = self.float(Subtract, real(MOST_LOGARITHM), x);
        self.require_non_negative(room, Cause::Stated("floating-point overflow"));
        let underflows = self.compare_lanes(Condition::Less, Type::Real, x, real(-MOST_LOGARITHM));
        let x = self.select(underflows, ZERO, x);

        // The offset makes it positive, so that to cut it short is to round it.
        let doublings = self.float(Multiply, real(std::f64::consts::LOG2_E), x);
        let doublings = self.float(Add, real(OFFSET as f64 + 0.5), doublings);
        let biased = self.float(Add, fixing_bias(0), doublings);
        let zero = self.integer(BinaryOp::Add, fixing_bias(0), Const(OFFSET));
        let (count, whole) = (
            self.integer(BinaryOp::Subtract, biased, zero),
            self.float(Subtract, biased, zero),
        );
        // A subtraction has no guard bit, so the large part is taken off in two halves.
        let [half, small] = [0.5 * LN_2_PARTS[0], LN_2_PARTS[1]]
            .map(|part| self.float(Multiply, real(part), whole));
        let rest = [half, half, small]
            .into_iter()
            .fold(x, |rest, part| self.float(Subtract, rest, part));

        let coefficient = |power: u32| real(1.0 / (1..=power).map(f64::from).product::<f64>());
        let series =
            (0..EXPONENTIAL_TERMS)
                .rev()
                .fold(coefficient(EXPONENTIAL_TERMS), |sum, power| {
                    let product = self.float(Multiply, sum, rest);
                    self.float(Add, coefficient(power), product)
                });
        let scale = self.shift_left(count, 48);
        let power = self.integer(BinaryOp::Add, series, scale);
        self.select(underflows, ZERO, power)
    }
}
