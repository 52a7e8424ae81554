//! Vector instructions that work on registers alone, 140 to 175.
//!
//! Elements from VL up are left as they were, and a result register may also be an operand.

use super::float::{self, Outcome, Product};
use super::{Common, Effect, double_shift_left, double_shift_right, unless_overflow};
use crate::cpu::{Mask, ROW};
use crate::isa::Op;
use crate::{Cpu, Instruction};

/// [`execute_on`], for callers that are better off small.
#[inline(never)]
pub(super) fn execute_apart(cpu: &mut Cpu, common: &Common, op: Op, x: Instruction) -> Effect {
    execute_on(cpu, common, op, x)
}

/// Executes an instruction on any model.
#[inline(always)]
pub(crate) fn execute_on(cpu: &mut Cpu, common: &Common, op: Op, x: Instruction) -> Effect {
    match &common.recursion {
        Some(recursion) if x.is_recursive() => recursion.execute(cpu, op, x),
        _ => execute(cpu, op, x),
    }
}

/// Executes an instruction without vector recursion.
#[inline(always)]
pub(super) fn execute(cpu: &mut Cpu, op: Op, x: Instruction) -> Effect {
    let (count, mask, last) = (cpu.ak(x.k()), cpu.vm, cpu.vl - 1);
    match op {
        Op::VAnd => combine(cpu, x, |_, a, b| a & b),
        Op::VOr => combine(cpu, x, |_, a, b| a | b),
        Op::VXor => combine(cpu, x, |_, a, b| a ^ b),
        Op::VMerge => combine(cpu, x, |e, a, b| if is_set(&mask, e) { a } else { b }),
        Op::VShiftLeft => map(cpu, x, |a| a.unbounded_shl(count)),
        Op::VShiftRight => map(cpu, x, |a| a.unbounded_shr(count)),
        Op::VDoubleShiftLeft => produce(cpu, x.i(), |v, e| {
            let next = if e < last { v[x.j()][e + 1] } else { 0 };
            double_shift_left(v[x.j()][e], next, count)
        }),
        Op::VDoubleShiftRight => {
            let mut previous = 0;
            map(cpu, x, |a| {
                double_shift_right(std::mem::replace(&mut previous, a), a, count)
            });
        }
        Op::VAdd => combine(cpu, x, |_, a, b| a.wrapping_add(b)),
        Op::VSubtract => combine(cpu, x, |_, a, b| a.wrapping_sub(b)),
        Op::VFloatMultiply => return multiply(cpu, x, Product::Full),
        Op::VHalfMultiply => return multiply(cpu, x, Product::Half),
        Op::VRoundedMultiply => return multiply(cpu, x, Product::Rounded),
        Op::VIterate => return multiply(cpu, x, Product::Iteration),
        // The factors stand 31 and 16 bits up. We ignore the bits below them.
        Op::VIntegerMultiply => combine(cpu, x, |_, a, b| {
            ((a >> 31) as u32).wrapping_mul((b >> 16) as u32).into()
        }),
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

/// Sets each element of Vi, in order, from no earlier element of any register. A group is read before any
/// of it is written, so the host can do a group at once even if Vi is an operand.
#[inline(always)]
fn produce(cpu: &mut Cpu, i: usize, mut element: impl FnMut(&[[u64; ROW]; 8], usize) -> u64) {
    const GROUP: usize = 4;
    let length = cpu.vl.min(ROW);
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
    cpu.vm = Mask::default();
    for (word, elements) in cpu.vm.iter_mut().zip(cpu.v[x.j()][..cpu.vl].chunks(64)) {
        let set = (elements.iter()).fold(0, |mask, element| {
            mask << 1 | u64::from(element & examined != 0)
        });
        *word = if x.k() & 1 == 0 { !set } else { set } << (64 - elements.len());
    }
}

#[inline(always)]
fn is_set(mask: &Mask, element: usize) -> bool {
    mask[element / 64 % mask.len()] << (element % 64) >> 63 == 1
}

#[inline(always)]
fn compress(cpu: &mut Cpu, x: Instruction) {
    test(cpu, x);
    let mut slots = cpu.v[x.i()].iter_mut();
    for (first, word) in (0..cpu.vl as u64).step_by(64).zip(cpu.vm) {
        let mut remaining = word.reverse_bits();
        for slot in slots.by_ref().take(word.count_ones() as usize) {
            *slot = first + u64::from(remaining.trailing_zeros());
            remaining &= remaining - 1;
        }
    }
}
