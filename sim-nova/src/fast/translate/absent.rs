//! On a host that there is no translator for, every op is interpreted.

use super::AddressSet;
use crate::address::Address;
use crate::cpu::Registers;
use crate::fast::fuel::Spent;
use crate::fast::roles::Roles;
use crate::memory::Cells;
use crate::time::Time;
use crate::timing::Timing;

pub(super) enum Translation {}

impl Translation {
    pub fn new(_: &AddressSet, _: &Cells, _: &Roles, _: &Timing) -> Option<Self> {
        None
    }

    pub fn has_entry(&self, _: Address) -> bool {
        match *self {}
    }

    pub fn run(&self, _: &mut Registers, _: &mut Cells, _: &Roles, _: Time) -> Option<Spent> {
        match *self {}
    }
}
