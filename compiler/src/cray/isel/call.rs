//! Entering and leaving routines, and the built-ins that reach outside the program.

use std::collections::BTreeMap;

use sim_cray::Feature;

use super::Selector;
use super::address::Place;
use crate::analysis::{ControlFlow, Liveness};
use crate::cray::link::Linkage;
use crate::cray::mir::{
    Access, Anchor, Callee, Expression, File, Inst, Opcode, Reg, Remat, Routine, TraceId,
};
use crate::ir::Cause;
use crate::ir::{self, BlockId, FunctionId, Intrinsic, LaneTest, Op, Operand, Region, Ty};

const ASCII: i64 = 0o177;

/// The words of the console's mailbox.
const PRINTER: i64 = 0;
const KEYBOARD: i64 = 1;
const WAIT_FOR_KEY: i64 = 2;

/// The save areas of the vectors that live across a call of a routine that uses V registers.
#[derive(Default)]
pub struct VectorSaves {
    live_across: BTreeMap<(BlockId, usize), Vec<ir::Reg>>,
    /// Each vector's area: in the scratch words, or, if it has no anchor, in the stack frame.
    areas: BTreeMap<ir::Reg, Expression>,
}

impl VectorSaves {
    pub fn plan(
        id: FunctionId,
        flow: &ControlFlow,
        linkage: &mut Linkage,
        routine: &mut Routine,
    ) -> Self {
        let function = &linkage.program.functions[id];
        let mut saves = Self::default();
        let loses_vectors = |op: &Op| Callee::of(op).is_some_and(|it| linkage.uses_vectors(it));
        if !function.instructions().any(|inst| loses_vectors(&inst.op)) {
            return saves;
        }
        let liveness = Liveness::new(function, flow);
        for &block in &flow.order {
            liveness.walk_backwards(function, block, |index, inst, live| {
                if loses_vectors(&inst.op) {
                    let vectors = live
                        .iter()
                        .filter(|&reg| function.registers[reg] == Ty::Vector);
                    saves.live_across.insert((block, index), vectors.collect());
                }
            });
        }
        let words = linkage.program.target.vector_length();
        for &vector in saves.live_across.values().flatten() {
            saves.areas.entry(vector).or_insert_with(|| {
                if !linkage.calls.is_recursive(id) {
                    return linkage.new_scratch(words);
                }
                let area = Expression::number(routine.frame_words.into());
                routine.frame_words = routine.frame_words.saturating_add(words);
                area
            });
        }
        saves
    }
}

impl Selector<'_, '_> {
    pub(super) fn prologue(&mut self) {
        for (&parameter, word) in self
            .function
            .parameters
            .iter()
            .zip(self.linkage.overflow_words(self.id))
        {
            let reg = self.registers[parameter];
            match word {
                Some(word) => {
                    self.emit(Opcode::Load(word, Access::SCRATCH), &[reg], &[Reg::PRIVATE]);
                }
                None => self.routine.parameters.push(reg),
            }
        }
        self.move_stack(-i64::from(self.routine.frame_words));
        if self.linkage.calls.is_recursive(self.id)
            && self.linkage.program.recursion_limit.is_none()
        {
            let stack = self.a(Opcode::Copy, &[Reg::STACK]);
            let height = self.a(Opcode::Subtract, &[stack, Reg::PRIVATE]);
            let floor = self.remat(
                File::A,
                Remat::Immediate(Expression::at(Anchor::StackFloor, 0)),
            );
            let room = self.a(Opcode::Subtract, &[height, floor]);
            self.trap_if(LaneTest::Negative, room, Cause::StackOverflow);
        }
    }

    pub(super) fn epilogue(&mut self, results: &[Operand]) {
        if self.id == self.linkage.program.entry {
            let results: Vec<_> = results.iter().map(|&result| self.wide(result)).collect();
            return self.emit(Opcode::Exit, &[], &results);
        }
        let mut operands = vec![Reg::LINK];
        for (&result, &ty) in results.iter().zip(&self.function.results) {
            operands.push(self.operand(result, File::holding(ty)));
        }
        self.move_stack(self.routine.frame_words.into());
        self.emit(Opcode::Return, &[], &operands);
    }

    fn move_stack(&mut self, words: i64) {
        if words != 0 {
            let stack = self.a(Opcode::Copy, &[Reg::STACK]);
            let moved = self.add_constant(stack, words);
            self.emit(Opcode::Keep, &[Reg::STACK], &[moved]);
        }
    }

    /// Moves the return address out of B00, if the finished routine turns out to call another.
    pub(super) fn keep_return_address(&mut self) {
        let routine = &mut self.routine;
        let calls = routine
            .instructions()
            .any(|inst| matches!(inst.opcode, Opcode::Call(_)));
        if !calls || self.id == self.linkage.program.entry {
            return;
        }
        let [address, kept] = [File::A, File::B].map(|file| routine.new_register(file));
        let span = self.function.span;
        let moves = [
            Inst::copy(address, Reg::LINK, span),
            Inst::copy(kept, address, span),
        ];
        routine.traces[TraceId::ENTRY].code.splice(0..0, moves);
        for inst in routine
            .traces
            .values_mut()
            .flat_map(|trace| &mut trace.code)
        {
            if inst.opcode == Opcode::Return {
                inst.operands[0] = kept;
            }
        }
    }

    pub(super) fn call(
        &mut self,
        callee: Callee,
        arguments: &[Operand],
        results: &[ir::Reg],
        place: (BlockId, usize),
    ) {
        let vectors = self
            .vector_saves
            .live_across
            .remove(&place)
            .unwrap_or_default();
        for &vector in &vectors {
            let area = self.point_at_save_area(vector);
            self.emit_vector(
                Opcode::VectorStore(Access::SCRATCH),
                &[],
                &[self.registers[vector], area],
                self.target().vector_length(),
            );
        }
        let mut operands = Vec::new();
        for (&argument, (file, word)) in arguments.iter().zip(self.linkage.parameters(callee)) {
            let value = self.operand(argument, file);
            match word {
                Some(word) => self.store_to(value, Place::private(word), Access::SCRATCH),
                None => operands.push(value),
            }
        }
        let results: Vec<_> = results.iter().map(|&reg| self.registers[reg]).collect();
        self.emit(Opcode::Call(callee), &results, &operands);
        self.wide_forms.clear();
        for &vector in &vectors {
            let area = self.point_at_save_area(vector);
            self.emit_vector(
                Opcode::VectorLoad(Access::SCRATCH),
                &[self.registers[vector]],
                &[area],
                self.target().vector_length(),
            );
        }
    }

    /// Sets VL to move the whole of a vector, whose length is not known here, and gives the
    /// address.
    fn point_at_save_area(&mut self, vector: ir::Reg) -> Reg {
        let area = self.vector_saves.areas[&vector];
        let place = match area.anchor {
            Some(_) => Place::private(area),
            None => self.on_stack(area.offset),
        };
        self.set_length(Operand::Const(self.target().vector_length().into()));
        self.place_value(place)
    }

    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        argument: Option<Operand>,
        result: Option<ir::Reg>,
    ) {
        let access = Access {
            within: Some(Anchor::Console),
            region: Region::Shared,
            is_in_bounds: true,
        };
        let console = |word| Place {
            displacement: Expression::at(Anchor::Console, word),
            index: None,
        };
        let value = match intrinsic {
            Intrinsic::PutChar => {
                let character = argument.unwrap_or(Operand::Const(0));
                let range = self.range(character, self.index_type());
                let character = if range.low >= 0 && range.high <= ASCII.into() {
                    self.operand(character, File::A)
                } else {
                    let character = self.low_bits(character).reg;
                    self.seven_bits(character)
                };
                return self.store_to(character, console(PRINTER), access);
            }
            Intrinsic::GetChar => {
                let zero = self.s_constant(0);
                self.store_to(zero, console(WAIT_FOR_KEY), access);
                let key = self.load_from(File::S, console(KEYBOARD), access);
                self.store_to(zero, console(KEYBOARD), access);
                self.seven_bits(key)
            }
            Intrinsic::CharWaiting => {
                let key = self.load_from(File::S, console(KEYBOARD), access);
                let negated = self.s(Opcode::Negate, &[key]);
                self.s(Opcode::ShiftRight(63), &[negated])
            }
            Intrinsic::Clock => self.s(Opcode::ReadClock, &[]),
            Intrinsic::CpuNumber => {
                let access = Access {
                    within: Some(Anchor::CpuNumber),
                    region: Region::Constant,
                    is_in_bounds: true,
                };
                self.load_from(
                    File::A,
                    Place::private(Expression::at(Anchor::CpuNumber, 0)),
                    access,
                )
            }
            // The program then runs on one CPU.
            Intrinsic::Acquire(_) | Intrinsic::Release(_)
                if !self.target().has(Feature::SharedRegisters) =>
            {
                return;
            }
            Intrinsic::Acquire(semaphore) => {
                return self.emit(Opcode::Acquire(semaphore), &[], &[]);
            }
            Intrinsic::Statement | Intrinsic::OrderVectors | Intrinsic::Synchronise => {
                return self.fence();
            }
            Intrinsic::Request => {
                let request = self.wide(argument.unwrap_or(Operand::Const(0)));
                let mark = self.s_constant(sim_cray::REQUEST_MARK.cast_signed());
                let word = self.s(Opcode::Or, &[request, mark]);
                self.fence();
                self.store_to(word, console(PRINTER), access);
                return self.fence();
            }
            Intrinsic::SwitchTask => {
                let order = self.operand(argument.unwrap_or(Operand::Const(0)), File::A);
                self.emit(Opcode::Call(Callee::SwitchTask), &[], &[order]);
                return self.wide_forms.clear();
            }
            Intrinsic::Probe(probe) => return self.emit(Opcode::Probe(probe), &[], &[]),
            Intrinsic::Release(semaphore) => {
                self.complete_references();
                return self.emit(Opcode::Release(semaphore), &[], &[]);
            }
            _ => unreachable!("the front end offers {intrinsic:?} only on the Nova"),
        };
        if let Some(result) = result {
            self.assign(result, value);
        }
    }

    /// Keeps every reference to memory on its own side.
    fn fence(&mut self) {
        match self.linkage.has_bidirectional_memory() {
            true => self.complete_references(),
            false => self.emit(Opcode::Pass, &[], &[]),
        }
    }

    fn seven_bits(&mut self, value: Reg) -> Reg {
        let mask = self.s_constant(ASCII);
        self.s(Opcode::And, &[value, mask])
    }
}
