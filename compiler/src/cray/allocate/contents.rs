//! What the A and S registers hold at one point of a routine.

use crate::cray::mir::Reg;

#[derive(Clone, Copy, Debug)]
pub struct Held {
    pub reg: Reg,
    pub value: Reg,
    /// Whether the value could be fetched again if the register were overwritten.
    pub is_saved: bool,
}

/// A live value that is in no register is in its home. Only while a call's arguments are being
/// set up is one in two registers.
#[derive(Clone, Debug, Default)]
pub struct Contents(Vec<Held>);

impl Contents {
    pub fn iter(&self) -> impl Iterator<Item = Held> {
        self.0.iter().copied()
    }

    pub fn of(&self, reg: Reg) -> Option<Held> {
        self.iter().find(|held| held.reg == reg)
    }

    pub fn find(&self, value: Reg) -> Option<Held> {
        self.iter().find(|held| held.value == value)
    }

    pub fn holds(&self, reg: Reg, value: Reg) -> bool {
        self.of(reg).is_some_and(|held| held.value == value)
    }

    /// Whether overwriting this would leave its value in no register.
    pub fn is_only_copy(&self, held: Held) -> bool {
        self.iter()
            .all(|other| other.value != held.value || other.reg == held.reg)
    }

    pub fn put(&mut self, held: Held) {
        self.retain(|other| other.reg != held.reg);
        self.0.push(held);
    }

    pub fn forget(&mut self, value: Reg) {
        self.retain(|held| held.value != value);
    }

    pub fn retain(&mut self, mut keep: impl FnMut(Held) -> bool) {
        self.0.retain(|&held| keep(held));
    }

    pub fn mark_saved(&mut self, value: Reg) {
        for held in &mut self.0 {
            held.is_saved |= held.value == value;
        }
    }
}

impl FromIterator<Held> for Contents {
    fn from_iter<Entries: IntoIterator<Item = Held>>(entries: Entries) -> Self {
        Self(entries.into_iter().collect())
    }
}
