//! Decoding the arithmetic and logical class.

use super::{Decoded, Successor};
use crate::execute::skips;
use crate::fast::cache::Operands;
use crate::fast::interpret::micro_op::{Alc, And, CARRY, Compare, Left, Output, Right, Sum, Swap};
use crate::fast::interpret::{Common, Prefix, Rare};
use crate::isa::{Carry, Function, Instruction, Shift, Skip};
use crate::memory::Cell;
use crate::time::Time;
use crate::timing::Timing;

pub(crate) fn decode(function: Function, instruction: Instruction, timing: &Timing) -> Decoded {
    let mut operands = operands(function, instruction);
    let time = match operands.base {
        Cell::ZERO => timing.alc_unary,
        _ => timing.alc_binary,
    };
    let skip = Skip::of(instruction.0);
    if skip == Skip::Never {
        return untested(function, instruction, operands, time);
    }
    let (mut decoded, on) = if let Some((bits, on)) = comparison(function, instruction) {
        operands.mask = bits;
        (Decoded::of::<Compare, Common>(time), on)
    } else {
        for (outcome, (result, carry)) in (0..).zip([(1, false), (1, true), (0, false), (0, true)])
        {
            operands.mask |= u32::from(skips(skip, result, carry)) << outcome;
        }
        (general(function, instruction, time), true)
    };
    let time = timing.alc_skip;
    (decoded.operands, decoded.successor) = (operands, Successor::Skip { time, on });
    decoded
}

fn operands(function: Function, instruction: Instruction) -> Operands {
    let (from, to) = (Cell::ac(instruction.source()), Cell::ac(instruction.ac()));
    let (base, constant, increment) = match function {
        Function::Com => (Cell::ZERO, u16::MAX, 0),
        Function::Neg => (Cell::ZERO, u16::MAX, 1),
        Function::Mov => (Cell::ZERO, 0, 0),
        Function::Inc => (Cell::ZERO, 0, 1),
        Function::Adc => (to, u16::MAX, 0),
        Function::Sub => (to, u16::MAX, 1),
        Function::Add | Function::And => (to, 0, 0),
    };
    let (mask, flip) = match Carry::of(instruction.0) {
        Carry::Keep => (CARRY, 0),
        Carry::Zero => (0, 0),
        Carry::One => (0, CARRY),
        Carry::Complement => (CARRY, CARRY),
    };
    Operands {
        from,
        to,
        base,
        constant,
        addend: flip + increment,
        mask,
    }
}

fn untested(
    function: Function,
    instruction: Instruction,
    operands: Operands,
    time: Time,
) -> Decoded {
    if !instruction.loads() {
        return Decoded::nop(time);
    }
    match (function, Carry::of(instruction.0), Shift::of(instruction.0)) {
        (Function::Mov, Carry::Keep, Shift::None) => {
            Decoded::moving(operands.from, operands.to, time)
        }
        (Function::Mov, Carry::Zero, Shift::Left) => {
            let base = operands.from;
            Decoded::summing(Operands { base, ..operands }, time)
        }
        (Function::And, _, Shift::None) => Decoded {
            prefix: Some(Prefix::And),
            operands,
            ..Decoded::of::<Alc<And, true, false>, Common>(time)
        },
        (_, _, Shift::None) => Decoded::summing(operands, time),
        _ => Decoded {
            operands,
            ..general(function, instruction, time)
        },
    }
}

/// Recognises an instruction that only tests bits of a sum. Returns those bits, and whether it
/// skips when they are zero.
fn comparison(function: Function, instruction: Instruction) -> Option<(u32, bool)> {
    if instruction.loads() || function == Function::And {
        return None;
    }
    let sets_carry = matches!(Carry::of(instruction.0), Carry::Zero | Carry::One);
    let skip = Skip::of(instruction.0);
    let bits = match (skip, Shift::of(instruction.0)) {
        (Skip::ZeroResult | Skip::NonzeroResult, Shift::None) => u16::MAX.into(),
        (Skip::ZeroCarry | Skip::NonzeroCarry, Shift::None) if sets_carry => CARRY,
        (Skip::ZeroCarry | Skip::NonzeroCarry, Shift::Left) => CARRY >> 1,
        (Skip::ZeroCarry | Skip::NonzeroCarry, Shift::Right) => 1,
        _ => return None,
    };
    Some((bits, matches!(skip, Skip::ZeroResult | Skip::ZeroCarry)))
}

fn general(function: Function, instruction: Instruction, time: Time) -> Decoded {
    match function {
        Function::And => shifted::<And>(instruction, time),
        _ => shifted::<Sum>(instruction, time),
    }
}

fn shifted<O: Output>(instruction: Instruction, time: Time) -> Decoded {
    match Shift::of(instruction.0) {
        Shift::None => kept_or_tested::<O>(instruction, time),
        Shift::Left => kept_or_tested::<Left<O>>(instruction, time),
        Shift::Right => kept_or_tested::<Right<O>>(instruction, time),
        Shift::Swap => kept_or_tested::<Swap<O>>(instruction, time),
    }
}

fn kept_or_tested<O: Output>(instruction: Instruction, time: Time) -> Decoded {
    if Skip::of(instruction.0) == Skip::Never {
        Decoded::of::<Alc<O, true, false>, Rare>(time)
    } else if instruction.loads() {
        Decoded::of::<Alc<O, true, true>, Rare>(time)
    } else {
        Decoded::of::<Alc<O, false, true>, Rare>(time)
    }
}
