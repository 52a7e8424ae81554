//! The decoder, which splits the contents of instruction buffers into basic blocks.

mod formula;
mod micro_op;
mod terminator;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub(super) use formula::Formula;
pub(super) use micro_op::MicroOp;
pub(super) use terminator::Terminator;

use crate::isa::Op;
use crate::scalars::Place;
use crate::timing::{Decoded, DecodedTable, Line, LineId, LineSize, Timing, decoded_table};
use crate::{Instruction, InstructionSet, ParcelAddress};

/// The size of the direct-mapped table of recent lines.
const RECENT_LINES: usize = 4096;

/// Where the next instruction is to come from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// The current buffer, which holds this line.
    Buffer(LineId),
    /// Another buffer or memory: P has left the current buffer, by a jump or by falling through.
    Elsewhere { jumped: bool },
}

/// A body of micro-ops, whose timing does not depend on data, and one terminator.
#[derive(Clone, Debug)]
pub(super) struct BasicBlock {
    pub micro_ops: Range<u32>,
    /// The instructions that the micro-ops came from, for the timing rules.
    pub body: Range<u32>,
    pub terminator: Terminator,
    pub last_address: ParcelAddress,
    pub last: Instruction,
}

impl BasicBlock {
    /// A block with a terminator and no body.
    pub fn empty(p: ParcelAddress, terminator: Terminator) -> Self {
        Self {
            micro_ops: 0..0,
            body: 0..0,
            terminator,
            last_address: p,
            last: Instruction::short(0),
        }
    }
}

pub(super) struct Decoder {
    pub set: InstructionSet,
    pub line_size: LineSize,
    table: &'static DecodedTable,
    lines: Vec<Line>,
    line_ids: FxHashMap<Line, LineId>,
    /// The line last fetched from each address, which usually saves hashing a line.
    recent: Vec<LineId>,
    blocks: FxHashMap<(LineId, ParcelAddress), BasicBlock>,
    pub micro_ops: Vec<MicroOp>,
    /// The first parcels of every block's body.
    body: Vec<u16>,
}

impl Decoder {
    pub fn new(set: InstructionSet, line_size: LineSize) -> Self {
        Self {
            set,
            line_size,
            table: decoded_table(set),
            lines: Vec::new(),
            line_ids: FxHashMap::default(),
            recent: Vec::new(),
            blocks: FxHashMap::default(),
            micro_ops: Vec::new(),
            body: Vec::new(),
        }
    }

    pub fn decoded(&self, first: u16) -> &'static Decoded {
        &self.table[usize::from(first)]
    }

    /// The approximate size in bytes.
    pub fn size(&self) -> usize {
        3 * size_of_val(&self.lines[..])
            + 2 * size_of::<BasicBlock>() * self.blocks.len()
            + 2 * size_of_val(&self.micro_ops[..])
    }

    /// As [`Self::line_id`], but only if `line` is the one last fetched from `p`.
    #[inline(always)]
    pub fn known_line_id(&self, p: ParcelAddress, line: &Line) -> Option<LineId> {
        let id = *self.recent.get(self.recent_slot(p))?;
        self.lines.get(id.0 as usize)?.is_same(line).then_some(id)
    }

    /// Interns `line`, the contents of the buffer that holds `p`.
    pub fn line_id(&mut self, p: ParcelAddress, line: &Line) -> LineId {
        if let Some(line_id) = self.known_line_id(p, line) {
            return line_id;
        }
        let line_id = *self.line_ids.entry(*line).or_insert_with(|| {
            self.lines.push(*line);
            LineId(self.lines.len() as u32 - 1)
        });
        self.recent.resize(RECENT_LINES, line_id);
        let slot = self.recent_slot(p);
        self.recent[slot] = line_id;
        line_id
    }

    /// The basic block that starts at `p`.
    pub fn block(&mut self, source: Source, p: ParcelAddress) -> BasicBlock {
        let line_id = match source {
            Source::Buffer(line_id) => line_id,
            // The instruction may straddle two buffers.
            Source::Elsewhere { .. }
                if self.line_size.parcels_left(p) < self.set.mode().longest() as u32 =>
            {
                return BasicBlock::empty(p, Terminator::Fallback);
            }
            Source::Elsewhere { jumped } => {
                return BasicBlock::empty(p, Terminator::Fetch { p, jumped });
            }
        };
        if let Some(block) = self.blocks.get(&(line_id, p)) {
            return block.clone();
        }
        let block = self.decode(line_id, p);
        self.blocks.insert((line_id, p), block.clone());
        block
    }

    fn decode(&mut self, line_id: LineId, mut p: ParcelAddress) -> BasicBlock {
        let line = &self.lines[line_id.0 as usize];
        let (first_micro_op, first_of_body) = (self.micro_ops.len(), self.body.len());
        let mut left = self.line_size.parcels_left(p);
        let (last, terminator) = loop {
            let x = Instruction::decode(self.set.mode(), &line.code(p));
            let decoded = *self.decoded(x.first());
            let length = decoded.parcels.into();
            match left {
                0 => break (x, Terminator::Fetch { p, jumped: false }),
                _ if length > left => break (x, Terminator::Fallback),
                _ => {}
            }
            if decoded.op == Op::ReturnJump {
                let link = Formula::constant(Place::b(0), p.offset(2).get() as i32);
                self.micro_ops.push(MicroOp::Formula(link));
            }
            let Some(micro_ops) = MicroOp::within_block(decoded, x) else {
                break (x, Terminator::of(decoded, x));
            };
            self.micro_ops.extend(micro_ops);
            self.body.push(x.first());
            (p, left) = (p.offset(length), left - length);
        };
        BasicBlock {
            micro_ops: first_micro_op as u32..self.micro_ops.len() as u32,
            body: first_of_body as u32..self.body.len() as u32,
            terminator,
            last_address: p,
            last,
        }
    }

    /// Applies the timing rules to a block's body, without executing it.
    pub fn time(&self, BasicBlock { body, .. }: &BasicBlock, timing: &mut Timing) {
        for &first in &self.body[body.start as usize..body.end as usize] {
            let decoded = self.decoded(first);
            timing.hold(decoded, Instruction::short(first), true);
            timing.issue_scalar(decoded, decoded.parcels.into());
        }
    }

    /// Waits until a block's terminator can issue.
    pub fn hold(&self, block: &BasicBlock, bidirectional: bool, timing: &mut Timing) {
        if block.terminator.issues() {
            timing.hold(self.decoded(block.last.first()), block.last, bidirectional);
        }
    }

    #[inline]
    fn recent_slot(&self, p: ParcelAddress) -> usize {
        self.line_size.number(p) as usize % RECENT_LINES
    }
}
