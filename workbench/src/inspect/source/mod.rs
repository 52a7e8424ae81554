//! A stopped CPU in the terms of its source: its active calls, and the values of their variables.

mod evaluate;
mod stack;
mod value;

use ironmate_compiler::debug_info::DebugInfo;

use super::Subject;
pub(super) use evaluate::{Expression, Scope};
pub(super) use stack::{Frame, Site};

/// One CPU's memory, read by the compiler's debug information.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    subject: &'a Subject,
    cpu: usize,
    info: &'a DebugInfo,
}

impl<'a> View<'a> {
    pub fn new(subject: &'a Subject, cpu: usize) -> Self {
        let info = subject.symbols.debug_info();
        Self { subject, cpu, info }
    }

    /// The low `bits` of a word, unless it is outside memory.
    fn bits(self, address: u32, bits: u32) -> Option<u64> {
        let word = self.subject.machine.word(self.cpu, address)?;
        Some(word & u64::MAX >> (64 - bits))
    }

    /// A word that holds an address, a length or another number of the index type.
    fn index(self, address: u32) -> Option<u32> {
        (self.bits(address, self.info.index_bits)).map(|index| index as u32)
    }
}
