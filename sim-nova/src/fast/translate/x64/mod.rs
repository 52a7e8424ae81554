//! Decoded code as x86-64 code, with the accumulators in the host's registers.
//!
//! It relies only on words whose role is code, so it is dropped with the ops when one changes. It
//! declines whatever an op would.

mod arithmetic;
mod blocks;
mod emitter;
mod layout;
mod reference;

use dynasmrt::ExecutableBuffer;

use super::AddressSet;
use crate::address::{Address, MEMORY_WORDS};
use crate::cpu::Registers;
use crate::fast::action::CARRY;
use crate::fast::fuel::Spent;
use crate::fast::roles::Roles;
use crate::memory::Cells;
use crate::time::Time;
use crate::timing::Timing;

/// What the code takes into its registers, and puts back when it stops.
#[repr(C)]
struct Frame {
    ac: [u16; 4],
    /// Only its [`CARRY`] bit counts.
    carry: u32,
    pc: u16,
    nanos_left: i64,
    instructions: u64,
}

/// Where in the code each address begins a block. Zero, for the others, is the way out.
type Entries = [u32; MEMORY_WORDS];

/// The routine that goes into the code, at the frame's program counter.
type Gate = extern "sysv64" fn(&mut Frame, &mut Cells, &Roles, &Entries);

pub(super) struct Translation {
    code: ExecutableBuffer,
    gate: usize,
    entries: Box<Entries>,
    /// The instructions that are in some block.
    covered: AddressSet,
}

impl Translation {
    /// None if the host will not let a program make code.
    pub fn new(roots: &AddressSet, cells: &Cells, roles: &Roles, timing: &Timing) -> Option<Self> {
        layout::translate(&blocks::reachable(roots, cells, roles, timing))
    }

    #[inline]
    pub fn has_entry(&self, address: Address) -> bool {
        self.entries[address.index()] != 0
    }

    #[inline]
    pub fn run(
        &self,
        registers: &mut Registers,
        cells: &mut Cells,
        roles: &Roles,
        span: Time,
    ) -> Option<Spent> {
        if !self.has_entry(registers.pc) {
            return (!self.covered[registers.pc.index()]).then(Spent::default);
        }
        let nanos = i64::try_from(span.as_nanos()).unwrap_or(i64::MAX);
        let mut frame = Frame {
            ac: registers.ac,
            carry: CARRY * u32::from(registers.carry),
            pc: registers.pc.value(),
            nanos_left: nanos,
            instructions: 0,
        };
        self.gate()(&mut frame, cells, roles, &self.entries);
        (registers.ac, registers.pc) = (frame.ac, Address::new(frame.pc));
        registers.carry = frame.carry & CARRY != 0;
        Some(Spent {
            time: Time::from_nanos((nanos - frame.nanos_left).cast_unsigned()),
            instructions: frame.instructions,
        })
    }

    #[inline]
    #[expect(unsafe_code, reason = "it makes Ostrich several times as fast")]
    fn gate(&self) -> Gate {
        // SAFETY: `Emitter::gate` put a routine with this signature at `self.gate`, and `run` gives
        // it the entries that `layout` recorded for that code. It then reaches only the frame and
        // the three tables that it is lent, each of which has a place for every address, and it
        // masks each address that it computes. A guest's bits become only constants and the
        // numbers of the four registers that hold accumulators.
        unsafe { std::mem::transmute::<*const u8, Gate>(&self.code[self.gate]) }
    }
}
