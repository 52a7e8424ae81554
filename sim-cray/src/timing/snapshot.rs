//! Scoreboard snapshots: a CPU's reservations relative to its clock. From equal snapshots, the same
//! instructions take the same time.

use super::scoreboard::{Hold, Slot};
use super::{Cause, Timing};
use crate::model::Key;

/// One reservation or vector arrival that can still delay an instruction: its index and its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reservation(u32);

impl Reservation {
    /// `when` has 24 bits, which is more than any model's longest reservation needs.
    fn new(number: usize, when: u32) -> Self {
        Self(when << 8 | number as u32)
    }

    fn parts(self) -> (usize, u32) {
        (usize::from(self.0 as u8), self.0 >> 8)
    }
}

impl Timing {
    /// A resource that came free this many periods ago delays nothing. The clock must be at least
    /// this to take a snapshot.
    pub const HISTORY: u64 = 128;

    /// Replaces the contents of `snapshot` with the reservations that still matter.
    pub fn snapshot(&self, snapshot: &mut Vec<Reservation>) {
        let origin = self.now - Self::HISTORY;
        let holds = Slot::ALL.into_iter().map(|slot| {
            let hold = self.board[slot];
            let matters = hold.until() + self.extra_hold(slot) > self.now && slot != Slot::DISCARD;
            (matters, hold.since(origin))
        });
        let arrivals = self.arrivals.iter().flat_map(|a| [a.first, a.steady]);
        let arrivals = arrivals.map(|clock| (clock > self.now, clock.wrapping_sub(origin) as u32));
        // Branch-free compaction: every entry is written, and only those that matter are kept.
        let (mut all, mut count) = ([Reservation(0); 128], 0);
        holds
            .chain(arrivals)
            .enumerate()
            .for_each(|(number, (matters, when))| {
                all[count] = Reservation::new(number, when);
                count += usize::from(matters);
            });
        snapshot.clear();
        snapshot.extend(&all[..count]);
    }

    /// Sets the clock and the reservations, leaving the breakdown as it is.
    pub fn restore(&mut self, snapshot: &[Reservation], now: u64) {
        let origin = now - Self::HISTORY;
        self.now = now;
        self.board.clear();
        self.arrivals = Default::default();
        for (number, when) in snapshot.iter().map(|entry| entry.parts()) {
            let Some(number) = number.checked_sub(Slot::ALL.len()) else {
                self.board[Slot::ALL[number]] = Hold::after(origin, when);
                continue;
            };
            let arrival = &mut self.arrivals[number / 2];
            *[&mut arrival.first, &mut arrival.steady][number % 2] = origin + u64::from(when);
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
