//! The holds that the Cray-1 had, and the X-MP did away with. Each depends on the very clock period
//! of issue, so they come after all the others.

use super::{Decoded, Hold, Slot, Timing};
use crate::model::Key;
use crate::{Cause, Instruction};

/// The switches of these rules.
pub(super) const RULES: [Key; 3] = [Key::BlockHoldsIssue, Key::ChainSlot, Key::ResultPaths];

impl Timing {
    #[inline(never)]
    pub(super) fn hold_as_cray1(&mut self, decoded: &Decoded, x: Instruction) {
        self.wait(self.board[Slot::ISSUE]);
        if decoded.class.is_vector() && self.times.is_on(Key::ChainSlot) {
            self.hold_for_chain_slot(x.vector_operands(decoded.class));
        }
        if self.times.is_on(Key::ResultPaths) {
            self.hold_for_result_path(decoded);
        }
    }

    /// A consumer chains only by issuing just as element 0 arrives, of a vector without gaps. Having
    /// missed that slot, it waits for the whole vector.
    fn hold_for_chain_slot(&mut self, operands: Option<[usize; 2]>) {
        loop {
            let began = self.now;
            for register in operands.into_iter().flatten() {
                let (arrival, whole) = (self.arrivals[register], self.board[Slot::v(register)]);
                self.wait(
                    match arrival.first == arrival.steady && self.now <= arrival.first {
                        true => Hold::delayed(arrival.nominal, arrival.first, whole.cause()),
                        false => whole,
                    },
                );
            }
            if self.now == began {
                return;
            }
        }
    }

    /// The A registers have one path in, and so have the S registers.
    fn hold_for_result_path(&mut self, decoded: &Decoded) {
        let latency = self.times.latency(decoded.class);
        while let Some(mut file) = decoded.result.scalar_file()
            && file.any(|register| self.board[register].until() == self.now + latency)
        {
            self.spend(1, Cause::Unit);
        }
    }

    fn wait(&mut self, hold: Hold) {
        let ready = self.meet(hold);
        self.wait_until(ready, Cause::Bank);
    }
}
