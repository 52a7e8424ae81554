//! What the A and S registers hold at one point of a routine.

use crate::cray::mir::Reg;

#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    pub reg: Reg,
    pub value: Reg,
    /// Whether the value could be reloaded if the register were overwritten.
    pub is_spilled: bool,
}

/// The values in registers. A live value that is in none is in its spill slot. A value is in two
/// registers only while a call's arguments are being set up.
#[derive(Clone, Debug, Default)]
pub struct RegisterState(Vec<Assignment>);

impl RegisterState {
    pub fn iter(&self) -> impl Iterator<Item = Assignment> {
        self.0.iter().copied()
    }

    pub fn of(&self, reg: Reg) -> Option<Assignment> {
        self.iter().find(|held| held.reg == reg)
    }

    pub fn find(&self, value: Reg) -> Option<Assignment> {
        self.iter().find(|held| held.value == value)
    }

    pub fn holds(&self, reg: Reg, value: Reg) -> bool {
        self.of(reg).is_some_and(|held| held.value == value)
    }

    /// Whether no other register holds the same value.
    pub fn is_only_copy(&self, held: Assignment) -> bool {
        self.iter()
            .all(|other| other.value != held.value || other.reg == held.reg)
    }

    pub fn put(&mut self, held: Assignment) {
        self.retain(|other| other.reg != held.reg);
        self.0.push(held);
    }

    pub fn forget(&mut self, value: Reg) {
        self.retain(|held| held.value != value);
    }

    pub fn retain(&mut self, mut keep: impl FnMut(Assignment) -> bool) {
        self.0.retain(|&held| keep(held));
    }

    pub fn mark_spilled(&mut self, value: Reg) {
        for held in &mut self.0 {
            held.is_spilled |= held.value == value;
        }
    }
}

impl FromIterator<Assignment> for RegisterState {
    fn from_iter<Entries: IntoIterator<Item = Assignment>>(entries: Entries) -> Self {
        Self(entries.into_iter().collect())
    }
}
