//! Loads and stores: scalar, block and vector.
//!
//! An address outside memory is a fault, and then nothing is moved. After `DRI` it reads as zero
//! and ignores writes instead.

use super::{Common, Effect};
use crate::cpu::ELEMENTS;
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

fn scalar_address(cpu: &Cpu, x: Instruction) -> WordAddress {
    WordAddress::new(cpu.aj(x.h()).wrapping_add_signed(x.signed_jkm()))
}

/// What takes the addresses of a vector or block transfer. Each word moves as its address is taken.
pub(crate) trait Port {
    fn carry(&mut self, addresses: impl ExactSizeIterator<Item = WordAddress>);
}

impl Port for Vec<WordAddress> {
    fn carry(&mut self, addresses: impl ExactSizeIterator<Item = WordAddress>) {
        self.clear();
        self.extend(addresses);
    }
}

/// 034 to 037, 176 and 177. In a block, register numbers wrap from 77 to 00.
#[inline(always)]
pub(crate) fn stream(
    cpu: &mut Cpu,
    memory: &mut Memory,
    op: Op,
    x: Instruction,
    port: &mut impl Port,
) -> Effect {
    let (i, j, k) = (x.i(), x.j(), x.k());
    let (words, elements) = (cpu.a(i) as usize % 128, cpu.vl.min(ELEMENTS));
    let (stride, register) = (cpu.ak(k), |n| (x.jk() + n) % 64);
    let consecutive = |_: &Cpu, n| n as u32;
    let strided = |_: &Cpu, n| n as u32 * stride;
    let indexed = |cpu: &Cpu, n: usize| cpu.v[k][n] as u32;
    let load_v = |cpu: &mut Cpu, n: usize, word: &mut u64| cpu.v[i][n] = *word;
    let store_v = |cpu: &mut Cpu, n: usize, word: &mut u64| *word = cpu.v[j][n];
    let load_b = |cpu: &mut Cpu, n, word: &mut u64| cpu.set_b(register(n), *word as u32);
    let store_b = |cpu: &mut Cpu, n, word: &mut u64| *word = cpu.b(register(n)).into();
    let load_t = |cpu: &mut Cpu, n, word: &mut u64| cpu.set_t(register(n), *word);
    let store_t = |cpu: &mut Cpu, n, word: &mut u64| *word = cpu.t(register(n));
    let stream = Stream { cpu, memory, port };
    match op {
        Op::LoadB => stream.run(words, consecutive, load_b),
        Op::StoreB => stream.run(words, consecutive, store_b),
        Op::LoadT => stream.run(words, consecutive, load_t),
        Op::StoreT => stream.run(words, consecutive, store_t),
        Op::VLoad => stream.run(elements, strided, load_v),
        Op::Gather => stream.run(elements, indexed, load_v),
        Op::VStore => stream.run(elements, strided, store_v),
        _ => stream.run(elements, indexed, store_v),
    }
}

/// The addresses that [`stream`] would use, in order.
#[inline(always)]
pub(crate) fn addresses(cpu: &Cpu, op: Op, x: Instruction, addresses: &mut Vec<WordAddress>) {
    let (base, elements) = (WordAddress::new(cpu.a(0)), cpu.vl.min(ELEMENTS));
    addresses.clear();
    let (length, stride) = match op {
        Op::Gather | Op::Scatter => {
            let indices = cpu.v[x.k()][..elements].iter();
            return addresses.extend(indices.map(|&index| base.offset(index as u32)));
        }
        Op::VLoad | Op::VStore => (elements as u32, cpu.ak(x.k())),
        _ => (cpu.a(x.i()) % 128, 1),
    };
    addresses.extend((0..length).map(|n| base.offset(n * stride)));
}

struct Stream<'a, P> {
    cpu: &'a mut Cpu,
    memory: &'a mut Memory,
    port: &'a mut P,
}

impl<P: Port> Stream<'_, P> {
    /// Does `transfer` with the word at each `offset` from A0.
    #[inline(always)]
    fn run(
        self,
        length: usize,
        offset: impl Fn(&Cpu, usize) -> u32,
        transfer: impl Fn(&mut Cpu, usize, &mut u64),
    ) -> Effect {
        let (cpu, words) = (self.cpu, self.memory.words_mut());
        let base = WordAddress::new(cpu.a(0));
        if cpu.modes.range_interrupt {
            let mut addresses = (0..length).map(|n| base.offset(offset(cpu, n)));
            if let Some(address) = addresses.find(|a| a.get() as usize >= words.len()) {
                return range_error(address);
            }
        }
        self.port.carry((0..length).map(|n| {
            let address = base.offset(offset(cpu, n));
            match words.get_mut(address.get() as usize) {
                Some(word) => transfer(cpu, n, word),
                None => transfer(cpu, n, &mut 0),
            }
            address
        }));
        Effect::Transfer
    }
}

fn range_error(address: WordAddress) -> Effect {
    Effect::Fault(FaultKind::OperandRange(address))
}
