//! A CPU's reservations relative to its clock. Whenever two snapshots are equal, the same
//! instructions will take the same time.

use super::scoreboard::{Hold, Slot};
use super::{Cause, Timing};
use crate::model::Key;

/// One reservation or arrival that can still hold an instruction up: which, and when.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pending(u32);

impl Pending {
    /// No model can reserve anything for so long that `when` needs more than 24 bits.
    fn new(number: usize, when: u32) -> Self {
        Self(when << 8 | number as u32)
    }

    fn parts(self) -> (usize, u32) {
        (usize::from(self.0 as u8), self.0 >> 8)
    }
}

impl Timing {
    /// Nothing that came free this long ago matters. A snapshot needs the clock to be past it.
    pub const MEMORY: u64 = 128;

    /// Replaces the contents of `pending` with a snapshot.
    pub fn snapshot(&self, pending: &mut Vec<Pending>) {
        let origin = self.now - Self::MEMORY;
        let holds = Slot::ALL.into_iter().map(|slot| {
            let hold = self.board[slot];
            let matters = hold.until() + self.lingering(slot) > self.now && slot != Slot::DISCARD;
            (matters, hold.since(origin))
        });
        let arrivals = self.arrivals.iter().flat_map(|a| [a.first, a.steady]);
        let arrivals = arrivals.map(|clock| (clock > self.now, clock.wrapping_sub(origin) as u32));
        // Each is written whether it matters or not, since the host could not predict which do.
        let (mut all, mut count) = ([Pending(0); 128], 0);
        holds
            .chain(arrivals)
            .enumerate()
            .for_each(|(number, (matters, when))| {
                all[count] = Pending::new(number, when);
                count += usize::from(matters);
            });
        pending.clear();
        pending.extend(&all[..count]);
    }

    /// Sets the clock and the reservations, leaving the breakdown as it is.
    pub fn restore(&mut self, pending: &[Pending], now: u64) {
        let origin = now - Self::MEMORY;
        self.now = now;
        self.board.clear();
        self.arrivals = Default::default();
        for (number, when) in pending.iter().map(|pending| pending.parts()) {
            let Some(number) = number.checked_sub(Slot::ALL.len()) else {
                self.board[Slot::ALL[number]] = Hold::after(origin, when);
                continue;
            };
            let arrival = &mut self.arrivals[number / 2];
            *[&mut arrival.first, &mut arrival.steady][number % 2] = origin + u64::from(when);
        }
    }

    /// Shows a clock to the scheduler while the rest is kept as a snapshot.
    #[inline(always)]
    pub fn show_clock(&mut self, now: u64) {
        self.now = now;
    }

    /// Accounts for periods that passed while the rest was kept as a snapshot.
    pub fn account(&mut self, cause: Cause, clocks: u64) {
        self.breakdown.charge(cause, clocks);
    }

    /// How long after it is ready a register can hold up a reference or a branch.
    #[inline(always)]
    fn lingering(&self, slot: Slot) -> u64 {
        if slot == Slot::a(0) || slot == Slot::s(0) {
            self.times.get(Key::BranchHold)
        } else if (1..8).any(|number| slot == Slot::a(number)) {
            self.times.get(Key::IndexHold)
        } else {
            0
        }
    }
}
