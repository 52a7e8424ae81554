//! The decoder, which splits the contents of instruction buffers into basic blocks.

mod formula;
mod lines;
mod micro_op;
mod terminator;

use std::ops::Range;

use rustc_hash::FxHashMap;
use sim_core::Code;

pub(super) use formula::Formula;
pub(super) use lines::Lines;
pub(super) use micro_op::MicroOp;
pub(super) use terminator::Terminator;

use crate::isa::Op;
use crate::scalars::Place;
use crate::timing::{Decoded, DecodedTable, Entry, LineId, LineSize, Timing, decoded_table};
use crate::{Instruction, InstructionSet, ParcelAddress};

/// Where the next instruction is to come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// The current buffer, which holds this line.
    Buffer(LineId),
    /// The same, just after a vector instruction, whose outcome has told the vector length.
    AfterVector(LineId),
    /// The same, but the instruction began in the buffer before, with these parcels.
    Straddling(LineId, [u16; 2]),
    /// Another buffer or memory: P has left the current buffer, by a jump or by falling through.
    Elsewhere { jumped: bool },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BlockId(pub u32);

/// A body of micro-ops, and one terminator.
#[derive(Clone, Debug)]
pub(super) struct BasicBlock {
    micro_ops: Range<u32>,
    pub terminator: Terminator,
    /// The instructions that the micro-ops came from, for the timing rules.
    pub body: Range<u32>,
    /// How many of those are vector operations.
    pub vector_operations: u16,
    pub source: Source,
    pub first_address: ParcelAddress,
    pub last_address: ParcelAddress,
    /// The terminator's first two parcels.
    pub last: [u16; 2],
}

pub(super) struct Decoder {
    pub set: InstructionSet,
    pub lines: Lines,
    table: &'static DecodedTable,
    blocks: Vec<BasicBlock>,
    block_ids: FxHashMap<(Source, ParcelAddress), BlockId>,
    micro_ops: Vec<MicroOp>,
    /// The first parcels of every block's body.
    body: Vec<u16>,
}

impl Decoder {
    pub fn new(set: InstructionSet, line_size: LineSize) -> Self {
        Self {
            set,
            lines: Lines::new(line_size),
            table: decoded_table(set),
            blocks: Vec::new(),
            block_ids: FxHashMap::default(),
            micro_ops: Vec::new(),
            body: Vec::new(),
        }
    }

    pub fn decoded(&self, first: u16) -> &'static Decoded {
        &self.table[usize::from(first)]
    }

    /// The approximate size in bytes.
    pub fn size(&self) -> usize {
        self.lines.bytes()
            + 2 * size_of::<BasicBlock>() * self.blocks.len()
            + 2 * size_of_val(&self.micro_ops[..])
    }

    #[inline(always)]
    pub fn block(&self, id: BlockId) -> &BasicBlock {
        &self.blocks[id.0 as usize]
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline(always)]
    pub fn micro_ops(&self, BasicBlock { micro_ops, .. }: &BasicBlock) -> &[MicroOp] {
        &self.micro_ops[micro_ops.start as usize..micro_ops.end as usize]
    }

    /// The basic block that starts at `p`, if it has been decoded.
    pub fn find(&self, source: Source, p: ParcelAddress) -> Option<BlockId> {
        self.block_ids.get(&(source, p)).copied()
    }

    /// The basic block that starts at `p`.
    pub fn find_or_decode(&mut self, source: Source, p: ParcelAddress) -> BlockId {
        self.find(source, p).unwrap_or_else(|| {
            let may_straddle = self.lines.size.parcels_left(p) < self.set.mode().longest() as u32;
            let empty = |terminator| BasicBlock {
                micro_ops: 0..0,
                terminator,
                body: 0..0,
                vector_operations: 0,
                source,
                first_address: p,
                last_address: p,
                last: [0; 2],
            };
            let block = match source {
                Source::Buffer(line_id)
                | Source::AfterVector(line_id)
                | Source::Straddling(line_id, _) => self.decode(source, line_id, p),
                Source::Elsewhere { .. } if may_straddle => empty(Terminator::Fallback),
                Source::Elsewhere { jumped } => empty(Terminator::Fetch(
                    p,
                    if jumped { Entry::Jump } else { Entry::InLine },
                )),
            };
            let id = BlockId(self.blocks.len() as u32);
            self.blocks.push(block);
            self.block_ids.insert((source, p), id);
            id
        })
    }

    /// Where the instruction after a block's terminator comes from: the target of a jump, or else
    /// the next in line. The terminator must be one that issues.
    pub fn successor(
        &self,
        block: &BasicBlock,
        target: Option<ParcelAddress>,
    ) -> (Source, ParcelAddress) {
        let end = (block.last_address).offset(u32::from(self.decoded(block.last[0]).parcels) - 1);
        let (p, jumped) = (target.unwrap_or(end.offset(1)), target.is_some());
        let (Source::Buffer(line_id)
        | Source::AfterVector(line_id)
        | Source::Straddling(line_id, _)) = block.source
        else {
            unreachable!("a terminator that issues is in a buffer");
        };
        match (
            self.lines.size.same_line(p, end),
            self.decoded(block.last[0]).class.is_vector(),
        ) {
            (false, _) => (Source::Elsewhere { jumped }, p),
            (true, false) => (Source::Buffer(line_id), p),
            (true, true) => (Source::AfterVector(line_id), p),
        }
    }

    /// The first instruction of a block that starts at `p`, if it straddles two buffers.
    pub fn straddling(&self, source: Source, p: ParcelAddress) -> Option<Code> {
        let Source::Straddling(line_id, head) = source else {
            return None;
        };
        let mut code = self.lines.get(line_id).code(p);
        let before = self.lines.size.parcels_left(p) as usize;
        code[..before].copy_from_slice(&head[..before]);
        Some(code)
    }

    fn decode(
        &mut self,
        source: Source,
        line_id: LineId,
        first_address: ParcelAddress,
    ) -> BasicBlock {
        let (line, mut p) = (self.lines.get(line_id), first_address);
        let (first_micro_op, first_of_body) = (self.micro_ops.len(), self.body.len());
        let mut straddling = self.straddling(source, p);
        let mut knows_length = matches!(source, Source::AfterVector(_));
        let mut left = self.lines.size.parcels_left(p);
        if straddling.is_some() {
            left += self.lines.size.parcels_left(p.offset(left));
        }
        let (last, terminator) = loop {
            let code = straddling.take().unwrap_or_else(|| line.code(p));
            let (x, decoded) = (
                Instruction::decode(self.set.mode(), &code),
                *self.decoded(code[0]),
            );
            let length = decoded.parcels.into();
            if length > left {
                let entry = if left == 0 {
                    Entry::InLine
                } else {
                    Entry::Straddle
                };
                break (code, Terminator::Fetch(p.offset(left), entry));
            }
            if decoded.op == Op::ReturnJump {
                let link = Formula::constant(Place::b(0), p.offset(2).get() as i32);
                self.micro_ops.push(MicroOp::Formula(link));
            }
            let Some(micro_ops) = MicroOp::within_block(decoded, x, knows_length) else {
                break (code, Terminator::of(decoded, x));
            };
            self.micro_ops.extend(micro_ops);
            self.body.push(x.first());
            knows_length &= decoded.op != Op::SetVl;
            (p, left) = (p.offset(length), left - length);
        };
        let micro_ops = self.micro_ops[first_micro_op..].iter();
        BasicBlock {
            micro_ops: first_micro_op as u32..self.micro_ops.len() as u32,
            body: first_of_body as u32..self.body.len() as u32,
            terminator,
            vector_operations: micro_ops
                .filter(|it| matches!(it, MicroOp::Vector(..)))
                .count() as u16,
            source,
            first_address,
            last_address: p,
            last: [last[0], last[1]],
        }
    }

    /// Applies the timing rules to a block's body, without executing it. `length` is that of any
    /// vector operations in it.
    pub fn time(&self, BasicBlock { body, .. }: &BasicBlock, length: u16, timing: &mut Timing) {
        for &first in &self.body[body.start as usize..body.end as usize] {
            let (decoded, x) = (self.decoded(first), Instruction::short(first));
            timing.hold(decoded, x, true);
            match decoded.class.is_vector() {
                true => timing.issue_vector(decoded.class, x, length.into()),
                false => timing.issue_scalar(decoded, decoded.parcels.into()),
            }
        }
    }

    /// Waits until a block's terminator can issue.
    pub fn hold(&self, block: &BasicBlock, bidirectional: bool, timing: &mut Timing) {
        if block.terminator.issues() {
            timing.hold(
                self.decoded(block.last[0]),
                Instruction::short(block.last[0]),
                bidirectional,
            );
        }
    }
}
