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
use crate::isa::Instruction;
use crate::memory::Cells;
use crate::time::Time;
use crate::timing::Timing;

/// Interpreting this many instructions costs the host about as much as compiling one
/// superinstruction.
const BREAK_EVEN: u64 = 64;
/// A path that has not been compiled has usually rejoined one that has after so many instructions.
const EXCURSION: u16 = 64;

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
    /// The most superinstructions that this machine, or one whose code it adopted, has had.
    ops: usize,
    /// Whether `code` has yet to be offered to other machines.
    is_news: bool,
}

impl Jit {
    /// Runs generated code, if there is any for the program counter.
    #[inline]
    pub fn run(
        &self,
        registers: &mut Registers,
        cells: &mut Cells,
        roles: &Roles,
        span: Time,
    ) -> Cost {
        match &self.code {
            Some(code) => code.run(registers, cells, roles, span),
            None => Cost::default(),
        }
    }

    /// Whether the instruction at `address`, where generated code has left off or cannot begin, is
    /// best left to the reference interpreter. In a compiled block, either the time is nearly up,
    /// or the next block is near, or the cached interpreter would fall back too. Even to try that
    /// is slow, once its superinstructions have left the host's caches.
    #[inline]
    pub fn is_for_reference(&self, address: Address, cells: &Cells) -> bool {
        self.code.as_ref().is_some_and(|code| code.covers(address))
            || Instruction(cells[address.into()]).needs_the_bus()
    }

    /// The most instructions to interpret before looking for generated code again.
    #[inline]
    pub fn excursion(&self) -> u16 {
        self.code.as_ref().map_or(u16::MAX, |_| EXCURSION)
    }

    /// Notes that the interpreter took over at `root` for so many instructions. Returns whether it
    /// is time to compile, which is when interpreting has cost as much as compiling `ops`
    /// superinstructions would.
    #[inline]
    pub fn note_interpreted(&mut self, root: Address, instructions: u64, ops: usize) -> bool {
        if instructions == 0 {
            return false;
        }
        self.is_stale |= !self.roots.replace(root.index(), true);
        self.ops = self.ops.max(ops);
        self.waste += instructions * u64::from(self.is_stale);
        self.waste > BREAK_EVEN * self.ops as u64
    }

    /// Compiles everything afresh, so that no code is ever patched. Returns whether the host could.
    #[cold]
    pub fn compile(&mut self, cells: &Cells, roles: &Roles, timing: &Timing) -> bool {
        self.code = Code::new(&self.roots, cells, roles, timing).map(Arc::new);
        (self.waste, self.is_stale) = (0, false);
        self.is_news = self.code.is_some();
        self.is_news
    }

    #[inline]
    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.is_news)
    }

    /// Takes the donor's code in place of its own, and adds the donor's profile to its own.
    pub fn adopt(&mut self, donor: &Self) {
        *self.roots |= &*donor.roots;
        self.is_stale = donor.is_stale || self.roots != donor.roots;
        self.ops = self.ops.max(donor.ops);
        (self.code, self.waste, self.is_news) = (donor.code.clone(), 0, false);
    }
}
