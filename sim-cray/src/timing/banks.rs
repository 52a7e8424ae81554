//! Conflicts in common memory.
//!
//! Modelled: a bank is busy for some periods after any CPU's reference, and each CPU has one path
//! to each of four sections, which carries one reference a period. A port keeps its order.
//!
//! Not modelled: the priority rules. A transfer reserves the banks for all its references when it
//! issues, so the earlier instruction always wins and later ones fit into its gaps; a tie goes to
//! the lower CPU. Instruction fetch and I/O take no banks.

use crate::machine::MAX_CPUS;
use crate::model::Key;
use crate::{Model, WordAddress};

const MAX_BANKS: usize = 64;
const SECTIONS: usize = 4;
const PAGE_CLOCKS: u64 = 64;

/// One page of the reservation table: 64 clock periods, one to a bit.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Page {
    /// For each bank, the periods in which a new cycle would overlap a reserved one.
    banks: [u64; MAX_BANKS],
    paths: [[u64; SECTIONS]; MAX_CPUS],
}

impl Page {
    fn blank() -> Self {
        Self {
            banks: [0; MAX_BANKS],
            paths: [[0; SECTIONS]; MAX_CPUS],
        }
    }
}

/// The periods in which one bank cycle blocks the start of another: masks for the previous page,
/// the cycle's own page and the next.
pub(crate) type ConflictMask = [u64; 3];

/// When the banks accepted a stream of references.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grant {
    pub length: usize,
    pub first: u64,
    /// `first`, plus all later delays.
    pub steady: u64,
}

/// The reservation table for banks and paths. Instructions reach it slot by slot, so it keeps only
/// a sliding window of clock periods.
#[derive(Clone, Debug)]
pub(crate) struct Banks {
    /// The window, a page on each side of it, and as many more as streams have reached.
    pub pages: Vec<Page>,
    /// The first period of the window, which is that of the second page.
    pub origin: u64,
    pub bank_mask: usize,
    /// The mask for a cycle that starts at each bit of a page. Boxed, because the JIT keeps a
    /// pointer to it.
    pub conflict_masks: Box<[ConflictMask; PAGE_CLOCKS as usize]>,
    section_shift: u32,
    /// The window advances by multiples of this many periods.
    window_step: u64,
    /// The bits of a page at which a cycle's conflict mask touches no other page.
    interior: u64,
}

impl Banks {
    /// The periods in the window: few enough for its pages to stay in the host's cache.
    pub const WINDOW: u64 = 16 * PAGE_CLOCKS;
    const MIN_PAGES: usize = (Self::WINDOW / PAGE_CLOCKS) as usize + 2;

    /// An empty table. Within a `slot` of periods, which is no longer than the window, references
    /// may come in any order.
    pub fn new(model: &Model, slot: u64) -> Self {
        let busy = model.get(Key::BankBusy);
        let pages_away = [1, 0, -1].map(|pages| pages * PAGE_CLOCKS as i64);
        Self {
            pages: vec![Page::blank(); Self::MIN_PAGES],
            origin: 0,
            bank_mask: model.get(Key::Banks) as usize - 1,
            conflict_masks: Box::new(std::array::from_fn(|start| {
                pages_away.map(|away| conflict_mask(start as i64 + away, busy))
            })),
            section_shift: model.get(Key::SectionRun).ilog2(),
            window_step: slot.max(PAGE_CLOCKS),
            interior: u64::MAX << (busy - 1) & u64::MAX >> (busy - 1),
        }
    }

    /// Reserves a bank for a scalar reference, and returns the period in which the bank accepts it.
    /// The CPU's ports are idle, so its paths are free.
    #[inline(always)]
    pub fn reserve_scalar(&mut self, address: WordAddress, mut clock: u64) -> u64 {
        self.move_window_to(clock);
        let bank = address.get() as usize & self.bank_mask & (MAX_BANKS - 1);
        loop {
            let start = clock % PAGE_CLOCKS;
            let masks = self.conflict_masks[start as usize];
            let pages = pages_around(&mut self.pages, clock - self.origin);
            if pages[1].banks[bank] >> start & 1 == 0 {
                for (page, mask) in pages.iter_mut().zip(masks) {
                    page.banks[bank] |= mask;
                }
                return clock;
            }
            clock += 1;
        }
    }

    /// Reserves banks and paths for a transfer's references in order, at most one to a period.
    #[inline(always)]
    pub fn reserve_stream(
        &mut self,
        cpu: usize,
        mut addresses: impl ExactSizeIterator<Item = WordAddress>,
        issued: u64,
        earliest: u64,
    ) -> Grant {
        self.move_window_to(issued);
        let (length, mut first, mut clock) = (addresses.len(), u64::MAX, earliest);
        let (bank_mask, section_shift) = (self.bank_mask % MAX_BANKS, self.section_shift);
        let (interior, masks) = (self.interior, &*self.conflict_masks);
        let mut waiting = addresses.next();
        while waiting.is_some() {
            let [before, page, after] = pages_around(&mut self.pages, clock - self.origin);
            let paths = &mut page.paths[cpu % MAX_CPUS];
            let mut bit = 1 << (clock % PAGE_CLOCKS);
            while let (Some(address), 1..) = (waiting, bit) {
                let bank = address.get() as usize & bank_mask;
                let path = &mut paths[(bank >> section_shift) % SECTIONS];
                if (page.banks[bank] | *path) & bit == 0 {
                    let mask = &masks[(clock % PAGE_CLOCKS) as usize];
                    *path |= bit;
                    page.banks[bank] |= mask[1];
                    if bit & interior == 0 {
                        before.banks[bank] |= mask[0];
                        after.banks[bank] |= mask[2];
                    }
                    (waiting, first) = (addresses.next(), first.min(clock));
                }
                (bit, clock) = (bit << 1, clock + 1);
            }
        }
        Grant {
            length,
            first: first.min(clock),
            steady: clock - length as u64,
        }
    }

    #[inline(always)]
    fn move_window_to(&mut self, issued: u64) {
        if issued - self.origin >= Self::WINDOW {
            self.advance_window(issued - self.origin);
        }
    }

    #[inline(never)]
    fn advance_window(&mut self, clocks: u64) {
        let pages = (clocks - clocks % self.window_step) / PAGE_CLOCKS;
        self.origin += pages * PAGE_CLOCKS;
        let expired = pages.min(self.pages.len() as u64) as usize;
        self.pages.drain(..expired);
        grow(&mut self.pages, Self::MIN_PAGES);
    }
}

/// The page for a period `clocks` after the window's origin, between its two neighbours.
#[inline(always)]
fn pages_around(pages: &mut Vec<Page>, clocks: u64) -> &mut [Page; 3] {
    let before = (clocks / PAGE_CLOCKS) as usize;
    if pages.len() < before + 3 {
        grow(pages, before + 3);
    }
    (pages[before..].first_chunk_mut()).expect("the table has been grown")
}

#[inline(never)]
fn grow(pages: &mut Vec<Page>, length: usize) {
    pages.resize_with(length.max(pages.len()), Page::blank);
}

/// The bits of a page that are less than `busy` from bit `start`, which may be off the page.
fn conflict_mask(start: i64, busy: u64) -> u64 {
    let from = |bit: i64| u64::MAX.unbounded_shl(bit.max(0) as u32);
    from(start + 1 - busy as i64) & !from(start + busy as i64)
}
