//! Micro-ops: the body of a basic block. Their timing depends on no data but the vector length.

use super::formula::Formula;
use crate::Instruction;
use crate::isa::{Class, Op};
use crate::timing::Decoded;

#[derive(Clone, Copy, Debug)]
pub(crate) enum MicroOp {
    Formula(Formula),
    /// A one-parcel instruction on the CPU's own registers that no formula fits, and that cannot
    /// fault.
    Other(Op, u16),
    /// A vector operation that cannot fault, in a block whose nodes know the vector length.
    Vector(Op, u16),
}

impl MicroOp {
    /// The micro-ops that implement an instruction, or `None` if there are none for it.
    fn all_of(op: Op, x: Instruction) -> Option<Vec<Self>> {
        match op {
            Op::Pass => Some(Vec::new()),
            Op::Population
            | Op::LeadingZeros
            | Op::DoubleShiftLeft
            | Op::DoubleShiftRight
            | Op::SetVl
            | Op::SetVm
            | Op::ReadVm
            | Op::ReadElement => Some(vec![Self::Other(op, x.first())]),
            _ => Some(
                Formula::all_of(op, x)?
                    .into_iter()
                    .map(Self::Formula)
                    .collect(),
            ),
        }
    }

    /// As [`Self::all_of`], but `None` too if the instruction's timing rules make it a terminator.
    pub(super) fn within_block(
        decoded: Decoded,
        x: Instruction,
        knows_length: bool,
    ) -> Option<Vec<Self>> {
        use Class::{VectorFloatAdd, VectorFloatMultiply, VectorReciprocal};
        match decoded.class {
            VectorFloatAdd | VectorFloatMultiply | VectorReciprocal => None,
            class if class.is_vector() && !class.is_transfer() => {
                knows_length.then(|| vec![Self::Vector(decoded.op, x.first())])
            }
            class => Self::all_of(decoded.op, x).filter(|_| !class.has_further_rules()),
        }
    }
}
