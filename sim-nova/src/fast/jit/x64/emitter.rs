//! Host register assignment, the trampoline, side exits, and the counting of time.

use std::mem::offset_of;

use dynasmrt::x64::{Assembler, Rq};
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, ExecutableBuffer};

use super::Frame;
use crate::fast::decode::PathPoint;
use crate::fast::interpret::fuel::Cost;

/// `dynasm!` with names for the pinned host registers. `rax`, `rcx` and `rdx` are scratch.
macro_rules! emit {
    ($emitter:expr; $($text:tt)*) => {
        dynasmrt::dynasm!($emitter.code
            ; .arch x64
            ; .alias frame, rdi
            ; .alias memory, rsi
            ; .alias roles, rbx
            ; .alias entries, rbp
            ; .alias carry, r12d
            ; .alias nanos_left, r13
            ; .alias instructions, r14
            ; .alias code_base, r15
            ; $($text)*
        )
    };
}
pub(super) use emit;

/// The register that holds an accumulator, with zeros above its sixteen bits.
pub(super) fn accumulator(number: usize) -> Rq {
    [Rq::R8, Rq::R9, Rq::R10, Rq::R11][number]
}

const CARRY: i32 = offset_of!(Frame, carry) as i32;
const PC: i32 = offset_of!(Frame, pc) as i32;
const NANOS_LEFT: i32 = offset_of!(Frame, nanos_left) as i32;
const INSTRUCTIONS: i32 = offset_of!(Frame, instructions) as i32;

fn saved_accumulator(number: usize) -> i32 {
    (offset_of!(Frame, ac) + number * size_of::<u16>()) as i32
}

/// A side exit whose stub is still to be emitted.
struct SideExit {
    label: DynamicLabel,
    charged: Cost,
    at: PathPoint,
}

pub(super) struct Emitter {
    pub code: Assembler,
    /// The cost within the current block that the counting registers already include.
    charged: Cost,
    /// The side exits used so far. Their stubs go after the hot code.
    exits: Vec<SideExit>,
}

impl Emitter {
    /// Starts the code with the exit routine, which takes the program counter in `eax`.
    pub fn new() -> Option<Self> {
        let mut emitter = Self {
            code: Assembler::new().ok()?,
            charged: Cost::default(),
            exits: Vec::new(),
        };
        emit!(emitter; ->leave:);
        for n in 0..4 {
            emit!(emitter; mov [frame + saved_accumulator(n)], Rw(accumulator(n)));
        }
        emit!(emitter
            ; mov [frame + CARRY], carry
            ; mov [frame + PC], ax
            ; mov [frame + NANOS_LEFT], nanos_left
            ; mov [frame + INSTRUCTIONS], instructions
            ; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
            ; ret
        );
        Some(emitter)
    }

    /// Emits the [`Trampoline`](super::Trampoline), and returns its offset.
    pub fn trampoline(&mut self) -> usize {
        let place = self.code.offset().0;
        emit!(self
            ; push rbx; push rbp; push r12; push r13; push r14; push r15
            ; mov roles, rdx
            ; mov entries, rcx
            ; lea code_base, [->leave]
            ; mov carry, [frame + CARRY]
            ; movzx eax, WORD [frame + PC]
            ; mov nanos_left, [frame + NANOS_LEFT]
            ; mov instructions, [frame + INSTRUCTIONS]
        );
        for n in 0..4 {
            emit!(self; movzx Rd(accumulator(n)), WORD [frame + saved_accumulator(n)]);
        }
        self.dispatch();
        place
    }

    /// Emits a jump to the block for the guest address in `eax`.
    pub fn dispatch(&mut self) {
        emit!(self; mov ecx, [entries + rax * 4]; add rcx, code_base; jmp rcx);
    }

    pub fn begin_block(&mut self, label: DynamicLabel) {
        self.charged = Cost::default();
        emit!(self; =>label);
    }

    /// Brings the counting registers to `cost`. The flags are preserved, so a branch can be charged
    /// before it is known to be taken; if it is not, the next charge corrects the difference.
    pub fn charge(&mut self, cost: Cost) {
        let charged = std::mem::replace(&mut self.charged, cost);
        let refund = charged.time.as_nanos() as i32 - cost.time.as_nanos() as i32;
        let count = cost.instructions as i32 - charged.instructions as i32;
        if refund != 0 {
            emit!(self; lea nanos_left, [nanos_left + refund]);
        }
        if count != 0 {
            emit!(self; lea instructions, [BYTE instructions + count as i8]);
        }
    }

    /// The label of a side exit from here, after which the guest resumes at `at`.
    pub fn side_exit(&mut self, at: PathPoint) -> DynamicLabel {
        let (label, charged) = (self.code.new_dynamic_label(), self.charged);
        self.exits.push(SideExit { label, charged, at });
        label
    }

    pub fn stop(&mut self, at: PathPoint) {
        self.charge(at.cost);
        emit!(self; mov eax, at.address.value().into(); jmp ->leave);
    }

    pub fn finish(mut self) -> Option<ExecutableBuffer> {
        for SideExit { label, charged, at } in std::mem::take(&mut self.exits) {
            self.charged = charged;
            emit!(self; =>label);
            self.stop(at);
        }
        self.code.commit().ok()?;
        self.code.finalize().ok()
    }
}
