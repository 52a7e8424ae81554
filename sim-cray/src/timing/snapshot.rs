//! Scoreboard snapshots: a CPU's reservations relative to its clock. From equal snapshots, the same
//! instructions take the same time.

use super::{Arrival, Cause, Hold, Slot, Stream, Timing};
use crate::isa::Class;
use crate::model::Key;

/// One thing that can still delay an instruction, packed for hashing: its number, and three fields.
/// Times are counted from [`Timing::HISTORY`] before the snapshot, and one that is past is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reservation(u64);

// Reservations are numbered in this order, after the slots of the scoreboard.
const ARRIVALS: usize = Slot::ALL.len();
const READERS: usize = ARRIVALS + 8;
const PORTS: usize = READERS + 8;

impl Reservation {
    /// Enough for every port of every CPU to have queued a whole vector at one slow bank.
    const FIELD_BITS: u32 = 19;

    #[inline(always)]
    fn new(number: usize, fields: [u64; 3]) -> Self {
        let packed =
            (fields.into_iter()).fold(0, |packed, field| packed << Self::FIELD_BITS | field);
        Self(packed << 7 | number as u64)
    }

    #[inline(always)]
    fn parts(self) -> (usize, [u64; 3]) {
        let field = |n: u32| (self.0 >> (7 + n * Self::FIELD_BITS)) % (1 << Self::FIELD_BITS);
        (self.0 as usize % (1 << 7), [2, 1, 0].map(field))
    }

    fn of_stream(number: usize, stream: Stream) -> Self {
        let kind = (stream.class as u64) << 8 | u64::from(stream.slot.0);
        Self::new(number, [kind, stream.parcel.into(), stream.length.into()])
    }
}

fn stream([kind, parcel, length]: [u64; 3]) -> Option<Stream> {
    Some(Stream {
        class: Class::ALL[kind as usize >> 8],
        slot: Slot(kind as u8),
        parcel: parcel as u16,
        length: length as u16,
    })
}

impl Timing {
    /// A resource that came free this many periods ago delays nothing. The clock must be at least
    /// this to take a snapshot.
    pub const HISTORY: u64 = 128;

    /// Replaces the contents of `snapshot` with the reservations that still matter.
    pub fn snapshot(&self, snapshot: &mut Vec<Reservation>) {
        let time = |clock: u64, lingers: u64| match clock + lingers > self.now {
            true => clock + Self::HISTORY - self.now,
            false => 0,
        };
        snapshot.clear();
        // The slots are sifted without branches, which the host would mispredict.
        let is_held = |slot: Slot| self.board[slot].until() + self.extra_hold(slot) > self.now;
        let held =
            (Slot::ALL.iter().rev()).fold(0, |held, &slot| held << 1 | u64::from(is_held(slot)));
        let mut held = held & !(1 << Slot::DISCARD.0);
        while held != 0 {
            let slot = Slot(held.trailing_zeros() as u8);
            let (hold, lingers) = (self.board[slot], self.extra_hold(slot));
            let [nominal, until] = [hold.nominal(), hold.until()].map(|clock| time(clock, lingers));
            snapshot.push(Reservation::new(
                slot.0.into(),
                [hold.cause() as u64, nominal, until],
            ));
            held &= held - 1;
        }
        // Only a chain slot depends on element 0, and it can be met in the period that it begins.
        let lingers = self.times.get(Key::ChainSlot);
        for (register, it) in self.arrivals.iter().enumerate() {
            if it.steady + lingers > self.now {
                let first = if lingers == 0 { it.steady } else { it.first };
                let times = [first, it.steady, it.nominal].map(|clock| time(clock, lingers));
                snapshot.push(Reservation::new(ARRIVALS + register, times));
            }
            if let Some(stream) = self.reader(register) {
                snapshot.push(Reservation::of_stream(READERS + register, stream));
            }
        }
        for port in 0..Slot::PORTS.len() {
            if let Some(stream) = self.port_user(port) {
                snapshot.push(Reservation::of_stream(PORTS + port, stream));
            }
        }
    }

    /// Sets the clock and the reservations, leaving the breakdown as it is.
    pub fn restore(&mut self, snapshot: &[Reservation], now: u64) {
        let clock = |time: u64| now - Self::HISTORY + time;
        self.now = now;
        self.board.clear();
        (self.arrivals, self.readers, self.ports) = Default::default();
        for (number, fields) in snapshot.iter().map(|reservation| reservation.parts()) {
            match number {
                ..ARRIVALS => {
                    let [cause, nominal, until] = fields;
                    let hold =
                        Hold::delayed(clock(nominal), clock(until), Cause::ALL[cause as usize]);
                    self.board[Slot(number as u8)] = hold;
                }
                ARRIVALS..READERS => {
                    let [first, steady, nominal] = fields.map(clock);
                    self.arrivals[number - ARRIVALS] = Arrival {
                        first,
                        steady,
                        nominal,
                    };
                }
                READERS..PORTS => self.readers[number - READERS] = stream(fields),
                PORTS.. => self.ports[number - PORTS] = stream(fields),
            }
        }
    }

    /// Sets only the clock, for the scheduler to read while the CPU is on the fast path.
    #[inline(always)]
    pub fn publish_clock(&mut self, now: u64) {
        self.now = now;
    }

    /// Charges periods that passed on the fast path to a cause, without moving the clock.
    pub fn account(&mut self, cause: Cause, clocks: u64) {
        self.breakdown.charge(cause, clocks);
    }

    /// How long after it is ready a register can hold up a reference or a branch.
    #[inline(always)]
    fn extra_hold(&self, slot: Slot) -> u64 {
        if slot == Slot::a(0) || slot == Slot::s(0) {
            self.times.get(Key::BranchHold)
        } else if slot.0 < Slot::s(0).0 {
            self.times.get(Key::IndexHold)
        } else {
            0
        }
    }
}
