//! Fetching and decoding in the reference interpreter.

use sim_core::Code;

use super::{Processor, Shared};
use crate::timing::Decoded;
use crate::{Cause, Instruction, ParcelAddress};

#[derive(Clone, Copy)]
pub(super) struct Fetched {
    pub address: ParcelAddress,
    pub instruction: Instruction,
    pub decoded: Decoded,
}

impl Processor {
    #[inline(always)]
    pub(super) fn fetch(&mut self, shared: &Shared, horizon: u64) -> Option<Fetched> {
        let p = self.cpu.p;
        if self.buffers.has_whole(p) {
            return Some(self.decode_at(p));
        }
        let parcels = self.fetch_across_buffers(shared, horizon)?;
        Some(self.decode(p, parcels))
    }

    /// Decodes at `address`. The result is meaningful only if the current buffer has it all.
    #[inline(always)]
    pub(super) fn decode_at(&self, address: ParcelAddress) -> Fetched {
        self.decode(address, self.buffers.code(address))
    }

    #[inline(always)]
    fn decode(&self, address: ParcelAddress, code: Code) -> Fetched {
        Fetched {
            address,
            instruction: Instruction::from_parts(self.cpu.set.mode(), code),
            decoded: self.table[usize::from(code[0])],
        }
    }

    /// A fill reads memory, so it too has to wait for its turn.
    #[inline(never)]
    fn fetch_across_buffers(&mut self, shared: &Shared, horizon: u64) -> Option<Code> {
        let p = self.cpu.p;
        if let Some((address, count, parcels)) = self.held
            && (address, count) == (p, self.instructions)
        {
            return Some(parcels);
        }
        if self.timing.now() >= horizon && self.buffers.would_fill(p) {
            return None;
        }
        let (parcels, delay) = (self.buffers).fetch(p, &shared.common.memory);
        self.timing.spend(delay, Cause::Fetch);
        self.held = Some((p, self.instructions, parcels));
        Some(parcels)
    }
}
