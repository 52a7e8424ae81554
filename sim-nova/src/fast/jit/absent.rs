//! The back end of a build without a JIT. It compiles nothing, so all code is interpreted.

use super::AddressSet;
use crate::address::Address;
use crate::cpu::Registers;
use crate::fast::cache::Roles;
use crate::fast::interpret::fuel::Cost;
use crate::memory::Cells;
use crate::time::Time;
use crate::timing::Timing;

pub(super) enum Code {}

impl Code {
    pub fn new(_: &AddressSet, _: &Cells, _: &Roles, _: &Timing) -> Option<Self> {
        None
    }

    pub fn covers(&self, _: Address) -> bool {
        match *self {}
    }

    pub fn run(&self, _: &mut Registers, _: &mut Cells, _: &Roles, _: Time) -> Cost {
        match *self {}
    }
}
