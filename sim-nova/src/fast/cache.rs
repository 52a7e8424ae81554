//! The ops decoded so far, kept true to memory.
//!
//! Nova programs keep data among their instructions, and sometimes change the instructions, so each
//! word's role is noted. When the program changes a word that was decoded, every op is dropped and
//! the word is a variable from then on, so no word can cause that twice. An op that stores to a
//! computed address checks the word's role, and leaves code to the plain processor. One that stores
//! to a fixed address needs no check, since decoding it made the word a variable.

use super::op::Op;
use super::path;
use super::roles::{Role, Roles};
use super::translate::Translator;
use crate::address::{Address, MEMORY_WORDS};
use crate::memory::Cells;
use crate::timing::Timing;

/// An op's place in the cache.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot(u16);

impl Slot {
    pub const NONE: Self = Self(u16::MAX);
}

#[derive(Clone)]
pub(crate) struct Cache {
    /// At most one for each address.
    ops: Vec<Op>,
    slots: Box<[Slot; MEMORY_WORDS]>,
    pub(super) roles: Box<Roles>,
    pub(super) translator: Translator,
}

impl Cache {
    pub fn new() -> Self {
        Self {
            ops: Vec::new(),
            slots: Box::new([Slot::NONE; _]),
            roles: Roles::new(),
            translator: Translator::default(),
        }
    }

    /// The program is changing the word at `address`.
    #[inline(always)]
    pub fn note_write(&mut self, address: Address) {
        if self.is_code(address) {
            self.make_variable(address);
        }
    }

    /// The host is changing it.
    pub fn note_deposit(&mut self, address: Address) {
        if self.is_code(address) {
            self.clear();
        }
    }

    #[cold]
    pub(super) fn make_variable(&mut self, address: Address) {
        self.note_deposit(address);
        self.roles.set(address, Role::Variable);
    }

    fn clear(&mut self) {
        for op in self.ops.drain(..) {
            self.slots[op.address.index()] = Slot::NONE;
        }
        self.roles.forget_code();
        self.translator = Translator::default();
    }

    pub(super) fn len(&self) -> usize {
        self.ops.len()
    }

    /// The word at `address`, if an op may depend on it.
    pub(super) fn constant(&mut self, address: Address, cells: &Cells) -> Option<u16> {
        (self.roles.of(address) != Role::Variable).then(|| {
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
    pub(super) fn op(&self, slot: Slot) -> Option<&Op> {
        self.ops.get(usize::from(slot.0))
    }

    #[inline(always)]
    pub(super) fn is_decoded(&self, address: Address) -> bool {
        self.op(self.slot(address)).is_some_and(|op| op.is_decoded)
    }

    /// The slot for `address`, which may hold an op that is yet to be decoded.
    pub(super) fn reserve(&mut self, address: Address) -> Slot {
        if self.slot(address) == Slot::NONE {
            self.slots[address.index()] = Slot(self.ops.len() as u16);
            self.ops.push(Op::undecoded(address));
        }
        self.slot(address)
    }

    /// The slot for `address`, with its op decoded.
    #[inline(always)]
    pub(super) fn decode(&mut self, address: Address, cells: &Cells, timing: &Timing) -> Slot {
        while !self.is_decoded(address) {
            self.try_to_decode(address, cells, timing);
        }
        self.slot(address)
    }

    /// It fails if the op stores into code, since then it is dropped with the rest.
    #[cold]
    fn try_to_decode(&mut self, address: Address, cells: &Cells, timing: &Timing) {
        let slot = self.reserve(address);
        let (op, variables) = path::decode(address, self, cells, timing);
        self.ops[usize::from(slot.0)] = op;
        for variable in variables {
            self.make_variable(variable);
        }
    }
}
