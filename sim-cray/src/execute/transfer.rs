//! Loads and stores: scalar, block and vector.
//!
//! An address outside memory is a fault, and then nothing is moved. After `DRI` it reads as zero
//! and ignores writes instead.

use super::{Common, Effect};
use crate::isa::Op;
use crate::{Cpu, FaultKind, Instruction, Memory, WordAddress};

#[inline(always)]
pub(super) fn load(
    cpu: &mut Cpu,
    common: &Common,
    x: Instruction,
    put: impl FnOnce(&mut Cpu, u64),
) -> Effect {
    let address = scalar_address(cpu, x);
    match common.memory.get(address) {
        None if cpu.modes.range_interrupt => return range_error(address),
        word => put(cpu, word.unwrap_or(0)),
    }
    Effect::Load(address)
}

#[inline(always)]
pub(super) fn store(cpu: &Cpu, common: &mut Common, x: Instruction, value: u64) -> Effect {
    let address = scalar_address(cpu, x);
    match common.memory.get_mut(address) {
        Some(word) => *word = value,
        None if cpu.modes.range_interrupt => return range_error(address),
        None => {}
    }
    Effect::Store(address)
}

pub(crate) fn scalar_address(cpu: &Cpu, x: Instruction) -> WordAddress {
    cpu.address(cpu.aj(x.h()).wrapping_add_signed(x.displacement()))
}

/// [`stream`], for callers that are better off small.
#[inline(never)]
pub(super) fn stream_apart(cpu: &mut Cpu, common: &mut Common, op: Op, x: Instruction) -> Effect {
    stream(cpu, common, op, x)
}

/// 034 to 037, 176 and 177. In a block, register numbers wrap from 77 to 00.
#[inline(always)]
pub(crate) fn stream(cpu: &mut Cpu, common: &mut Common, op: Op, x: Instruction) -> Effect {
    let highest = common.stream.compute(cpu, op, x);
    let (addresses, memory) = (common.stream.as_slice(), &mut common.memory);
    if highest as usize >= memory.size()
        && cpu.modes.range_interrupt
        && let Some(&address) = addresses.iter().find(|&&it| memory.get(it).is_none())
    {
        return range_error(address);
    }
    let span = cpu.a(0) as usize..highest as usize + 1;
    let is_consecutive = common.stream.stride == Some(1)
        && span.len() == addresses.len()
        && span.end <= memory.size();
    let register = |n| (x.jk() + n) % 64;
    match op {
        Op::LoadB => read(memory, addresses, |n, word| {
            cpu.set_b(register(n), word as u32);
        }),
        Op::StoreB => write(memory, addresses, |n| cpu.b(register(n)).into()),
        Op::LoadT => read(memory, addresses, |n, word| cpu.set_t(register(n), word)),
        Op::StoreT => write(memory, addresses, |n| cpu.t(register(n))),
        Op::VLoad if is_consecutive => {
            cpu.v[x.i()][..cpu.vl].copy_from_slice(&memory.words()[span]);
        }
        Op::VStore if is_consecutive => memory
            .span_mut(span)
            .copy_from_slice(&cpu.v[x.j()][..cpu.vl]),
        Op::VLoad | Op::Gather => {
            let elements = &mut cpu.v[x.i()][..addresses.len()];
            read(memory, addresses, |n, word| elements[n] = word);
        }
        _ => write(memory, addresses, |n| cpu.v[x.j()][n]),
    }
    Effect::Transfer
}

#[inline(always)]
fn read(memory: &Memory, addresses: &[WordAddress], mut put: impl FnMut(usize, u64)) {
    let words = memory.words();
    for (n, address) in addresses.iter().enumerate() {
        put(n, words.get(address.get() as usize).copied().unwrap_or(0));
    }
}

#[inline(always)]
fn write(memory: &mut Memory, addresses: &[WordAddress], value: impl Fn(usize) -> u64) {
    for (n, &address) in addresses.iter().enumerate() {
        if let Some(word) = memory.get_mut(address) {
            *word = value(n);
        }
    }
}

fn range_error(address: WordAddress) -> Effect {
    Effect::Fault(FaultKind::OperandRange(address))
}
