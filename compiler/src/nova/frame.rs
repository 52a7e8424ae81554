//! Stack frames for recursive functions.
//!
//! The Nova has no stack, so a word in memory points to the newest frame, and frames grow down. A
//! frame holds the function's slots, and a copy of each variable that lives across a call which can
//! lead back. All other variables stay at fixed addresses.

use std::collections::{BTreeMap, BTreeSet};

use super::convention::{Additions, Cell};
use crate::analysis::{ControlFlow, Dominators, Liveness, Loops};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{
    Address, Base, BinaryOp, BlockId, Check, Condition, Function, FunctionId, GlobalId, IdVec,
    Inst, Op, Operand, Program, Reg, Region, SlotId, Terminator, Trap, Ty,
};
use crate::source::Span;
use crate::target::Description;

pub struct Stack {
    pub pointer: Cell,
    /// The stack's memory, whose first word is the lowest that a frame may take. The linker decides
    /// its size.
    pub space: GlobalId,
    /// The number of frames that the program promises not to exceed.
    pub limit: Option<u32>,
    pub largest_frame: u32,
    /// The span of the function with the largest frame.
    pub span: Span,
}

impl Stack {
    pub fn new(program: &mut Program, additions: &mut Additions) -> Self {
        Self {
            pointer: additions.word(program, "frame"),
            space: additions.word(program, "stack").global,
            limit: program.recursion_limit,
            largest_frame: 0,
            span: Span::default(),
        }
    }
}

/// The word of the frame that holds each saved variable.
type Saved = BTreeMap<Reg, (i32, Region)>;

/// Rewrites a recursive function to keep in a frame whatever another call of it would destroy.
pub fn build_frame(
    function: &mut Function,
    leads_back: impl Fn(FunctionId) -> bool,
    overflow: Trap,
    stack: &mut Stack,
    additions: &mut Additions,
) -> Result<()> {
    copy_plain_returns(function);
    let flow = ControlFlow::new(function);
    let liveness = Liveness::new(function, &flow);
    let mut saved = Saved::new();
    let mut needing = Vec::new();
    for &block in &flow.order {
        liveness.walk_backwards(function, block, |_, inst, live| match &inst.op {
            Op::Call {
                callee, results, ..
            } if leads_back(*callee) => {
                needing.push(block);
                for reg in live.iter().filter(|reg| !results.contains(reg)) {
                    let offset = saved.len() as i32;
                    saved
                        .entry(reg)
                        .or_insert_with(|| (offset, additions.region()));
                }
            }
            op if matches!(
                op.address(),
                Some(Address {
                    base: Base::Slot(_),
                    ..
                })
            ) =>
            {
                needing.push(block);
            }
            _ => {}
        });
    }

    let mut words = saved.len() as u32;
    let slot_offsets = function.slots.map(|slot| {
        let offset = words;
        words = words.saturating_add(slot.words);
        offset as i32
    });
    if words >= Description::NOVA.memory_words() {
        let message =
            format!("each call of this function needs {words} words, more than a Nova has");
        return Err(Diagnostic::new(function.span, message).help("make its tables smaller"));
    }
    // A function that never returns saves nothing, but its recursion must still overflow.
    let words = words.max(1);
    if words > stack.largest_frame {
        (stack.largest_frame, stack.span) = (words, function.span);
    }

    let (start, framed) = framed_blocks(&flow, &needing);
    let mut builder = Builder {
        function,
        stack,
        saved,
        code: Vec::new(),
        span: Span::default(),
    };
    builder.reload_after_calls(&flow, start, &framed);
    builder.save_definitions(
        start,
        &framed,
        &Vec::from_iter(liveness.live_in(start).iter()),
    );
    for &block in &framed {
        builder.address_slots(block, &slot_offsets);
        builder.close_frame(block, words as i32);
    }
    builder.open_frame(start, words as i32, overflow);
    Ok(())
}

/// Gives each edge into a bare `return` its own copy, so that early ones can do without the frame.
fn copy_plain_returns(function: &mut Function) {
    for id in function.blocks.ids() {
        let mut terminator = function.blocks[id].terminator.clone();
        for target in terminator.successors_mut() {
            let block = &function.blocks[*target];
            if block.instructions.is_empty() && matches!(block.terminator, Terminator::Return(_)) {
                *target = function.blocks.push(block.clone());
            }
        }
        function.blocks[id].terminator = terminator;
    }
}

/// Shrink-wrapping: the latest block at which the frame can be opened, and all the blocks that then
/// have it.
fn framed_blocks(flow: &ControlFlow, needing: &[BlockId]) -> (BlockId, Vec<BlockId>) {
    let dominators = Dominators::new(flow);
    let loops = Loops::new(flow, &dominators);
    let mut start = needing.first().copied().unwrap_or(Function::ENTRY);
    loop {
        let is_framed = |block: &BlockId| dominators.dominates(start, *block);
        let framed: Vec<_> = flow.order.iter().copied().filter(is_framed).collect();
        let mut reached = framed
            .iter()
            .flat_map(|&block| &flow.successors[block])
            .chain(needing);
        match dominators.immediate(start) {
            Some(earlier) if loops.depth(start) > 0 || !reached.all(is_framed) => start = earlier,
            _ => return (start, framed),
        }
    }
}

struct Builder<'a> {
    function: &'a mut Function,
    stack: &'a Stack,
    saved: Saved,
    /// The instructions of the block being rewritten.
    code: Vec<Inst>,
    span: Span,
}

impl Builder<'_> {
    fn push(&mut self, op: Op) {
        self.code.push(Inst {
            op,
            span: self.span,
        });
    }

    fn compute(&mut self, op: impl FnOnce(Reg) -> Op) -> Reg {
        let to = self.function.registers.push(Ty::I16);
        self.push(op(to));
        to
    }

    /// Loads the frame pointer afresh. Selection sees that all these loads are rematerialised from
    /// one word.
    fn frame_pointer(&mut self) -> Reg {
        let pointer = self.stack.pointer;
        self.compute(|to| pointer.load(to))
    }

    fn saved_copy(&mut self, reg: Reg) -> (Address, Region) {
        let (offset, region) = self.saved[&reg];
        (Address::held_in(self.frame_pointer()).plus(offset), region)
    }

    fn take_instructions(&mut self, block: BlockId) -> Vec<Inst> {
        std::mem::take(&mut self.function.blocks[block].instructions)
    }

    fn finish(&mut self, block: BlockId) {
        self.function.blocks[block].instructions = std::mem::take(&mut self.code);
    }

    /// Fetches each saved variable where it is read, unless it has been fetched or set since the
    /// last call on every path. After any call the frame is as cheap a source as another.
    fn reload_after_calls(&mut self, flow: &ControlFlow, start: BlockId, framed: &[BlockId]) {
        let mut stale_on_entry = self.function.blocks.map(|_| BTreeSet::new());
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in framed {
                let mut stale = stale_on_entry[block].clone();
                self.find_reloads(block, &mut stale);
                for &next in &flow.successors[block] {
                    changed |= !stale.is_subset(&stale_on_entry[next]);
                    stale_on_entry[next].extend(&stale);
                }
            }
        }
        debug_assert!(stale_on_entry[start].is_empty());
        for &block in framed {
            let reloads = self.find_reloads(block, &mut stale_on_entry[block]);
            let instructions = self.take_instructions(block).into_iter().map(Some);
            for (inst, regs) in instructions.chain([None]).zip(reloads) {
                let last = self.function.blocks[block].terminator_span;
                self.span = inst.as_ref().map_or(last, |inst| inst.span);
                for to in regs {
                    let (address, region) = self.saved_copy(to);
                    self.push(Op::Load {
                        to,
                        address,
                        region,
                    });
                }
                self.code.extend(inst);
            }
            self.finish(block);
        }
    }

    /// What must be fetched before each instruction of a block, and before its terminator.
    fn find_reloads(&self, block: BlockId, stale: &mut BTreeSet<Reg>) -> Vec<Vec<Reg>> {
        let block = &self.function.blocks[block];
        let mut reloads = Vec::new();
        for Inst { op, .. } in &block.instructions {
            reloads.push(
                op.uses()
                    .into_iter()
                    .filter(|reg| stale.remove(reg))
                    .collect(),
            );
            if matches!(op, Op::Call { .. }) {
                stale.extend(self.saved.keys());
            }
            for reg in op.definitions() {
                stale.remove(&reg);
            }
        }
        reloads.push(
            block
                .terminator
                .uses()
                .into_iter()
                .filter(|reg| stale.remove(reg))
                .collect(),
        );
        reloads
    }

    /// The saved variable that `op` fetches.
    fn reloaded_by(&self, op: &Op) -> Option<Reg> {
        match *op {
            Op::Load { to, region, .. } if self.saved.get(&to)?.1 == region => Some(to),
            _ => None,
        }
    }

    /// Stores each value of a saved variable that may later be fetched.
    fn save_definitions(&mut self, start: BlockId, framed: &[BlockId], live_at_start: &[Reg]) {
        let flow = ControlFlow::new(self.function);
        let wanted = Liveness::of(&flow, |block| {
            let instructions = self.function.blocks[block].instructions.iter();
            instructions.map(|inst| match self.reloaded_by(&inst.op) {
                Some(reg) => (vec![reg], Vec::new()),
                None => (Vec::new(), inst.op.definitions()),
            })
        });
        for &block in framed {
            let mut later = wanted.live_out(block);
            let instructions = self.take_instructions(block);
            let mut saves = Vec::new();
            for inst in instructions.iter().rev() {
                let mut defined = inst.op.definitions();
                let reloaded = self.reloaded_by(&inst.op);
                defined.retain(|reg| reloaded.is_none() && later.remove(*reg));
                later.extend(reloaded);
                saves.push(defined);
            }
            if block == start {
                self.span = self.function.span;
                // The return address is the newest register, and AC3 is wanted for the frame.
                self.save(
                    live_at_start
                        .iter()
                        .rev()
                        .copied()
                        .filter(|reg| later.contains(*reg)),
                );
            }
            for (inst, regs) in instructions.into_iter().zip(saves.into_iter().rev()) {
                self.span = inst.span;
                self.code.push(inst);
                self.save(regs);
            }
            self.finish(block);
        }
    }

    fn save(&mut self, regs: impl IntoIterator<Item = Reg>) {
        for reg in regs {
            let (address, region) = self.saved_copy(reg);
            self.push(Op::Store {
                ty: self.function.registers[reg],
                from: reg.into(),
                address,
                region,
            });
        }
    }

    fn address_slots(&mut self, block: BlockId, offsets: &IdVec<SlotId, i32>) {
        for mut inst in self.take_instructions(block) {
            self.span = inst.span;
            if let Some(address) = inst.op.address_mut()
                && let Base::Slot(slot) = address.base
            {
                let frame = self.frame_pointer();
                let pointer = address
                    .index
                    .map_or(frame, |index| self.add(frame, index.into()));
                *address = Address::held_in(pointer)
                    .plus(address.offset)
                    .plus(offsets[slot]);
            }
            self.code.push(inst);
        }
        self.finish(block);
    }

    fn add(&mut self, left: Reg, right: Operand) -> Reg {
        self.compute(|to| Op::Binary {
            op: BinaryOp::Add,
            to,
            left: left.into(),
            right,
        })
    }

    fn move_frame_pointer(&mut self, words: i32) {
        let frame = self.frame_pointer();
        let moved = self.add(frame, Operand::Const(words.into()));
        self.push(self.stack.pointer.store(moved.into()));
    }

    fn close_frame(&mut self, block: BlockId, words: i32) {
        if matches!(
            self.function.blocks[block].terminator,
            Terminator::Return(_)
        ) {
            self.span = self.function.blocks[block].terminator_span;
            self.code = self.take_instructions(block);
            self.move_frame_pointer(words);
            self.finish(block);
        }
    }

    fn open_frame(&mut self, start: BlockId, words: i32, overflow: Trap) {
        self.span = self.function.span;
        if self.stack.limit.is_none() {
            let address = Address::of(Base::Global(self.stack.space)).plus(words);
            let check = Check {
                condition: Condition::GreaterOrEqual,
                ty: Ty::U16,
                left: self.frame_pointer().into(),
                right: self.compute(|to| Op::AddressOf { to, address }).into(),
                trap: overflow,
            };
            self.push(Op::Check(check));
        }
        self.move_frame_pointer(-words);
        let body = self.take_instructions(start);
        self.code.extend(body);
        self.finish(start);
    }
}
