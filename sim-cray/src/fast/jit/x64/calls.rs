//! Helpers: the parts of the interpreter that generated code calls.
//!
//! Each is inlined afresh here, to use the host features that [`super::Code::new`] has checked.

use super::{Frame, View};
use crate::execute::vector;
use crate::fast::cache::BlockOutcome;
use crate::fast::interpret::{BlockResult, ExitReason};
use crate::isa::Op;
use crate::machine::Processor;
use crate::{Instruction, ParcelAddress};

/// Two outcomes that no edge has. Each fits in a sign-extended immediate.
pub(super) const EXITED: BlockOutcome = BlockOutcome(u64::MAX - 1);
pub(super) const NOT_ITS_TURN: BlockOutcome = BlockOutcome(u64::MAX - 2);

impl Frame<'_> {
    /// Turns a terminator's result into the outcome by which generated code chooses an edge.
    #[inline(always)]
    fn note(&mut self, result: BlockResult) -> BlockOutcome {
        match result {
            Ok(outcome) => outcome,
            Err(ExitReason::NotItsTurn) => NOT_ITS_TURN,
            Err(reason) => {
                self.reason = reason;
                EXITED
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
    vector::execute(&mut processor.cpu, op, Instruction::short(parcel));
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) extern "sysv64" fn transfer(
    processor: &mut Processor,
    frame: &mut Frame,
    op: Op,
    parcel: u16,
    delay: u16,
) -> BlockOutcome {
    let result = processor.transfer(frame.shared, op, parcel, delay);
    frame.view = View::of(frame.shared);
    frame.note(result)
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) extern "sysv64" fn fetch(
    processor: &mut Processor,
    frame: &mut Frame,
    p: u32,
    jumped: bool,
) -> BlockOutcome {
    let p = ParcelAddress::new(p);
    let result = processor.change_buffer(frame.shared, frame.graph, p, jumped, frame.horizon);
    frame.note(result)
}
