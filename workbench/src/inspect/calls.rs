//! How deep in routines a CPU is, judged by its jumps alone, since hand-written code has no frames.

use std::collections::VecDeque;

use sim_core::Executed;

use crate::Family;
use crate::isa::{Flow, Isa};

/// Calls that never return, such as a `JSR` made for its address, must not pile up.
const MOST_KEPT: usize = 1 << 15;
/// A return is held against so many of the latest calls.
const MOST_SEARCHED: usize = 32;
/// Hand-written Nova routines return past the arguments that follow their call.
const MOST_ARGUMENTS: u32 = 8;

#[derive(Clone, Debug)]
pub(super) struct Calls {
    isa: Isa,
    slack: u32,
    returns: VecDeque<u32>,
    forgotten: usize,
    may_be_returning: bool,
}

impl Calls {
    pub fn new(isa: Isa, is_compiled: bool) -> Self {
        let has_arguments = isa.family == Family::Nova && !is_compiled;
        Self {
            isa,
            slack: if has_arguments { MOST_ARGUMENTS } else { 0 },
            returns: VecDeque::new(),
            forgotten: 0,
            may_be_returning: false,
        }
    }

    /// The calls seen that have not returned.
    pub fn depth(&self) -> usize {
        self.forgotten + self.returns.len()
    }

    /// Where each call that is still active at `pc` was made, the latest first.
    pub fn sites(&self, pc: u32) -> impl Iterator<Item = u32> + use<> {
        let mut calls = self.clone();
        calls.arrive(pc);
        let length = match self.isa.family {
            Family::Nova => 1,
            Family::Cray => 2,
        };
        (calls.returns.into_iter().rev()).map(move |after| after - length)
    }

    pub fn executed(&mut self, Executed { address, code, .. }: Executed) {
        self.arrive(address);
        match self.isa.flow(code) {
            Flow::Call => {
                if self.returns.len() == MOST_KEPT {
                    self.returns.pop_front();
                    self.forgotten += 1;
                }
                let after = address + self.isa.length(code);
                self.returns.push_back(after);
            }
            Flow::ComputedJump => self.may_be_returning = true,
            Flow::Other => {}
        }
    }

    /// Notes where the last instruction led.
    pub fn arrive(&mut self, address: u32) {
        if !std::mem::take(&mut self.may_be_returning) {
            return;
        }
        let mut latest = self.returns.iter().rev().take(MOST_SEARCHED);
        if let Some(inner) = latest.position(|&after| address.wrapping_sub(after) <= self.slack) {
            self.returns.truncate(self.returns.len() - inner - 1);
        }
    }
}
