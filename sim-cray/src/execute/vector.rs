//! Vector instructions that work on registers alone, 140 to 175.
//!
//! Elements from VL up are left as they were, and a result register may also be an operand.

use super::float::{self, Outcome, Product};
use super::{Effect, double_shift_left, double_shift_right, unless_overflow};
use crate::cpu::ELEMENTS;
use crate::isa::Op;
use crate::{Cpu, Instruction};

/// [`execute`], for callers that are better off small.
#[inline(never)]
pub(crate) fn execute_apart(cpu: &mut Cpu, op: Op, x: Instruction) -> Effect {
    execute(cpu, op, x)
}

#[inline(always)]
pub(crate) fn execute(cpu: &mut Cpu, op: Op, x: Instruction) -> Effect {
    let (count, mask, last) = (cpu.ak(x.k()), cpu.vm, cpu.vl - 1);
    match op {
        Op::VAnd => combine(cpu, x, |_, a, b| a & b),
        Op::VOr => combine(cpu, x, |_, a, b| a | b),
        Op::VXor => combine(cpu, x, |_, a, b| a ^ b),
        Op::VMerge => combine(cpu, x, |e, a, b| if mask << e >> 63 == 1 { a } else { b }),
        Op::VShiftLeft => map(cpu, x, |a| a.unbounded_shl(count)),
        Op::VShiftRight => map(cpu, x, |a| a.unbounded_shr(count)),
        Op::VDoubleShiftLeft => with_neighbours(cpu, x, |v, e| {
            double_shift_left(v[e], if e < last { v[e + 1] } else { 0 }, count)
        }),
        Op::VDoubleShiftRight => with_neighbours(cpu, x, |v, e| {
            double_shift_right(if e > 0 { v[e - 1] } else { 0 }, v[e], count)
        }),
        Op::VAdd => combine(cpu, x, |_, a, b| a.wrapping_add(b)),
        Op::VSubtract => combine(cpu, x, |_, a, b| a.wrapping_sub(b)),
        Op::VFloatMultiply => return multiply(cpu, x, Product::Full),
        Op::VHalfMultiply => return multiply(cpu, x, Product::Half),
        Op::VRoundedMultiply => return multiply(cpu, x, Product::Rounded),
        Op::VIterate => return multiply(cpu, x, Product::Iteration),
        Op::VFloatAdd => return combine_floats(cpu, x, float::add),
        Op::VFloatSubtract => return combine_floats(cpu, x, float::subtract),
        Op::VReciprocal => return reciprocal(cpu, x),
        Op::VPopulation => map(cpu, x, |a| a.count_ones().into()),
        Op::VParity => map(cpu, x, |a| (a.count_ones() & 1).into()),
        Op::VTest => test(cpu, x),
        Op::VCompress => compress(cpu, x),
        _ => unreachable!("{op:?} is not a vector operation"),
    }
    Effect::Vector
}

/// Sets each element of Vi from the same element of other registers. A group is read before any
/// of it is written, so the host can do a group at once even if Vi is an operand.
#[inline(always)]
fn produce(cpu: &mut Cpu, i: usize, mut element: impl FnMut(&[[u64; ELEMENTS]; 8], usize) -> u64) {
    const GROUP: usize = 4;
    let length = cpu.vl.min(ELEMENTS);
    for start in (0..length / GROUP).map(|group| group * GROUP) {
        let group: [u64; GROUP] = std::array::from_fn(|e| element(&cpu.v, start + e));
        cpu.v[i][start..start + GROUP].copy_from_slice(&group);
    }
    for e in length - length % GROUP..length {
        cpu.v[i][e] = element(&cpu.v, e);
    }
}

#[inline(always)]
fn map(cpu: &mut Cpu, x: Instruction, mut operation: impl FnMut(u64) -> u64) {
    produce(cpu, x.i(), |v, e| operation(v[x.j()][e]));
}

/// Sets each element of Vi from the whole of Vj as it was.
#[inline(always)]
fn with_neighbours(
    cpu: &mut Cpu,
    x: Instruction,
    element: impl Fn(&[u64; ELEMENTS], usize) -> u64,
) {
    let operand = cpu.v[x.j()];
    produce(cpu, x.i(), |_, e| element(&operand, e));
}

/// Combines Vk with Sj if the opcode is even, and with Vj if it is odd.
#[inline(always)]
fn combine(cpu: &mut Cpu, x: Instruction, mut operation: impl FnMut(usize, u64, u64) -> u64) {
    let (j, k) = (x.j(), x.k());
    if x.h().is_multiple_of(2) {
        let scalar = cpu.sj(j);
        produce(cpu, x.i(), |v, e| operation(e, scalar, v[k][e]));
    } else {
        produce(cpu, x.i(), |v, e| operation(e, v[j][e], v[k][e]));
    }
}

fn combine_floats(
    cpu: &mut Cpu,
    x: Instruction,
    operation: impl Fn(u64, u64) -> Outcome,
) -> Effect {
    let mut overflowed = false;
    combine(cpu, x, |_, a, b| note(operation(a, b), &mut overflowed));
    float_results(cpu, overflowed)
}

fn multiply(cpu: &mut Cpu, x: Instruction, kind: Product) -> Effect {
    combine_floats(cpu, x, |a, b| float::multiply(a, b, kind))
}

fn reciprocal(cpu: &mut Cpu, x: Instruction) -> Effect {
    let mut overflowed = false;
    map(cpu, x, |a| note(float::reciprocal(a), &mut overflowed));
    float_results(cpu, overflowed)
}

fn float_results(cpu: &mut Cpu, overflowed: bool) -> Effect {
    cpu.flops += cpu.vl as u64;
    unless_overflow(cpu, overflowed, Effect::Vector)
}

fn note(outcome: Outcome, overflowed: &mut bool) -> u64 {
    *overflowed |= outcome.overflowed;
    outcome.word
}

/// The low two bits of k choose zero, not zero, plus or minus.
#[inline(always)]
fn test(cpu: &mut Cpu, x: Instruction) {
    let examined = if x.k() & 2 == 0 { u64::MAX } else { 1 << 63 };
    let elements = cpu.v[x.j()][..cpu.vl].iter();
    let set = elements.fold(0, |mask, element| {
        mask << 1 | u64::from(element & examined != 0)
    });
    let passing = if x.k() & 1 == 0 { !set } else { set };
    cpu.vm = passing << (ELEMENTS - cpu.vl);
}

#[inline(always)]
fn compress(cpu: &mut Cpu, x: Instruction) {
    test(cpu, x);
    let mut remaining = cpu.vm.reverse_bits();
    for slot in &mut cpu.v[x.i()][..cpu.vm.count_ones() as usize] {
        *slot = remaining.trailing_zeros().into();
        remaining &= remaining - 1;
    }
}
