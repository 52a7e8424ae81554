//! The four instruction buffers of one CPU.
//!
//! Modelled: each holds an aligned block of 32 words, and they are refilled in rotation when a
//! parcel is missing. They hold copies, so a store into buffered code is not seen until a refill.
//! Not modelled: a fill's use of memory banks and ports.

use super::Times;
use crate::isa::parcel_count;
use crate::model::Key;
use crate::{Memory, ParcelAddress};

const BUFFERS: usize = 4;
const BLOCK_WORDS: usize = 32;
pub(crate) const BLOCK_PARCELS: u32 = 128;
/// No block starts within a block's length of this.
const NO_BLOCK: u32 = 1 << 31;

/// What one buffer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Block([u64; BLOCK_WORDS]);

impl Block {
    /// As `==`, without the call and the early exits, which cost the host more than they save.
    #[inline(always)]
    pub fn is_same(&self, other: &Self) -> bool {
        (self.0.iter().zip(&other.0)).fold(0, |differences, (a, b)| differences | a ^ b) == 0
    }

    #[inline(always)]
    pub fn parcel(&self, p: ParcelAddress) -> u16 {
        p.parcel_of(self.0[p.word().get() as usize % BLOCK_WORDS])
    }
}

/// The fast path's number for a [`Block`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Version(pub u32);

#[derive(Clone, Debug)]
pub(crate) struct Buffers {
    blocks: [Block; BUFFERS],
    versions: [Option<Version>; BUFFERS],
    /// The first parcel address of each.
    starts: [u32; BUFFERS],
    current: usize,
    current_start: u32,
    next_to_fill: usize,
    /// Whether a jump, and not running on, has taken P out of the current buffer.
    jumped_out: bool,
    pub misses: u64,
}

impl Buffers {
    pub fn new() -> Self {
        Self {
            blocks: [Block([0; BLOCK_WORDS]); BUFFERS],
            versions: [None; BUFFERS],
            starts: [NO_BLOCK; BUFFERS],
            current: 0,
            current_start: NO_BLOCK,
            next_to_fill: 0,
            jumped_out: true,
            misses: 0,
        }
    }

    /// Whether the parcel at `p` can be had with no more ado.
    pub fn is_at(&self, p: ParcelAddress) -> bool {
        block_start(p) == self.current_start && !self.jumped_out
    }

    /// Whether the current buffer has both the parcel at `p` and the one after.
    #[inline(always)]
    pub fn has_pair(&self, p: ParcelAddress) -> bool {
        p.get().wrapping_sub(self.current_start) < BLOCK_PARCELS - 1
    }

    /// Those two parcels, if it has them.
    #[inline(always)]
    pub fn pair(&self, p: ParcelAddress) -> [u16; 2] {
        [self.parcel(p), self.parcel(p.offset(1))]
    }

    #[inline(always)]
    pub fn note_jump(&mut self, target: ParcelAddress) {
        self.jumped_out = block_start(target) != self.current_start;
    }

    /// The version of the current buffer, which `identify` gives once after each fill.
    #[inline(always)]
    pub fn version(&mut self, identify: impl FnOnce(&Block) -> Option<Version>) -> Option<Version> {
        let current = self.current % BUFFERS;
        self.versions[current] = self.versions[current].or_else(|| identify(&self.blocks[current]));
        self.versions[current]
    }

    pub fn forget_versions(&mut self) {
        self.versions = [None; BUFFERS];
    }

    /// Whether fetching the instruction at `p` would read memory.
    #[inline]
    pub fn would_fill(&self, p: ParcelAddress) -> bool {
        self.find(p).is_none_or(|buffer| {
            !same_block(p, p.offset(1))
                && parcel_count(self.blocks[buffer].parcel(p)) == 2
                && self.find(p.offset(1)).is_none()
        })
    }

    /// The instruction at `p`, and the delay for changing and filling buffers.
    pub fn fetch(&mut self, p: ParcelAddress, memory: &Memory, times: &Times) -> ([u16; 2], u64) {
        let delay = self.turn_to(p, memory, times);
        let first = self.parcel(p);
        if parcel_count(first) == 1 {
            return ([first, 0], delay);
        }
        let (next, change) = (p.offset(1), times.get(Key::BufferChange));
        let more = self.enter(next, change, Key::FetchSecondParcel, memory, times);
        ([first, self.parcel(next)], delay + more)
    }

    /// Makes the block of an instruction's first parcel current, and returns the delay.
    #[inline]
    pub fn turn_to(&mut self, p: ParcelAddress, memory: &Memory, times: &Times) -> u64 {
        let (change, fill) = match std::mem::take(&mut self.jumped_out) {
            true => (0, Key::FetchAfterJump),
            false => (times.get(Key::BufferChange), Key::FetchInLine),
        };
        self.enter(p, change, fill, memory, times)
    }

    /// Makes the block of `p` current, at the cost of `change` if it is buffered, else of `fill`.
    #[inline]
    fn enter(
        &mut self,
        p: ParcelAddress,
        change: u64,
        fill: Key,
        memory: &Memory,
        times: &Times,
    ) -> u64 {
        if std::mem::replace(&mut self.current_start, block_start(p)) == block_start(p) {
            return 0;
        }
        if let Some(buffer) = self.find(p) {
            self.current = buffer;
            return change;
        }
        self.current = self.fill(p, memory);
        let has_few_banks = times.get(Key::Banks) <= 16;
        times.get(fill) + u64::from(has_few_banks) * times.get(Key::FetchFewBanks)
    }

    /// P reaches only the first 4 M words, and no model has fewer.
    fn fill(&mut self, p: ParcelAddress, memory: &Memory) -> usize {
        let buffer = self.next_to_fill % BUFFERS;
        self.next_to_fill = buffer + 1;
        self.starts[buffer] = block_start(p);
        self.versions[buffer] = None;
        let first_word = block_start(p) as usize / 4;
        (self.blocks[buffer].0).copy_from_slice(&memory.words()[first_word..][..BLOCK_WORDS]);
        self.misses += 1;
        buffer
    }

    /// It looks at all four, since the host could not predict where to stop.
    #[inline(always)]
    fn find(&self, p: ParcelAddress) -> Option<usize> {
        let holds = |buffer: usize| u32::from(self.starts[buffer] == block_start(p)) << buffer;
        let holders: u32 = (0..BUFFERS).map(holds).sum();
        (holders != 0).then_some(holders.trailing_zeros() as usize % BUFFERS)
    }

    #[inline(always)]
    fn parcel(&self, p: ParcelAddress) -> u16 {
        self.blocks[self.current % BUFFERS].parcel(p)
    }
}

#[inline(always)]
pub(crate) fn same_block(p: ParcelAddress, q: ParcelAddress) -> bool {
    block_start(p) == block_start(q)
}

#[inline(always)]
fn block_start(p: ParcelAddress) -> u32 {
    p.get() & !(BLOCK_PARCELS - 1)
}
