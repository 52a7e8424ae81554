//! The JIT's x86-64 back end, which keeps the accumulators in host registers.
//!
//! Generated code depends only on words whose role is code, so it is dropped with the block cache
//! when one changes. It takes a side exit wherever the cached interpreter would fall back.

mod arithmetic;
mod blocks;
mod emitter;
mod layout;
mod memory_reference;
mod steps;

use dynasmrt::ExecutableBuffer;

use super::AddressSet;
use crate::address::{Address, MEMORY_WORDS};
use crate::cpu::Registers;
use crate::fast::cache::Roles;
use crate::fast::interpret::fuel::Cost;
use crate::fast::interpret::micro_op::CARRY;
use crate::memory::Cells;
use crate::time::Time;
use crate::timing::Timing;

/// The state that generated code loads into host registers, and stores again when it exits.
#[repr(C)]
struct Frame {
    ac: [u16; 4],
    /// Only the [`CARRY`] bit is meaningful.
    carry: u32,
    pc: u16,
    nanos_left: i64,
    instructions: u64,
}

/// For each address, the offset in the code of the block that starts there. Other addresses have
/// zero, which is the offset of the exit routine.
type Entries = [u32; MEMORY_WORDS];

/// The routine that enters generated code, at the frame's program counter.
type Trampoline = unsafe extern "sysv64" fn(&mut Frame, &mut Cells, &Roles, &Entries);

pub(super) struct Code {
    buffer: ExecutableBuffer,
    trampoline: usize,
    entries: Box<Entries>,
    /// The addresses of the instructions in compiled blocks.
    covered: AddressSet,
}

impl Code {
    /// Compiles the code reachable from `roots`. Returns `None` if the host forbids executable
    /// memory.
    pub fn new(roots: &AddressSet, cells: &Cells, roles: &Roles, timing: &Timing) -> Option<Self> {
        layout::compile(&blocks::Blocks::reachable(roots, cells, roles, timing))
    }

    #[inline]
    pub fn covers(&self, address: Address) -> bool {
        self.covered[address.index()]
    }

    #[inline]
    #[expect(unsafe_code, reason = "it makes Ostrich several times as fast")]
    pub fn run(
        &self,
        registers: &mut Registers,
        cells: &mut Cells,
        roles: &Roles,
        span: Time,
    ) -> Cost {
        if self.entries[registers.pc.index()] == 0 {
            return Cost::default();
        }
        let nanos = i64::try_from(span.as_nanos()).unwrap_or(i64::MAX);
        let mut frame = Frame {
            ac: registers.ac,
            carry: CARRY * u32::from(registers.carry),
            pc: registers.pc.value(),
            nanos_left: nanos,
            instructions: 0,
        };
        // SAFETY: `Emitter::trampoline` put a routine of this type at `self.trampoline`, and
        // `entries` are those that `layout` recorded for this buffer. Guest bits become only
        // operands and the numbers of the four accumulators' registers. The code reaches only the
        // frame and three tables with an element for every address, behind these guards, each of
        // which has a test in tests/nova/guards.rs:
        // - an indexed or auto-indexed address is masked to 15 bits;
        // - a pointer with its top bit set takes a side exit;
        // - a jump to an address with no block goes to the exit routine;
        // - a division that would trap on the host takes a side exit.
        unsafe {
            let start = self.buffer.as_ptr().add(self.trampoline);
            let trampoline = std::mem::transmute::<*const u8, Trampoline>(start);
            trampoline(&mut frame, cells, roles, &self.entries);
        }
        (registers.ac, registers.pc) = (frame.ac, Address::new(frame.pc));
        registers.carry = frame.carry & CARRY != 0;
        Cost {
            time: Time::from_nanos((nanos - frame.nanos_left).cast_unsigned()),
            instructions: frame.instructions,
        }
    }
}
