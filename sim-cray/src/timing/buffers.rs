//! The four instruction buffers of one CPU.
//!
//! Modelled: each holds an aligned line of 32 words, and they are refilled in rotation when a
//! parcel is missing. They hold copies, so a store into buffered code is not seen until a refill.
//! Not modelled: a fill's use of memory banks and ports.

use super::Times;
use crate::isa::parcel_count;
use crate::model::Key;
use crate::{Memory, ParcelAddress};

const BUFFERS: usize = 4;
const LINE_WORDS: usize = 32;
pub(crate) const LINE_PARCELS: u32 = 128;
/// The start address of an empty buffer. No parcel address is within a line's length of it.
const NO_LINE: u32 = 1 << 31;

/// The contents of one instruction buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Line([u64; LINE_WORDS]);

impl Line {
    /// As `==`, but inline and without early exits, which cost the host more than they save.
    #[inline(always)]
    pub fn is_same(&self, other: &Self) -> bool {
        (self.0.iter().zip(&other.0)).fold(0, |differences, (a, b)| differences | a ^ b) == 0
    }

    #[inline(always)]
    pub fn parcel(&self, p: ParcelAddress) -> u16 {
        p.parcel_of(self.0[p.word().get() as usize % LINE_WORDS])
    }
}

/// The fast path's id for the contents of a [`Line`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LineId(pub u32);

#[derive(Clone, Debug)]
pub(crate) struct Buffers {
    lines: [Line; BUFFERS],
    line_ids: [Option<LineId>; BUFFERS],
    /// The first parcel address of each buffer.
    starts: [u32; BUFFERS],
    current: usize,
    current_start: u32,
    next_to_fill: usize,
    /// Whether P left the current buffer by a jump, as opposed to falling through.
    jumped_out: bool,
    pub misses: u64,
}

impl Buffers {
    pub fn new() -> Self {
        Self {
            lines: [Line([0; LINE_WORDS]); BUFFERS],
            line_ids: [None; BUFFERS],
            starts: [NO_LINE; BUFFERS],
            current: 0,
            current_start: NO_LINE,
            next_to_fill: 0,
            jumped_out: true,
            misses: 0,
        }
    }

    /// Whether the parcel at `p` is in the current buffer, with no change of buffer pending.
    pub fn is_at(&self, p: ParcelAddress) -> bool {
        line_start(p) == self.current_start && !self.jumped_out
    }

    /// Whether the current buffer has both the parcel at `p` and the one after.
    #[inline(always)]
    pub fn has_pair(&self, p: ParcelAddress) -> bool {
        p.get().wrapping_sub(self.current_start) < LINE_PARCELS - 1
    }

    /// The parcel at `p` and the next. They are meaningful only if [`Self::has_pair`].
    #[inline(always)]
    pub fn pair(&self, p: ParcelAddress) -> [u16; 2] {
        [self.parcel(p), self.parcel(p.offset(1))]
    }

    #[inline(always)]
    pub fn note_jump(&mut self, target: ParcelAddress) {
        self.jumped_out = line_start(target) != self.current_start;
    }

    /// The id of the current buffer's line. `identify` is asked once after each fill.
    #[inline(always)]
    pub fn line_id(&mut self, identify: impl FnOnce(&Line) -> Option<LineId>) -> Option<LineId> {
        let current = self.current % BUFFERS;
        self.line_ids[current] = self.line_ids[current].or_else(|| identify(&self.lines[current]));
        self.line_ids[current]
    }

    pub fn forget_line_ids(&mut self) {
        self.line_ids = [None; BUFFERS];
    }

    /// Whether fetching the instruction at `p` would read memory.
    #[inline]
    pub fn would_fill(&self, p: ParcelAddress) -> bool {
        self.find(p).is_none_or(|buffer| {
            !same_line(p, p.offset(1))
                && parcel_count(self.lines[buffer].parcel(p)) == 2
                && self.find(p.offset(1)).is_none()
        })
    }

    /// The instruction at `p`, and the delay for changing and filling buffers.
    pub fn fetch(&mut self, p: ParcelAddress, memory: &Memory, times: &Times) -> ([u16; 2], u64) {
        let delay = self.switch_to(p, memory, times);
        let first = self.parcel(p);
        if parcel_count(first) == 1 {
            return ([first, 0], delay);
        }
        let (next, change) = (p.offset(1), times.get(Key::BufferChange));
        let more = self.enter(next, change, Key::FetchSecondParcel, memory, times);
        ([first, self.parcel(next)], delay + more)
    }

    /// Switches to the line of an instruction's first parcel, and returns the delay.
    #[inline]
    pub fn switch_to(&mut self, p: ParcelAddress, memory: &Memory, times: &Times) -> u64 {
        let (change, fill) = match std::mem::take(&mut self.jumped_out) {
            true => (0, Key::FetchAfterJump),
            false => (times.get(Key::BufferChange), Key::FetchInLine),
        };
        self.enter(p, change, fill, memory, times)
    }

    /// Switches to the line of `p`, at the cost of `change` if it is buffered, else of `fill`.
    #[inline]
    fn enter(
        &mut self,
        p: ParcelAddress,
        change: u64,
        fill: Key,
        memory: &Memory,
        times: &Times,
    ) -> u64 {
        if std::mem::replace(&mut self.current_start, line_start(p)) == line_start(p) {
            return 0;
        }
        if let Some(buffer) = self.find(p) {
            self.current = buffer;
            return change;
        }
        self.current = self.fill(p, memory);
        let has_few_banks = times.get(Key::Banks) <= 16;
        times.get(fill) + u64::from(has_few_banks) * times.get(Key::FetchFewBanks)
    }

    /// Fills the next buffer, and returns its number. P reaches only the first 4 M words, which
    /// every model has.
    fn fill(&mut self, p: ParcelAddress, memory: &Memory) -> usize {
        let buffer = self.next_to_fill % BUFFERS;
        self.next_to_fill = buffer + 1;
        self.starts[buffer] = line_start(p);
        self.line_ids[buffer] = None;
        let first_word = line_start(p) as usize / 4;
        (self.lines[buffer].0).copy_from_slice(&memory.words()[first_word..][..LINE_WORDS]);
        self.misses += 1;
        buffer
    }

    /// The buffer that holds `p`. The search is branch-free, since the answer is unpredictable.
    #[inline(always)]
    fn find(&self, p: ParcelAddress) -> Option<usize> {
        let holds = |buffer: usize| u32::from(self.starts[buffer] == line_start(p)) << buffer;
        let holders: u32 = (0..BUFFERS).map(holds).sum();
        (holders != 0).then_some(holders.trailing_zeros() as usize % BUFFERS)
    }

    #[inline(always)]
    fn parcel(&self, p: ParcelAddress) -> u16 {
        self.lines[self.current % BUFFERS].parcel(p)
    }
}

#[inline(always)]
pub(crate) fn same_line(p: ParcelAddress, q: ParcelAddress) -> bool {
    line_start(p) == line_start(q)
}

#[inline(always)]
fn line_start(p: ParcelAddress) -> u32 {
    p.get() & !(LINE_PARCELS - 1)
}
