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
mod booking;
mod lone;
mod table;

use booking::Booking;
pub(crate) use lone::Lone;
use sim_core::BankCycle;
use table::Claims;
pub(crate) use table::{Geometry, Table};

use crate::execute::Addresses;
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

/// The banks, and what is booked in them.
#[derive(Clone, Debug)]
pub(crate) struct Banks {
    pub geometry: Geometry,
    pub table: Table,
    pub lone: Option<Lone>,
    /// The longest wait that is settled by order of issue.
    pub slack: u32,
    /// How long each CPU runs in turn.
    pub slot: u64,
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
            lone: Lone::new(model, &geometry, cpus),
            table: Table::new(&geometry, slot),
            // The arbiter needs references to come in order of time.
            slack: if slot == 1 {
                model.get(Key::PrioritySlack) as u32
            } else {
                u32::MAX
            },
            slot,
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
        if let Some(lone) = &mut self.lone {
            return Some(lone.book(address, now));
        }
        self.table.move_window_to(now);
        // The CPU's ports are idle, so its paths are free.
        let claims = Claims {
            section: None,
            ..self.geometry.claims(cpu, self.geometry.bank(address))
        };
        let mut clock = now;
        while !self.table.spread(clock).try_book(claims, clock) {
            clock = Some(clock + 1).filter(|next| next - now <= self.slack.into())?;
        }
        Some(clock)
    }

    /// Books a transfer's references. It takes `addresses`, and leaves old ones there.
    #[inline]
    pub fn book_transfer(
        &mut self,
        cpu: usize,
        request: Request,
        addresses: &mut Box<Addresses>,
    ) -> Grant {
        self.enter_deferred(request.issued);
        self.table.move_window_to(request.issued);
        let (port, booking) = oldest(&mut self.bookings[cpu]);
        booking.request = request;
        std::mem::swap(&mut booking.addresses, addresses);
        booking.book(&mut self.table, &self.geometry, cpu);
        booking.known_end = booking.end;
        let grant = booking.grant();
        match grant.steady - request.earliest > self.slack.into() {
            true => self.appeal(cpu, port),
            false => grant,
        }
    }

    /// Takes a transfer that has been booked late to the arbiter, unless the delay is its own doing.
    #[inline(never)]
    fn appeal(&mut self, cpu: usize, port: usize) -> Grant {
        let booking = &self.bookings[cpu][port];
        let Request {
            issued, earliest, ..
        } = booking.request;
        let all = self.bookings.iter().flatten();
        let is_contested = all.filter(|other| other.end > issued).count() > 1;
        if is_contested
            && booking.end - earliest > booking.time_alone(&self.geometry) + u64::from(self.slack)
        {
            self.bookings[cpu][port].known_end = u64::MAX;
            self.arbitrate(issued);
        }
        let booking = &mut self.bookings[cpu][port];
        booking.known_end = booking.end;
        booking.grant()
    }

    pub fn cpus(&self) -> usize {
        self.bookings.len()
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
        let cycle = |(bank, granted)| {
            self.cycle(
                bank,
                std::mem::replace(&mut requested, granted + 1),
                granted,
            )
        };
        Some(booking.references(&self.geometry).map(cycle).collect())
    }

    /// One reference, for a trace.
    pub fn cycle(&self, bank: usize, requested: u64, granted: u64) -> BankCycle {
        BankCycle {
            bank,
            requested: Clocks::new(requested),
            granted: Clocks::new(granted),
            released: Clocks::new(granted + u64::from(self.geometry.bank_cycle.count_ones())),
        }
    }
}

#[inline(always)]
fn oldest(bookings: &mut [Booking; 3]) -> (usize, &mut Booking) {
    let port = usize::from(bookings[1].end < bookings[0].end);
    let port = if bookings[2].end < bookings[port].end {
        2
    } else {
        port
    };
    (port, &mut bookings[port])
}
