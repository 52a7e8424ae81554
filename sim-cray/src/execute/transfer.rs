//! Loads and stores: scalar, block and vector.
//!
//! An address outside memory is a fault, and then nothing is moved. After `DRI` it reads as zero
//! and ignores writes instead.

use super::{Common, Effect};
use crate::isa::Op;
use crate::{Cpu, FaultKind, Instruction, WordAddress};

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
    addresses(cpu, op, x, &mut common.stream);
    let (addresses, words) = (&common.stream[..], common.memory.words_mut());
    let is_outside = |address: &&WordAddress| address.get() as usize >= words.len();
    if cpu.modes.range_interrupt
        && addresses.iter().max().iter().any(is_outside)
        && let Some(&address) = addresses.iter().find(is_outside)
    {
        return range_error(address);
    }
    let registers = (x.jk()..).map(|number| number % 64);
    match op {
        Op::LoadB => {
            (registers.zip(read(words, addresses))).for_each(|(n, b)| cpu.set_b(n, b as u32))
        }
        Op::StoreB => write(words, addresses, registers.map(|n| cpu.b(n).into())),
        Op::LoadT => (registers.zip(read(words, addresses))).for_each(|(n, t)| cpu.set_t(n, t)),
        Op::StoreT => write(words, addresses, registers.map(|n| cpu.t(n))),
        Op::VLoad | Op::Gather => {
            let elements = cpu.v[x.i()].iter_mut().zip(read(words, addresses));
            elements.for_each(|(element, word)| *element = word);
        }
        _ => write(words, addresses, cpu.v[x.j()].iter().copied()),
    }
    Effect::Transfer
}

#[inline(always)]
fn read(words: &[u64], addresses: &[WordAddress]) -> impl Iterator<Item = u64> {
    (addresses.iter()).map(|address| words.get(address.get() as usize).copied().unwrap_or(0))
}

#[inline(always)]
fn write(words: &mut [u64], addresses: &[WordAddress], values: impl Iterator<Item = u64>) {
    for (address, value) in addresses.iter().zip(values) {
        if let Some(word) = words.get_mut(address.get() as usize) {
            *word = value;
        }
    }
}

/// The addresses that [`stream`] uses, in order.
#[inline(always)]
pub(crate) fn addresses(cpu: &Cpu, op: Op, x: Instruction, addresses: &mut Vec<WordAddress>) {
    let (base, mask) = (cpu.a(0), cpu.address(u32::MAX).get());
    let at = |offset: u32| WordAddress::new(base.wrapping_add(offset) & mask);
    let length = match op {
        Op::VLoad | Op::VStore | Op::Gather | Op::Scatter => cpu.vl as u32,
        _ => cpu.a(x.i()) % 128,
    };
    addresses.clear();
    match stride(cpu, op, x) {
        Some(stride) => addresses.extend((0..length).map(|n| at(n.wrapping_mul(stride)))),
        None => addresses.extend(cpu.v[x.k()][..cpu.vl].iter().map(|&index| at(index as u32))),
    }
}

/// The step between the addresses of a transfer, unless they are indexed.
#[inline(always)]
pub(crate) fn stride(cpu: &Cpu, op: Op, x: Instruction) -> Option<u32> {
    match op {
        Op::Gather | Op::Scatter => None,
        Op::VLoad | Op::VStore => Some(cpu.ak(x.k())),
        _ => Some(1),
    }
}

fn range_error(address: WordAddress) -> Effect {
    Effect::Fault(FaultKind::OperandRange(address))
}
