//! Instruction selection: from a function of the IR to a routine with virtual registers.

mod address;
mod arithmetic;
mod branch;
mod call;
mod divide;
mod if_conversion;
mod traces;
mod vector;

use std::collections::BTreeMap;

use sim_cray::Feature;

use self::call::VectorSaves;
use self::traces::Layout;
use super::link::Linkage;
use super::mir::{
    Access, Anchor, Callee, Expression, File, Inst, Opcode, Reg, Remat, Routine, Trace, TraceId,
};
use super::pinned::is_immediate;
use super::strip_loops::StripLoops;
use crate::analysis::{ControlFlow, Facts, Range, Ranges};
use crate::ir::{self, BlockId, Function, FunctionId, IdVec, Op, Operand, Region, SlotId, Ty};
use crate::source::Span;
use crate::target::Description;

pub fn select(
    id: FunctionId,
    ranges: &Ranges,
    strips: &StripLoops,
    linkage: &mut Linkage,
) -> Routine {
    let function = &linkage.program.functions[id];
    let flow = ControlFlow::new(function);
    let layout = Layout::new(function, &flow);
    let mut routine = Routine::default();
    let slots = function.slots.map(|slot| {
        let offset = routine.frame_words;
        routine.frame_words = offset.saturating_add(slot.words);
        offset
    });
    let mut selector = Selector {
        id,
        function,
        layout: &layout,
        ranges,
        strips,
        is_in_strip_loop: false,
        facts: ranges.at(id, Function::ENTRY, 0),
        registers: function
            .registers
            .map(|&ty| routine.new_register(File::holding(ty))),
        slots,
        vector_saves: VectorSaves::plan(id, &flow, linkage, &mut routine),
        linkage,
        routine,
        remat: BTreeMap::new(),
        wide_forms: BTreeMap::new(),
        latest: None,
        code: Vec::new(),
        span: function.span,
    };
    for (trace, blocks) in layout.traces.iter() {
        selector.trace(trace, blocks);
    }
    selector.keep_return_address();
    selector.routine
}

/// An S register whose low bits are those of some A register.
#[derive(Clone, Copy)]
struct WideForm {
    reg: Reg,
    /// Whether the bits above those repeat the sign.
    is_exact: bool,
}

struct Selector<'a, 'p> {
    id: FunctionId,
    function: &'p Function,
    layout: &'a Layout,
    ranges: &'a Ranges,
    strips: &'a StripLoops,
    is_in_strip_loop: bool,
    /// The ranges of the current instruction's operands.
    facts: &'a Facts,
    linkage: &'a mut Linkage<'p>,
    routine: Routine,
    registers: IdVec<ir::Reg, Reg>,
    /// The offset of each stack slot from the stack pointer.
    slots: IdVec<SlotId, u32>,
    vector_saves: VectorSaves,
    remat: BTreeMap<(File, Remat), Reg>,
    /// The S register that has a copy of each `i32`, which lets a chain of logic and shifts stay in
    /// S registers.
    wide_forms: BTreeMap<ir::Reg, WideForm>,
    /// The temporary that the last instruction made, if it made one.
    latest: Option<Reg>,
    code: Vec<Inst>,
    span: Span,
}

impl Selector<'_, '_> {
    fn trace(&mut self, trace: TraceId, blocks: &[BlockId]) {
        self.wide_forms.clear();
        if trace == TraceId::ENTRY {
            self.prologue();
        }
        for (place, &id) in blocks.iter().enumerate() {
            let block = &self.function.blocks[id];
            self.instructions(id);
            self.span = block.terminator_span;
            self.facts = self.ranges.at(self.id, id, block.instructions.len());
            self.terminator(id, blocks.get(place + 1).copied());
        }
        if blocks.is_empty() {
            self.jump(Function::ENTRY);
        }
        let weight = blocks
            .first()
            .map_or(1.0, |&head| self.layout.weights[head]);
        let code = std::mem::take(&mut self.code);
        self.routine.traces.push(Trace { code, weight });
    }

    fn instructions(&mut self, block: BlockId) {
        self.is_in_strip_loop = self.strips.blocks.contains(&block);
        for (index, inst) in self.function.blocks[block].instructions.iter().enumerate() {
            (self.span, self.facts) = (inst.span, self.ranges.at(self.id, block, index));
            self.instruction(&inst.op, (block, index));
        }
        if self.strips.entries.contains(&block) {
            self.complete_references();
        }
    }

    fn complete_references(&mut self) {
        if self.linkage.has_bidirectional_memory() {
            self.emit(Opcode::CompleteReferences, &[], &[]);
        }
    }

    fn instruction(&mut self, op: &Op, place: (BlockId, usize)) {
        match *op {
            Op::Copy { to, from } => self.copy(to, from),
            Op::Unary { op, to, from } => self.unary(op, to, from),
            Op::Binary {
                op,
                to,
                left,
                right,
            } => self.binary(op, to, left, right),
            Op::Checked { .. } => unreachable!("checked arithmetic has been expanded"),
            Op::Check(check) => self.check(check),
            Op::AddressOf { to, address } => {
                let address = self.address_value(address);
                self.assign(to, address);
            }
            Op::Load {
                to,
                address,
                region,
            } => self.load(to, address, region),
            Op::Store {
                ty,
                from,
                address,
                region,
            } => self.store(ty, from, address, region),
            Op::Call {
                callee,
                ref arguments,
                ref results,
            } => self.call(Callee::Function(callee), arguments, results, place),
            Op::CallExternal {
                routine,
                ref arguments,
                result,
                ..
            } => self.call(
                Callee::External(routine),
                arguments,
                result.as_slice(),
                place,
            ),
            Op::Intrinsic {
                intrinsic,
                argument,
                result,
            } => self.intrinsic(intrinsic, argument, result),
            Op::Vector { op, length } => self.vector(op, length),
            Op::Element { to, vector, lane } => self.element(to, vector, lane),
        }
    }

    fn emit(&mut self, opcode: Opcode, results: &[Reg], operands: &[Reg]) {
        self.latest = None;
        self.code
            .push(Inst::new(opcode, results, operands, self.span));
    }

    /// Emits an instruction whose result is a new temporary.
    fn compute(&mut self, file: File, opcode: Opcode, operands: &[Reg]) -> Reg {
        let result = self.routine.new_register(file);
        self.emit(opcode, &[result], operands);
        self.latest = Some(result);
        result
    }

    fn a(&mut self, opcode: Opcode, operands: &[Reg]) -> Reg {
        self.compute(File::A, opcode, operands)
    }

    fn s(&mut self, opcode: Opcode, operands: &[Reg]) -> Reg {
        self.compute(File::S, opcode, operands)
    }

    /// Puts `value` in `to`. If it was only just computed, it is computed there instead, so the
    /// caller must have no further use for it.
    fn put(&mut self, to: Reg, value: Reg) {
        let is_latest = self.latest.take() == Some(value) && to.file() == value.file();
        match self.code.last_mut() {
            Some(last) if is_latest && (to.is_virtual() || !last.works_in_place()) => {
                last.results[0] = to;
            }
            _ => self.emit(Opcode::Copy, &[to], &[value]),
        }
    }

    /// As [`Self::put`], for a register of the IR.
    fn assign(&mut self, to: ir::Reg, value: Reg) {
        self.wide_forms.remove(&to);
        self.put(self.registers[to], value);
    }

    /// Gives an A register the low bits of a temporary in S.
    fn assign_narrowed(&mut self, to: ir::Reg, reg: Reg, is_exact: bool) {
        self.assign(to, reg);
        self.wide_forms.insert(to, WideForm { reg, is_exact });
    }

    fn operand(&mut self, operand: Operand, file: File) -> Reg {
        match (operand, file) {
            (Operand::Reg(reg), _) => self.registers[reg],
            (Operand::Const(value), File::A) => self.a_constant(value),
            (Operand::Const(value), _) => self.s_constant(value),
        }
    }

    fn wide_form(&self, operand: Operand) -> Option<WideForm> {
        self.wide_forms.get(&operand.reg()?).copied()
    }

    /// An operand in an S register. An `i32` has its sign extended.
    fn wide(&mut self, operand: Operand) -> Reg {
        match (self.wide_form(operand), self.operand(operand, File::S)) {
            (Some(form), _) if form.is_exact => form.reg,
            (_, reg) if reg.file() == File::A => self.s(Opcode::SignExtend, &[reg]),
            (_, reg) => reg,
        }
    }

    /// As [`Self::wide`], but anything will do above the operand's own bits.
    fn low_bits(&mut self, operand: Operand) -> WideForm {
        self.wide_form(operand).unwrap_or_else(|| WideForm {
            reg: self.wide(operand),
            is_exact: true,
        })
    }

    fn target(&self) -> Description {
        self.linkage.program.target
    }

    /// The type of the A registers.
    fn index_type(&self) -> Ty {
        self.target().index_type()
    }

    fn range(&self, operand: Operand, ty: Ty) -> Range {
        self.facts.range(operand, ty)
    }

    fn remat(&mut self, file: File, value: Remat) -> Reg {
        *self.remat.entry((file, value)).or_insert_with(|| {
            let reg = self.routine.new_register(file);
            self.routine.remat.set(reg, Some(value));
            reg
        })
    }

    fn a_constant(&mut self, value: i64) -> Reg {
        let (value, reach) = (
            self.index_type().wrap(value),
            1 << self.target().immediate_bits,
        );
        if (-reach..reach).contains(&value) || self.target().has(Feature::ExtendedAddressing) {
            return self.remat(File::A, Remat::Immediate(Expression::number(value)));
        }
        let wide = self.s_constant(value);
        self.a(Opcode::Copy, &[wide])
    }

    fn s_constant(&mut self, value: i64) -> Reg {
        let (zeros, target) = (value.trailing_zeros(), self.target());
        if is_immediate(value, target) {
            self.remat(File::S, Remat::Immediate(Expression::number(value)))
        } else if let Some(pinned) = self.linkage.pinned.constant(value) {
            self.remat(File::S, Remat::Pinned(pinned))
        } else if is_immediate(value >> zeros, target) {
            let unshifted = self.s_constant(value >> zeros);
            self.s(Opcode::ShiftLeft(zeros), &[unshifted])
        } else {
            let access = Access {
                within: Some(Anchor::Literals),
                region: Region::Constant,
                is_in_bounds: true,
            };
            let literal = self.linkage.literal(value);
            self.s(Opcode::Load(literal, access), &[])
        }
    }
}
