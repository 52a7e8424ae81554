//! The nodes and edges of the block cache, in the compact form that the interpreter reads.

use crate::fast::decode::Terminator;
use crate::timing::{Grant, LineId, Timing};
use crate::{Breakdown, Cause, ParcelAddress};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub u32);

/// A basic block together with the scoreboard state on entry. It fills one host cache line.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Node {
    pub(super) first_micro_op: u32,
    pub(super) micro_ops: u16,
    /// The clock periods from the node's entry until its terminator issues.
    pub body_clocks: u16,
    pub terminator: Terminator,
    /// The first two outcomes seen, which are likely to be the usual ones.
    pub(super) edges: [(BlockOutcome, Edge); 2],
}

const _: () = assert!(size_of::<Node>() == 64);

/// The causes of a wait within a basic block.
const WAITS: [Cause; 5] = {
    use Cause::*;
    [Operand, Unit, Memory, Bank, Branch]
};

/// The cost of a node with one outcome, and the node that follows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edge {
    pub next: NodeId,
    /// The clock periods from this node's terminator to the next node's.
    pub clocks: u16,
    /// `instructions` and the waits are counted from this node's entry to the next node's.
    pub instructions: u8,
    /// A block has one branch at most, so a byte does for the last of [`WAITS`].
    branch_wait: u8,
    other_waits: [u16; WAITS.len() - 1],
}

impl Edge {
    pub(super) fn new(next: NodeId, clocks: u16, spent: Breakdown, instructions: usize) -> Self {
        let [other_waits @ .., branch_wait] = WAITS.map(|cause| spent[cause].get() as u16);
        Self {
            next,
            clocks,
            instructions: instructions as u8,
            branch_wait: branch_wait as u8,
            other_waits,
        }
    }

    /// The periods for each of [`WAITS`].
    #[inline(always)]
    pub fn waits(&self) -> [u16; WAITS.len()] {
        let [a, b, c, d] = self.other_waits;
        [a, b, c, d, self.branch_wait.into()]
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

/// The totals of the edges that a CPU has followed since it entered the graph.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub instructions: u32,
    pub vector_instructions: u32,
    pub waits: [u32; WAITS.len()],
}

impl Counts {
    /// The counts must be flushed within this many clock periods, or they could overflow.
    pub const SPAN: u64 = 1 << 30;

    #[inline(always)]
    pub fn add(&mut self, edge: &Edge) {
        self.instructions = self.instructions.wrapping_add(edge.instructions.into());
        self.waits = std::array::from_fn(|n| self.waits[n].wrapping_add(edge.waits()[n].into()));
    }

    /// Adds the waits to a CPU's breakdown, and charges the other periods up to `clock` to issue.
    pub fn flush(self, timing: &mut Timing, clock: u64) {
        for (cause, clocks) in WAITS.into_iter().zip(self.waits) {
            timing.account(cause, clocks.into());
        }
        timing.account(Cause::Issue, clock - timing.breakdown().total().get());
    }
}
