//! Word addresses.

use std::fmt;

/// The number of words in memory.
pub const MEMORY_WORDS: usize = 1 << 15;

const MASK: u16 = MEMORY_WORDS as u16 - 1;

/// A 15-bit word address. It is shown in octal.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("{_0:05o}")]
pub struct Address(u16);

impl Address {
    /// The address in the low 15 bits of `word`; like the hardware, this ignores the top bit.
    #[inline]
    pub const fn new(word: u16) -> Self {
        Self(word & MASK)
    }

    /// The address as a word.
    #[inline]
    pub const fn value(self) -> u16 {
        self.0
    }

    /// The address so many words on, wrapping round memory.
    #[inline]
    pub const fn offset(self, words: i16) -> Self {
        Self::new(self.0.wrapping_add_signed(words))
    }

    /// Masking again shows the optimiser that no bounds check is needed.
    #[inline]
    pub(crate) const fn index(self) -> usize {
        (self.0 & MASK) as usize
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Address({:#o})", self.0)
    }
}
