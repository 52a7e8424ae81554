//! A semaphore for each CPU to sleep on, so that an idle CPU makes no memory references.

use ironmate_machine::cray::{Int, Semaphore};

/// The most CPUs that can share a search.
pub const MAX_CPUS: Int = 16;

/// By CPU, its bell. An instruction encodes the number of its semaphore, so they cannot be a table.
#[derive(Debug, Default)]
pub struct Bells(
    Four<16, 17, 18, 19>,
    Four<20, 21, 22, 23>,
    Four<24, 25, 26, 27>,
    Four<28, 29, 30, 31>,
);

#[derive(Debug, Default)]
struct Four<const A: usize, const B: usize, const C: usize, const D: usize>(
    Semaphore<A>,
    Semaphore<B>,
    Semaphore<C>,
    Semaphore<D>,
);

#[derive(Clone, Copy)]
enum Action {
    Wait,
    Ring,
}

impl Bells {
    /// Sleeps until the bell rings, unless it has rung since the last wait. The ring may be an old
    /// one, so the caller must look again at what it waits for.
    #[inline(never)]
    pub fn wait(&self, cpu: Int) {
        self.apply(cpu, Action::Wait);
    }

    #[inline(never)]
    pub fn ring(&self, cpu: Int) {
        self.apply(cpu, Action::Ring);
    }

    #[inline(always)]
    fn apply(&self, cpu: Int, action: Action) {
        match cpu {
            0..4 => self.0.apply(cpu, action),
            4..8 => self.1.apply(cpu - 4, action),
            8..12 => self.2.apply(cpu - 8, action),
            _ => self.3.apply(cpu - 12, action),
        }
    }
}

impl<const A: usize, const B: usize, const C: usize, const D: usize> Four<A, B, C, D> {
    #[inline(always)]
    fn apply(&self, index: Int, action: Action) {
        match index {
            0 => action.apply(&self.0),
            1 => action.apply(&self.1),
            2 => action.apply(&self.2),
            _ => action.apply(&self.3),
        }
    }
}

impl Action {
    #[inline(always)]
    fn apply<const N: usize>(self, bell: &Semaphore<N>) {
        match self {
            Action::Wait => bell.acquire(),
            Action::Ring => bell.release(),
        }
    }
}
