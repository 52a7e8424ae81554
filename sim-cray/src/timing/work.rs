//! What an instruction does once it has issued, read off the scoreboard for a trace.

use super::cost::unit;
use super::scoreboard::Slot;
use super::streams::vector_operands;
use super::{Decoded, Timing, Unit};
use crate::isa::{Class, Op};
use crate::{Clocks, Instruction};

/// A functional unit or memory port that a vector operation or transfer reserves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Resource {
    /// A port that loads.
    PortA,
    /// The other port that loads.
    PortB,
    /// The port that stores.
    PortC,
    /// The full vector logical unit.
    Logical,
    /// The second logical unit, which shares the floating multiplier's reservation.
    SecondLogical,
    /// The vector shift unit.
    Shift,
    /// The vector add unit.
    Add,
    /// The floating adder.
    FloatAdd,
    /// The floating multiplier.
    FloatMultiply,
    /// The reciprocal unit, and with it the vector population count.
    Reciprocal,
}

impl Resource {
    /// The resource's name, for display.
    pub fn name(self) -> &'static str {
        match self {
            Self::PortA => "port A",
            Self::PortB => "port B",
            Self::PortC => "port C",
            Self::Logical => "logical",
            Self::SecondLogical => "second logical",
            Self::Shift => "shift",
            Self::Add => "add",
            Self::FloatAdd => "floating add",
            Self::FloatMultiply => "floating multiply",
            Self::Reciprocal => "reciprocal",
        }
    }

    fn of(slot: Slot, class: Class) -> Self {
        match slot {
            Slot::PORT_A => Self::PortA,
            Slot::PORT_B => Self::PortB,
            Slot::PORT_C => Self::PortC,
            Slot::SHIFT => Self::Shift,
            Slot::ADD => Self::Add,
            Slot::FLOAT_ADD => Self::FloatAdd,
            Slot::FLOAT_MULTIPLY if class == Class::VectorLogical => Self::SecondLogical,
            Slot::FLOAT_MULTIPLY => Self::FloatMultiply,
            Slot::RECIPROCAL => Self::Reciprocal,
            _ => Self::Logical,
        }
    }
}

/// The life of an instruction after its issue. Moments are counted from the start of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// When the instruction had its first operands: at issue, unless it is chained.
    pub started: Clocks,
    /// When the result, or its element 0, can be used.
    pub first_result: Clocks,
    /// When the whole result is complete.
    pub finished: Clocks,
    /// The length of a vector operation or block transfer.
    pub elements: Option<usize>,
    /// Whether the instruction takes elements from one that is still producing them.
    pub chained: bool,
    /// The unit or port that the instruction reserves at issue, and until when.
    pub reserved: Option<(Resource, Clocks)>,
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
        let operands = vector_operands(class, x);
        // An operand register has no other reader by now, so only a result can be reserving it.
        let is_filling = |register| self.board[Slot::v(register)].until() > self.now;
        PreIssue {
            started: self.input(operands).first,
            chained: operands.into_iter().flatten().any(is_filling),
            slot: Some(match class.is_visible_to_others() {
                true => self.port(class, x),
                false => self.unit(class),
            }),
        }
    }

    /// Describes the instruction that has just issued. `words` is the length of the last transfer.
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
            (Resource::of(slot, class), until)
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
