//! The role of each word of memory, by which self-modifying code is detected.

use crate::address::{Address, MEMORY_WORDS};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Role {
    Data,
    /// Decoded or generated code may depend on the word's value.
    Code,
    /// The program writes the word, so nothing decoded may depend on it.
    Volatile,
}

#[derive(Clone)]
#[repr(transparent)]
pub(crate) struct Roles([Role; MEMORY_WORDS]);

impl Roles {
    pub fn new() -> Box<Self> {
        Box::new(Self([Role::Data; _]))
    }

    #[inline(always)]
    pub fn of(&self, address: Address) -> Role {
        self.0[address.index()]
    }

    pub fn set(&mut self, address: Address, role: Role) {
        self.0[address.index()] = role;
    }

    pub fn addresses(&self, role: Role) -> impl Iterator<Item = Address> {
        let addresses = (0..MEMORY_WORDS as u16).map(Address::new);
        addresses.filter(move |&address| self.of(address) == role)
    }

    /// Makes all code data again. Volatile words stay volatile.
    pub fn forget_code(&mut self) {
        for role in &mut self.0 {
            *role = match *role {
                Role::Code => Role::Data,
                other => other,
            };
        }
    }
}
