//! Code generation for vector instructions.

use std::mem::offset_of;

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::calls;
use super::emitter::{Emitter, VL, emit, field};
use crate::cpu::ROW;
use crate::isa::Op;
use crate::machine::Processor;
use crate::scalars::Place;
use crate::{Feature, Instruction, InstructionSet};

/// The elements in one of the host's vector registers, and in one pass of a loop.
const LANES: usize = 4;
const GROUP: usize = 2 * LANES;
const LONGEST: usize = InstructionSet::MAX_VECTOR_LENGTH;

/// From `LONGEST - VL` on, a word of ones for each element that is to be written.
static WRITTEN: [u64; LONGEST + GROUP] = {
    let mut masks = [0; _];
    let mut element = 0;
    while element < LONGEST {
        masks[element] = u64::MAX;
        element += 1;
    }
    masks
};

/// The displacement of an element of a V register from the register `scalars`.
pub(super) fn element(register: usize, number: usize) -> i32 {
    field(offset_of!(Processor, cpu.v) + (register * ROW + number) * size_of::<u64>())
}

impl Emitter {
    /// Emits a vector operation, and leaves its outcome in `rdx`. The simple ones are done a group
    /// at a time, keeping the old elements from VL on.
    pub(super) fn vector(&mut self, op: Op, parcel: u16) {
        use Op::{VAdd, VAnd, VOr, VShiftLeft, VShiftRight, VSubtract, VXor};
        let x = Instruction::short(parcel);
        let is_shift = matches!(op, VShiftLeft | VShiftRight);
        let is_simple = is_shift || matches!(op, VAnd | VOr | VXor | VAdd | VSubtract);
        if !is_simple || self.set.has(Feature::VectorRecursion) && x.is_recursive() {
            return self.call(calls::vector as _, [op as i32, parcel.into()]);
        }
        let has_scalar = is_shift || x.h().is_multiple_of(2);
        if has_scalar {
            let scalar = if is_shift {
                Place::ak(x.k())
            } else {
                Place::sj(x.j())
            };
            emit!(self; vpbroadcastq ymm1, QWORD [scalars + scalar.offset() as i32]);
        }
        emit!(self
            ; mov rdx, [scalars + VL]
            ; lea ecx, [BYTE rdx - GROUP as i8]
            ; xor eax, eax
            ; test ecx, ecx
            ; jle >last
            ; whole:
        );
        self.group(op, x, has_scalar, false);
        emit!(self
            ; add eax, BYTE GROUP as i8
            ; cmp eax, ecx
            ; jl <whole
            ; last:
            ; mov rcx, QWORD WRITTEN[LONGEST..].as_ptr() as i64
            ; lea rsi, [rdx * 8]
            ; sub rcx, rsi
        );
        self.group(op, x, has_scalar, true);
    }

    /// Emits the group of elements from `rax` on. A scalar operand is in `ymm1`, and for the last
    /// group `rcx` points into [`WRITTEN`].
    fn group(&mut self, op: Op, x: Instruction, has_scalar: bool, is_last: bool) {
        for first in (0..GROUP).step_by(LANES) {
            let [i, j, k] = [x.i(), x.j(), x.k()].map(|register| element(register, first));
            let is_shift = matches!(op, Op::VShiftLeft | Op::VShiftRight);
            emit!(self; vmovdqu ymm0, [scalars + rax * 8 + if is_shift { j } else { k }]);
            if !has_scalar {
                emit!(self; vmovdqu ymm1, [scalars + rax * 8 + j]);
            }
            match op {
                Op::VAnd => emit!(self; vpand ymm0, ymm1, ymm0),
                Op::VOr => emit!(self; vpor ymm0, ymm1, ymm0),
                Op::VXor => emit!(self; vpxor ymm0, ymm1, ymm0),
                Op::VAdd => emit!(self; vpaddq ymm0, ymm1, ymm0),
                Op::VSubtract => emit!(self; vpsubq ymm0, ymm1, ymm0),
                Op::VShiftLeft => emit!(self; vpsllvq ymm0, ymm0, ymm1),
                _ => emit!(self; vpsrlvq ymm0, ymm0, ymm1),
            }
            if is_last {
                emit!(self
                    ; vmovdqu ymm2, [BYTE rcx + rax * 8 + 8 * first as i8]
                    ; vmovdqu ymm3, [scalars + rax * 8 + i]
                    ; vblendvpd ymm0, ymm3, ymm0, ymm2
                );
            }
            emit!(self; vmovdqu [scalars + rax * 8 + i], ymm0);
        }
    }
}
