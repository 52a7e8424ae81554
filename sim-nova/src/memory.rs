//! Main memory.
//!
//! Modelled: a full 32K words, zero at power-on. Not modelled: smaller memories, a mixture of core
//! and semiconductor boards, and the memory maps of later machines.

use std::ops::{Index, IndexMut};

use crate::address::{Address, MEMORY_WORDS};
use crate::fast::Cache;

/// The processor's view of memory.
pub(crate) trait Store {
    fn read(&self, address: Address) -> u16;
    fn write(&mut self, address: Address, word: u16);
}

/// The words, and what the fast path has decoded from them.
#[derive(Clone)]
pub(crate) struct Memory {
    pub cells: Box<Cells>,
    pub cache: Cache,
}

impl Memory {
    pub fn new() -> Self {
        Self {
            cells: Box::new(Cells([0; _])),
            cache: Cache::new(),
        }
    }

    /// A change from outside, which says nothing of what the program will do with the word.
    pub fn deposit(&mut self, address: Address, word: u16) {
        self.cache.note_deposit(address);
        self.cells[address.into()] = word;
    }

    /// Deposits each of `words` that differs from what is there.
    pub fn restore(&mut self, words: &[u16]) {
        const PAGE: usize = 64;
        for (first, page) in (0..).step_by(PAGE).zip(words.chunks(PAGE)) {
            if self.words()[first..][..page.len()] == *page {
                continue;
            }
            for (index, &word) in (first..).zip(page) {
                if self.words()[index] != word {
                    self.deposit(Address::new(index as u16), word);
                }
            }
        }
    }

    pub fn words(&self) -> &[u16] {
        &self.cells.0[..MEMORY_WORDS]
    }
}

impl Store for Memory {
    #[inline(always)]
    fn read(&self, address: Address) -> u16 {
        self.cells[address.into()]
    }

    #[inline(always)]
    fn write(&mut self, address: Address, word: u16) {
        self.cache.note_write(address);
        self.cells[address.into()] = word;
    }
}

/// A word of memory or, above memory, one of the fast path's registers. With both in one array, a
/// load and a store are the same micro-op.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cell(u16);

impl Cell {
    const AC0: u16 = MEMORY_WORDS as u16;
    /// Never written.
    pub const ZERO: Self = Self(Self::AC0 + 4);
    /// Never read.
    pub const DISCARD: Self = Self(Self::AC0 + 5);
    pub const PC: Self = Self(Self::AC0 + 6);
    pub const CARRY: Self = Self(Self::AC0 + 7);

    pub fn ac(number: usize) -> Self {
        Self(Self::AC0 + number as u16)
    }
}

impl From<Address> for Cell {
    #[inline(always)]
    fn from(address: Address) -> Self {
        Self(address.value())
    }
}

/// It has room for any 16-bit index, so that none needs checking.
#[derive(Clone)]
#[repr(transparent)]
pub(crate) struct Cells([u16; 1 << 16]);

impl Cells {
    #[inline(always)]
    pub fn accumulators(&mut self) -> &mut [u16; 4] {
        let registers = &mut self.0[Cell::AC0.into()..];
        registers.first_chunk_mut().expect("they lie above memory")
    }
}

impl Index<Cell> for Cells {
    type Output = u16;

    #[inline(always)]
    fn index(&self, cell: Cell) -> &u16 {
        &self.0[usize::from(cell.0)]
    }
}

impl IndexMut<Cell> for Cells {
    #[inline(always)]
    fn index_mut(&mut self, cell: Cell) -> &mut u16 {
        &mut self.0[usize::from(cell.0)]
    }
}

/// The changes made to memory, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Journal(Vec<Entry>);

#[derive(Clone, Copy, Debug)]
struct Entry {
    address: Address,
    old: u16,
    is_count: bool,
}

/// How memory differs from what it was when the journal was empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Difference {
    None,
    /// Only in words that `ISZ` or `DSZ` changed.
    Counts,
    Other,
}

impl Journal {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The last change was made by `ISZ` or `DSZ`.
    pub fn mark_count(&mut self) {
        if let Some(entry) = self.0.last_mut() {
            entry.is_count = true;
        }
    }

    pub fn difference(&self, memory: &Memory) -> Difference {
        let mut difference = Difference::None;
        for (n, entry) in self.0.iter().enumerate() {
            let is_first = || {
                self.0[..n]
                    .iter()
                    .all(|earlier| earlier.address != entry.address)
            };
            if memory.read(entry.address) != entry.old && is_first() {
                if !entry.is_count {
                    return Difference::Other;
                }
                difference = Difference::Counts;
            }
        }
        difference
    }
}

/// Memory that notes every change in a journal.
pub(crate) struct Journalled<'a>(pub &'a mut Memory, pub &'a mut Journal);

impl Store for Journalled<'_> {
    fn read(&self, address: Address) -> u16 {
        self.0.read(address)
    }

    fn write(&mut self, address: Address, word: u16) {
        let Self(memory, Journal(entries)) = self;
        let old = memory.read(address);
        if old != word {
            entries.push(Entry {
                address,
                old,
                is_count: false,
            });
            memory.write(address, word);
        }
    }
}
