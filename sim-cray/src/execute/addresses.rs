//! The addresses of a vector or block transfer.

use std::iter::zip;

use crate::isa::Op;
use crate::{Cpu, Instruction, InstructionSet, WordAddress};

/// Addresses are worked out in whole groups, which suit the host's vector registers and spare it a
/// loop's mispredicted end.
const GROUP: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Addresses {
    list: [WordAddress; InstructionSet::MAX_VECTOR_LENGTH],
    length: usize,
    /// The step from each to the next, unless they are indexed.
    pub stride: Option<u32>,
}

impl Default for Addresses {
    fn default() -> Self {
        Self {
            list: [WordAddress::default(); _],
            length: 0,
            stride: None,
        }
    }
}

impl Addresses {
    /// Works out those of a transfer that is about to be executed, and returns the highest.
    #[inline(always)]
    pub fn compute(&mut self, cpu: &Cpu, op: Op, x: Instruction) -> u32 {
        (self.length, self.stride) = match op {
            Op::Gather | Op::Scatter => (cpu.vl, None),
            Op::VLoad | Op::VStore => (cpu.vl, Some(cpu.ak(x.k()))),
            _ => (cpu.a(x.i()) as usize % 128, Some(1)),
        };
        let (base, mask, length) = (cpu.a(0), cpu.address(u32::MAX).get(), self.length as u32);
        let groups = zip(
            self.list.as_chunks_mut::<GROUP>().0,
            cpu.v[x.k()].as_chunks::<GROUP>().0,
        );
        let mut numbers: [u32; GROUP] = std::array::from_fn(|n| n as u32);
        let mut highest = [0; GROUP];
        for (group, indices) in groups.take(self.length.div_ceil(GROUP)) {
            let offsets = match self.stride {
                Some(stride) => numbers.map(|n| n.wrapping_mul(stride)),
                None => indices.map(|index| index as u32),
            };
            let addresses = offsets.map(|offset| base.wrapping_add(offset) & mask);
            *group = addresses.map(WordAddress::new);
            for lane in 0..GROUP {
                let is_used = 0_u32.wrapping_sub(u32::from(numbers[lane] < length));
                highest[lane] = highest[lane].max(addresses[lane] & is_used);
                numbers[lane] += GROUP as u32;
            }
        }
        highest.into_iter().fold(0, u32::max)
    }

    /// Makes it a transfer of one word.
    pub fn set_one(&mut self, address: WordAddress) {
        (self.list[0], self.length, self.stride) = (address, 1, None);
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[WordAddress] {
        &self.list[..self.length]
    }
}
