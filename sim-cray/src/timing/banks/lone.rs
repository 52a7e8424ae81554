//! A short cut for a machine that has one CPU at work, with the same results as the table.
//!
//! There a scalar reference can meet only another scalar reference, and most transfers meet only
//! themselves. For those it is enough to know when each bank comes free. A transfer is entered in
//! the table only if a later one overlaps it.

use super::{Banks, Booking, Geometry, Grant, Request, oldest};
use crate::execute::Addresses;
use crate::model::Key;
use crate::{Model, WordAddress};

#[derive(Clone, Debug)]
pub(crate) struct Lone {
    /// When each bank is next free, as far as references that met no transfer go.
    pub free: Box<[u64]>,
    pub bank_busy: u64,
}

impl Lone {
    /// Gives `None` unless the holds of issue keep scalar references and transfers a cycle apart.
    pub(super) fn new(model: &Model, geometry: &Geometry, cpus: usize) -> Option<Self> {
        let gaps = [
            Key::AfterScalar,
            Key::LoadPort,
            Key::StorePort,
            Key::IndexedPort,
        ];
        let bank_busy = model.get(Key::BankBusy);
        let are_apart = gaps.iter().all(|&gap| model.get(gap) + 1 >= bank_busy);
        (cpus == 1 && geometry.subsections == 0 && are_apart).then(|| Self {
            free: vec![0; geometry.banks].into(),
            bank_busy,
        })
    }

    /// Books a reference in the first period from `clock` on that its bank is free.
    #[inline(always)]
    pub(super) fn book(&mut self, address: WordAddress, clock: u64) -> u64 {
        let free = &mut self.free[address.get() as usize & (self.free.len() - 1)];
        let granted = clock.max(*free);
        *free = granted + self.bank_busy;
        granted
    }
}

impl Banks {
    /// As [`Self::book_transfer`], if the transfer meets no other. It is for the fast path, since it
    /// does not keep the time of each reference.
    #[inline(always)]
    pub fn try_book_alone(
        &mut self,
        request: Request,
        addresses: &mut Box<Addresses>,
    ) -> Option<Grant> {
        let (lone, bookings) = (self.lone.as_mut()?, &mut self.bookings[0]);
        let quiet = bookings[0].end.max(bookings[1].end).max(bookings[2].end) + lone.bank_busy - 1;
        if request.earliest < quiet {
            return None;
        }
        let length = addresses.as_slice().len();
        // A stream comes back to a bank after this many words.
        let round = |stride: u32| lone.free.len() >> stride.trailing_zeros().min(16);
        let end = match addresses.stride.map(round) {
            Some(words) if words as u64 >= lone.bank_busy => request.earliest + length as u64,
            _ => (addresses.as_slice().iter())
                .fold(request.earliest, |clock, &it| lone.book(it, clock) + 1),
        };
        let (_, booking) = oldest(bookings);
        std::mem::swap(&mut booking.addresses, addresses);
        (booking.request, booking.is_deferred) = (request, true);
        (booking.end, booking.known_end) = (end, end);
        booking.stalls.clear();
        Some(Grant {
            length,
            first: request.earliest,
            steady: end - length as u64,
        })
    }

    /// Enters in the table the transfers booked alone that one which issues `now` could meet.
    #[inline(always)]
    pub(super) fn enter_deferred(&mut self, now: u64) {
        let Some(Lone { bank_busy, .. }) = self.lone else {
            return;
        };
        let is_due = |it: &Booking| it.is_deferred && it.end + bank_busy > now;
        let due = self.bookings[0].iter().filter(|it| is_due(it));
        if let Some(issued) = due.map(|booking| booking.request.issued).min() {
            self.table.move_window_to(issued);
            for booking in self.bookings[0].iter_mut().filter(|it| is_due(it)) {
                booking.book(&mut self.table, &self.geometry, 0);
            }
        }
    }
}
