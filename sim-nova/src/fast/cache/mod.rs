//! The block cache: the superinstructions decoded so far, and their invalidation.
//!
//! Nova programs keep data among their instructions, and some modify their own code, so each word
//! has a [`Role`]. When the program changes a word that was decoded, the cache is flushed and the
//! word becomes volatile, so no word causes a flush twice. A store to a computed address checks the
//! word's role, and falls back if it is code. A store to a fixed address needs no check, since
//! decoding the store made the word volatile.

mod roles;
mod superinstruction;

pub(super) use roles::{Role, Roles};
pub(super) use superinstruction::{Exit, MAX_MICRO_OPS, Operands, Superinstruction};

use super::decode;
use super::jit::Jit;
use crate::address::{Address, MEMORY_WORDS};
use crate::memory::{Cells, Memory};
use crate::timing::Timing;
use crate::{Tier, TierCounters};

/// A superinstruction's index in the cache.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot(u16);

impl Slot {
    pub const NONE: Self = Self(u16::MAX);
}

#[derive(Clone)]
pub(crate) struct Cache {
    /// At most one superinstruction for each address.
    ops: Vec<Superinstruction>,
    slots: Box<[Slot; MEMORY_WORDS]>,
    pub(super) roles: Box<Roles>,
    pub(super) jit: Jit,
    tier: Tier,
    pub counters: TierCounters,
}

impl Cache {
    pub fn new() -> Self {
        Self {
            ops: Vec::new(),
            slots: Box::new([Slot::NONE; _]),
            roles: Roles::new(),
            jit: Jit::default(),
            tier: Tier::default(),
            counters: TierCounters::default(),
        }
    }

    /// Forgets all that is known of the program, and keeps the tier and the counters.
    pub fn reset(&mut self) {
        *self = Self {
            tier: self.tier,
            counters: self.counters,
            ..Self::new()
        };
    }

    #[inline(always)]
    pub fn tier(&self) -> Tier {
        self.tier
    }

    pub fn set_tier(&mut self, tier: Tier) {
        if tier < Tier::Jit {
            self.jit = Jit::default();
        }
        self.tier = tier;
    }

    /// Notes that the program is changing the word at `address`.
    #[inline(always)]
    pub fn note_write(&mut self, address: Address) {
        if self.is_code(address) {
            self.make_volatile(address);
        }
    }

    /// Notes that the host is changing the word at `address`, which does not make it volatile.
    pub fn note_deposit(&mut self, address: Address) {
        if self.is_code(address) {
            self.flush();
        }
    }

    #[cold]
    pub(super) fn make_volatile(&mut self, address: Address) {
        self.note_deposit(address);
        self.roles.set(address, Role::Volatile);
    }

    fn flush(&mut self) {
        for op in self.ops.drain(..) {
            self.slots[op.address.index()] = Slot::NONE;
        }
        self.roles.forget_code();
        self.counters.flushes += 1;
        self.jit = Jit::default();
    }

    /// Takes the generated code of a machine with the same times, if all the words that it may
    /// depend on are the same here. Returns whether it did.
    pub fn adopt_code(&mut self, cells: &Cells, donor: &Memory) -> bool {
        let with_role = |role| donor.cache.roles.addresses(role);
        let is_same = |address: Address| {
            self.roles.of(address) != Role::Volatile
                && cells[address.into()] == donor.cells[address.into()]
        };
        if self.tier < Tier::Jit || !with_role(Role::Code).all(is_same) {
            return false;
        }
        // Generated code stores to these words unchecked.
        with_role(Role::Volatile).for_each(|address| self.make_volatile(address));
        with_role(Role::Code).for_each(|address| self.roles.set(address, Role::Code));
        self.jit.adopt(&donor.cache.jit);
        true
    }

    /// Whether there is generated code that was compiled here since the last call.
    #[inline]
    pub fn take_news(&mut self) -> bool {
        self.jit.take_news()
    }

    pub(super) fn len(&self) -> usize {
        self.ops.len()
    }

    /// Reads the word at `address` and marks it as code, unless it is volatile.
    pub(super) fn constant(&mut self, address: Address, cells: &Cells) -> Option<u16> {
        (self.roles.of(address) != Role::Volatile).then(|| {
            self.roles.set(address, Role::Code);
            cells[address.into()]
        })
    }

    #[inline(always)]
    pub(super) fn is_code(&self, address: Address) -> bool {
        self.roles.of(address) == Role::Code
    }

    #[inline(always)]
    pub(super) fn slot(&self, address: Address) -> Slot {
        self.slots[address.index()]
    }

    #[inline(always)]
    pub(super) fn op(&self, slot: Slot) -> Option<&Superinstruction> {
        self.ops.get(usize::from(slot.0))
    }

    #[inline(always)]
    pub(super) fn is_decoded(&self, address: Address) -> bool {
        self.op(self.slot(address)).is_some_and(|op| op.is_decoded)
    }

    /// The slot for `address`. Its superinstruction may not be decoded yet.
    pub(super) fn reserve(&mut self, address: Address) -> Slot {
        if self.slot(address) == Slot::NONE {
            self.slots[address.index()] = Slot(self.ops.len() as u16);
            self.ops.push(Superinstruction::undecoded(address));
        }
        self.slot(address)
    }

    /// The slot for `address`, with its superinstruction decoded.
    #[inline(always)]
    pub(super) fn decode(&mut self, address: Address, cells: &Cells, timing: &Timing) -> Slot {
        while !self.is_decoded(address) {
            self.try_to_decode(address, cells, timing);
        }
        self.slot(address)
    }

    /// Decodes at `address`. If the result stores into code, it is flushed with the rest of the
    /// cache.
    #[cold]
    fn try_to_decode(&mut self, address: Address, cells: &Cells, timing: &Timing) {
        let slot = self.reserve(address);
        let (op, volatiles) = decode::decode(address, self, cells, timing);
        self.ops[usize::from(slot.0)] = op;
        for volatile in volatiles {
            self.make_volatile(volatile);
        }
    }
}
