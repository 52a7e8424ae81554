//! Operations on words that may be scalars or vectors, and on masks.

use super::place::Place;
use super::{Lowerer, WORD, ZERO};
use crate::fortran::tree::Type;
use crate::ir::{
    Address, Arithmetic, Base, BinaryOp, Cause, Condition, FloatOp, LaneOp, LaneTest, Op, Operand,
    Reg, Region, Stride, Ty, UnaryOp, VectorOp,
};
use crate::target::MASK_LANES;

/// Where the floating multiplier takes a 24-bit integer from.
const PIECE: i64 = 0xff_ffff << 24;
/// A product by a constant with no more ones than this is made by shifting and adding.
const MOST_SHIFTED_TERMS: u32 = 4;

/// A bit for each lane, the first at the top. The bits past the length mean nothing.
#[derive(Clone, Copy)]
pub struct Mask {
    pub bits: Operand,
    /// Whether all its bits are alike.
    pub is_uniform: bool,
}

pub fn one(ty: Type) -> Operand {
    Operand::Const(if ty == Type::Real {
        0o40001 << 48 | 1 << 47
    } else {
        1
    })
}

impl Lowerer<'_, '_> {
    pub(super) fn is_vector(&self, value: Operand) -> bool {
        self.as_vector(value).is_some()
    }

    fn as_vector(&self, value: Operand) -> Option<Reg> {
        value
            .reg()
            .filter(|&reg| self.ir.function.registers[reg] == Ty::Vector)
    }

    pub(super) fn vector(&mut self, op: impl FnOnce(Reg) -> VectorOp) -> Reg {
        let length = self.length;
        self.ir
            .define(Ty::Vector, |to| Op::Vector { op: op(to), length })
    }

    pub(super) fn splat(&mut self, from: Operand) -> Reg {
        self.as_vector(from)
            .unwrap_or_else(|| self.vector(|to| VectorOp::Fill { to, from }))
    }

    pub(super) fn load_vector(&mut self, address: Address, stride: Stride, region: Region) -> Reg {
        self.vector(|to| VectorOp::Load {
            to,
            address,
            stride,
            region,
        })
    }

    pub(super) fn store_vector(
        &mut self,
        value: Operand,
        address: Address,
        stride: Stride,
        region: Region,
    ) {
        let (from, length) = (self.splat(value), self.length);
        let op = VectorOp::Store {
            from,
            address,
            stride,
            region,
        };
        self.ir.emit(Op::Vector { op, length });
    }

    pub(super) fn lane(&mut self, value: Operand, lane: Operand) -> Operand {
        let element = self
            .as_vector(value)
            .map(|vector| self.ir.define(WORD, |to| Op::Element { to, vector, lane }));
        element.map_or(value, Operand::Reg)
    }

    pub(super) fn float(&mut self, op: Arithmetic, left: Operand, right: Operand) -> Operand {
        self.ir.float_lanes(op, left, right, self.length)
    }

    /// One instruction. Only its left operand may be a scalar, so a scalar on the right must commute.
    pub(super) fn instruction(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        let (left, right) = match (self.as_vector(left), self.as_vector(right)) {
            (None, None) => return self.scalar(op, WORD, left, right),
            (_, Some(right)) => (left, right),
            (Some(left), None) => (right, left),
        };
        let op = match op {
            BinaryOp::Add => LaneOp::Add,
            BinaryOp::Subtract => LaneOp::Subtract,
            BinaryOp::And => LaneOp::And,
            BinaryOp::Or => LaneOp::Or,
            BinaryOp::Xor => LaneOp::Xor,
            BinaryOp::Float(op) => LaneOp::Float(op),
            _ => unreachable!("no vector instruction does {op:?}"),
        };
        self.vector(|to| VectorOp::Binary {
            op,
            to,
            left,
            right,
        })
        .into()
    }

    /// Addition, subtraction or logic.
    pub(super) fn integer(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        match (op, left, right) {
            (BinaryOp::Add | BinaryOp::Subtract, same, ZERO) | (BinaryOp::Add, ZERO, same) => same,
            (BinaryOp::Subtract, ..) if self.is_vector(left) && !self.is_vector(right) => {
                let negated = self.scalar(op, WORD, ZERO, right);
                self.instruction(BinaryOp::Add, negated, left)
            }
            _ => self.instruction(op, left, right),
        }
    }

    pub(super) fn shift_left(&mut self, value: Operand, count: u32) -> Operand {
        let count = Operand::Const(count.into());
        match self.as_vector(value) {
            _ if count == ZERO => value,
            Some(from) => self
                .vector(|to| VectorOp::ShiftLeft { to, from, count })
                .into(),
            None => self.scalar(BinaryOp::ShiftLeft, WORD, value, count),
        }
    }

    /// Shifts zeros in.
    pub(super) fn shift_right(&mut self, value: Operand, count: u32) -> Operand {
        let count = Operand::Const(count.into());
        if let Some(from) = self.as_vector(value) {
            return self
                .vector(|to| VectorOp::ShiftRight { to, from, count })
                .into();
        }
        let bits = self.ir.convert(WORD, Ty::U64, value);
        let shifted = self.scalar(BinaryOp::ShiftRight, Ty::U64, bits, count);
        self.ir.convert(Ty::U64, WORD, shifted)
    }

    pub(super) fn population(&mut self, value: Operand) -> Operand {
        if let Some(from) = self.as_vector(value) {
            return self.vector(|to| VectorOp::CountOnes { to, from }).into();
        }
        let count = self
            .ir
            .unary(UnaryOp::CountOnes, WORD, self.index_type(), value);
        self.widened(count)
    }

    /// Vectors have no integer multiply, but the floating one is exact for pieces of 24 bits.
    pub(super) fn multiply(&mut self, left: Operand, right: Operand) -> Operand {
        let terms: Vec<_> = match (left, right) {
            _ if !self.is_vector(left) && !self.is_vector(right) => {
                return self.scalar(BinaryOp::Multiply, WORD, left, right);
            }
            (Operand::Const(factor), value) | (value, Operand::Const(factor))
                if factor.unsigned_abs().count_ones() <= MOST_SHIFTED_TERMS =>
            {
                let op = if factor < 0 {
                    BinaryOp::Subtract
                } else {
                    BinaryOp::Add
                };
                let ones = (0..64).filter(|bit| factor.unsigned_abs() >> bit & 1 == 1);
                return ones.fold(ZERO, |sum, bit| {
                    let term = self.shift_left(value, bit);
                    self.integer(op, sum, term)
                });
            }
            _ => {
                let [left, right] = [left, right].map(|factor| {
                    let moved = [
                        self.shift_left(factor, 24),
                        factor,
                        self.shift_right(factor, 24),
                    ];
                    moved.map(|it| self.integer(BinaryOp::And, it, Operand::Const(PIECE)))
                });
                let pairs = (0..3).flat_map(|column| {
                    (0..=column).map(move |piece| (column, left[piece], right[column - piece]))
                });
                pairs.filter(|&(_, a, b)| a != ZERO && b != ZERO).collect()
            }
        };
        terms.into_iter().fold(ZERO, |sum, (column, left, right)| {
            let product = self.instruction(BinaryOp::Float(FloatOp::Multiply), left, right);
            let term = self.shift_left(product, 24 * column as u32);
            self.integer(BinaryOp::Add, sum, term)
        })
    }

    /// The lanes in which two values of type `ty` compare so.
    pub(super) fn compare_lanes(
        &mut self,
        relation: Condition,
        ty: Type,
        left: Operand,
        right: Operand,
    ) -> Mask {
        use BinaryOp::{And, Subtract, Xor};
        let is_equality = matches!(relation, Condition::Equal | Condition::NotEqual);
        let tested = match relation {
            Condition::Greater | Condition::LessOrEqual => {
                return self.compare_lanes(relation.swapped(), ty, right, left);
            }
            _ if right == ZERO => left,
            _ if is_equality => self.integer(Xor, left, right),
            _ if ty == Type::Real => self.float(Arithmetic::Subtract, left, right),
            // The difference may overflow, but only if the signs differ, and then the left one decides.
            _ => {
                let (difference, unlike) = (
                    self.integer(Subtract, left, right),
                    self.integer(Xor, left, right),
                );
                let change = self.integer(Xor, difference, left);
                let overflow = self.integer(And, change, unlike);
                self.integer(Xor, difference, overflow)
            }
        };
        let Some(from) = self.as_vector(tested) else {
            let bits = self.ir.copy(WORD, ZERO);
            self.ir.when((relation, WORD, tested, ZERO), |ir| {
                ir.assign(bits, Operand::Const(-1));
            });
            return Mask {
                bits: bits.into(),
                is_uniform: true,
            };
        };
        let test = match relation {
            Condition::Equal => LaneTest::Zero,
            Condition::NotEqual => LaneTest::NonZero,
            Condition::Less => LaneTest::Negative,
            _ => LaneTest::NonNegative,
        };
        let (length, indices) = (self.length, None);
        let bits = self.ir.define(WORD, |mask| Op::Vector {
            op: VectorOp::Test {
                test,
                from,
                mask,
                indices,
            },
            length,
        });
        Mask {
            bits: bits.into(),
            is_uniform: false,
        }
    }

    pub(super) fn combine(&mut self, op: BinaryOp, one: Mask, other: Mask) -> Mask {
        Mask {
            bits: self.scalar(op, WORD, one.bits, other.bits),
            is_uniform: one.is_uniform && other.is_uniform,
        }
    }

    pub(super) fn inverse(&mut self, mask: Mask) -> Mask {
        let bits = self.scalar(BinaryOp::Xor, WORD, mask.bits, Operand::Const(-1));
        Mask { bits, ..mask }
    }

    /// The lanes of `mask` that are among those of `outer`, which is absent if it has them all.
    pub(super) fn within(&mut self, outer: Option<Mask>, mask: Mask) -> Mask {
        outer.map_or(mask, |outer| self.combine(BinaryOp::And, outer, mask))
    }

    pub(super) fn select(&mut self, mask: Mask, chosen: Operand, other: Operand) -> Operand {
        let (mask, chosen, otherwise) = match (self.as_vector(chosen), self.as_vector(other)) {
            (None, None) if mask.is_uniform => {
                let unlike = self.integer(BinaryOp::Xor, chosen, other);
                let change = self.integer(BinaryOp::And, unlike, mask.bits);
                return self.integer(BinaryOp::Xor, other, change);
            }
            (Some(vector), None) => (self.inverse(mask), other, vector),
            _ => (mask, chosen, self.splat(other)),
        };
        let mask = mask.bits;
        self.vector(|to| VectorOp::Merge {
            to,
            mask,
            chosen,
            otherwise,
        })
        .into()
    }

    /// A value with 1 in the lanes that are masked off, since no operation is a fault for that.
    pub(super) fn harmless(&mut self, value: Operand, ty: Type) -> Operand {
        self.mask
            .map_or(value, |mask| self.select(mask, value, one(ty)))
    }

    /// A fault if any lane of a word is negative.
    pub(super) fn require_non_negative(&mut self, value: Operand, cause: Cause) {
        let was_in_check = std::mem::replace(&mut self.ir.is_in_check, true);
        let test = match self.is_vector(value) {
            true => (
                Condition::Equal,
                WORD,
                self.compare_lanes(Condition::Less, Type::Integer, value, ZERO)
                    .bits,
                ZERO,
            ),
            false => (Condition::GreaterOrEqual, WORD, value, ZERO),
        };
        self.require(test, cause);
        self.ir.is_in_check = was_in_check;
    }

    /// What only scalar code can work out. Any vectors go through memory, one lane after another.
    pub(super) fn lane_by_lane(
        &mut self,
        operands: &[Operand],
        work: impl FnOnce(&mut Self, &[Operand]) -> Operand,
    ) -> Operand {
        let (next, region, index) = (
            Stride::Linear(Operand::Const(1)),
            Region::Unknown,
            self.index_type(),
        );
        let buffers = Vec::from_iter(operands.iter().map(|&operand| {
            self.is_vector(operand).then(|| {
                let buffer = Address::of(Base::Slot(self.slot("lanes", MASK_LANES)));
                self.store_vector(operand, buffer, next, region);
                buffer
            })
        }));
        let Some(&results) = buffers.iter().flatten().next() else {
            return work(self, operands);
        };
        let (lane, top) = (self.ir.copy(index, ZERO), self.ir.block());
        self.ir.enter(top);
        let at = |buffer| {
            Place::Memory(Address {
                index: Some(lane),
                ..buffer
            })
        };
        let words = buffers
            .iter()
            .zip(operands)
            .map(|(buffer, &scalar)| buffer.map_or(scalar, |it| self.read(at(it), 0)));
        let words = Vec::from_iter(words);
        let result = work(self, &words);
        self.write(at(results), 0, result);
        self.ir.update(BinaryOp::Add, lane, Operand::Const(1));
        self.ir
            .unless((Condition::Equal, index, lane.into(), self.length), top);
        self.load_vector(results, next, region).into()
    }
}
