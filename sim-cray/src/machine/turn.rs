//! Which CPU runs next, and for how long.

use super::MAX_CPUS;
use super::processor::{Processor, State};

/// How far a CPU may get ahead, lest a loop on registers alone starve the others.
const GREATEST_LEAD: u64 = 256;

#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub cpu: usize,
    /// That CPU's clock.
    pub begins: u64,
    /// Before this clock period no other CPU can act.
    pub horizon: u64,
    /// When the turn ends, even if the CPU does nothing that others could notice.
    pub until: u64,
    /// As it was when the turn began.
    pub queue: Queue,
}

/// The CPUs in order of clock and then of number, with those that cannot run last. Each is both of
/// those in one word.
#[derive(Clone, Copy)]
pub(super) struct Queue([u64; MAX_CPUS]);

impl Queue {
    const LAST: u64 = u64::MAX;

    #[inline(always)]
    pub fn of(processors: &[Processor]) -> Self {
        let mut queue = Self([Self::LAST; MAX_CPUS]);
        for processor in processors.iter().filter(|p| p.state == State::Running) {
            let [a, b, c, _] = queue.0;
            queue.0 = [0, a, b, c];
            queue.replace_first(processor.number, processor.timing.now());
        }
        queue
    }

    /// It takes no branch, since the host could not predict one.
    #[inline(always)]
    pub fn replace_first(&mut self, cpu: usize, clock: u64) {
        let rank = clock * MAX_CPUS as u64 + cpu as u64;
        let [_, a, b, c] = self.0;
        self.0 = [
            rank.min(a),
            rank.max(a).min(b),
            rank.max(b).min(c),
            rank.max(c),
        ];
    }

    /// The same, for a clock that has reached the horizon. Then the host can tell which CPU is next
    /// without waiting to learn that clock.
    #[inline(always)]
    pub fn send_back(&mut self, cpu: usize, clock: u64) {
        let second = self.0[1];
        self.replace_first(cpu, clock);
        self.0[0] = second;
    }

    /// That of the first CPU, in a run that ends at `limit`.
    #[inline(always)]
    pub fn turn(&self, limit: u64) -> Option<Turn> {
        let [first, second, ..] = self.0;
        let cpu = first % MAX_CPUS as u64;
        let horizon = (second - cpu - 1) / MAX_CPUS as u64 + 1;
        (first != Self::LAST).then_some(Turn {
            cpu: cpu as usize,
            begins: first / MAX_CPUS as u64,
            horizon,
            until: limit.min(horizon + GREATEST_LEAD),
            queue: *self,
        })
    }
}
