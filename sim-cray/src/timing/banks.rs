//! Conflicts in common memory.
//!
//! Modelled: a bank is busy for some periods after any CPU's reference, and each CPU has one path
//! to each of four sections, which carries one reference a period. A port keeps its order.
//!
//! Not modelled: the priority rules. A transfer books all its references when it issues, so the
//! earlier instruction always wins and later ones fit into its gaps; a tie goes to the lower CPU.
//! Instruction fetch and I/O take no banks.

use crate::machine::MAX_CPUS;
use crate::model::Key;
use crate::{Model, WordAddress};

const MAX_BANKS: usize = 64;
const SECTIONS: usize = 4;
const PAGE_CLOCKS: u64 = 64;

/// Bookings for 64 clock periods, one to a bit.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Page {
    /// When each bank cannot start a cycle, as that would overlap one that is booked.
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

/// The starts that a bank's cycle rules out: on the page before its own, on that, and on the next.
pub(crate) type Shadow = [u64; 3];

/// When the banks accepted a stream of references.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Granted {
    pub length: usize,
    pub first: u64,
    /// `first`, plus all later delays.
    pub steady: u64,
}

/// A diary of bookings. Instructions come to it slot by slot, so old pages can be torn out.
#[derive(Clone, Debug)]
pub(crate) struct Banks {
    /// The window, a page on each side of it, and as many more as streams have reached.
    pub pages: Vec<Page>,
    /// The first period of the window, which is that of the second page.
    pub origin: u64,
    pub bank_mask: usize,
    /// For a cycle that starts at each bit of a page.
    pub shadows: [Shadow; PAGE_CLOCKS as usize],
    section_shift: u32,
    /// The window moves by multiples of so many periods.
    pace: u64,
    /// The starts that rule out nothing on any other page.
    interior: u64,
}

impl Banks {
    /// The periods in the window: few enough for its pages to stay in the host's cache.
    pub const WINDOW: u64 = 16 * PAGE_CLOCKS;
    const FEWEST_PAGES: usize = (Self::WINDOW / PAGE_CLOCKS) as usize + 2;

    /// Within each `slot` of periods, no longer than the window, they may come in any order.
    pub fn new(model: &Model, slot: u64) -> Self {
        let busy = model.get(Key::BankBusy);
        let pages_away = [1, 0, -1].map(|pages| pages * PAGE_CLOCKS as i64);
        Self {
            pages: vec![Page::blank(); Self::FEWEST_PAGES],
            origin: 0,
            bank_mask: model.get(Key::Banks) as usize - 1,
            shadows: std::array::from_fn(|start| {
                pages_away.map(|away| shadow(start as i64 + away, busy))
            }),
            section_shift: model.get(Key::SectionRun).ilog2(),
            pace: slot.max(PAGE_CLOCKS),
            interior: u64::MAX << (busy - 1) & u64::MAX >> (busy - 1),
        }
    }

    /// Returns when the bank accepts it. The CPU's ports are idle, so its paths are free.
    #[inline(always)]
    pub fn book_scalar(&mut self, address: WordAddress, mut clock: u64) -> u64 {
        self.move_window_to(clock);
        let bank = address.get() as usize & self.bank_mask & (MAX_BANKS - 1);
        loop {
            let start = clock % PAGE_CLOCKS;
            let shadow = self.shadows[start as usize];
            let pages = pages_around(&mut self.pages, clock - self.origin);
            if pages[1].banks[bank] >> start & 1 == 0 {
                for (page, shadow) in pages.iter_mut().zip(shadow) {
                    page.banks[bank] |= shadow;
                }
                return clock;
            }
            clock += 1;
        }
    }

    /// Books the references of an instruction in order, at most one to a period.
    #[inline(always)]
    pub fn book_stream(
        &mut self,
        cpu: usize,
        mut addresses: impl ExactSizeIterator<Item = WordAddress>,
        issued: u64,
        earliest: u64,
    ) -> Granted {
        self.move_window_to(issued);
        let (length, mut first, mut clock) = (addresses.len(), u64::MAX, earliest);
        let (bank_mask, section_shift) = (self.bank_mask % MAX_BANKS, self.section_shift);
        let interior = self.interior;
        let mut waiting = addresses.next();
        while waiting.is_some() {
            let [before, page, after] = pages_around(&mut self.pages, clock - self.origin);
            let paths = &mut page.paths[cpu % MAX_CPUS];
            let mut bit = 1 << (clock % PAGE_CLOCKS);
            while let (Some(address), 1..) = (waiting, bit) {
                let bank = address.get() as usize & bank_mask;
                let path = &mut paths[(bank >> section_shift) % SECTIONS];
                if (page.banks[bank] | *path) & bit == 0 {
                    let shadow = &self.shadows[(clock % PAGE_CLOCKS) as usize];
                    *path |= bit;
                    page.banks[bank] |= shadow[1];
                    if bit & interior == 0 {
                        before.banks[bank] |= shadow[0];
                        after.banks[bank] |= shadow[2];
                    }
                    (waiting, first) = (addresses.next(), first.min(clock));
                }
                (bit, clock) = (bit << 1, clock + 1);
            }
        }
        Granted {
            length,
            first: first.min(clock),
            steady: clock - length as u64,
        }
    }

    #[inline(always)]
    fn move_window_to(&mut self, issued: u64) {
        if issued - self.origin >= Self::WINDOW {
            self.tear_out(issued - self.origin);
        }
    }

    #[inline(never)]
    fn tear_out(&mut self, clocks: u64) {
        let pages = (clocks - clocks % self.pace) / PAGE_CLOCKS;
        self.origin += pages * PAGE_CLOCKS;
        let torn = pages.min(self.pages.len() as u64) as usize;
        self.pages.drain(..torn);
        lengthen(&mut self.pages, Self::FEWEST_PAGES);
    }
}

/// The page for a period so far into the window or beyond it, between its neighbours.
#[inline(always)]
fn pages_around(pages: &mut Vec<Page>, clocks: u64) -> &mut [Page; 3] {
    let before = (clocks / PAGE_CLOCKS) as usize;
    if pages.len() < before + 3 {
        lengthen(pages, before + 3);
    }
    (pages[before..].first_chunk_mut()).expect("the diary has been made long enough")
}

#[inline(never)]
fn lengthen(pages: &mut Vec<Page>, length: usize) {
    pages.resize_with(length.max(pages.len()), Page::blank);
}

/// The bits of a page that are less than `busy` from bit `start`, which may be off the page.
fn shadow(start: i64, busy: u64) -> u64 {
    let from = |bit: i64| u64::MAX.unbounded_shl(bit.max(0) as u32);
    from(start + 1 - busy as i64) & !from(start + busy as i64)
}
