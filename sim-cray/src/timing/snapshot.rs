//! Scoreboard snapshots: a CPU's reservations relative to its clock. From equal snapshots, the same
//! instructions take the same time.

use super::{Arrival, Cause, Hold, Slot, Stream, Timing};
use crate::model::Key;

/// One thing that can still delay an instruction. Times are counted from [`Timing::HISTORY`] before
/// the snapshot, and one that no longer matters is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reservation {
    Hold {
        slot: u8,
        cause: Cause,
        nominal: u32,
        until: u32,
    },
    Arrival {
        register: u8,
        first: u32,
        steady: u32,
        nominal: u32,
    },
    Reader {
        register: u8,
        stream: Stream,
    },
    Port {
        port: u8,
        stream: Stream,
    },
}

impl Timing {
    /// A resource that came free this many periods ago delays nothing. The clock must be at least
    /// this to take a snapshot.
    pub const HISTORY: u64 = 128;

    /// Replaces the contents of `snapshot` with the reservations that still matter.
    pub fn snapshot(&self, snapshot: &mut Vec<Reservation>) {
        let time = |clock: u64, lingers: u64| match clock + lingers > self.now {
            true => (clock + Self::HISTORY - self.now) as u32,
            false => 0,
        };
        snapshot.clear();
        for slot in Slot::ALL.into_iter().filter(|&slot| slot != Slot::DISCARD) {
            let (hold, lingers) = (self.board[slot], self.extra_hold(slot));
            if let until @ 1.. = time(hold.until(), lingers) {
                let (cause, nominal) = (hold.cause(), time(hold.nominal(), lingers));
                snapshot.push(Reservation::Hold {
                    slot: slot.0,
                    cause,
                    nominal,
                    until,
                });
            }
        }
        // The chain slot can be met in the period that it begins.
        let lingers = self.times.get(Key::ChainSlot);
        for (register, it) in (0..).zip(self.arrivals) {
            let [first, steady, nominal] =
                [it.first, it.steady, it.nominal].map(|t| time(t, lingers));
            if steady != 0 {
                snapshot.push(Reservation::Arrival {
                    register,
                    first,
                    steady,
                    nominal,
                });
            }
            let reader = self.reader(register.into());
            snapshot.extend(reader.map(|stream| Reservation::Reader { register, stream }));
        }
        for port in 0..Slot::PORTS.len() as u8 {
            let user = self.port_user(port.into());
            snapshot.extend(user.map(|stream| Reservation::Port { port, stream }));
        }
    }

    /// Sets the clock and the reservations, leaving the breakdown as it is.
    pub fn restore(&mut self, snapshot: &[Reservation], now: u64) {
        let clock = |time: u32| now - Self::HISTORY + u64::from(time);
        self.now = now;
        self.board.clear();
        (self.arrivals, self.readers, self.ports) = Default::default();
        for &reservation in snapshot {
            match reservation {
                Reservation::Hold {
                    slot,
                    cause,
                    nominal,
                    until,
                } => {
                    self.board[Slot(slot)] = Hold::delayed(clock(nominal), clock(until), cause);
                }
                Reservation::Arrival {
                    register,
                    first,
                    steady,
                    nominal,
                } => {
                    let [first, steady, nominal] = [first, steady, nominal].map(clock);
                    self.arrivals[usize::from(register)] = Arrival {
                        first,
                        steady,
                        nominal,
                    };
                }
                Reservation::Reader { register, stream } => {
                    self.readers[usize::from(register)] = Some(stream);
                }
                Reservation::Port { port, stream } => self.ports[usize::from(port)] = Some(stream),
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
        } else if (1..8).any(|number| slot == Slot::a(number)) {
            self.times.get(Key::IndexHold)
        } else {
            0
        }
    }
}
