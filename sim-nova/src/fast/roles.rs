//! What each word of memory is to the fast path.

use crate::address::{Address, MEMORY_WORDS};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Role {
    Data,
    /// Some op may depend on its value.
    Code,
    /// No op may.
    Variable,
}

#[derive(Clone)]
#[repr(transparent)]
pub(super) struct Roles([Role; MEMORY_WORDS]);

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

    /// Makes all code data again. Variables stay so.
    pub fn forget_code(&mut self) {
        for role in &mut self.0 {
            *role = match *role {
                Role::Code => Role::Data,
                other => other,
            };
        }
    }
}
