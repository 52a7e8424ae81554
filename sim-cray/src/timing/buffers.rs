//! The four instruction buffers of one CPU.
//!
//! Modelled: each holds an aligned line of up to 32 words, and they are refilled in rotation when a
//! parcel is missing. They hold copies, so a store into buffered code is not seen until a refill.
//! Not modelled: a fill's use of memory banks and ports.

use std::ops::Range;

use sim_core::Code;

use crate::model::Key;
use crate::{Memory, Mode, Model, ParcelAddress};

const BUFFERS: usize = 4;
/// The size of the largest buffer.
const LINE_WORDS: usize = 32;
/// The start address of an empty buffer. No parcel address is within a line's length of it.
const NO_LINE: u32 = 1 << 31;

/// The parcels that a buffer holds, which is a power of two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineSize(u32);

impl LineSize {
    pub fn of(model: &Model) -> Self {
        Self(model.buffer_words() * 4)
    }

    /// The number of the line that holds `p`.
    #[inline(always)]
    pub fn number(self, p: ParcelAddress) -> u32 {
        p.get() >> self.0.trailing_zeros()
    }

    #[inline(always)]
    pub fn same_line(self, p: ParcelAddress, q: ParcelAddress) -> bool {
        self.start(p) == self.start(q)
    }

    /// The parcels from `p` to the end of its line.
    pub fn parcels_left(self, p: ParcelAddress) -> u32 {
        self.start(p) + self.0 - p.get()
    }

    /// The words of the line that holds `p`.
    pub fn words(self, p: ParcelAddress) -> Range<usize> {
        self.start(p) as usize / 4..(self.start(p) + self.0) as usize / 4
    }

    #[inline(always)]
    fn start(self, p: ParcelAddress) -> u32 {
        p.get() & self.0.wrapping_neg()
    }
}

/// The contents of one instruction buffer. A shorter line has its words where a longer one would.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Line([u64; LINE_WORDS]);

impl Line {
    /// Copies the line that holds `p`. Past the end of memory it holds zeros.
    #[inline(never)]
    pub fn read(&mut self, size: LineSize, p: ParcelAddress, memory: &Memory) {
        let words = size.words(p);
        match memory.words().get(words.clone()) {
            Some(whole) if whole.len() == LINE_WORDS => self.0.copy_from_slice(whole),
            part => {
                let part = part.unwrap_or_default();
                self.0.fill(0);
                self.0[words.start % LINE_WORDS..][..part.len()].copy_from_slice(part);
            }
        }
    }

    #[inline(always)]
    pub fn parcel(&self, p: ParcelAddress) -> u16 {
        p.parcel_of(self.0[p.word().get() as usize % LINE_WORDS])
    }

    /// The parcel at `p` and the next two, which mean nothing past the end of the line.
    #[inline(always)]
    pub fn code(&self, p: ParcelAddress) -> Code {
        [0, 1, 2].map(|n| self.parcel(p.offset(n)))
    }
}

/// The fast path's id for the contents of a [`Line`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LineId(pub u32);

/// How P comes to another line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Entry {
    Jump,
    InLine,
    /// In the middle of an instruction.
    Straddle,
}

#[derive(Clone, Debug)]
pub(crate) struct Buffers {
    /// For each [`Entry`], the delay if the line is in a buffer, and if it is not.
    delays: [[u64; 2]; 3],
    size: LineSize,
    mode: Mode,
    lines: [Line; BUFFERS],
    line_ids: [Option<LineId>; BUFFERS],
    /// Whether a buffer has only the id of its line.
    is_deferred: [bool; BUFFERS],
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
    pub fn new(model: &Model, mode: Mode) -> Self {
        let has_few_banks = model.get(Key::Banks) <= model.get(Key::FewBanks);
        let fill = |key| model.get(key) + u64::from(has_few_banks) * model.get(Key::FetchFewBanks);
        let change = model.get(Key::BufferChange);
        Self {
            delays: [
                [0, fill(Key::FetchAfterJump)],
                [change, fill(Key::FetchInLine)],
                [change, fill(Key::FetchSecondParcel)],
            ],
            size: LineSize::of(model),
            mode,
            lines: [Line::default(); BUFFERS],
            line_ids: [None; BUFFERS],
            is_deferred: [false; BUFFERS],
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
        self.size.start(p) == self.current_start && !self.jumped_out
    }

    /// Whether the current buffer has all of any instruction that could be at `p`.
    #[inline(always)]
    pub fn has_whole(&self, p: ParcelAddress) -> bool {
        p.get().wrapping_sub(self.current_start) <= self.size.0 - self.mode.longest() as u32
    }

    /// The parcels from `p` on. They are meaningful only if [`Self::has_whole`].
    #[inline(always)]
    pub fn code(&self, p: ParcelAddress) -> Code {
        self.lines[self.current % BUFFERS].code(p)
    }

    #[inline(always)]
    pub fn note_jump(&mut self, target: ParcelAddress) {
        self.jumped_out = self.size.start(target) != self.current_start;
    }

    /// The id of the current buffer's line, if it has been given one since it was filled.
    #[inline(always)]
    pub fn line_id(&self) -> Option<LineId> {
        self.line_ids[self.current % BUFFERS]
    }

    /// Gives the current buffer's line an id, unless it has one.
    pub fn identify(&mut self, identify: impl FnOnce(&Line) -> LineId) -> LineId {
        let current = self.current % BUFFERS;
        *self.line_ids[current].get_or_insert_with(|| identify(&self.lines[current]))
    }

    /// Copies in the lines that the fast path has filled by their ids alone.
    pub fn materialise<'a>(&mut self, line: impl Fn(LineId) -> &'a Line) {
        for (buffer, id) in self.line_ids.iter().enumerate() {
            if let Some(id) = id.filter(|_| std::mem::take(&mut self.is_deferred[buffer])) {
                self.lines[buffer] = *line(id);
            }
        }
    }

    pub fn forget_line_ids(&mut self) {
        self.line_ids = [None; BUFFERS];
    }

    /// Whether fetching the instruction at `p` would read memory.
    #[inline]
    pub fn would_fill(&self, p: ParcelAddress) -> bool {
        self.find(p).is_none_or(|buffer| {
            let length = self.mode.parcel_count(self.lines[buffer].parcel(p)) as u32;
            let last = p.offset(length - 1);
            !self.size.same_line(p, last) && self.find(last).is_none()
        })
    }

    /// The instruction at `p`, and the delay for changing and filling buffers.
    pub fn fetch(&mut self, p: ParcelAddress, memory: &Memory) -> (Code, u64) {
        let (mut code, mut delay) = (Code::default(), 0);
        let mut entry = if self.jumped_out {
            Entry::Jump
        } else {
            Entry::InLine
        };
        self.jumped_out = false;
        let mut n = 0;
        while n < self.mode.parcel_count(code[0]) {
            let at = p.offset(n as u32);
            if self.size.start(at) != self.current_start {
                delay += self.enter(at, self.find(at), entry, memory, || None);
            }
            code[n] = self.lines[self.current % BUFFERS].parcel(at);
            (n, entry) = (n + 1, Entry::Straddle);
        }
        (code, delay)
    }

    /// Changes to the line of `p`, which is in buffer `holder` or else is fetched, and returns the
    /// delay. If `known` gives a fetched line's id, it is not copied until [`Self::materialise`].
    #[inline(always)]
    pub fn enter(
        &mut self,
        p: ParcelAddress,
        holder: Option<usize>,
        entry: Entry,
        memory: &Memory,
        known: impl FnOnce() -> Option<LineId>,
    ) -> u64 {
        let [change, fill] = self.delays[entry as usize];
        (self.current_start, self.jumped_out) = (self.size.start(p), false);
        if let Some(buffer) = holder {
            self.current = buffer;
            return change;
        }
        let (buffer, id) = (self.next_to_fill % BUFFERS, known());
        (self.current, self.next_to_fill) = (buffer, buffer + 1);
        self.starts[buffer] = self.current_start;
        (self.line_ids[buffer], self.is_deferred[buffer]) = (id, id.is_some());
        if id.is_none() {
            self.lines[buffer].read(self.size, p, memory);
        }
        self.misses += 1;
        fill
    }

    /// The buffer that holds `p`. The search is branch-free, since the answer is unpredictable.
    #[inline(always)]
    pub fn find(&self, p: ParcelAddress) -> Option<usize> {
        let holds = |buffer: usize| u32::from(self.starts[buffer] == self.size.start(p)) << buffer;
        let holders: u32 = (0..BUFFERS).map(holds).sum();
        (holders != 0).then_some(holders.trailing_zeros() as usize % BUFFERS)
    }
}
