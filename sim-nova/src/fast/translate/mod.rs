//! When to translate decoded code into the host's own.

#[cfg_attr(all(target_arch = "x86_64", unix), path = "x64/mod.rs")]
#[cfg_attr(not(all(target_arch = "x86_64", unix)), path = "absent.rs")]
mod host;

use std::sync::Arc;

use bitvec::BitArr;

use host::Translation;

use super::fuel::Spent;
use super::roles::Roles;
use crate::address::{Address, MEMORY_WORDS};
use crate::cpu::Registers;
use crate::memory::Cells;
use crate::time::Time;
use crate::timing::Timing;

/// Interpreting this many instructions costs the host about as much as translating one op.
const BREAK_EVEN: u64 = 64;

type AddressSet = BitArr!(for MEMORY_WORDS);

/// Keeps a translation of the code that has been decoded. Results never depend on what is in it.
#[derive(Clone, Default)]
pub(super) struct Translator {
    translation: Option<Arc<Translation>>,
    /// Where the interpreter has had to take over. The next translation can be entered at each.
    roots: Box<AddressSet>,
    /// Whether there are roots that this one cannot.
    is_stale: bool,
    /// The instructions interpreted since it went stale.
    waste: u64,
}

impl Translator {
    /// Goes on as far as the translation does, which may be nowhere. Gives `None` in the middle of
    /// a translated block, whose end the plain processor will soon reach.
    #[inline]
    pub fn run(
        &self,
        registers: &mut Registers,
        cells: &mut Cells,
        roles: &Roles,
        span: Time,
    ) -> Option<Spent> {
        match &self.translation {
            Some(translation) => translation.run(registers, cells, roles, span),
            None => Some(Spent::default()),
        }
    }

    /// Notes that the interpreter took over at `root` for so many instructions. Says whether that
    /// has now cost as much as translating all the `ops` would.
    #[inline]
    pub fn note_work(&mut self, root: Address, instructions: u64, ops: usize) -> bool {
        let is_entry = |translation: &Arc<Translation>| translation.has_entry(root);
        if instructions == 0 || self.translation.as_ref().is_some_and(is_entry) {
            return false;
        }
        self.is_stale |= !self.roots.replace(root.index(), true);
        self.waste += instructions * u64::from(self.is_stale);
        self.waste > BREAK_EVEN * ops as u64
    }

    /// Translates everything afresh, so that no code is ever patched.
    #[cold]
    pub fn translate(&mut self, cells: &Cells, roles: &Roles, timing: &Timing) {
        self.translation = Translation::new(&self.roots, cells, roles, timing).map(Arc::new);
        (self.waste, self.is_stale) = (0, false);
    }
}
