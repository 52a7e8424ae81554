//! The common register instructions as cases of one branch-free formula.
//!
//! Dispatching on the operation costs the host more than doing every operation, because the
//! dispatch is often mispredicted. So each of these instructions computes the whole of
//!
//! ```text
//! result = ((base + product[0] * product[1] + constant) rotated right) & mask ^ flip
//! ```
//!
//! with identity values in the terms that it does not need.

use crate::Instruction;
use crate::isa::Op;
use crate::scalars::{Place, Scalars};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Formula {
    pub result: Place,
    pub base: Place,
    pub product: [Place; 2],
    pub constant: i32,
    pub rotation: u8,
    pub mask: Place,
    pub flip: Place,
}

impl Formula {
    /// The formulas that implement an instruction, or `None` if it does not fit.
    pub(super) fn all_of(op: Op, x: Instruction) -> Option<Vec<Self>> {
        let (i, j, k) = (x.i(), x.j(), x.k());
        let (si, sj, sk) = (Place::s(i), Place::sj(j), Place::sk(k));
        Some(match op {
            Op::SFromSignedA => vec![
                Self::copy(si, Place::ak(k)).xor(Place::ADDRESS_SIGN),
                Self::copy(si, si).minus(Place::ADDRESS_SIGN),
            ],
            Op::Merge if si != sj && si != sk => vec![
                Self::copy(si, si).xor(sj),
                Self::complement(si, sk).and(si).xor(sj),
            ],
            _ => vec![Self::of(op, x)?],
        })
    }

    fn of(op: Op, x: Instruction) -> Option<Self> {
        let (i, j, k, jk) = (x.i(), x.j(), x.k(), x.jk());
        let (ai, aj, ak) = (Place::a(i), Place::aj(j), Place::ak(k));
        let (si, sj, sk) = (Place::s(i), Place::sj(j), Place::sk(k));
        Some(match op {
            Op::AWide => Self::constant(Place::a(x.h()), x.ijkm() as i32),
            Op::AConstant => Self::unsigned(ai, x.constant()),
            Op::AComplement => Self::constant(ai, !x.constant().cast_signed()).address(),
            Op::AShort => Self::constant(ai, jk as i32),
            Op::AFromS => Self::copy(ai, sj).address(),
            Op::AFromB => Self::copy(ai, Place::b(jk)),
            Op::BFromA => Self::copy(Place::b(jk), ai),
            Op::AAdd => Self::copy(ai, aj).plus(ak, Place::ONE).address(),
            Op::ASubtract => Self::copy(ai, aj).minus(ak).address(),
            Op::AMultiply => Self::constant(ai, 0).plus(aj, ak).address(),
            Op::SConstant => Self::unsigned(si, x.constant()),
            Op::SComplement => match i32::try_from(x.constant()) {
                Ok(small) => Self::constant(si, !small),
                Err(_) => Self::unsigned(si, x.constant()).xor(Place::ONES),
            },
            Op::MaskRight => Self::copy(si, Place::low_bits(64 - jk)),
            Op::MaskLeft => Self::complement(si, Place::low_bits(64 - jk)),
            Op::And => Self::copy(si, sj).and(sk),
            Op::AndNot => Self::complement(si, sk).and(sj),
            Op::Xor => Self::copy(si, sj).xor(sk),
            Op::Xnor => Self::complement(si, sk).xor(sj),
            Op::Or if j == 0 => Self::constant(si, 0).xor(sk),
            Op::Or => Self::complement(si, sk).and(sj).xor(sk),
            Op::ShiftLeftToS0 => Self::shift_left(Place::s(0), si, jk),
            Op::ShiftRightToS0 => Self::shift_right(Place::s(0), si, 64 - jk),
            Op::ShiftLeft => Self::shift_left(si, si, jk),
            Op::ShiftRight => Self::shift_right(si, si, 64 - jk),
            Op::SAdd => Self::copy(si, sj).plus(sk, Place::ONE),
            Op::SSubtract => Self::copy(si, sj).minus(sk),
            Op::SFromA => Self::copy(si, ak),
            Op::SFromT => Self::copy(si, Place::t(jk)),
            Op::TFromS => Self::copy(Place::t(jk), si),
            _ => return None,
        })
    }

    #[inline(always)]
    pub fn apply(&self, r: &mut Scalars) {
        let product = r[self.product[0]].wrapping_mul(r[self.product[1]]);
        let sum = (r[self.base].wrapping_add_signed(self.constant.into())).wrapping_add(product);
        r[self.result] = sum.rotate_right(self.rotation.into()) & r[self.mask] ^ r[self.flip];
    }

    pub(super) fn constant(result: Place, constant: i32) -> Self {
        Self {
            result,
            base: Place::ZERO,
            product: [Place::ZERO; 2],
            constant,
            rotation: 0,
            mask: Place::ONES,
            flip: Place::ZERO,
        }
    }

    fn unsigned(result: Place, constant: u32) -> Self {
        let bits = if constant.cast_signed() < 0 { 32 } else { 64 };
        Self::constant(result, constant.cast_signed()).and(Place::low_bits(bits))
    }

    fn copy(result: Place, base: Place) -> Self {
        Self {
            base,
            ..Self::constant(result, 0)
        }
    }

    fn complement(result: Place, operand: Place) -> Self {
        Self::constant(result, -1).minus(operand)
    }

    /// A left shift, as x + x (2^count - 1).
    fn shift_left(result: Place, operand: Place, count: usize) -> Self {
        Self::copy(result, operand).plus(operand, Place::low_bits(count))
    }

    fn shift_right(result: Place, operand: Place, count: usize) -> Self {
        Self {
            rotation: count as u8,
            ..Self::copy(result, operand).and(Place::low_bits(64 - count))
        }
    }

    fn plus(self, operand: Place, times: Place) -> Self {
        let product = [operand, times];
        Self { product, ..self }
    }

    fn minus(self, operand: Place) -> Self {
        self.plus(operand, Place::ONES)
    }

    fn and(self, mask: Place) -> Self {
        Self { mask, ..self }
    }

    fn address(self) -> Self {
        self.and(Place::ADDRESS_BITS)
    }

    fn xor(self, flip: Place) -> Self {
        Self { flip, ..self }
    }
}
