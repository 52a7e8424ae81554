//! The host's registers, the ways in and out of the code, and the counting of time.

use std::mem::offset_of;

use dynasmrt::x64::{Assembler, Rq};
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, ExecutableBuffer};

use super::Frame;
use crate::fast::fuel::Spent;
use crate::fast::path::Point;

/// Assembles, with names for the registers that last. `rax`, `rcx` and `rdx` are scratch.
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
            ; .alias origin, r15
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

/// A place where the code may stop.
struct Exit {
    label: DynamicLabel,
    paid: Spent,
    at: Point,
}

pub(super) struct Emitter {
    pub code: Assembler,
    /// What the counting registers already allow for, of the block that is being emitted.
    paid: Spent,
    /// They go at the end, out of the way.
    exits: Vec<Exit>,
}

impl Emitter {
    /// Begins with the way out, which takes the program counter in `eax`.
    pub fn new() -> Option<Self> {
        let mut emitter = Self {
            code: Assembler::new().ok()?,
            paid: Spent::default(),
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

    /// Emits the [`Gate`](super::Gate), and gives its place.
    pub fn gate(&mut self) -> usize {
        let place = self.code.offset().0;
        emit!(self
            ; push rbx; push rbp; push r12; push r13; push r14; push r15
            ; mov roles, rdx
            ; mov entries, rcx
            ; lea origin, [->leave]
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

    /// Goes to the address in `eax`.
    pub fn dispatch(&mut self) {
        emit!(self; mov ecx, [entries + rax * 4]; add rcx, origin; jmp rcx);
    }

    pub fn begin_block(&mut self, label: DynamicLabel) {
        self.paid = Spent::default();
        emit!(self; =>label);
    }

    /// Makes the counts those of a point in the block. It leaves the flags alone, so a branch can
    /// pay before it is known to be taken; if it is not, the next payment makes up the difference.
    pub fn pay(&mut self, spent: Spent) {
        let paid = std::mem::replace(&mut self.paid, spent);
        let refund = paid.time.as_nanos() as i32 - spent.time.as_nanos() as i32;
        let count = spent.instructions as i32 - paid.instructions as i32;
        if refund != 0 {
            emit!(self; lea nanos_left, [nanos_left + refund]);
        }
        if count != 0 {
            emit!(self; lea instructions, [BYTE instructions + count as i8]);
        }
    }

    /// Somewhere to jump from here, to stop at a point in the block.
    pub fn exit(&mut self, at: Point) -> DynamicLabel {
        let (label, paid) = (self.code.new_dynamic_label(), self.paid);
        self.exits.push(Exit { label, paid, at });
        label
    }

    pub fn stop(&mut self, at: Point) {
        self.pay(at.spent);
        emit!(self; mov eax, at.address.value().into(); jmp ->leave);
    }

    pub fn finish(mut self) -> Option<ExecutableBuffer> {
        for Exit { label, paid, at } in std::mem::take(&mut self.exits) {
            self.paid = paid;
            emit!(self; =>label);
            self.stop(at);
        }
        self.code.commit().ok()?;
        self.code.finalize().ok()
    }
}
