//! The routines by which generated code passes the turn from one CPU to the next.

use std::mem::offset_of;

use dynasmrt::x64::Rq;
use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::emitter::{Emitter, PROCESSOR, emit, field, near};
use super::{Entries, Exit, Frame};
use crate::fast::interpret::Stage;
use crate::machine::{MAX_CPUS, Processor, Queue, Turn};
use crate::timing::Timing;

const STAGE: i32 = field(offset_of!(Processor, cursor.stage));
const FLUSH_AT: i32 = field(offset_of!(Processor, cursor.flush_at));
const CLOCK: i32 = field(offset_of!(Processor, timing) + Timing::CLOCK);
const LIMIT: i32 = offset_of!(Frame, limit) as i32;
const CONTINUATIONS: i32 = offset_of!(Frame, continuations) as i32;
const PROCESSORS: i32 = offset_of!(Frame, processors) as i32;

/// A rank in the run queue has the CPU's number in this many low bits.
const CPU_BITS: i8 = MAX_CPUS.ilog2() as i8;

const fn rank(place: usize) -> i32 {
    (offset_of!(Frame, queue) + Queue::RANKS + place * size_of::<u64>()) as i32
}

impl Emitter {
    /// Emits the routine that puts a CPU back in the run queue and takes up the next, as
    /// [`Queue::requeue`] and [`Queue::turn`] would, and the one that resumes the CPU whose turn it is.
    ///
    /// The first takes in `r9` the code at which this CPU is to go on. The host mispredicts the
    /// jump to the next CPU's, and finds that out sooner than if it had to look at the node.
    pub(super) fn turn_routines(&mut self, entries: &[Entries], cpus: usize, slot: u64) {
        let round_down = slot.wrapping_neg() as i32;
        emit!(self
            ; =>self.routines.pass_turn
            ; mov BYTE [scalars + STAGE], Stage::AtTerminator as i8
            ; mov [scalars + CLOCK], now
            ; mov rax, [BYTE frame + near!(turn.cpu)]
            ; mov [frame + rax * 8 + CONTINUATIONS], r9
            // The other CPUs' turns hide the time that a rare node takes to arrive.
            ; prefetcht0 [node]
        );
        self.store_cursor();
        emit!(self
            ; and now, round_down
            ; shl now, CPU_BITS
            ; add now, rax
            ; mov rsi, [frame + rank(1)]
            ; mov [frame + rank(0)], rsi
        );
        // The CPU's new rank is later than the second. It sinks to its place, by way of `now`.
        for place in 1..cpus.max(2) {
            let first = if place == 1 { Rq::RDI } else { Rq::RAX };
            emit!(self; mov Rq(first), now);
            if place + 1 < cpus {
                emit!(self
                    ; mov rcx, [frame + rank(place + 1)]
                    ; cmp rcx, now
                    ; cmovb Rq(first), rcx
                    ; cmovae now, rcx
                );
            }
            emit!(self; mov [frame + rank(place)], Rq(first));
        }
        // The first rank is in `rsi`, and the second in `rdi`.
        emit!(self
            ; mov edx, esi
            ; and edx, MAX_CPUS as i32 - 1
            ; shr rsi, CPU_BITS
            ; mov rcx, [frame + LIMIT]
            ; mov eax, Exit::NotItsTurn as i32
            ; cmp rsi, rcx
            ; jae =>self.routines.leave
            ; imul r8, rdx, size_of::<Processor>() as i32
            ; add r8, [frame + PROCESSORS]
            ; cmp BYTE [r8 + STAGE - PROCESSOR], Stage::AtTerminator as i8
            ; jne =>self.routines.leave
            ; lea scalars, [r8 - PROCESSOR]
            ; sub rdi, rdx
            ; dec rdi
            ; shr rdi, CPU_BITS
            ; add rdi, slot as i32
            ; and rdi, round_down
            ; lea rax, [rdi + Turn::MAX_LEAD as i32]
            ; cmp rax, rcx
            ; cmova rax, rcx
            ; mov [BYTE frame + near!(turn.cpu)], rdx
            ; mov [BYTE frame + near!(turn.begins)], rsi
            ; mov [BYTE frame + near!(turn.horizon)], rdi
            ; mov [BYTE frame + near!(turn.until)], rax
        );
        self.take_up();
        emit!(self
            ; jmp QWORD [frame + rdx * 8 + CONTINUATIONS]
            ; =>self.routines.resume
            ; lea rax, [->at_terminator]
        );
        for cpu in 0..cpus as i32 {
            emit!(self; mov [frame + cpu * 8 + CONTINUATIONS], rax);
        }
        emit!(self
            ; imul scalars, [BYTE frame + near!(turn.cpu)], size_of::<Processor>() as i32
            ; add scalars, [frame + PROCESSORS]
            ; sub scalars, PROCESSOR
            ; mov rax, [BYTE frame + near!(turn.until)]
        );
        self.take_up();
        emit!(self; cmp BYTE [scalars + STAGE], Stage::AtEntry as i8; jne ->at_terminator);
        self.dispatch(entries, Stage::AtEntry);
        emit!(self; ->at_terminator:);
        self.dispatch(entries, Stage::AtTerminator);
    }

    /// Loads the CPU at `scalars`, whose turn ends at `rax`.
    fn take_up(&mut self) {
        emit!(self
            ; cmp rax, [scalars + FLUSH_AT]
            ; cmova rax, [scalars + FLUSH_AT]
            ; mov [BYTE frame + near!(until)], rax
        );
        self.load_cursor();
    }
}
