//! Named memory, addresses, and what may overlap what.
//!
//! A word is read with the type that it was written with, except by vector operations. A word that
//! holds an A register's value may have anything above that width, as it does after a vector store.

use std::collections::BTreeMap;

use super::{GlobalId, IdVec, Reg, SlotId};
use crate::source::Span;

/// Memory at an address that is fixed when the program is linked.
#[derive(Clone, Debug)]
pub struct Global {
    /// The Rust path of a `static`, or that of a function and one of its variables.
    pub name: String,
    pub span: Span,
    pub words: u32,
    pub storage: Storage,
    /// If it holds a struct, its fields, as for a [`Slot`].
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Never written. Holds every word, in the canonical form of its type.
    Constant(Vec<i64>),
    /// One copy for each CPU. The program writes each word before it reads it.
    Private,
    /// One copy for all CPUs, zero at the start.
    Common,
    /// As [`Self::Common`], but for these words, each by its offset.
    Preset(BTreeMap<u32, i64>),
}

/// Memory that belongs to one call of a function. It is written before it is read.
#[derive(Clone, Debug)]
pub struct Slot {
    pub name: String,
    pub words: u32,
    /// If it holds a struct, its scalars and tables in order. The constant offset of an address
    /// with an index lies within the field that is indexed.
    pub fields: Vec<Field>,
    /// Whether it is a passing value, such as an `Option` or an iterator, that `mem2reg` may take
    /// out of memory.
    pub is_value: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// The field's name after those of the structs around it, as in `board.side`.
    pub name: String,
    pub offset: u32,
    pub words: u32,
}

/// The part of an address that the linker or the stack pointer supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    /// None: the index register holds a whole address.
    Absolute,
    Global(GlobalId),
    Slot(SlotId),
}

/// `base + index + offset`, wrapping as the index type does. A register that holds an address
/// holds a true one, so it means the same in every function and for every kind of [`Storage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Base,
    /// A register of the index type, whose value may be negative.
    pub index: Option<Reg>,
    pub offset: i32,
}

impl Address {
    pub fn of(base: Base) -> Self {
        Self {
            base,
            index: None,
            offset: 0,
        }
    }

    pub fn held_in(pointer: Reg) -> Self {
        Self {
            index: Some(pointer),
            ..Self::of(Base::Absolute)
        }
    }

    /// Whether this is a fixed word of a global, which can be loaded whatever guards the load.
    pub fn is_within_global(self, globals: &IdVec<GlobalId, Global>) -> bool {
        matches!((self.base, self.index), (Base::Global(id), None)
            if (0..globals[id].words).contains(&(self.offset as u32)))
    }

    pub fn plus(self, words: i32) -> Self {
        Self {
            offset: self.offset.wrapping_add(words),
            ..self
        }
    }
}

/// What the types of the source say about the word that an access touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    /// Nothing is known, except that the word is not [`Region::Shared`].
    Unknown,
    /// It lies directly in this field of some struct, or in this variable. Words with different
    /// names are different words.
    Named(u32),
    /// Nothing ever writes it.
    Constant,
    /// Another CPU may touch it, so such accesses are never removed, repeated or reordered among
    /// themselves or with intrinsics.
    Shared,
}

impl Region {
    /// Whether a write to one region can change a word of the other.
    pub fn may_overlap(self, other: Self) -> bool {
        match (self, other) {
            (Self::Constant, _) | (_, Self::Constant) => false,
            (Self::Shared, _) | (_, Self::Shared) => self == other,
            (Self::Named(one), Self::Named(another)) => one == another,
            (Self::Unknown, _) | (_, Self::Unknown) => true,
        }
    }
}
