//! Conflicts in common memory.
//!
//! Modelled: a bank is busy for some periods after any CPU's reference. Each CPU has one path to
//! each of four sections, which carries one reference a period, and on a Y-MP its reference also
//! closes a subsection to it. A port keeps its order. Priorities decide between ports and CPUs.
//!
//! A transfer books all its references as it issues, among those that are booked already. If that
//! costs it more than `priority_slack` periods, the [`arbiter`] books everything under way afresh.
//!
//! Not modelled: instruction fetch and I/O take no banks.

mod arbiter;
mod table;

use std::iter::zip;

use sim_core::BankCycle;
use table::{Claim, Claims};
pub(crate) use table::{Geometry, Table};

use crate::model::Key;
use crate::{Clocks, Model, WordAddress};

/// When the banks accepted a stream of references.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grant {
    pub length: usize,
    pub first: u64,
    /// `first`, plus all later delays.
    pub steady: u64,
}

/// What the banks need to know of a transfer, besides its addresses.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Request {
    /// The first parcel, by which its CPU knows it.
    pub parcel: u16,
    pub has_odd_stride: bool,
    pub issued: u64,
    /// When it can make its first reference.
    pub earliest: u64,
}

/// How one of a CPU's latest transfers now stands.
pub(crate) struct Revision {
    pub parcel: u16,
    pub grant: Grant,
    /// The period after its last reference as the CPU had it, and how much later that has become.
    pub known_end: u64,
    pub delay: u64,
}

/// A transfer's references, and when each is to be made.
#[derive(Clone, Debug, Default)]
struct Booking {
    request: Request,
    addresses: Vec<WordAddress>,
    /// Counted from the earliest. There is one for each address, and perhaps more.
    delays: Vec<u32>,
    /// The period after its last reference, and what its CPU takes that to be.
    end: u64,
    known_end: u64,
}

impl Booking {
    /// Each reference's address and period.
    fn references(&self) -> impl Iterator<Item = (WordAddress, u64)> {
        zip(&self.addresses, &self.delays)
            .map(|(&address, &delay)| (address, self.request.earliest + u64::from(delay)))
    }

    fn grant(&self) -> Grant {
        let length = self.addresses.len();
        Grant {
            length,
            first: self.references().next().map_or(self.end, |(_, at)| at),
            steady: self.end - length as u64,
        }
    }
}

/// The banks, and what is booked in them.
#[derive(Clone, Debug)]
pub(crate) struct Banks {
    pub geometry: Geometry,
    pub table: Table,
    /// The longest wait that is settled by order of issue.
    pub slack: u32,
    priority_turn: u64,
    /// Each CPU's latest transfers. It has three ports at most, so no other can be under way.
    bookings: Vec<[Booking; 3]>,
    /// A bit for each CPU with a transfer that ends later than it has been told.
    overtaken: u32,
}

impl Banks {
    /// Idle banks, for CPUs that each run for `slot` periods in turn.
    pub fn new(model: &Model, cpus: usize, slot: u64) -> Self {
        let geometry = Geometry::new(model, cpus);
        Self {
            geometry,
            table: Table::new(&geometry, slot),
            // The arbiter needs references to come in order of time.
            slack: if slot == 1 {
                model.get(Key::PrioritySlack) as u32
            } else {
                u32::MAX
            },
            priority_turn: model.get(Key::PriorityTurn),
            bookings: vec![Default::default(); cpus],
            overtaken: 0,
        }
    }

    /// Books a scalar reference, and returns the period in which the bank accepts it.
    #[inline(always)]
    pub fn book_scalar(&mut self, cpu: usize, address: WordAddress, now: u64) -> u64 {
        (self.try_book_scalar(cpu, address, now))
            .unwrap_or_else(|| self.arbitrate_scalar(cpu, address, now))
    }

    /// As [`Self::book_scalar`], but books nothing if it would take the arbiter.
    #[inline(always)]
    pub fn try_book_scalar(&mut self, cpu: usize, address: WordAddress, now: u64) -> Option<u64> {
        self.table.move_window_to(now);
        // The CPU's ports are idle, so its paths are free.
        let claims = Claims {
            section: None,
            ..self.geometry.claims(cpu, address)
        };
        (now..now + u64::from(self.slack) + 1)
            .find(|&clock| self.table.spread(clock).try_book(claims, clock))
    }

    /// Books a transfer's references in order, at most one to a period. It takes `addresses`, and
    /// leaves others there.
    #[inline(always)]
    pub fn book_transfer(
        &mut self,
        cpu: usize,
        request: Request,
        addresses: &mut Vec<WordAddress>,
    ) -> Grant {
        self.table.move_window_to(request.issued);
        let (geometry, length) = (self.geometry, addresses.len());
        let (port, booking) = oldest(&mut self.bookings[cpu]);
        booking.request = request;
        std::mem::swap(&mut booking.addresses, addresses);
        if booking.delays.len() < length {
            booking.delays.resize(length, 0);
        }
        let (mut clock, mut waiting) = (
            request.earliest,
            zip(&booking.addresses, &mut booking.delays),
        );
        let mut next = waiting.next();
        while next.is_some() {
            let mut spread = self.table.spread(clock);
            let page_end = (clock + 1).next_multiple_of(Table::PAGE_CLOCKS);
            while let (Some((address, delay)), true) = (&mut next, clock < page_end) {
                if spread.try_book(geometry.claims(cpu, **address), clock) {
                    **delay = (clock - request.earliest) as u32;
                    next = waiting.next();
                }
                clock += 1;
            }
        }
        booking.end = clock;
        let taken = clock - request.earliest;
        let is_unfair = |least: u64| taken > least + u64::from(self.slack);
        if is_unfair(length as u64) && is_unfair(time_alone(&geometry, &booking.addresses)) {
            booking.known_end = u64::MAX;
            self.arbitrate(request.issued);
        }
        let booking = &mut self.bookings[cpu][port];
        booking.known_end = booking.end;
        booking.grant()
    }

    #[inline(always)]
    pub fn has_overtaken(&self) -> bool {
        self.overtaken != 0
    }

    #[inline(always)]
    pub fn is_overtaken(&self, cpu: usize) -> bool {
        self.overtaken >> cpu & 1 != 0
    }

    /// Brings a CPU up to date. A delay that it has been told of is never taken back.
    pub fn take_revisions(&mut self, cpu: usize) -> [Revision; 3] {
        self.overtaken &= !(1 << cpu);
        self.bookings[cpu].each_mut().map(|booking| {
            let (known_end, delay) = (
                booking.known_end,
                booking.end.saturating_sub(booking.known_end),
            );
            booking.known_end += delay;
            Revision {
                parcel: booking.request.parcel,
                grant: booking.grant(),
                known_end,
                delay,
            }
        })
    }

    /// The references of a CPU's latest transfer with this first parcel, for a trace.
    pub fn cycles(&self, cpu: usize, parcel: u16) -> Option<Vec<BankCycle>> {
        let bookings = self.bookings[cpu].iter();
        let booking = (bookings.filter(|it| it.request.parcel == parcel))
            .max_by_key(|it| it.request.issued)?;
        let mut requested = booking.request.earliest;
        let cycle = |(address, granted)| {
            self.cycle(
                address,
                std::mem::replace(&mut requested, granted + 1),
                granted,
            )
        };
        Some(booking.references().map(cycle).collect())
    }

    /// One reference, for a trace.
    pub fn cycle(&self, address: WordAddress, requested: u64, granted: u64) -> BankCycle {
        BankCycle {
            bank: self.geometry.bank(address),
            requested: Clocks::new(requested),
            granted: Clocks::new(granted),
            released: Clocks::new(granted + u64::from(self.geometry.bank_cycle.count_ones())),
        }
    }
}

#[inline(always)]
fn oldest(bookings: &mut [Booking; 3]) -> (usize, &mut Booking) {
    let numbered = bookings.iter_mut().enumerate();
    (numbered.min_by_key(|(_, booking)| booking.end)).expect("there are three")
}

/// The periods that a transfer takes if it meets only its own references.
#[inline(never)]
fn time_alone(geometry: &Geometry, addresses: &[WordAddress]) -> u64 {
    let rows = geometry.subsection_row(0) + geometry.subsections;
    let (mut free, mut clock) = (vec![0_u32; rows], 0);
    for &address in addresses {
        let claims = geometry.claims(0, address);
        claims.for_each(|Claim(row, _)| clock = clock.max(free[row]));
        claims.for_each(|Claim(row, cycle)| free[row] = clock + cycle.trailing_ones());
        clock += 1;
    }
    clock.into()
}
