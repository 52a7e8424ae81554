//! Vector operations. Each sets VL and VM for itself, and a later pass removes the repeats.

use sim_cray::Feature;

use super::Selector;
use super::address::access;
use crate::cray::mir::{File, Opcode, Reg};
use crate::ir::{self, Address, FloatOp, LaneOp, Operand, Stride, VectorOp};

/// The length that the scheduler assumes when it cannot know.
const LIKELY_LANES: u32 = 8;

impl Selector<'_, '_> {
    pub(super) fn vector(&mut self, op: VectorOp, length: Operand) {
        let lanes = self.set_length(length);
        let (opcode, to, operands) = match op {
            VectorOp::Load {
                to,
                address,
                stride,
                region,
            } => (
                Opcode::VectorLoad(access(address, region)),
                to,
                self.point_at(address, stride),
            ),
            VectorOp::Store {
                from,
                address,
                stride,
                region,
            } => {
                let mut operands = self.point_at(address, stride);
                operands.insert(0, self.registers[from]);
                let opcode = Opcode::VectorStore(access(address, region));
                return self.emit_vector(opcode, &[], &operands, lanes);
            }
            VectorOp::Fill {
                to,
                from: Operand::Const(0),
            } => (Opcode::VectorClear, to, Vec::new()),
            VectorOp::Fill { to, from } => match self.wide(from) {
                vector if vector.file() == File::V => (Opcode::Copy, to, vec![vector]),
                scalar => return self.splat(self.registers[to], scalar, lanes),
            },
            VectorOp::Binary {
                op: LaneOp::Subtract,
                to,
                left: Operand::Const(0),
                right,
            } => (Opcode::Negate, to, vec![self.registers[right]]),
            VectorOp::Binary {
                op: op @ LaneOp::Float(FloatOp::Reciprocal),
                to,
                right,
                ..
            } => (lane_opcode(op), to, vec![self.registers[right]]),
            VectorOp::Binary {
                op,
                to,
                left,
                right,
            } => (
                lane_opcode(op),
                to,
                vec![self.left_operand(op, left, lanes), self.registers[right]],
            ),
            VectorOp::ShiftLeft { to, from, count } => (
                Opcode::ShiftLeftBy,
                to,
                vec![self.registers[from], self.operand(count, File::A)],
            ),
            VectorOp::ShiftRight { to, from, count } => (
                Opcode::ShiftRightBy,
                to,
                vec![self.registers[from], self.operand(count, File::A)],
            ),
            VectorOp::CountOnes { to, from } => {
                (Opcode::Population, to, vec![self.registers[from]])
            }
            VectorOp::Merge {
                to,
                mask,
                chosen,
                otherwise,
            } => (
                Opcode::VectorMerge,
                to,
                self.merging(mask, chosen, otherwise),
            ),
            VectorOp::Test {
                test,
                from,
                mask,
                indices,
            } => {
                let results: Vec<_> = [Reg::VM]
                    .into_iter()
                    .chain(indices.map(|reg| self.registers[reg]))
                    .collect();
                let tested = [self.registers[from]];
                self.emit_vector(Opcode::VectorTest(test), &results, &tested, lanes);
                return self.assign(mask, Reg::VM);
            }
        };
        self.emit_vector(opcode, &[self.registers[to]], &operands, lanes);
    }

    fn splat(&mut self, to: Reg, scalar: Reg, lanes: u32) {
        let zeros = match self.target().has(Feature::VectorRecursion) {
            true => self.routine.new_register(File::V),
            false => to,
        };
        self.emit_vector(Opcode::VectorClear, &[zeros], &[], lanes);
        self.emit_vector(Opcode::Or, &[to], &[scalar, zeros], lanes);
    }

    /// Y-mode gave the opcode of an iteration with a scalar to another instruction.
    fn left_operand(&mut self, op: LaneOp, left: Operand, lanes: u32) -> Reg {
        let left = self.wide(left);
        let is_missing = op == LaneOp::Float(FloatOp::Iterate) && self.target().has(Feature::YMode);
        if !is_missing || left.file() == File::V {
            return left;
        }
        let vector = self.routine.new_register(File::V);
        self.splat(vector, left, lanes);
        vector
    }

    pub(super) fn element(&mut self, to: ir::Reg, vector: ir::Reg, lane: Operand) {
        let operands = [self.registers[vector], self.operand(lane, File::A)];
        let element = self.s(Opcode::Element, &operands);
        self.assign_from_s(to, element, false);
    }

    /// Sets VL, and gives the length or a guess at it.
    pub(super) fn set_length(&mut self, length: Operand) -> u32 {
        let reg = self.operand(length, File::A);
        self.emit(Opcode::Copy, &[Reg::VL], &[reg]);
        let most = self.target().vector_length();
        match length {
            Operand::Const(lanes @ 1..) if lanes <= most.into() => lanes as u32,
            _ if self.is_in_strip_loop => most,
            _ => LIKELY_LANES,
        }
    }

    pub(super) fn emit_vector(
        &mut self,
        opcode: Opcode,
        results: &[Reg],
        operands: &[Reg],
        lanes: u32,
    ) {
        self.emit(opcode, results, &[operands, &[Reg::VL]].concat());
        if let Some(inst) = self.code.last_mut() {
            (inst.lanes, inst.is_in_strip_loop) = (lanes, self.is_in_strip_loop);
        }
    }

    /// Sets VM, and gives the operands of a merge.
    fn merging(&mut self, mask: Operand, chosen: Operand, otherwise: ir::Reg) -> Vec<Reg> {
        let mask = self.wide(mask);
        self.emit(Opcode::Copy, &[Reg::VM], &[mask]);
        let chosen = (chosen != Operand::Const(0)).then(|| self.wide(chosen));
        chosen
            .into_iter()
            .chain([self.registers[otherwise], Reg::VM])
            .collect()
    }

    /// The operands that say where the lanes are.
    fn point_at(&mut self, address: Address, stride: Stride) -> Vec<Reg> {
        let start = self.address_value(address);
        match stride {
            Stride::Linear(Operand::Const(1)) => vec![start],
            Stride::Linear(step) => vec![start, self.operand(step, File::A)],
            Stride::Indexed(offsets) => vec![start, self.registers[offsets]],
        }
    }
}

fn lane_opcode(op: LaneOp) -> Opcode {
    match op {
        LaneOp::Add => Opcode::Add,
        LaneOp::Subtract => Opcode::Subtract,
        LaneOp::And => Opcode::And,
        LaneOp::Or => Opcode::Or,
        LaneOp::Xor => Opcode::Xor,
        LaneOp::Float(op) => Opcode::Floating(op),
    }
}
