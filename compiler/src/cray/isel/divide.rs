//! Division, which the machine has only as a floating reciprocal.

use super::Selector;
use crate::cray::mir::{Callee, File, Opcode, Reg};
use crate::ir::{self, BinaryOp, Cause, FloatOp, LaneTest, Operand, Ty};

const EXPONENT_BIAS: i64 = 0o40000;
/// The widest operands for which one reciprocal gives an exact quotient.
const RECIPROCAL_OPERAND_BITS: u32 = 24;
const FRACTION_BITS: u32 = 48;

/// The reciprocal of `divisor` as a Cray float, made large by one part in 2^`raise`.
fn raised_reciprocal(divisor: i64, raise: u32) -> i64 {
    let scaled = ((1_u128 << 96) + (1 << (96 - raise))) / u128::from(divisor.unsigned_abs());
    let bits = i64::from(scaled.ilog2()) + 1;
    let fraction = (scaled >> (bits - 48)) as i64;
    (divisor & i64::MIN) | (EXPONENT_BIAS + bits - 96) << 48 | fraction
}

impl Selector<'_, '_> {
    pub(super) fn divide(&mut self, op: BinaryOp, to: ir::Reg, left: Operand, right: Operand) {
        let ty = self.function.registers[to];
        let file = File::holding(ty);
        let (dividends, divisors) = (self.range(left, ty), self.range(right, ty));
        let is_power_of_two =
            divisors.low == divisors.high && divisors.low > 0 && divisors.low.count_ones() == 1;
        let power = is_power_of_two.then(|| divisors.low.ilog2());
        if let (Some(power), 0..) = (power, dividends.low) {
            return match op {
                BinaryOp::Divide => self.shift_right(to, left, Operand::Const(power.into())),
                _ => self.logic(
                    Opcode::And,
                    to,
                    left,
                    Operand::Const((divisors.low - 1) as i64),
                ),
            };
        }
        if (divisors.low..=divisors.high).contains(&0) {
            let divisor = self.operand(right, file);
            self.trap_if(LaneTest::Zero, divisor, Cause::DivisionByZero);
        }
        let value = match (power, ty) {
            (Some(power @ 1..), _) => self.divide_by_shifting(op, ty, left, power),
            (_, Ty::A(_)) => self.divide_by_reciprocal(op, left, right),
            _ => self.divide_at_length(op, ty, left, right),
        };
        self.assign(to, value);
    }

    /// Divides by a power of two. Adding one less than the divisor to a negative dividend makes the
    /// shift round towards zero.
    fn divide_by_shifting(&mut self, op: BinaryOp, ty: Ty, left: Operand, power: u32) -> Reg {
        let dividend = self.wide(left);
        let signs = if ty.is_a() {
            dividend
        } else {
            self.sign_mask(dividend)
        };
        let bias = self.s(Opcode::ShiftRight(64 - power), &[signs]);
        let raised = self.s(Opcode::Add, &[dividend, bias]);
        match (op, ty) {
            (BinaryOp::Divide, Ty::A(_)) => self.s(Opcode::ShiftRight(power), &[raised]),
            (BinaryOp::Divide, _) => self.shift_right_signed(raised, Operand::Const(power.into())),
            _ => {
                let mask = self.s_constant(-1 << power);
                let multiple = self.s(Opcode::And, &[raised, mask]);
                self.s(Opcode::Subtract, &[dividend, multiple])
            }
        }
    }

    /// The reciprocal is good to 30 bits and the operands have 24. Raising the product by about
    /// one part in 2^26 therefore lifts it over a whole quotient, but never up to the next one.
    /// Y-mode's operands have 32 bits, so they take an iteration and one part in 2^34.
    fn divide_by_reciprocal(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Reg {
        let dividend = self.float(left);
        let bits = self.index_type().bits();
        let raise = bits + 2;
        let factors = match right {
            Operand::Const(divisor) if divisor != 0 => {
                [dividend, self.s_constant(raised_reciprocal(divisor, raise))]
            }
            _ => {
                let divisor = self.float(right);
                let low_bits = self.s_constant((1 << (FRACTION_BITS - raise)) - 1);
                let raised = self.s(Opcode::Or, &[dividend, low_bits]);
                let mut reciprocal = self.s(Opcode::Floating(FloatOp::Reciprocal), &[divisor]);
                if bits > RECIPROCAL_OPERAND_BITS {
                    let factor = self.s(Opcode::Floating(FloatOp::Iterate), &[reciprocal, divisor]);
                    reciprocal = self.s(Opcode::Floating(FloatOp::Multiply), &[reciprocal, factor]);
                }
                [raised, reciprocal]
            }
        };
        let product = self.s(Opcode::Floating(FloatOp::Multiply), &factors);
        let bias = self.s(Opcode::FixingBias, &[]);
        let fixed = self.s(Opcode::Floating(FloatOp::Add), &[product, bias]);
        let quotient = self.a(Opcode::Copy, &[fixed]);
        if op == BinaryOp::Divide {
            return quotient;
        }
        let (dividend, divisor) = (self.operand(left, File::A), self.operand(right, File::A));
        let multiple = self.a(Opcode::Multiply, &[quotient, divisor]);
        self.a(Opcode::Subtract, &[dividend, multiple])
    }

    fn float(&mut self, value: Operand) -> Reg {
        let value = self.operand(value, File::A);
        let unnormalised = self.s(Opcode::Float, &[value]);
        self.s(Opcode::Normalise, &[unnormalised])
    }

    /// Calls the runtime's unsigned division on the magnitudes.
    fn divide_at_length(&mut self, op: BinaryOp, ty: Ty, left: Operand, right: Operand) -> Reg {
        let [(dividend, dividend_sign), (divisor, divisor_sign)] = [left, right].map(|operand| {
            let value = self.wide(operand);
            let sign = (self.range(operand, ty).low < 0).then(|| self.sign_mask(value));
            (self.negate_if(sign, value), sign)
        });
        let [quotient, remainder] = [File::S; 2].map(|file| self.routine.new_register(file));
        self.emit(
            Opcode::Call(Callee::Divide),
            &[quotient, remainder],
            &[dividend, divisor],
        );
        if op == BinaryOp::Remainder {
            return self.negate_if(dividend_sign, remainder);
        }
        let signs = dividend_sign.into_iter().chain(divisor_sign);
        let sign = signs.reduce(|one, other| self.s(Opcode::Xor, &[one, other]));
        self.negate_if(sign, quotient)
    }

    fn negate_if(&mut self, sign_mask: Option<Reg>, value: Reg) -> Reg {
        sign_mask.map_or(value, |mask| {
            let inverted = self.s(Opcode::Xor, &[value, mask]);
            self.s(Opcode::Subtract, &[inverted, mask])
        })
    }
}
