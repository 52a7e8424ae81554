//! The routines by which generated code books a bank for a scalar reference.

use std::mem::offset_of;

use dynasmrt::x64::Rq;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::emitter::{Emitter, emit, field, near};
use super::{Exit, Frame};
use crate::fast::cache::BlockOutcome;
use crate::image::MAILBOX_WORDS;
use crate::machine::{Processor, Shared};
use crate::timing::{Banks, Geometry, Lone, Table};

const CPU_NUMBER: i32 = field(offset_of!(Processor, number));
const CODE_END: i32 = offset_of!(Shared, common.memory.code_end) as i32;
const CODE_VERSION: i32 = offset_of!(Shared, common.memory.code_version) as i32;
/// The outcome of a reference that waits one period.
const DELAY: i32 = BlockOutcome::reference(1).0 as i32;
const ROW: usize = size_of::<u64>();

/// The host registers that point to the rows of a reference's bank and subsection.
const BANK: Rq = Rq::R9;
const SUBSECTION: Rq = Rq::R8;

impl Emitter {
    /// Emits two routines that do as [`Banks::try_book_scalar`], for a word address in `eax`. They
    /// return a pointer to the word in `rax` and the outcome in `rdx`. The console's mailbox, the
    /// end of memory and the end of the window are side exits.
    pub(super) fn booking_routines(&mut self, banks: &Banks) {
        let miss = self.label();
        let address_mask = self.set.mode().address_mask().cast_signed();
        emit!(self
            ; =>self.routines.book_store
            ; and eax, address_mask
            ; mov ecx, eax
            ; sub ecx, [BYTE frame + near!(view.mailbox)]
            ; cmp ecx, MAILBOX_WORDS as i32
            ; jb =>miss
            // As `Memory::get_mut`. Counting a store that then misses does no harm.
            ; mov rcx, frame => Frame.shared
            ; cmp eax, [rcx + CODE_END]
            ; adc QWORD [rcx + CODE_VERSION], 0
            ; =>self.routines.book_load
            ; and eax, address_mask
            ; cmp rax, [BYTE frame + near!(view.memory_size)]
            ; jae =>miss
        );
        match &banks.lone {
            Some(lone) => self.book_alone(lone),
            None => self.book_in_table(banks, miss),
        }
        emit!(self; =>miss; pop rax; jmp =>self.exit(Exit::AtTerminator));
    }

    fn book_alone(&mut self, lone: &Lone) {
        emit!(self
            ; mov ecx, eax
            ; and ecx, lone.free.len() as i32 - 1
            ; mov rsi, [BYTE frame + near!(view.free)]
            ; mov rdx, [rsi + rcx * 8]
            ; cmp rdx, now
            ; cmovb rdx, now
            ; lea rdi, [BYTE rdx + lone.bank_busy as i8]
            ; mov [rsi + rcx * 8], rdi
            ; sub rdx, now
            ; shl rdx, DELAY.ilog2() as i8
        );
        self.return_word();
    }

    fn return_word(&mut self) {
        emit!(self; shl rax, 3; add rax, [BYTE frame + near!(view.memory)]; ret);
    }

    /// Finds the first free period without a loop, which the host would mispredict.
    fn book_in_table(&mut self, banks: &Banks, miss: DynamicLabel) {
        let geometry = &banks.geometry;
        let page = (geometry.page_rows * ROW) as i32;
        let mut claims = vec![(BANK, geometry.bank_cycle)];
        emit!(self
            ; mov rcx, now
            ; sub rcx, [BYTE frame + near!(view.origin)]
            ; cmp rcx, Table::WINDOW as i32
            ; jae =>miss
            // The page for this period, and the bank's row on it.
            ; mov r8d, ecx
            ; shr r8d, Table::PAGE_CLOCKS.ilog2() as i8
            ; imul r8d, r8d, page
            ; add r8, [BYTE frame + near!(view.window)]
            ; mov esi, eax
            ; and esi, geometry.banks as i32 - 1
            ; lea r9, [r8 + rsi * 8]
        );
        if geometry.subsections != 0 {
            self.find_subsection(geometry);
            claims.push((SUBSECTION, geometry.subsection_cycle));
        }
        emit!(self; xor edx, edx);
        if let [(row, cycle)] = claims[..] {
            self.book_at_once(row, cycle, page);
        }
        for &(row, cycle) in &claims {
            self.rule_out(row, cycle, page);
        }
        // A longer wait would end beyond the 64 periods that have been looked at.
        let in_sight = (geometry.bank_cycle | geometry.subsection_cycle).leading_zeros();
        emit!(self
            ; not rdx
            ; tzcnt rdx, rdx
            ; cmp edx, banks.slack.min(in_sight) as i32
            ; ja =>miss
        );
        for (row, cycle) in claims {
            self.book_claim(row, cycle, page);
        }
        emit!(self; shl edx, DELAY.ilog2() as i8);
        self.return_word();
    }

    /// From the page in `r8` and the bank in `esi`, points `r8` at the subsection's row.
    fn find_subsection(&mut self, geometry: &Geometry) {
        let [first, second] = [0, 1].map(|cpu| geometry.subsection_row(cpu) as i32);
        emit!(self
            ; shr esi, geometry.section_shift as i8
            ; and esi, geometry.subsections as i32 - 1
            ; mov edi, [scalars + CPU_NUMBER]
            ; imul edi, edi, second - first
            ; add esi, edi
            ; lea r8, [r8 + rsi * 8 + first * ROW as i32]
        );
    }

    /// A short cut for most references: returns if `cycle` can be booked at the period in `cl`.
    fn book_at_once(&mut self, row: Rq, cycle: u64, page: i32) {
        emit!(self; mov edi, cycle as i32);
        self.split_cycle();
        emit!(self; test [Rq(row)], rsi; jnz >busy; test [Rq(row) + page], rdi; jnz >busy);
        emit!(self; or [Rq(row)], rsi; or [Rq(row) + page], rdi);
        self.return_word();
        emit!(self; busy:);
    }

    /// Sets a bit of `rdx` for each wait from the period in `cl` after which `cycle` would meet a
    /// booking.
    fn rule_out(&mut self, row: Rq, cycle: u64, page: i32) {
        emit!(self; mov rsi, [Rq(row)]; mov rdi, [Rq(row) + page]; shrd rsi, rdi, cl);
        let (mut covered, periods) = (1, cycle.count_ones());
        while covered < periods {
            let step = covered.min(periods - covered);
            emit!(self; mov rdi, rsi; shr rdi, step as i8; or rsi, rdi);
            covered += step;
        }
        emit!(self; or rdx, rsi);
    }

    /// Books `cycle` at the period in `cl`, after the wait in `rdx`.
    fn book_claim(&mut self, row: Rq, cycle: u64, page: i32) {
        emit!(self; mov edi, cycle as i32; shlx rdi, rdi, rdx);
        self.split_cycle();
        emit!(self; or [Rq(row)], rsi; or [Rq(row) + page], rdi);
    }

    /// Places the bits of `rdi` at the period in `cl`: in `rsi` for this page, and `rdi` for the next.
    fn split_cycle(&mut self) {
        emit!(self; shlx rsi, rdi, rcx; rol rdi, cl; xor rdi, rsi);
    }
}
