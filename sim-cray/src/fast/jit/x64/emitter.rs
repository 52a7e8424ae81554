//! Host register assignment, the trampoline, and the exits.

use std::mem::offset_of;

use dynasmrt::x64::{Assembler, Rq};
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, ExecutableBuffer};

use super::{Exit, Frame};
use crate::InstructionSet;
use crate::machine::Processor;

/// The displacement of a field of the [`Processor`] from the register `scalars`.
pub(super) const fn field(offset: usize) -> i32 {
    offset as i32 - offset_of!(Processor, cpu.scalars) as i32
}

pub(super) const PROCESSOR: i32 = field(0);
pub(super) const VL: i32 = field(offset_of!(Processor, cpu.vl));
const NODE: i32 = field(offset_of!(Processor, cursor.node));
const NOW: i32 = field(offset_of!(Processor, cursor.now));
const COUNTS: i32 = field(offset_of!(Processor, cursor.counts));

/// `dynasm!` with names for the pinned host registers. All other registers are scratch.
macro_rules! emit {
    ($emitter:expr $(; $($text:tt)*)?) => {
        dynasmrt::dynasm!($emitter.code
            ; .arch x64
            ; .alias scalars, rbx
            ; .alias frame, r15
            ; .alias now, r12
            ; .alias node, r13
            ; .alias node32, r13d
            ; .alias counts0, r14
            ; .alias counts1, rbp
            $(; $($text)*)?
        )
    };
}
pub(super) use emit;

/// The short displacement of one of the first fields of the [`Frame`] from the register `frame`.
macro_rules! near {
    ($($field:ident).+) => {
        const {
            let offset = std::mem::offset_of!(super::Frame, $($field).+);
            assert!(offset <= i8::MAX as usize);
            offset as i8
        }
    };
}
pub(super) use near;

/// Assembles one instruction with a [`Place`] as its operand `@`. A and S registers get a short
/// displacement.
macro_rules! emit_on {
    ($emitter:expr, $place:expr; $op:ident $register:ident, @) => {
        match i8::try_from($place.offset()) {
            Ok(near) => emit!($emitter; $op $register, [BYTE scalars + near]),
            Err(_) => emit!($emitter; $op $register, [scalars + $place.offset() as i32]),
        }
    };
    ($emitter:expr, $place:expr; $op:ident @, $register:ident) => {
        match i8::try_from($place.offset()) {
            Ok(near) => emit!($emitter; $op [BYTE scalars + near], $register),
            Err(_) => emit!($emitter; $op [scalars + $place.offset() as i32], $register),
        }
    };
}
pub(super) use emit_on;

/// The routines that all blocks share. Each is described where it is emitted.
#[derive(Clone, Copy)]
pub(super) struct Routines {
    pub book_load: DynamicLabel,
    pub book_store: DynamicLabel,
    pub take_other_edge: DynamicLabel,
    pub pass_turn: DynamicLabel,
    pub resume: DynamicLabel,
    /// Jumping here returns the [`Exit`] in `eax`. The CPU's cursor must have been stored.
    pub leave: DynamicLabel,
    /// For each [`Exit`], where to jump to take it.
    exits: [DynamicLabel; 4],
}

pub(super) struct Emitter {
    pub code: Assembler,
    pub set: InstructionSet,
    pub routines: Routines,
    /// Calls of [`Routines::take_other_edge`] that are to go after the hot code, each with the
    /// place to go back to.
    pub detours: Vec<[DynamicLabel; 2]>,
}

impl Emitter {
    pub fn new(set: InstructionSet) -> Option<Self> {
        let mut code = Assembler::new().ok()?;
        let mut label = || code.new_dynamic_label();
        let routines = Routines {
            book_load: label(),
            book_store: label(),
            take_other_edge: label(),
            pass_turn: label(),
            resume: label(),
            leave: label(),
            exits: [(); 4].map(|()| label()),
        };
        let mut emitter = Self {
            code,
            set,
            routines,
            detours: Vec::new(),
        };
        emitter.trampoline();
        Some(emitter)
    }

    pub fn finish(mut self) -> Option<ExecutableBuffer> {
        for [detour, back] in std::mem::take(&mut self.detours) {
            emit!(self; =>detour; call =>self.routines.take_other_edge; jmp =>back);
        }
        self.code.commit().ok()?;
        self.code.finalize().ok()
    }

    fn trampoline(&mut self) {
        emit!(self
            ; ->start:
            // The seventh word aligns the stack for calls.
            ; push scalars; push frame; push now; push node; push counts0; push counts1; push rax
            ; mov frame, rdi
            ; jmp =>self.routines.resume
            ; =>self.routines.leave
            ; vzeroupper
            ; pop rcx; pop counts1; pop counts0; pop node; pop now; pop frame; pop scalars
            ; ret
        );
    }

    /// Emits the code for an exit, and returns its offset.
    pub fn exit_routine(&mut self, exit: Exit) -> u32 {
        let offset = self.offset();
        emit!(self; =>self.exit(exit); mov frame => Frame.outcome, rdx);
        self.store_cursor();
        emit!(self; mov eax, exit as i32; jmp =>self.routines.leave);
        offset
    }

    pub fn exit(&self, exit: Exit) -> DynamicLabel {
        self.routines.exits[exit as usize]
    }

    /// Writes the pinned registers back to the CPU's cursor, which spoils `node`.
    pub fn store_cursor(&mut self) {
        emit!(self
            ; sub node, [BYTE frame + near!(view.nodes)]
            ; mov [scalars + NODE], node32
            ; mov [scalars + NOW], now
            ; mov [scalars + COUNTS], counts0
            ; mov [scalars + COUNTS + 8], counts1
        );
    }

    pub fn load_cursor(&mut self) {
        emit!(self
            ; mov node32, [scalars + NODE]
            ; add node, [BYTE frame + near!(view.nodes)]
            ; mov now, [scalars + NOW]
            ; mov counts0, [scalars + COUNTS]
            ; mov counts1, [scalars + COUNTS + 8]
        );
    }

    pub fn label(&mut self) -> DynamicLabel {
        self.code.new_dynamic_label()
    }

    pub fn place(&mut self, label: DynamicLabel) {
        emit!(self; =>label);
    }

    pub fn offset(&self) -> u32 {
        self.code.offset().0 as u32
    }

    pub fn jump(&mut self, label: DynamicLabel) {
        emit!(self; jmp =>label);
    }

    /// Calls a helper in `calls` with the processor, the frame and two constants, and anything that
    /// is in `r8`. The outcome that it returns is left in `rdx`.
    pub fn call(&mut self, function: *const (), constants: [i32; 2]) {
        emit!(self; mov [scalars + NOW], now; lea rdi, [scalars + PROCESSOR]; mov rsi, frame);
        for (register, constant) in [Rq::RDX, Rq::RCX].into_iter().zip(constants) {
            emit!(self; mov Rd(register), constant);
        }
        emit!(self; mov rax, QWORD function as i64; call rax; mov rdx, rax);
    }
}
