//! The scoreboard: when each of a CPU's registers, units and ports comes free.

use std::ops::{Index, IndexMut};

use super::Cause;

/// A clock period to wait for, and what to blame the wait on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Hold {
    /// When it would end if no bank were busy, with the cause in the low bits. The greatest of
    /// several is thus both a time and its reason, with no branch for the host to mispredict.
    nominal: u64,
    until: u64,
}

impl Hold {
    /// The causes that a reservation can have.
    pub const CAUSES: [Cause; 3] = [Cause::Operand, Cause::Unit, Cause::Memory];
    const SCALE: u64 = 4;

    #[inline(always)]
    pub fn new(until: u64, cause: Cause) -> Self {
        Self::delayed(until, until, cause)
    }

    /// A hold that busy banks have put off from `nominal` to `until`.
    #[inline(always)]
    pub fn delayed(nominal: u64, until: u64, cause: Cause) -> Self {
        let nominal = nominal * Self::SCALE + cause as u64;
        Self { nominal, until }
    }

    #[inline(always)]
    pub fn until(self) -> u64 {
        self.until
    }

    #[inline(always)]
    pub fn nominal(self) -> u64 {
        self.nominal / Self::SCALE
    }

    #[inline(always)]
    pub fn cause(self) -> Cause {
        Cause::ALL[(self.nominal % Self::SCALE) as usize]
    }

    /// The hold for waiting on both.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self {
            nominal: self.nominal.max(other.nominal),
            until: self.until.max(other.until),
        }
    }

    #[inline(always)]
    pub fn later(self, clocks: u64) -> Self {
        Self {
            nominal: self.nominal + clocks * Self::SCALE,
            until: self.until + clocks,
        }
    }
}

/// An entry of the scoreboard: a register, unit or port that can be reserved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(pub u8);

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
    /// When anything at all may issue, on a model whose block transfers hold issue.
    pub const ISSUE: Self = Self(55);

    pub const PORTS: [Self; 3] = [Self::PORT_A, Self::PORT_B, Self::PORT_C];

    pub const ALL: [Self; Self::ISSUE.0 as usize + 1] = {
        let mut all = [Self(0); _];
        let mut number = 0;
        while number < all.len() {
            all[number] = Self(number as u8);
            number += 1;
        }
        all
    };

    /// The eight registers of its file, if it is an A or S register.
    pub fn scalar_file(self) -> Option<impl Iterator<Item = Self>> {
        let first = self.0 & !7;
        (first <= Self::s(0).0).then(|| (first..first + 8).map(Self))
    }
}

/// One [`Hold`] for each [`Slot`]. Their number is a power of two, so that a mask does for a bounds
/// check.
#[derive(Clone, Debug)]
pub(super) struct Scoreboard([Hold; Self::SIZE]);

impl Scoreboard {
    const SIZE: usize = Slot::ALL.len().next_power_of_two();

    pub fn new() -> Self {
        Self([Hold::new(0, Cause::Operand); Self::SIZE])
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
        slots.fold(Hold::default(), |latest, slot| latest.max(self[slot]))
    }

    pub fn postpone(&mut self, clocks: u64) {
        self.0 = self.0.map(|hold| hold.later(clocks));
    }
}

impl Index<Slot> for Scoreboard {
    type Output = Hold;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &Hold {
        &self.0[usize::from(slot.0) % Self::SIZE]
    }
}

impl IndexMut<Slot> for Scoreboard {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut Hold {
        &mut self.0[usize::from(slot.0) % Self::SIZE]
    }
}
