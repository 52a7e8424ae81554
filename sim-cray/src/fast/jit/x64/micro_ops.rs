//! Code generation for micro-ops.

use std::mem::offset_of;

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::Exit;
use super::emitter::{Emitter, VL, emit, emit_on, field, near};
use super::vectors::element;
use crate::Instruction;
use crate::fast::decode::{Formula, MicroOp};
use crate::isa::Op;
use crate::machine::Processor;
use crate::scalars::Place;

const VM: i32 = field(offset_of!(Processor, cpu.vm));

impl Emitter {
    /// Emits a block's body, unless the turn ends first. Each micro-op leaves its result in `rax`,
    /// where the next can reuse it.
    pub(super) fn body(&mut self, micro_ops: &[MicroOp]) {
        emit!(self; cmp now, [BYTE frame + near!(until)]; jae =>self.exit(Exit::AtEntry));
        let mut in_rax = None;
        for micro_op in micro_ops {
            in_rax = match micro_op {
                MicroOp::Formula(formula) => {
                    self.formula(formula, in_rax);
                    Some(formula.result)
                }
                &MicroOp::Vector(op, parcel) => {
                    self.vector(op, parcel);
                    None
                }
                &MicroOp::Other(op, parcel) => self.other(op, Instruction::short(parcel)),
            };
            if let Some(result) = in_rax {
                emit_on!(self, result; mov @, rax);
            }
        }
    }

    /// Emits a formula, without its identity terms.
    fn formula(&mut self, formula: &Formula, in_rax: Option<Place>) {
        match formula.base {
            Place::ZERO if formula.constant >= 0 => emit!(self; mov eax, formula.constant),
            Place::ZERO => emit!(self; mov rax, formula.constant),
            base if Some(base) == in_rax => {}
            base => emit_on!(self, base; mov rax, @),
        }
        if formula.base != Place::ZERO && formula.constant != 0 {
            emit!(self; add rax, formula.constant);
        }
        match formula.product {
            [Place::ZERO, _] => {}
            [term, Place::ONE] => emit_on!(self, term; add rax, @),
            [term, Place::ONES] => emit_on!(self, term; sub rax, @),
            [term, times] => {
                emit_on!(self, term; mov rcx, @);
                emit_on!(self, times; imul rcx, @);
                emit!(self; add rax, rcx);
            }
        }
        if formula.rotation != 0 {
            emit!(self; ror rax, formula.rotation as i8);
        }
        self.mask(formula.mask);
        if formula.flip != Place::ZERO {
            emit_on!(self, formula.flip; xor rax, @);
        }
    }

    pub(super) fn mask(&mut self, mask: Place) {
        match mask {
            Place::ONES => {}
            Place::ADDRESS_BITS => {
                emit!(self; and eax, self.set.mode().address_mask().cast_signed());
            }
            _ => emit_on!(self, mask; and rax, @),
        }
    }

    /// Emits a [`MicroOp::Other`]. Returns the A or S register that `rax` is to be stored in, if
    /// any.
    fn other(&mut self, op: Op, x: Instruction) -> Option<Place> {
        let (s_i, s_j, a_k) = (Place::s(x.i()), Place::sj(x.j()), Place::ak(x.k()));
        let last_element = self.set.vector_length() as i32 - 1;
        match op {
            Op::Population => emit_on!(self, s_j; popcnt rax, @),
            Op::LeadingZeros => emit_on!(self, s_j; lzcnt rax, @),
            Op::DoubleShiftLeft | Op::DoubleShiftRight => {
                emit_on!(self, a_k; mov ecx, @);
                emit_on!(self, s_i; mov rax, @);
                emit_on!(self, s_j; mov rdx, @);
                match op {
                    Op::DoubleShiftLeft => emit!(self; shld rax, rdx, cl; shl rdx, cl),
                    _ => emit!(self; shrd rax, rdx, cl; shr rdx, cl),
                }
                // x86 shifts by the count modulo 64, so correct for counts of 64 and more.
                emit!(self
                    ; test cl, 64
                    ; cmovnz rax, rdx
                    ; xor edx, edx
                    ; cmp ecx, 127
                    ; cmova rax, rdx
                );
            }
            Op::SetVl => {
                emit_on!(self, a_k; mov eax, @);
                emit!(self; dec eax; and eax, last_element; inc eax; mov [scalars + VL], rax);
            }
            Op::SetVm => {
                emit_on!(self, s_j; mov rax, @);
                emit!(self; mov [scalars + VM], rax);
                for word in 1..=last_element / 64 {
                    emit!(self; mov QWORD [scalars + VM + 8 * word], 0);
                }
            }
            Op::ReadVm => emit!(self; mov rax, [scalars + VM]),
            Op::ReadElement => {
                emit_on!(self, a_k; mov eax, @);
                emit!(self; and eax, last_element; mov rax, [scalars + rax * 8 + element(x.j(), 0)]);
            }
            _ => unreachable!("{op:?} is not a micro-op"),
        }
        match op {
            Op::Population | Op::LeadingZeros => Some(Place::a(x.i())),
            Op::SetVl | Op::SetVm => None,
            _ => Some(s_i),
        }
    }
}
