//! The host's registers, and the code that all nodes have in common.

use std::mem::offset_of;

use dynasmrt::x64::{Assembler, Rq};
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, ExecutableBuffer};

use super::{Frame, Stop};
use crate::address::ADDRESS_MASK;
use crate::fast::{Edge, Outcome, Tally};
use crate::image::MAILBOX_WORDS;
use crate::machine::processor::Processor;
use crate::timing::{Banks, Page};

/// Where a field of the [`Processor`] is, from `scalars`.
pub(super) const fn field(offset: usize) -> i32 {
    offset as i32 - offset_of!(Processor, cpu.scalars) as i32
}

const PROCESSOR: i32 = field(0);
pub(super) const VL: i32 = field(offset_of!(Processor, cpu.vl));
const NOW: i32 = field(offset_of!(Processor, cursor.now));
const TALLY: i32 = field(offset_of!(Processor, cursor.tally));

/// Assembles, with names for the registers that last from node to node. All others are scratch.
macro_rules! emit {
    ($emitter:expr $(; $($text:tt)*)?) => {
        dynasmrt::dynasm!($emitter.code
            ; .arch x64
            ; .alias scalars, rbx
            ; .alias tally, rbp
            ; .alias frame, r15
            ; .alias now, r12
            ; .alias until, r13
            ; .alias horizon, r14
            $(; $($text)*)?
        )
    };
}
pub(super) use emit;

/// Where a field of the view is, from `frame`.
macro_rules! view {
    ($field:ident) => {
        const { offset_of!(Frame, view.$field) as i8 }
    };
}

/// Assembles one instruction that names a [`Place`] as `@`. The A and S registers take a short form.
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
    /// Each takes an address in `eax`, and books its bank. It returns a pointer to the word in `rax`
    /// and the outcome in `rdx`; or sets the carry, having done nothing, if it cannot.
    pub book_load: DynamicLabel,
    pub book_store: DynamicLabel,
    leave: DynamicLabel,
    /// Those that have been jumped to. They go at the end, out of the way.
    exits: Vec<(DynamicLabel, Stop)>,
}

impl Emitter {
    pub fn new() -> Option<Self> {
        let mut code = Assembler::new().ok()?;
        let [book_load, book_store, leave] = [(); 3].map(|()| code.new_dynamic_label());
        let mut emitter = Self {
            code,
            book_load,
            book_store,
            leave,
            exits: Vec::new(),
        };
        emitter.gate();
        emitter.bookings();
        Some(emitter)
    }

    pub fn finish(mut self) -> Option<ExecutableBuffer> {
        for (label, stop) in std::mem::take(&mut self.exits) {
            self.place(label);
            self.exit(stop);
        }
        self.code.commit().ok()?;
        self.code.finalize().ok()
    }

    fn gate(&mut self) {
        emit!(self
            // The seventh word aligns the stack for calls.
            ; push scalars; push tally; push frame; push now; push until; push horizon; push rax
            ; lea scalars, [rdi - PROCESSOR]
            ; lea tally, [scalars + TALLY]
            ; mov frame, rsi
            ; mov now, [scalars + NOW]
            ; mov until, rdx
            ; mov horizon, frame => Frame.horizon
            ; jmp rcx
            ; =>self.leave
            ; mov [scalars + NOW], now
            ; mov frame => Frame.outcome, rdx
            ; vzeroupper
            ; pop rcx; pop horizon; pop until; pop now; pop frame; pop tally; pop scalars
            ; ret
        );
    }

    /// [`Banks::book_scalar`], for a period within the window.
    fn bookings(&mut self) {
        const PAGE: i32 = size_of::<Page>() as i32;
        const DELAY: i32 = Outcome::reference(1).0 as i32;
        emit!(self
            ; =>self.book_store
            ; and eax, ADDRESS_MASK as i32
            ; mov ecx, eax
            ; sub ecx, [BYTE frame + view!(mailbox)]
            ; cmp ecx, MAILBOX_WORDS as i32
            ; jb >refuse
            ; =>self.book_load
            ; and eax, ADDRESS_MASK as i32
            ; cmp rax, [BYTE frame + view!(memory_size)]
            ; jae >refuse
            ; xor edx, edx
            ; mov rcx, now
            ; sub rcx, [BYTE frame + view!(origin)]
            ; attempt:
            ; cmp rcx, Banks::WINDOW as i32
            ; jae >refuse
            // The bank's word on the page for this period.
            ; mov r8d, ecx
            ; shr r8d, 6
            ; imul r8d, r8d, PAGE
            ; add r8, [BYTE frame + view!(window)]
            ; mov esi, eax
            ; and esi, [BYTE frame + view!(bank_mask)]
            ; lea r8, [r8 + rsi * 8]
            ; mov rsi, [r8]
            ; bt rsi, rcx
            ; jc >busy
            // The shadow for this bit. An `or` also clears the carry.
            ; and ecx, 63
            ; lea ecx, [rcx + rcx * 2]
            ; mov rdi, [BYTE frame + view!(shadows)]
            ; or rsi, [rdi + rcx * 8 + 8]
            ; mov [r8], rsi
            ; mov rsi, [rdi + rcx * 8]
            ; or [r8 - PAGE], rsi
            ; mov rsi, [rdi + rcx * 8 + 16]
            ; or [r8 + PAGE], rsi
            ; mov rsi, [BYTE frame + view!(memory)]
            ; lea rax, [rsi + rax * 8]
            ; ret
            ; busy:
            ; inc ecx
            ; add edx, DELAY
            ; jmp <attempt
            ; refuse:
            ; stc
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

    pub fn exit(&mut self, stop: Stop) {
        emit!(self; mov rax, QWORD stop.0 as i64; jmp =>self.leave);
    }

    pub fn exit_label(&mut self, stop: Stop) -> DynamicLabel {
        let label = self.label();
        self.exits.push((label, stop));
        label
    }

    /// Calls a function of the processor, the frame and some constants.
    pub fn call(&mut self, function: *const (), constants: &[i32]) {
        emit!(self; mov [scalars + NOW], now; lea rdi, [scalars + PROCESSOR]; mov rsi, frame);
        for (register, &constant) in [Rq::RDX, Rq::RCX, Rq::R8].into_iter().zip(constants) {
            emit!(self; mov Rd(register), constant);
        }
        emit!(self; mov rax, QWORD function as i64; call rax);
    }

    pub fn check_until(&mut self, stop: Stop) {
        let exit = self.exit_label(stop);
        emit!(self; cmp now, until; jae =>exit);
    }

    pub fn take(&mut self, edge: &Edge) {
        match i8::try_from(edge.clocks) {
            Ok(few) => emit!(self; add now, BYTE few),
            Err(_) => emit!(self; add now, edge.clocks.into()),
        }
        self.count(offset_of!(Tally, instructions), edge.instructions);
        for (cause, &clocks) in edge.waits.iter().enumerate() {
            self.count(offset_of!(Tally, waits) + cause * size_of::<u32>(), clocks);
        }
    }

    /// Adds to a field of the tally.
    pub fn count(&mut self, field: usize, amount: u16) {
        let field = field as i8;
        match i8::try_from(amount) {
            Ok(0) => {}
            // The same with a one-byte constant, a form that the assembler never chooses.
            Ok(small) => emit!(self; .u8 0x83, 0x45; .i8 field, small),
            Err(_) => emit!(self; add DWORD [BYTE tally + field], amount.into()),
        }
    }
}
