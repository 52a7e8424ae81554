//! The booking of one transfer: its references, and when each is to be made.

use super::table::{Claim, Geometry, Table};
use super::{Grant, Request};
use crate::execute::Addresses;

#[derive(Clone, Debug, Default)]
pub(super) struct Booking {
    pub request: Request,
    pub addresses: Box<Addresses>,
    /// The periods, from the earliest on, in which it makes no reference.
    pub stalls: Vec<u64>,
    /// The period after its last reference, and what its CPU takes that to be.
    pub end: u64,
    pub known_end: u64,
    /// Whether it was booked alone, and is not in the table. Its stalls are then unknown.
    pub is_deferred: bool,
}

impl Booking {
    /// Each reference's bank and period.
    pub fn references(&self, geometry: &Geometry) -> impl Iterator<Item = (usize, u64)> {
        let banks = (self.addresses.as_slice().iter()).map(|&address| geometry.bank(address));
        banks.zip(self.periods())
    }

    #[inline(always)]
    fn periods(&self) -> impl Iterator<Item = u64> {
        let mut stalls = self.stalls.iter().peekable();
        (self.request.earliest..self.end).filter(move |clock| stalls.next_if_eq(&clock).is_none())
    }

    #[inline(always)]
    pub fn grant(&self) -> Grant {
        let length = self.addresses.as_slice().len();
        Grant {
            length,
            first: self.periods().next().unwrap_or(self.end),
            steady: self.end - length as u64,
        }
    }

    /// Books the references in order, at most one to a period, among those that are booked.
    #[inline(never)]
    pub fn book(&mut self, table: &mut Table, geometry: &Geometry, cpu: usize) {
        let (mut rest, mut clock) = (self.addresses.as_slice(), self.request.earliest);
        self.stalls.clear();
        self.is_deferred = false;
        if geometry.subsections == 0 {
            let booked = table.spread(clock).book_run(geometry, cpu, rest, clock);
            (rest, clock) = (&rest[booked..], clock + booked as u64);
        }
        self.end = match rest.len() {
            0 => clock,
            left => self.book_last(left, clock, (table, geometry), cpu),
        };
    }

    /// Goes on from a reference that a run could not book, and returns the end.
    #[inline(never)]
    fn book_last(
        &mut self,
        left: usize,
        mut clock: u64,
        (table, geometry): (&mut Table, &Geometry),
        cpu: usize,
    ) -> u64 {
        let addresses = self.addresses.as_slice();
        let mut rest = &addresses[addresses.len() - left..];
        while let [address, later @ ..] = rest {
            let claims = geometry.claims(cpu, geometry.bank(*address));
            let granted = table.book_first_free(claims, clock);
            self.stalls.extend(clock..granted);
            (rest, clock) = (later, granted + 1);
            if geometry.subsections == 0 {
                let booked = table.spread(clock).book_run(geometry, cpu, rest, clock);
                (rest, clock) = (&rest[booked..], clock + booked as u64);
            }
        }
        clock
    }

    /// The periods that the transfer would take if it met only its own references.
    pub fn time_alone(&self, geometry: &Geometry) -> u64 {
        let mut free = vec![0_u32; geometry.subsection_row(0) + geometry.subsections];
        let mut clock = 0;
        for &address in self.addresses.as_slice() {
            let claims = geometry.claims(0, geometry.bank(address));
            claims.for_each(|Claim(row, _)| clock = clock.max(free[row]));
            claims.for_each(|Claim(row, cycle)| free[row] = clock + cycle.trailing_ones());
            clock += 1;
        }
        clock.into()
    }
}
