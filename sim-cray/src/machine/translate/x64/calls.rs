//! The parts of the interpreter that translated code calls.
//!
//! Each is compiled afresh here, for the instructions that [`super::Translation::new`] has found.

use super::{Frame, View};
use crate::execute::vector;
use crate::fast::Outcome;
use crate::isa::Op;
use crate::machine::interpret::{Acted, Halt};
use crate::machine::processor::Processor;
use crate::{Instruction, ParcelAddress};

/// No edge has either of these outcomes; and each fits in an instruction.
pub(super) const HALTED: Outcome = Outcome(u64::MAX - 1);
pub(super) const NOT_ITS_TURN: Outcome = Outcome(u64::MAX - 2);

impl Frame<'_> {
    /// Gives the code an outcome to choose an edge by.
    #[inline(always)]
    fn note(&mut self, acted: Acted) -> Outcome {
        match acted {
            Ok(outcome) => outcome,
            Err(Halt::NotItsTurn) => NOT_ITS_TURN,
            Err(halt) => {
                self.halt = halt;
                HALTED
            }
        }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) extern "sysv64" fn vector(
    processor: &mut Processor,
    _: &mut Frame,
    op: Op,
    parcel: u16,
) {
    vector::execute(&mut processor.cpu, op, Instruction::from_parts(parcel, 0));
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) extern "sysv64" fn transfer(
    processor: &mut Processor,
    frame: &mut Frame,
    op: Op,
    parcel: u16,
    delay: u16,
) -> Outcome {
    let acted = processor.transfer(frame.shared, op, Instruction::from_parts(parcel, 0), delay);
    frame.view = View::of(frame.shared);
    frame.note(acted)
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) extern "sysv64" fn fetch(
    processor: &mut Processor,
    frame: &mut Frame,
    p: u32,
    jumped: bool,
) -> Outcome {
    let p = ParcelAddress::new(p);
    let acted = processor.change_buffer(frame.shared, frame.graph, p, jumped, frame.horizon);
    frame.note(acted)
}
