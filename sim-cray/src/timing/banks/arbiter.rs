//! The priority rules, applied period by period to every transfer that is under way.
//!
//! First claim on the banks passes round the CPUs. Within a CPU an odd stride goes before an even
//! one, and otherwise the earlier instruction goes first. We count a gather or scatter as even.

use super::{Banks, Request, oldest};
use crate::WordAddress;

/// A transfer with references still to make.
struct Contender {
    cpu: usize,
    port: usize,
    /// Its next reference.
    element: usize,
}

impl Banks {
    /// Books a scalar reference as a transfer of one word, and returns its period.
    #[cold]
    pub(super) fn arbitrate_scalar(&mut self, cpu: usize, address: WordAddress, now: u64) -> u64 {
        let mut contenders = self.withdraw(now);
        let (port, booking) = oldest(&mut self.bookings[cpu]);
        booking.request = Request {
            issued: now,
            earliest: now,
            ..Request::default()
        };
        booking.addresses.set_one(address);
        booking.stalls.clear();
        booking.known_end = u64::MAX;
        contenders.push(Contender {
            cpu,
            port,
            element: 0,
        });
        self.rebook(contenders, now);
        // A scalar reference is never overtaken, so its booking is not kept.
        let booking = &mut self.bookings[cpu][port];
        (booking.request.earliest, booking.known_end) = (booking.end, booking.end);
        booking.end - 1
    }

    /// Books afresh every reference of a transfer from `now` on.
    #[cold]
    pub(super) fn arbitrate(&mut self, now: u64) {
        let contenders = self.withdraw(now);
        self.rebook(contenders, now);
    }

    /// Cancels the references from `now` on.
    fn withdraw(&mut self, now: u64) -> Vec<Contender> {
        let mut contenders = Vec::new();
        for (cpu, bookings) in self.bookings.iter_mut().enumerate() {
            for (port, booking) in bookings
                .iter_mut()
                .enumerate()
                .filter(|(_, it)| it.end > now)
            {
                let mut references = booking
                    .references(&self.geometry)
                    .enumerate()
                    .skip_while(|&(_, (_, clock))| clock < now)
                    .peekable();
                contenders.extend(references.peek().map(|&(element, _)| Contender {
                    cpu,
                    port,
                    element,
                }));
                for (_, (bank, clock)) in references {
                    let claims = self.geometry.claims(cpu, bank);
                    self.table.spread(clock).cancel(claims, clock);
                }
                booking.stalls.retain(|&clock| clock < now);
            }
        }
        contenders
    }

    fn rebook(&mut self, mut contenders: Vec<Contender>, now: u64) {
        contenders.sort_by_key(|it| {
            let booking = &self.bookings[it.cpu][it.port];
            let is_even = (booking.addresses.stride).is_none_or(|stride| stride % 2 == 0);
            (it.cpu, is_even, booking.request.issued)
        });
        for clock in now.. {
            let first_cpu = (clock / self.priority_turn % self.bookings.len() as u64) as usize;
            let first = contenders.partition_point(|it| it.cpu < first_cpu);
            let (behind, ahead) = contenders.split_at_mut(first);
            for contender in ahead.iter_mut().chain(behind) {
                self.offer(contender, clock);
            }
            contenders.retain(|it| {
                it.element < self.bookings[it.cpu][it.port].addresses.as_slice().len()
            });
            if contenders.is_empty() {
                break;
            }
        }
        for (cpu, bookings) in self.bookings.iter().enumerate() {
            self.overtaken |= u32::from(bookings.iter().any(|it| it.end > it.known_end)) << cpu;
        }
    }

    /// Lets a transfer make its next reference at `clock`, if it can.
    fn offer(&mut self, contender: &mut Contender, clock: u64) {
        let booking = &mut self.bookings[contender.cpu][contender.port];
        let address = booking.addresses.as_slice()[contender.element];
        let claims = (self.geometry).claims(contender.cpu, self.geometry.bank(address));
        if clock < booking.request.earliest {
            return;
        }
        match self.table.spread(clock).try_book(claims, clock) {
            true => (contender.element, booking.end) = (contender.element + 1, clock + 1),
            false => booking.stalls.push(clock),
        }
    }
}
