//! Code generation for vector instructions, specialised to a known length.

use std::mem::offset_of;

use dynasmrt::DynasmApi;
use dynasmrt::x64::Rx;

use super::calls;
use super::emitter::{Emitter, emit, field};
use crate::Instruction;
use crate::cpu::ROW;
use crate::fast::cache::Counts;
use crate::isa::Op;
use crate::machine::Processor;
use crate::scalars::Place;

/// The elements in one of the host's vector registers.
const LANES: usize = 4;
/// Longer vectors call a helper: inline code would crowd the host's cache, and the call is cheap
/// beside the work.
const MAX_INLINE_LENGTH: usize = 16;

/// The displacement of an element of a V register from the register `scalars`.
pub(super) fn element(register: usize, number: usize) -> i32 {
    field(offset_of!(Processor, cpu.v) + (register * ROW + number) * size_of::<u64>())
}

impl Emitter {
    pub(super) fn vector(&mut self, op: Op, x: Instruction, length: usize) {
        self.count(offset_of!(Counts, vector_instructions), 1);
        let is_simple = matches!(op, Op::VAnd | Op::VOr | Op::VXor | Op::VAdd | Op::VSubtract);
        if !is_simple || length > MAX_INLINE_LENGTH {
            return self.call(calls::vector as _, &[op as i32, x.first().into()]);
        }
        let has_scalar = x.h().is_multiple_of(2);
        if has_scalar {
            let s_j = Place::sj(x.j()).offset() as i32;
            emit!(self; vpbroadcastq ymm1, QWORD [scalars + s_j]);
        }
        let mut first = 0;
        while first < length {
            let lanes = 1 << (length - first).min(LANES).ilog2();
            let [i, j, k] = [x.i(), x.j(), x.k()].map(|register| element(register, first));
            self.load_lanes(Rx::XMM0, k, lanes);
            if !has_scalar {
                self.load_lanes(Rx::XMM1, j, lanes);
            }
            match op {
                Op::VAnd => emit!(self; vpand ymm0, ymm1, ymm0),
                Op::VOr => emit!(self; vpor ymm0, ymm1, ymm0),
                Op::VXor => emit!(self; vpxor ymm0, ymm1, ymm0),
                Op::VAdd => emit!(self; vpaddq ymm0, ymm1, ymm0),
                _ => emit!(self; vpsubq ymm0, ymm1, ymm0),
            }
            match lanes {
                1 => emit!(self; vmovq QWORD [scalars + i], xmm0),
                2 => emit!(self; vmovdqu [scalars + i], xmm0),
                _ => emit!(self; vmovdqu [scalars + i], ymm0),
            }
            first += lanes;
        }
    }

    fn load_lanes(&mut self, register: Rx, from: i32, lanes: usize) {
        match lanes {
            1 => emit!(self; vmovq Rx(register), QWORD [scalars + from]),
            2 => emit!(self; vmovdqu Rx(register), [scalars + from]),
            _ => emit!(self; vmovdqu Ry(register), [scalars + from]),
        }
    }
}
