//! Code generation for the arithmetic and logical class, multiply and divide.

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::emitter::{Emitter, accumulator, emit};
use crate::fast::decode::PathPoint;
use crate::fast::interpret::micro_op;
use crate::isa::{Carry, Function, Instruction, Shift, Skip};

const CARRY: i32 = micro_op::CARRY as i32;
const ONES: i32 = CARRY - 1;

/// The state of the host's zero flag in which an instruction skips.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SkipsOn {
    Zero,
    Nonzero,
}

impl Emitter {
    /// Emits an arithmetic or logical instruction. The result is formed in `eax`, with the carry in
    /// bit 16 and garbage above.
    pub fn arithmetic(&mut self, function: Function, instruction: Instruction) -> SkipsOn {
        let (shift, skip) = (Shift::of(instruction.0), Skip::of(instruction.0));
        let base = Carry::of(instruction.0);
        let keeps_carry = matches!(base, Carry::Keep | Carry::Complement);
        let tests_carry = !matches!(skip, Skip::Never | Skip::ZeroResult | Skip::NonzeroResult);
        self.sum(function, instruction);
        if matches!(base, Carry::One | Carry::Complement) {
            emit!(self; xor eax, CARRY);
        }
        // Usually the old carry plays no part in the result or the test, and can be merged last.
        let merges_late = keeps_carry && shift == Shift::None && !tests_carry;
        if keeps_carry && !merges_late {
            emit!(self; mov ecx, carry; and ecx, CARRY; xor eax, ecx);
        }
        match shift {
            Shift::None => {}
            Shift::Left => emit!(self; bt eax, 16; adc eax, eax),
            Shift::Right => {
                emit!(self; mov ecx, eax; shr eax, 1; shl ecx, 16; movzx eax, ax; or eax, ecx);
            }
            Shift::Swap => emit!(self; rol ax, 8),
        }
        if instruction.loads() {
            emit!(self; movzx Rd(accumulator(instruction.ac())), ax);
            if merges_late {
                emit!(self; xor carry, eax);
            } else {
                emit!(self; mov carry, eax);
            }
        }
        self.test(skip)
    }

    fn sum(&mut self, function: Function, instruction: Instruction) {
        let from = accumulator(instruction.source());
        let to = accumulator(instruction.ac());
        match function {
            Function::Com => emit!(self; mov eax, Rd(from); xor eax, ONES),
            Function::Neg => emit!(self; mov eax, CARRY; sub eax, Rd(from)),
            Function::Mov => emit!(self; mov eax, Rd(from)),
            Function::Inc => emit!(self; lea eax, [BYTE Rq(from) + 1]),
            Function::Adc => emit!(self; lea eax, [Rq(to) + ONES]; sub eax, Rd(from)),
            Function::Sub => emit!(self; lea eax, [Rq(to) + CARRY]; sub eax, Rd(from)),
            Function::Add => emit!(self; mov eax, Rd(to); add eax, Rd(from)),
            Function::And => emit!(self; mov eax, Rd(to); and eax, Rd(from)),
        }
    }

    fn test(&mut self, skip: Skip) -> SkipsOn {
        match skip {
            Skip::Never => {}
            Skip::Always => emit!(self; xor eax, eax),
            Skip::ZeroCarry | Skip::NonzeroCarry => emit!(self; test eax, CARRY),
            Skip::ZeroResult | Skip::NonzeroResult => emit!(self; test ax, ax),
            Skip::EitherZero | Skip::BothNonzero => {
                emit!(self; mov ecx, eax; shl ecx, 15; sar ecx, 31; test ax, cx);
            }
        }
        match skip {
            Skip::NonzeroCarry | Skip::NonzeroResult | Skip::BothNonzero => SkipsOn::Nonzero,
            _ => SkipsOn::Zero,
        }
    }

    pub fn multiply(&mut self) {
        let [high, low, multiplicand] = [0, 1, 2].map(accumulator);
        emit!(self
            ; imul Rd(low), Rd(multiplicand)
            ; add Rd(high), Rd(low)
            ; movzx Rd(low), Rw(high)
            ; shr Rd(high), 16
        );
    }

    pub fn divide(&mut self, begins: PathPoint) {
        let [high, low, divisor] = [0, 1, 2].map(accumulator);
        let overflow = self.side_exit(begins);
        emit!(self
            ; cmp Rd(high), Rd(divisor)
            ; jae =>overflow
            ; mov edx, Rd(high)
            ; mov eax, Rd(low)
            ; div Rw(divisor)
            ; movzx Rd(high), dx
            ; movzx Rd(low), ax
            ; xor carry, carry
        );
    }
}
