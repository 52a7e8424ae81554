//! Common memory: what it holds. Its banks are in `timing`.
//!
//! Not modelled: error correction, and base and limit registers.

use crate::WordAddress;

/// The words that all CPUs share.
#[derive(Clone)]
pub struct Memory {
    words: Box<[u64]>,
    /// The words below this may hold code that the fast path has decoded.
    pub(crate) code_end: u32,
    /// Counts the stores to those words. While it stands still, no such code has changed.
    pub(crate) code_version: u64,
}

impl PartialEq for Memory {
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

impl Eq for Memory {}

impl Memory {
    /// A zeroed allocation this large costs the host nothing until a page of it is written.
    pub(crate) fn new(size: usize) -> Self {
        Self {
            words: vec![0; size].into_boxed_slice(),
            code_end: 0,
            code_version: 0,
        }
    }

    /// The number of words.
    pub fn size(&self) -> usize {
        self.words.len()
    }

    /// The word at `address`, unless that is past the end.
    #[inline(always)]
    pub fn get(&self, address: WordAddress) -> Option<u64> {
        self.words.get(address.get() as usize).copied()
    }

    /// The word at `address`, to change, unless that is past the end.
    #[inline(always)]
    pub fn get_mut(&mut self, address: WordAddress) -> Option<&mut u64> {
        self.code_version += u64::from(address.get() < self.code_end);
        self.words.get_mut(address.get() as usize)
    }

    /// Every word, from address 0.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Every word, to change.
    pub fn words_mut(&mut self) -> &mut [u64] {
        self.code_version += 1;
        &mut self.words
    }

    /// Some words within memory, to change.
    #[inline(always)]
    pub(crate) fn span_mut(&mut self, span: std::ops::Range<usize>) -> &mut [u64] {
        self.code_version += u64::from(span.start < self.code_end as usize);
        &mut self.words[span]
    }

    /// Where the words are, for generated code, which must count its own stores to code.
    pub(crate) fn as_mut_ptr(&mut self) -> *mut u64 {
        self.words.as_mut_ptr()
    }
}

impl std::fmt::Debug for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Memory({} words)", self.size())
    }
}
