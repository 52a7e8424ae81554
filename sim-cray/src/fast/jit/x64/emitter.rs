//! Host register assignment, the trampoline, and the routines that all nodes share.

use std::mem::offset_of;

use dynasmrt::x64::{Assembler, Rq};
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, ExecutableBuffer};

use super::{Exit, Frame};
use crate::InstructionSet;
use crate::fast::cache::{Counts, Edge};
use crate::machine::Processor;
use crate::timing::Banks;

/// The displacement of a field of the [`Processor`] from the register `scalars`.
pub(super) const fn field(offset: usize) -> i32 {
    offset as i32 - offset_of!(Processor, cpu.scalars) as i32
}

const PROCESSOR: i32 = field(0);
pub(super) const VL: i32 = field(offset_of!(Processor, cpu.vl));
const NOW: i32 = field(offset_of!(Processor, cursor.now));
const COUNTS: i32 = field(offset_of!(Processor, cursor.counts));

/// `dynasm!` with names for the pinned host registers. All other registers are scratch.
macro_rules! emit {
    ($emitter:expr $(; $($text:tt)*)?) => {
        dynasmrt::dynasm!($emitter.code
            ; .arch x64
            ; .alias scalars, rbx
            ; .alias counts, rbp
            ; .alias frame, r15
            ; .alias now, r12
            ; .alias until, r13
            ; .alias horizon, r14
            $(; $($text)*)?
        )
    };
}
pub(super) use emit;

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

pub(super) struct Emitter {
    pub code: Assembler,
    pub set: InstructionSet,
    /// Two routines that take a word address in `eax` and book its bank. They return a pointer
    /// to the word in `rax` and the outcome in `rdx`. If a guard fails, they set the carry flag and
    /// change nothing.
    pub book_load: DynamicLabel,
    pub book_store: DynamicLabel,
    leave: DynamicLabel,
    /// The side exits used so far. Their stubs go after the hot code.
    exits: Vec<(DynamicLabel, Exit)>,
}

impl Emitter {
    pub fn new(set: InstructionSet, banks: &Banks) -> Option<Self> {
        let mut code = Assembler::new().ok()?;
        let [book_load, book_store, leave] = [(); 3].map(|()| code.new_dynamic_label());
        let mut emitter = Self {
            code,
            set,
            book_load,
            book_store,
            leave,
            exits: Vec::new(),
        };
        emitter.trampoline();
        emitter.booking_routines(banks);
        Some(emitter)
    }

    pub fn finish(mut self) -> Option<ExecutableBuffer> {
        for (label, exit) in std::mem::take(&mut self.exits) {
            self.place(label);
            self.exit(exit);
        }
        self.code.commit().ok()?;
        self.code.finalize().ok()
    }

    fn trampoline(&mut self) {
        emit!(self
            // The seventh word aligns the stack for calls.
            ; push scalars; push counts; push frame; push now; push until; push horizon; push rax
            ; lea scalars, [rdi - PROCESSOR]
            ; lea counts, [scalars + COUNTS]
            ; mov frame, rsi
            ; mov now, [scalars + NOW]
            ; mov until, rdx
            ; mov horizon, frame => Frame.horizon
            ; jmp rcx
            ; =>self.leave
            ; mov [scalars + NOW], now
            ; mov frame => Frame.outcome, rdx
            ; vzeroupper
            ; pop rcx; pop horizon; pop until; pop now; pop frame; pop counts; pop scalars
            ; ret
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

    pub fn exit(&mut self, exit: Exit) {
        emit!(self; mov rax, QWORD exit.0 as i64; jmp =>self.leave);
    }

    pub fn exit_label(&mut self, exit: Exit) -> DynamicLabel {
        let label = self.label();
        self.exits.push((label, exit));
        label
    }

    /// Calls a helper in `calls` with the processor, the frame and some constants.
    pub fn call(&mut self, function: *const (), constants: &[i32]) {
        emit!(self; mov [scalars + NOW], now; lea rdi, [scalars + PROCESSOR]; mov rsi, frame);
        for (register, &constant) in [Rq::RDX, Rq::RCX, Rq::R8].into_iter().zip(constants) {
            emit!(self; mov Rd(register), constant);
        }
        emit!(self; mov rax, QWORD function as i64; call rax);
    }

    pub fn check_until(&mut self, exit: Exit) {
        let label = self.exit_label(exit);
        emit!(self; cmp now, until; jae =>label);
    }

    pub fn take(&mut self, edge: &Edge) {
        match i8::try_from(edge.clocks) {
            Ok(few) => emit!(self; add now, BYTE few),
            Err(_) => emit!(self; add now, edge.clocks.into()),
        }
        self.count(offset_of!(Counts, instructions), edge.instructions.into());
        for (cause, clocks) in edge.waits().into_iter().enumerate() {
            self.count(offset_of!(Counts, waits) + cause * size_of::<u32>(), clocks);
        }
    }

    /// Adds to a field of [`Counts`].
    pub fn count(&mut self, field: usize, amount: u16) {
        let field = field as i8;
        match i8::try_from(amount) {
            Ok(0) => {}
            // `add` with an 8-bit immediate, an encoding that dynasm never chooses.
            Ok(small) => emit!(self; .u8 0x83, 0x45; .i8 field, small),
            Err(_) => emit!(self; add DWORD [BYTE counts + field], amount.into()),
        }
    }
}
