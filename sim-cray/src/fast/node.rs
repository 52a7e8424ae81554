//! What the fast path reads as it runs.

use super::action::Action;
use crate::timing::{Granted, Timing, Version};
use crate::{Breakdown, Cause, ParcelAddress};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub u32);

/// A stretch of code, entered with certain reservations. It fills one line of the host's cache.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Node {
    pub(super) first_step: u32,
    pub(super) steps: u16,
    /// Periods from its entry until its action.
    pub lead: u16,
    pub action: Action,
    /// The first two outcomes seen, which are likely to be the usual ones.
    pub(super) edges: [(Outcome, Edge); 2],
}

const _: () = assert!(size_of::<Node>() == 64);

/// The causes of a wait within a stretch.
const WAITS: [Cause; 4] = [Cause::Operand, Cause::Unit, Cause::Memory, Cause::Branch];

/// What a node costs with one outcome, and where that leads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edge {
    pub next: NodeId,
    /// From this node's action to the next one's.
    pub clocks: u16,
    /// These two are from this node's entry to the next one's.
    pub instructions: u16,
    pub waits: [u16; WAITS.len()],
}

impl Edge {
    pub(super) fn new(next: NodeId, clocks: u16, spent: Breakdown, instructions: usize) -> Self {
        Self {
            next,
            clocks,
            instructions: instructions as u16,
            waits: WAITS.map(|cause| spent[cause].get() as u16),
        }
    }
}

/// All that timing has to know of a node's action. The action says which kind it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Outcome(pub u64);

impl Outcome {
    pub const UNSEEN: Self = Self(u64::MAX);
    /// It went on to the next instruction, with nothing to tell.
    pub const NONE: Self = Self(0);
    const FIELD_BITS: u32 = 28;

    #[inline(always)]
    const fn pack(tag: u8, first: u64, second: u64) -> Self {
        Self(tag as u64 | first << 8 | second << (8 + Self::FIELD_BITS))
    }

    pub fn unpack(self) -> (usize, u64, u64) {
        let first = (self.0 >> 8) % (1 << Self::FIELD_BITS);
        let second = self.0 >> (8 + Self::FIELD_BITS);
        (usize::from(self.0 as u8), first, second)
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
        Self::pack(length as u8, 0, 0)
    }

    #[inline(always)]
    pub fn transfer(granted: Granted, issued: u64) -> Self {
        let (first, steady) = (granted.first - issued, granted.steady - issued);
        Self::pack(granted.length as u8, first, steady)
    }

    #[inline(always)]
    pub fn fetch(delay: u64, version: Version) -> Self {
        Self::pack(0, delay, version.0.into())
    }
}

/// The sum of some edges.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub instructions: u32,
    pub vector_instructions: u32,
    pub waits: [u32; WAITS.len()],
}

impl Tally {
    /// No count can overflow in so many periods.
    pub const SPAN: u64 = 1 << 30;

    #[inline(always)]
    pub fn add(&mut self, edge: &Edge) {
        self.instructions = self.instructions.wrapping_add(edge.instructions.into());
        self.waits = std::array::from_fn(|n| self.waits[n].wrapping_add(edge.waits[n].into()));
    }

    /// Brings a breakdown up to `clock`. What was not spent waiting was spent issuing.
    pub fn pay(self, timing: &mut Timing, clock: u64) {
        for (cause, clocks) in WAITS.into_iter().zip(self.waits) {
            timing.account(cause, clocks.into());
        }
        timing.account(Cause::Issue, clock - timing.breakdown().total().get());
    }
}
