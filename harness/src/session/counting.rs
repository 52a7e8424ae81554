//! Counting how often each instruction runs, from power-on.

use sim_core::{Executed, Observer};

use super::Session;
use crate::{Config, Error};

/// The runs of the instruction at each code address, on all processors together.
#[derive(Default)]
pub(super) struct Counts(Vec<u64>);

impl Observer for Counts {
    fn instruction(&mut self, executed: Executed) {
        let address = executed.address as usize;
        if address >= self.0.len() {
            self.0.resize(address + 1, 0);
        }
        self.0[address] += 1;
    }
}

impl Config {
    /// As [`boot`](Self::boot), for a session that counts instructions and takes no other observer.
    pub(crate) fn boot_counting(&self) -> Result<Session, Error> {
        self.boot_with(Some(Counts::default()))
    }
}

impl Session {
    pub(crate) fn into_counts(self) -> Vec<u64> {
        self.counts.unwrap_or_default().0
    }
}
