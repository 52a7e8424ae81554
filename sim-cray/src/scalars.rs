//! The A, S, B and T registers as one array, so that a byte can name any of them.

use std::ops::{Index, IndexMut};

use crate::Mode;

/// A register, or one of the constants that follow them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place(u8);

impl Place {
    const FIRST_MASK: u8 = 144;
    pub const ZERO: Self = Self::low_bits(0);
    pub const ONE: Self = Self::low_bits(1);
    pub const ONES: Self = Self::low_bits(64);
    pub const SIGN: Self = Self(Self::ONES.0 + 1);
    pub const ADDRESS_SIGN: Self = Self(Self::SIGN.0 + 1);
    pub const ADDRESS_BITS: Self = Self(Self::ADDRESS_SIGN.0 + 1);

    #[inline(always)]
    const fn within(first: u8, count: usize, number: usize) -> Self {
        assert!(number < count, "there is no such register");
        Self(first + number as u8)
    }

    #[inline(always)]
    pub const fn a(number: usize) -> Self {
        Self::within(0, 8, number)
    }

    #[inline(always)]
    pub const fn s(number: usize) -> Self {
        Self::within(8, 8, number)
    }

    #[inline(always)]
    pub const fn b(number: usize) -> Self {
        Self::within(16, 64, number)
    }

    #[inline(always)]
    pub const fn t(number: usize) -> Self {
        Self::within(80, 64, number)
    }

    /// The constant whose lowest `count` bits are set.
    pub const fn low_bits(count: usize) -> Self {
        Self::within(Self::FIRST_MASK, 65, count)
    }

    /// Its distance in bytes from the start of [`Scalars`].
    pub const fn offset(self) -> usize {
        self.0 as usize * size_of::<u64>()
    }

    /// As an operand in the h or j field, A0 reads as 0.
    #[inline(always)]
    pub const fn aj(j: usize) -> Self {
        if j == 0 { Self::ZERO } else { Self::a(j) }
    }

    /// In the k field, A0 reads as 1.
    #[inline(always)]
    pub const fn ak(k: usize) -> Self {
        if k == 0 { Self::ONE } else { Self::a(k) }
    }

    /// In the j field, S0 reads as 0.
    #[inline(always)]
    pub const fn sj(j: usize) -> Self {
        if j == 0 { Self::ZERO } else { Self::s(j) }
    }

    /// In the k field, S0 reads as the sign bit.
    #[inline(always)]
    pub const fn sk(k: usize) -> Self {
        if k == 0 { Self::SIGN } else { Self::s(k) }
    }
}

/// It has a word for every `u8`, so that indexing needs no check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Scalars([u64; 256]);

impl Scalars {
    pub fn new(mode: Mode) -> Self {
        let mut scalars = Self([0; 256]);
        for count in 1..=64 {
            scalars[Place::low_bits(count)] = u64::MAX >> (64 - count);
        }
        scalars[Place::SIGN] = 1 << 63;
        scalars[Place::ADDRESS_SIGN] = 1 << (mode.address_bits() - 1);
        scalars[Place::ADDRESS_BITS] = mode.address_mask().into();
        scalars
    }
}

impl Index<Place> for Scalars {
    type Output = u64;

    #[inline(always)]
    fn index(&self, place: Place) -> &u64 {
        &self.0[usize::from(place.0)]
    }
}

impl IndexMut<Place> for Scalars {
    #[inline(always)]
    fn index_mut(&mut self, place: Place) -> &mut u64 {
        &mut self.0[usize::from(place.0)]
    }
}
