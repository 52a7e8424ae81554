//! The JIT's policy: where generated code is entered, and when compiling pays.

#[cfg_attr(all(feature = "jit", target_arch = "x86_64"), path = "x64/mod.rs")]
#[cfg_attr(not(all(feature = "jit", target_arch = "x86_64")), path = "absent.rs")]
mod backend;

use std::sync::Arc;

use bitvec::BitArr;

use backend::Code;

use super::cache::Roles;
use super::interpret::fuel::Cost;
use crate::address::{Address, MEMORY_WORDS};
use crate::cpu::Registers;
use crate::memory::Cells;
use crate::time::Time;
use crate::timing::Timing;

/// Interpreting this many instructions costs the host about as much as compiling one
/// superinstruction.
const BREAK_EVEN: u64 = 64;

type AddressSet = BitArr!(for MEMORY_WORDS);

/// The profile, and the code compiled from it. Simulated results depend on neither.
#[derive(Clone, Default)]
pub(super) struct Jit {
    code: Option<Arc<Code>>,
    /// The addresses at which the interpreter took over. The next compilation has an entry at each.
    roots: Box<AddressSet>,
    /// Whether there are roots that `code` has no entry for.
    is_stale: bool,
    /// The instructions interpreted since `code` went stale.
    waste: u64,
}

impl Jit {
    /// Runs generated code, if there is any for the program counter. Returns `None` in the middle
    /// of a compiled block, whose end the reference interpreter will soon reach.
    #[inline]
    pub fn run(
        &self,
        registers: &mut Registers,
        cells: &mut Cells,
        roles: &Roles,
        span: Time,
    ) -> Option<Cost> {
        match &self.code {
            Some(code) => code.run(registers, cells, roles, span),
            None => Some(Cost::default()),
        }
    }

    /// Notes that the interpreter took over at `root` for so many instructions. Returns whether it
    /// is time to compile, which is when interpreting has cost as much as compiling `ops`
    /// superinstructions would.
    #[inline]
    pub fn note_interpreted(&mut self, root: Address, instructions: u64, ops: usize) -> bool {
        let is_entry = |code: &Arc<Code>| code.has_entry(root);
        if instructions == 0 || self.code.as_ref().is_some_and(is_entry) {
            return false;
        }
        self.is_stale |= !self.roots.replace(root.index(), true);
        self.waste += instructions * u64::from(self.is_stale);
        self.waste > BREAK_EVEN * ops as u64
    }

    /// Compiles everything afresh, so that no code is ever patched. Returns whether the host could.
    #[cold]
    pub fn compile(&mut self, cells: &Cells, roles: &Roles, timing: &Timing) -> bool {
        self.code = Code::new(&self.roots, cells, roles, timing).map(Arc::new);
        (self.waste, self.is_stale) = (0, false);
        self.code.is_some()
    }
}
