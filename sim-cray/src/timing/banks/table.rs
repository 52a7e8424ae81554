//! The reservation table: which banks and paths are busy in which clock periods.

use crate::model::Key;
use crate::{Model, WordAddress};

const SECTIONS: usize = 4;

/// How memory is divided, and where each part has its row in a page of the table.
///
/// A page has a row for each bank. Then for each CPU it has a row for the path to each section, and
/// one for each subsection.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Geometry {
    pub banks: usize,
    /// The low bits of a bank's number that its section does not depend on.
    pub section_shift: u32,
    /// How many subsections there are in all, or 0 if they delay nothing.
    pub subsections: usize,
    /// A bit for each period that a reference keeps a bank busy, and likewise a subsection.
    pub bank_cycle: u64,
    pub subsection_cycle: u64,
    pub page_rows: usize,
}

impl Geometry {
    pub fn new(model: &Model, cpus: usize) -> Self {
        let cycle = |key| (1 << model.get(key)) - 1;
        let banks = model.get(Key::Banks) as usize;
        let subsections = match model.get(Key::SubsectionBusy) {
            1 => 0,
            _ => SECTIONS * model.get(Key::Subsections) as usize,
        };
        Self {
            banks,
            section_shift: model.get(Key::SectionRun).ilog2(),
            subsections,
            bank_cycle: cycle(Key::BankBusy),
            subsection_cycle: cycle(Key::SubsectionBusy),
            page_rows: banks + cpus * (SECTIONS + subsections),
        }
    }

    #[inline(always)]
    pub fn bank(&self, address: WordAddress) -> usize {
        address.get() as usize & (self.banks - 1)
    }

    /// The row of a CPU's first subsection.
    #[inline(always)]
    pub fn subsection_row(&self, cpu: usize) -> usize {
        self.banks + cpu * (SECTIONS + self.subsections) + SECTIONS
    }

    /// What a reference by `cpu` to `bank` keeps busy.
    #[inline(always)]
    pub(super) fn claims(&self, cpu: usize, bank: usize) -> Claims {
        let subsections = self.subsection_row(cpu);
        let run = bank >> self.section_shift;
        Claims {
            bank: Claim(bank, self.bank_cycle),
            section: Some(Claim(subsections - SECTIONS + run % SECTIONS, 1)),
            subsection: (self.subsections != 0).then(|| {
                Claim(
                    subsections + (run & (self.subsections - 1)),
                    self.subsection_cycle,
                )
            }),
        }
    }
}

/// A row, and a bit for each period that a reference keeps it busy.
#[derive(Clone, Copy)]
pub(super) struct Claim(pub usize, pub u64);

#[derive(Clone, Copy)]
pub(super) struct Claims {
    pub bank: Claim,
    pub section: Option<Claim>,
    pub subsection: Option<Claim>,
}

impl Claims {
    /// Whether `test` holds for each.
    #[inline(always)]
    pub fn all(self, mut test: impl FnMut(Claim) -> bool) -> bool {
        test(self.bank) & self.section.is_none_or(&mut test) & self.subsection.is_none_or(test)
    }

    #[inline(always)]
    pub fn for_each(self, mut action: impl FnMut(Claim)) {
        self.all(|claim| {
            action(claim);
            true
        });
    }
}

/// Pages of rows, with a clock period to each bit of a row. Instructions reach the table slot by
/// slot, so it keeps only a sliding window of time.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    /// The window, one more page, and as many more as transfers have reached.
    pub rows: Vec<u64>,
    /// The first period of the window.
    pub origin: u64,
    page_rows: usize,
    /// The window advances by multiples of this many periods.
    step: u64,
}

impl Table {
    pub const PAGE_CLOCKS: u64 = 64;
    /// The periods in the window: few enough for its pages to stay in the host's cache.
    pub const WINDOW: u64 = 16 * Self::PAGE_CLOCKS;
    const MIN_PAGES: usize = (Self::WINDOW / Self::PAGE_CLOCKS) as usize + 1;

    /// An empty table. Within a `slot` of periods, which is no longer than the window, references
    /// may come in any order.
    pub(super) fn new(geometry: &Geometry, slot: u64) -> Self {
        Self {
            rows: vec![0; Self::MIN_PAGES * geometry.page_rows],
            origin: 0,
            page_rows: geometry.page_rows,
            step: slot.max(Self::PAGE_CLOCKS),
        }
    }

    /// Forgets the past, if `clock` is on the window's last two pages or beyond. Moving it early
    /// saves generated code a side exit.
    #[inline(always)]
    pub(super) fn move_window_to(&mut self, clock: u64) {
        if clock - self.origin >= (Self::WINDOW - 2 * Self::PAGE_CLOCKS).max(self.step) {
            self.advance(clock - self.origin);
        }
    }

    #[inline(never)]
    fn advance(&mut self, clocks: u64) {
        let pages = (clocks - clocks % self.step) / Self::PAGE_CLOCKS;
        self.origin += pages * Self::PAGE_CLOCKS;
        let expired = (pages * self.page_rows as u64).min(self.rows.len() as u64);
        self.rows.drain(..expired as usize);
        self.grow(Self::MIN_PAGES * self.page_rows);
    }

    #[inline(never)]
    fn grow(&mut self, rows: usize) {
        self.rows.resize(rows.max(self.rows.len()), 0);
    }

    /// Books a reference in the first period from `clock` on that will do, and returns that.
    #[inline(always)]
    pub(super) fn book_first_free(&mut self, claims: Claims, mut clock: u64) -> u64 {
        loop {
            let mut spread = self.spread(clock);
            loop {
                if spread.try_book(claims, clock) {
                    return clock;
                }
                clock += 1;
                if clock.is_multiple_of(Self::PAGE_CLOCKS) {
                    break;
                }
            }
        }
    }

    /// The page for `clock`, with the next.
    #[inline(always)]
    pub(super) fn spread(&mut self, clock: u64) -> Spread<'_> {
        let first = ((clock - self.origin) / Self::PAGE_CLOCKS) as usize * self.page_rows;
        let end = first + 2 * self.page_rows;
        if self.rows.len() < end {
            self.grow(end);
        }
        let (page, next) = self.rows[first..end].split_at_mut(self.page_rows);
        Spread { page, next }
    }
}

/// One page, and the next, into which a cycle may run on.
pub(super) struct Spread<'a> {
    page: &'a mut [u64],
    next: &'a mut [u64],
}

impl Spread<'_> {
    /// Books a reference at `clock`, which is on the page, if all that it claims is free.
    #[inline(always)]
    pub fn try_book(&mut self, claims: Claims, clock: u64) -> bool {
        let fits = claims.all(|Claim(row, cycle)| {
            let [here, there] = place(cycle, clock);
            self.page[row] & here | self.next[row] & there == 0
        });
        if fits {
            claims.for_each(|Claim(row, cycle)| {
                let [here, there] = place(cycle, clock);
                self.page[row] |= here;
                self.next[row] |= there;
            });
        }
        fits
    }

    /// Books references in consecutive periods from `clock` on, until one meets a booking or its
    /// cycle would leave the page. It is [`Self::try_book`] in a tight loop, for a memory without
    /// subsections. Returns how many it has booked.
    #[inline(always)]
    pub fn book_run(
        &mut self,
        geometry: &Geometry,
        cpu: usize,
        addresses: &[WordAddress],
        clock: u64,
    ) -> usize {
        let (banks, paths) = self.page.split_at_mut(geometry.banks);
        let sections = &mut paths.as_chunks_mut::<SECTIONS>().0[cpu];
        let last_bank = banks.len().checked_sub(1).expect("there are banks");
        let start = (clock % Table::PAGE_CLOCKS) as u32;
        let (mut period, mut cycle) = (1 << start, geometry.bank_cycle << start);
        let room = (geometry.bank_cycle.leading_zeros() + 1).saturating_sub(start);
        let length = addresses.len().min(room as usize);
        let mut booked = 0;
        while booked < length {
            let bank = addresses[booked].get() as usize & last_bank;
            let section = (bank >> geometry.section_shift) % SECTIONS;
            if banks[bank] & cycle | sections[section] & period != 0 {
                break;
            }
            banks[bank] |= cycle;
            sections[section] |= period;
            (period, cycle, booked) = (period << 1, cycle << 1, booked + 1);
        }
        booked
    }

    /// Undoes a booking.
    pub fn cancel(&mut self, claims: Claims, clock: u64) {
        claims.for_each(|Claim(row, cycle)| {
            let [here, there] = place(cycle, clock);
            self.page[row] &= !here;
            self.next[row] &= !there;
        });
    }
}

/// The bits of a cycle that starts at `clock`: on that page, and on the next.
#[inline(always)]
fn place(cycle: u64, clock: u64) -> [u64; 2] {
    let start = (clock % Table::PAGE_CLOCKS) as u32;
    [cycle << start, cycle << start ^ cycle.rotate_left(start)]
}
