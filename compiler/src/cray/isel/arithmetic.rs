//! Scalar arithmetic, logic and shifts.

use super::Selector;
use crate::analysis::Range;
use crate::cray::mir::{File, Opcode, Reg};
use crate::ir::{self, BinaryOp, FloatOp, Operand, Ty, UnaryOp};

/// A 64-bit product by a constant with no more ones than this is made by shifting and adding.
const MOST_SHIFTED_TERMS: u32 = 4;

impl Selector<'_, '_> {
    pub(super) fn copy(&mut self, to: ir::Reg, from: Operand) {
        let form = self.wide_form(from);
        let value = self.operand(from, self.registers[to].file());
        self.assign(to, value);
        self.wide_forms.extend(form.map(|form| (to, form)));
    }

    pub(super) fn unary(&mut self, op: UnaryOp, to: ir::Reg, from: ir::Reg) {
        let (file, source) = (self.registers[to].file(), self.registers[from]);
        let value = match (op, source.file(), file) {
            (UnaryOp::Negate, ..) => self.compute(file, Opcode::Negate, &[source]),
            (UnaryOp::Not, File::S, _) => self.s(Opcode::Not, &[source]),
            (UnaryOp::Not, ..) => {
                let ones = self.a_constant(-1);
                self.a(Opcode::Subtract, &[ones, source])
            }
            (UnaryOp::Convert, File::A, File::S) => self.wide(from.into()),
            (UnaryOp::Convert, File::S, File::A) => {
                let is_exact = self
                    .range(from.into(), self.function.registers[from])
                    .fits(self.index_type());
                let snapshot = self.s(Opcode::Copy, &[source]);
                return self.assign_narrowed(to, snapshot, is_exact);
            }
            (UnaryOp::Convert, ..) => return self.copy(to, from.into()),
            (UnaryOp::CountOnes, ..) => self.a(Opcode::Population, &[source]),
            (UnaryOp::LeadingZeros, ..) => self.a(Opcode::LeadingZeros, &[source]),
        };
        self.assign(to, value);
    }

    pub(super) fn binary(&mut self, op: BinaryOp, to: ir::Reg, left: Operand, right: Operand) {
        let ty = self.function.registers[to];
        let file = File::holding(ty);
        let swap = op.is_commutative() && left.reg().is_none();
        let (left, right) = if swap { (right, left) } else { (left, right) };
        let value = match (op, right) {
            (BinaryOp::Add | BinaryOp::Subtract, Operand::Const(amount)) => {
                let left = self.operand(left, file);
                self.add_constant(
                    left,
                    if op == BinaryOp::Add {
                        amount
                    } else {
                        amount.wrapping_neg()
                    },
                )
            }
            (BinaryOp::Add, _) => self.simple(Opcode::Add, file, left, right),
            (BinaryOp::Subtract, _) => self.simple(Opcode::Subtract, file, left, right),
            (BinaryOp::Multiply, _) => self.multiply(file, left, right),
            (BinaryOp::Divide | BinaryOp::Remainder, _) => return self.divide(op, to, left, right),
            (BinaryOp::Float(op @ FloatOp::Reciprocal), _) => {
                let divisor = self.operand(right, file);
                self.s(Opcode::Floating(op), &[divisor])
            }
            (BinaryOp::Float(op), _) => self.simple(Opcode::Floating(op), file, left, right),
            (BinaryOp::And, _) => return self.logic(Opcode::And, to, left, right),
            (BinaryOp::Or, _) => return self.logic(Opcode::Or, to, left, right),
            (BinaryOp::Xor, _) => return self.logic(Opcode::Xor, to, left, right),
            (BinaryOp::ShiftLeft, _) => return self.shift_left(to, left, right),
            (BinaryOp::ShiftRight, _) => return self.shift_right(to, left, right),
        };
        self.assign(to, value);
    }

    pub(super) fn simple(
        &mut self,
        opcode: Opcode,
        file: File,
        left: Operand,
        right: Operand,
    ) -> Reg {
        let operands = [self.operand(left, file), self.operand(right, file)];
        self.compute(file, opcode, &operands)
    }

    pub(super) fn add_constant(&mut self, value: Reg, amount: i64) -> Reg {
        let file = value.file();
        let (opcode, amount) = match (file, amount) {
            (_, 0) => return value,
            (File::A, 1) => return self.a(Opcode::Increment, &[value]),
            (File::A, -1) => return self.a(Opcode::Decrement, &[value]),
            // Small positive constants take one parcel.
            (_, -63..0) => (Opcode::Subtract, -amount),
            _ => (Opcode::Add, amount),
        };
        let amount = self.operand(Operand::Const(amount), file);
        self.compute(file, opcode, &[value, amount])
    }

    /// Assigns a temporary in an S register to `to`, which takes only the low bits if it is an A
    /// register.
    pub(super) fn assign_from_s(&mut self, to: ir::Reg, value: Reg, is_exact: bool) {
        if self.registers[to].file() == File::A {
            self.assign_narrowed(to, value, is_exact);
        } else {
            self.assign(to, value);
        }
    }

    pub(super) fn logic(&mut self, opcode: Opcode, to: ir::Reg, left: Operand, right: Operand) {
        let ty = self.function.registers[to];
        let forms = [self.low_bits(left), self.low_bits(right)];
        let clears_the_top = |side: usize| {
            opcode == Opcode::And
                && forms[side].is_exact
                && self.range([left, right][side], ty).low >= 0
        };
        let is_exact = forms.iter().all(|form| form.is_exact) || (0..2).any(clears_the_top);
        let value = self.s(opcode, &forms.map(|form| form.reg));
        self.assign_from_s(to, value, is_exact);
    }

    fn shift_left(&mut self, to: ir::Reg, value: Operand, count: Operand) {
        let ty = self.function.registers[to];
        // The address units are quicker than a trip to S and back.
        if let (Ty::A(bits), None, Operand::Const(count @ 0..)) = (ty, self.wide_form(value), count)
            && count < i64::from(bits) - 1
        {
            let product = self.multiply(File::A, value, Operand::Const(1 << count));
            return self.assign(to, product);
        }
        let (range, most) = (
            self.range(value, ty),
            self.range(count, self.index_type()).high.clamp(0, 63),
        );
        let fits = ty.is_a()
            && Range {
                low: range.low << most,
                high: range.high << most,
            }
            .fits(ty);
        let form = self.low_bits(value);
        let shifted = self.shift(Opcode::ShiftLeft, Opcode::ShiftLeftBy, form.reg, count);
        self.assign_from_s(to, shifted, form.is_exact && fits);
    }

    pub(super) fn shift_right(&mut self, to: ir::Reg, value: Operand, count: Operand) {
        let ty = self.function.registers[to];
        let is_unsigned = self.range(value, ty).low >= 0;
        let value = self.wide(value);
        // An `i32` has enough copies of its sign above it for any count.
        let shifted = if is_unsigned || ty.is_a() {
            self.shift(Opcode::ShiftRight, Opcode::ShiftRightBy, value, count)
        } else {
            self.shift_right_signed(value, count)
        };
        self.assign_from_s(to, shifted, is_unsigned);
    }

    pub(super) fn shift_right_signed(&mut self, value: Reg, count: Operand) -> Reg {
        let sign = self.sign_mask(value);
        let positive = self.s(Opcode::Xor, &[value, sign]);
        let shifted = self.shift(Opcode::ShiftRight, Opcode::ShiftRightBy, positive, count);
        self.s(Opcode::Xor, &[shifted, sign])
    }

    /// All ones if `value` is negative, and otherwise zero.
    pub(super) fn sign_mask(&mut self, value: Reg) -> Reg {
        let sign = self.s(Opcode::ShiftRight(63), &[value]);
        self.s(Opcode::Negate, &[sign])
    }

    fn shift(
        &mut self,
        fixed: fn(u32) -> Opcode,
        variable: Opcode,
        value: Reg,
        count: Operand,
    ) -> Reg {
        match count {
            Operand::Const(count) if count & 63 == 0 => self.s(Opcode::Copy, &[value]),
            Operand::Const(count) => self.s(fixed(count as u32 & 63), &[value]),
            Operand::Reg(count) => self.s(variable, &[value, self.registers[count]]),
        }
    }

    fn shifted_left(&mut self, value: Reg, count: u32) -> Reg {
        if count == 0 {
            value
        } else {
            self.s(Opcode::ShiftLeft(count), &[value])
        }
    }

    pub(super) fn multiply(&mut self, file: File, left: Operand, right: Operand) -> Reg {
        match (file, right) {
            (_, Operand::Const(0)) => self.operand(right, file),
            (File::A, Operand::Const(2)) => self.simple(Opcode::Add, file, left, left),
            (File::A, _) => self.simple(Opcode::Multiply, file, left, right),
            (_, Operand::Const(factor)) if factor.count_ones() <= MOST_SHIFTED_TERMS => {
                let left = self.operand(left, file);
                let ones = (0..64).filter(|bit| factor >> bit & 1 == 1);
                let terms = ones.map(|bit| self.shifted_left(left, bit)).collect();
                self.total(terms)
            }
            _ => self.multiply_by_pieces(left, right),
        }
    }

    /// The floating multiplier gives the exact product of two 24-bit numbers that lie at the top
    /// of the fraction under a zero exponent. Six such products make up the low 64 bits.
    fn multiply_by_pieces(&mut self, left: Operand, right: Operand) -> Reg {
        let (left, right) = (self.pieces(left), self.pieces(right));
        let mut columns = Vec::new();
        for column in 0..3 {
            let pairs =
                (0..=column).filter_map(|piece| Some([left[piece]?, right[column - piece]?]));
            let products: Vec<_> = pairs
                .map(|pair| self.s(Opcode::Floating(FloatOp::Multiply), &pair))
                .collect();
            if !products.is_empty() {
                let sum = self.total(products);
                columns.push(self.shifted_left(sum, 24 * column as u32));
            }
        }
        self.total(columns)
    }

    /// The 24-bit pieces of a factor, lowest first, each in bits 24 to 47 unless it is zero.
    fn pieces(&mut self, factor: Operand) -> [Option<Reg>; 3] {
        const FIELD: i64 = 0xff_ffff << 24;
        let most = self.range(factor, Ty::U64).high;
        [0, 1, 2].map(|piece| match factor {
            _ if most >> (24 * piece) == 0 => None,
            Operand::Const(value) => {
                Some(self.s_constant(((value as u64 >> (24 * piece)) << 24) as i64 & FIELD))
            }
            Operand::Reg(reg) => {
                let moved = match piece {
                    0 => self.s(Opcode::ShiftLeft(24), &[self.registers[reg]]),
                    1 => self.registers[reg],
                    _ => self.s(Opcode::ShiftRight(24), &[self.registers[reg]]),
                };
                let field = self.s_constant(FIELD);
                Some(self.s(Opcode::And, &[moved, field]))
            }
        })
    }

    fn total(&mut self, terms: Vec<Reg>) -> Reg {
        let sum = terms
            .into_iter()
            .reduce(|sum, term| self.s(Opcode::Add, &[sum, term]));
        sum.unwrap_or_else(|| self.s_constant(0))
    }
}
