//! The scoreboard: when each of a CPU's registers, units and ports comes free.

use std::ops::{Index, IndexMut};

use super::Cause;

/// A clock period to wait for, with the cause to blame in its low bits. The greatest of several
/// holds is thus both the issue time and its reason, with no branch for the host to mispredict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Hold(u64);

impl Hold {
    /// The causes that a reservation can have.
    pub const CAUSES: [Cause; 3] = [Cause::Operand, Cause::Unit, Cause::Memory];
    const SCALE: u64 = Cause::ALL.len() as u64;

    #[inline(always)]
    pub fn new(until: u64, cause: Cause) -> Self {
        Self(until * Self::SCALE + cause as u64)
    }

    #[inline(always)]
    pub fn until(self) -> u64 {
        self.0 / Self::SCALE
    }

    #[inline(always)]
    pub fn is_for(self, cause: Cause) -> bool {
        self.0 % Self::SCALE == cause as u64
    }

    /// The same hold, counted from `origin`.
    pub fn since(self, origin: u64) -> u32 {
        self.0.wrapping_sub(origin * Self::SCALE) as u32
    }

    /// The inverse of [`Self::since`].
    pub fn after(origin: u64, since: u32) -> Self {
        Self(since.into()).later(origin)
    }

    #[inline(always)]
    pub fn later(self, clocks: u64) -> Self {
        Self(self.0 + clocks * Self::SCALE)
    }
}

/// An entry of the scoreboard: a register, unit or port that can be reserved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(u8);

impl Slot {
    pub const fn a(number: usize) -> Self {
        Self(number as u8)
    }

    pub const fn s(number: usize) -> Self {
        Self(8 + number as u8)
    }

    /// A V register, free as neither result nor operand.
    pub const fn v(number: usize) -> Self {
        Self(16 + number as u8)
    }

    /// A V register as an operand: it feeds one instruction at a time.
    pub const fn v_operand(number: usize) -> Self {
        Self(24 + number as u8)
    }

    /// Pads out the needs of an instruction that has few.
    pub const ALWAYS_FREE: Self = Self(32);
    /// Takes the result of an instruction that has none.
    pub const DISCARD: Self = Self(33);

    pub const B_READ: Self = Self(34);
    pub const B_WRITE: Self = Self(35);
    pub const T_READ: Self = Self(36);
    pub const T_WRITE: Self = Self(37);
    pub const VL: Self = Self(38);
    /// VM as last set from an S register.
    pub const VM_SET: Self = Self(39);
    /// VM as last made by a test.
    pub const VM_TESTED: Self = Self(40);
    /// VM while a merge or test is at work on it.
    pub const VM_IN_USE: Self = Self(41);

    pub const LOGICAL: Self = Self(42);
    pub const SHIFT: Self = Self(43);
    pub const ADD: Self = Self(44);
    pub const FLOAT_ADD: Self = Self(45);
    /// Also the second logical unit.
    pub const FLOAT_MULTIPLY: Self = Self(46);
    /// Also the vector population count.
    pub const RECIPROCAL: Self = Self(47);

    pub const PORT_A: Self = Self(48);
    pub const PORT_B: Self = Self(49);
    pub const PORT_C: Self = Self(50);
    /// One gather or scatter runs at a time.
    pub const INDEXING: Self = Self(51);
    /// When a scalar reference may issue: all ports idle, and the last one past its bank.
    pub const SCALAR_PATH: Self = Self(52);
    /// When a vector or block transfer may follow a scalar reference.
    pub const STREAM_PATH: Self = Self(53);
    /// When every reference so far is complete.
    pub const REFERENCES: Self = Self(54);

    pub const ALL: [Self; Self::REFERENCES.0 as usize + 1] = {
        let mut all = [Self(0); _];
        let mut number = 0;
        while number < all.len() {
            all[number] = Self(number as u8);
            number += 1;
        }
        all
    };
}

/// One [`Hold`] for each [`Slot`]. There are 256, so that indexing needs no bounds check.
#[derive(Clone, Debug)]
pub(super) struct Scoreboard([Hold; 256]);

impl Scoreboard {
    pub fn new() -> Self {
        Self([Hold::new(0, Cause::Operand); 256])
    }

    pub fn clear(&mut self) {
        self.0[..Slot::ALL.len()].fill(Hold::default());
    }

    /// Reserves `slot` until `hold`, unless it is reserved for longer already.
    #[inline(always)]
    pub fn extend(&mut self, slot: Slot, hold: Hold) {
        self[slot] = self[slot].max(hold);
    }

    /// When everything under way has finished.
    pub fn latest(&self) -> Hold {
        let slots = Slot::ALL.into_iter().filter(|&slot| slot != Slot::DISCARD);
        slots.map(|slot| self[slot]).max().unwrap_or_default()
    }
}

impl Index<Slot> for Scoreboard {
    type Output = Hold;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &Hold {
        &self.0[usize::from(slot.0)]
    }
}

impl IndexMut<Slot> for Scoreboard {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut Hold {
        &mut self.0[usize::from(slot.0)]
    }
}
