//! The nodes and edges of the graph, in the compact form that the interpreter and generated code
//! read.

use crate::fast::decode::BlockId;
use crate::timing::{Grant, LineId, Timing};
use crate::{Breakdown, Cause, ParcelAddress};

/// A node's distance in bytes from the first, so that generated code need only add.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct NodeId(u32);

impl NodeId {
    pub(super) fn new(index: usize) -> Self {
        Self((index * size_of::<Node>()) as u32)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as usize / size_of::<Node>()
    }
}

/// A basic block together with the scoreboard state on entry. It fills one host cache line.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Node {
    /// The first two outcomes seen, which are likely to be the usual ones. If the terminator
    /// [can fall through](crate::fast::decode::Terminator::can_fall_through), the first place is
    /// kept for that.
    pub outcomes: [BlockOutcome; 2],
    pub edges: [Edge; 2],
    pub block: BlockId,
    /// The clock periods from the node's entry until its terminator issues.
    pub body_clocks: u16,
    /// For a transfer, the periods from then until it can make its first reference.
    pub delay: u16,
}

const _: () = assert!(size_of::<Node>() == 64);

/// The cost of a node with one outcome, and the node that follows.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Edge {
    /// Two words to add to [`Counts`], as bytes so that an edge needs no padding. They are counted
    /// from this node's entry to the next node's, but for the last lane, which has [`Self::clocks`].
    pub counts: [[u8; 8]; 2],
    pub next: NodeId,
}

impl Edge {
    /// Where [`Self::clocks`] is in an edge.
    pub const CLOCKS: usize = 2 * (LANES - 1);

    pub(super) fn new(next: NodeId, clocks: u16, spent: Breakdown, issued: [u16; 2]) -> Self {
        let waits = WAITS.map(|cause| spent[cause].get() as u16);
        let mut counts = [[0; 8]; 2];
        let lanes = counts.as_flattened_mut().as_chunks_mut().0.iter_mut();
        for (lane, count) in lanes.zip(waits.into_iter().chain(issued).chain([clocks])) {
            *lane = count.to_le_bytes();
        }
        Self { counts, next }
    }

    #[inline(always)]
    pub fn instructions(&self) -> u64 {
        u64::from_le_bytes(self.counts[1]) >> 16 & 0xffff
    }

    /// The clock periods from this node's terminator to the next node's.
    #[inline(always)]
    pub fn clocks(&self) -> u64 {
        u64::from_le_bytes(self.counts[1]) >> 48
    }
}

/// The part of a terminator's result that affects timing: a jump target, vector length or delay.
/// The kind of terminator says which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct BlockOutcome(pub u64);

impl BlockOutcome {
    pub const UNSEEN: Self = Self(u64::MAX);
    /// The terminator fell through to the next instruction, with no delay.
    pub const NONE: Self = Self(0);
    const TAG_BITS: u32 = 10;
    const FIELD_BITS: u32 = 27;

    #[inline(always)]
    const fn pack(tag: usize, first: u64, second: u64) -> Self {
        Self(tag as u64 | first << Self::TAG_BITS | second << (Self::TAG_BITS + Self::FIELD_BITS))
    }

    pub fn unpack(self) -> (usize, u64, u64) {
        let first = (self.0 >> Self::TAG_BITS) % (1 << Self::FIELD_BITS);
        let second = self.0 >> (Self::TAG_BITS + Self::FIELD_BITS);
        (self.0 as usize % (1 << Self::TAG_BITS), first, second)
    }

    #[inline(always)]
    pub fn jump(target: ParcelAddress) -> Self {
        Self::pack(1, target.get().into(), 0)
    }

    #[inline(always)]
    pub const fn reference(delay: u64) -> Self {
        Self::pack(0, delay, 0)
    }

    #[inline(always)]
    pub fn vector(length: usize) -> Self {
        Self::pack(length, 0, 0)
    }

    #[inline(always)]
    pub fn transfer(grant: Grant, issued: u64) -> Self {
        let (first, steady) = (grant.first - issued, grant.steady - issued);
        Self::pack(grant.length, first, steady)
    }

    #[inline(always)]
    pub fn fetch(delay: u64, line_id: LineId) -> Self {
        Self::pack(0, delay, line_id.0.into())
    }
}

/// The causes of a wait within a basic block.
const WAITS: [Cause; 5] = {
    use Cause::*;
    [Operand, Unit, Memory, Bank, Branch]
};
const LANES: usize = 8;

/// The totals of the edges that a CPU has followed, in lanes of 16 bits: [`WAITS`], instructions,
/// vector instructions, and one that means nothing.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub(crate) struct Counts([u64; 2]);

impl Counts {
    /// No lane can overflow in this many clock periods.
    pub const SPAN: u64 = 60_000;

    #[inline(always)]
    pub fn add(&mut self, edge: &Edge) {
        self.0 = [0, 1].map(|n| self.0[n].wrapping_add(u64::from_le_bytes(edge.counts[n])));
    }

    /// Moves the waits to a CPU's breakdown. Returns the instructions and vector instructions.
    pub fn flush(&mut self, timing: &mut Timing) -> [u64; 2] {
        let Self(words) = std::mem::take(self);
        let lanes: [u64; LANES] = std::array::from_fn(|n| words[n / 4] >> (16 * (n % 4)) & 0xffff);
        let [waits @ .., instructions, vector_instructions, _] = lanes;
        for (cause, clocks) in WAITS.into_iter().zip(waits) {
            timing.account(cause, clocks);
        }
        [instructions, vector_instructions]
    }
}
