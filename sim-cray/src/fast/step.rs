//! The work of a stretch before its action: that whose time never depends on data.

use super::formula::Formula;
use crate::Instruction;
use crate::isa::Op;
use crate::timing::Decoded;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Formula(Formula),
    /// An instruction on the CPU's own registers that no formula fits, and that cannot fault.
    Other(Op, Instruction),
}

impl Step {
    /// The steps that do the whole of an instruction's work, if there are such.
    pub fn all_of(op: Op, x: Instruction) -> Option<Vec<Self>> {
        match op {
            Op::Pass => Some(Vec::new()),
            Op::Population
            | Op::LeadingZeros
            | Op::DoubleShiftLeft
            | Op::DoubleShiftRight
            | Op::SetVl
            | Op::SetVm
            | Op::ReadVm
            | Op::ReadElement => Some(vec![Self::Other(op, x)]),
            _ => Some(
                Formula::all_of(op, x)?
                    .into_iter()
                    .map(Self::Formula)
                    .collect(),
            ),
        }
    }

    /// The same, if the instruction need not end a stretch.
    pub(super) fn within_stretch(decoded: Decoded, x: Instruction) -> Option<Vec<Self>> {
        Self::all_of(decoded.op, x).filter(|_| !decoded.class.has_further_rules())
    }
}
