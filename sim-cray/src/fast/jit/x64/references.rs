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

/// The host registers for one claim: a pointer to its row, and its bits on this page and the next.
type Claim = [Rq; 3];
const BANK: Claim = [Rq::R9, Rq::RSI, Rq::RDI];
const SUBSECTION: Claim = [Rq::R8, Rq::R10, Rq::R11];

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

    fn book_in_table(&mut self, banks: &Banks, miss: DynamicLabel) {
        let (geometry, busy) = (&banks.geometry, self.label());
        let page = (geometry.page_rows * ROW) as i32;
        let longest_wait = u64::from(banks.slack).min(Table::WINDOW) as i32;
        emit!(self
            ; xor edx, edx
            ; mov rcx, now
            ; sub rcx, [BYTE frame + near!(view.origin)]
            ; attempt:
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
            self.test_claim(SUBSECTION, geometry.subsection_cycle, page, busy);
        }
        self.test_claim(BANK, geometry.bank_cycle, page, busy);
        if geometry.subsections != 0 {
            self.book_claim(SUBSECTION, page);
        }
        self.book_claim(BANK, page);
        self.return_word();
        emit!(self
            ; =>busy
            ; inc ecx
            ; add edx, DELAY
            ; cmp edx, longest_wait * DELAY
            ; jbe <attempt
        );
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

    /// Places `cycle` at the period in `cl`, and jumps to `busy` if it meets a booking.
    fn test_claim(&mut self, [row, here, there]: Claim, cycle: u64, page: i32, busy: DynamicLabel) {
        emit!(self
            ; mov Rd(there), cycle as i32
            ; shlx Rq(here), Rq(there), rcx
            ; rol Rq(there), cl
            ; xor Rq(there), Rq(here)
            ; test [Rq(row)], Rq(here)
            ; jnz =>busy
            ; test [Rq(row) + page], Rq(there)
            ; jnz =>busy
        );
    }

    fn book_claim(&mut self, [row, here, there]: Claim, page: i32) {
        emit!(self; or [Rq(row)], Rq(here); or [Rq(row) + page], Rq(there));
    }
}
