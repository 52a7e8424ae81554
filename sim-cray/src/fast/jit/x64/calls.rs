//! Helpers: the parts of the interpreter that generated code calls.
//!
//! Each is inlined afresh here, to use the host features that [`super::Code::new`] has checked.

use super::Frame;
use crate::ParcelAddress;
use crate::fast::cache::{BlockOutcome, Edge, NodeId};
use crate::fast::interpret::{BlockResult, ExitReason};
use crate::isa::Op;
use crate::machine::Processor;
use crate::timing::Entry;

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

pub(super) extern "sysv64" fn other_edge<'a>(
    frame: &Frame<'a>,
    node: NodeId,
    outcome: BlockOutcome,
) -> Option<&'a Edge> {
    frame.graph.other_edge(node, outcome)
}

pub(super) extern "sysv64" fn scalar(
    processor: &mut Processor,
    frame: &mut Frame,
    op: Op,
    parcel: u16,
) -> BlockOutcome {
    let result = processor.scalar(&mut frame.shared.common, op, parcel);
    frame.note(result)
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) extern "sysv64" fn vector(
    processor: &mut Processor,
    frame: &mut Frame,
    op: Op,
    parcel: u16,
) -> BlockOutcome {
    let result = processor.vector(&frame.shared.common, op, parcel);
    frame.note(result)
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
    frame.view.follow(&mut frame.shared.banks.table);
    frame.note(result)
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) extern "sysv64" fn fetch(
    processor: &mut Processor,
    frame: &mut Frame,
    p: u32,
    entry: Entry,
) -> BlockOutcome {
    let p = ParcelAddress::new(p);
    let result = processor.change_buffer(frame.shared, frame.graph, p, entry, frame.turn.horizon);
    frame.note(result)
}
