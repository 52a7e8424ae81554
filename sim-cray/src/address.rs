//! The two kinds of address: data is addressed by word, code by parcel.

use std::fmt;

/// P has 24 bits on every model.
pub(crate) const PARCEL_MASK: u32 = 0xff_ffff;

/// The address of a 64-bit word. Shown in octal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WordAddress(u32);

impl WordAddress {
    /// The word with this number.
    pub const fn new(address: u32) -> Self {
        Self(address)
    }

    /// The address as a number.
    pub const fn get(self) -> u32 {
        self.0
    }

    /// The address `words` further on.
    #[must_use]
    pub const fn offset(self, words: u32) -> Self {
        Self::new(self.0.wrapping_add(words))
    }
}

impl fmt::Display for WordAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:o}", self.0))
    }
}

/// The address of a 16-bit parcel. Shown as in Cray listings: an octal word and a letter, `201d`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ParcelAddress(u32);

impl ParcelAddress {
    /// Takes the low 24 bits of `address`.
    pub const fn new(address: u32) -> Self {
        Self(address & PARCEL_MASK)
    }

    /// The address as a number: four times the word, plus 0 to 3.
    pub const fn get(self) -> u32 {
        self.0
    }

    /// The address `parcels` further on, wrapping at 24 bits.
    #[must_use]
    pub const fn offset(self, parcels: u32) -> Self {
        Self::new(self.0.wrapping_add(parcels))
    }

    /// The word that holds this parcel.
    pub const fn word(self) -> WordAddress {
        WordAddress(self.0 / 4)
    }

    /// Picks this parcel out of the word that holds it. Parcel a is the top 16 bits.
    pub const fn parcel_of(self, word: u64) -> u16 {
        (word >> (48 - 16 * (self.0 % 4))) as u16
    }
}

impl fmt::Display for ParcelAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = char::from(b'a' + (self.0 % 4) as u8);
        f.pad(&format!("{}{letter}", self.word()))
    }
}

/// Parcels a to d of a word.
pub(crate) fn parcels_of(word: u64) -> [u16; 4] {
    [48, 32, 16, 0].map(|shift| (word >> shift) as u16)
}
