//! What an instruction does once it has issued, read off the scoreboard for a trace.

use sim_core::{Resource, Work};

use super::cost::unit;
use super::scoreboard::Slot;
use super::{Decoded, Timing, Unit};
use crate::isa::{Class, Op};
use crate::{Clocks, Instruction};

/// The unit or port that a slot reserves. The second logical unit shares the floating multiplier's
/// reservation, and the vector population count the reciprocal unit's.
fn resource(slot: Slot, class: Class) -> Resource {
    let (order, name) = match slot {
        Slot::PORT_A => (0, "port A"),
        Slot::PORT_B => (1, "port B"),
        Slot::PORT_C => (2, "port C"),
        Slot::FLOAT_MULTIPLY if class == Class::VectorLogical => (4, "second logical"),
        Slot::SHIFT => (5, "shift"),
        Slot::ADD => (6, "add"),
        Slot::FLOAT_ADD => (7, "floating add"),
        Slot::FLOAT_MULTIPLY => (8, "floating multiply"),
        Slot::RECIPROCAL => (9, "reciprocal"),
        _ => (3, "logical"),
    };
    Resource { order, name }
}

/// The state that a trace must read before an instruction issues, because issuing changes it.
#[derive(Clone, Copy)]
pub(crate) struct PreIssue {
    started: u64,
    chained: bool,
    /// The unit or port of a stream.
    slot: Option<Slot>,
}

impl Timing {
    /// Reads the state for an instruction that can issue now.
    pub fn pre_issue(&self, class: Class, x: Instruction) -> PreIssue {
        if !class.is_vector() && !class.is_transfer() {
            return PreIssue {
                started: self.now,
                chained: false,
                slot: None,
            };
        }
        let operands = x.vector_operands(class);
        PreIssue {
            started: self.input(operands).first,
            chained: operands
                .into_iter()
                .flatten()
                .any(|register| self.is_filling(register)),
            slot: Some(self.slot(class, x)),
        }
    }

    /// When its bank accepted the scalar reference that has just issued.
    pub fn last_scalar_grant(&self) -> u64 {
        self.board[Slot::SCALAR_PATH].until() - 1
    }

    /// Describes the instruction that has just issued. `words` is the length of a block transfer.
    pub fn work(
        &self,
        pre_issue: PreIssue,
        decoded: &Decoded,
        x: Instruction,
        vl: usize,
        words: usize,
    ) -> Work {
        let class = decoded.class;
        let length = if class.is_vector() { vl } else { words };
        let all_at = |slot| (self.board[slot].until(), self.board[slot].until());
        let (first_result, finished) = match (pre_issue.slot, decoded.op, class) {
            (None, ..) if unit(class) == Unit::Branch => (self.now, self.now),
            (None, ..) => all_at(decoded.result),
            (_, Op::LoadB, _) => all_at(Slot::B_READ),
            (_, Op::LoadT, _) => all_at(Slot::T_READ),
            (_, _, Class::VectorTest) => all_at(Slot::VM_TESTED),
            (Some(port), _, Class::VectorStore | Class::Scatter | Class::BlockStore) => {
                all_at(port)
            }
            _ => {
                let arrival = self.arrivals[x.i()];
                (arrival.first, arrival.steady + length as u64)
            }
        };
        let reservation = |slot| {
            let until = Clocks::new(self.board[slot].until());
            (resource(slot, class), until)
        };
        Work {
            started: Clocks::new(pre_issue.started),
            first_result: Clocks::new(first_result),
            finished: Clocks::new(finished),
            elements: pre_issue.slot.map(|_| length),
            chained: pre_issue.chained,
            reserved: pre_issue.slot.map(reservation),
        }
    }
}
