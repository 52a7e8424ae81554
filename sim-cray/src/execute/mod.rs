//! What instructions do. What they cost is in `timing`.
//!
//! Each instruction takes full effect as it issues. So a vector load never overtakes an earlier
//! store, as it can on the real machine when a program leaves out `CMR`: see `machine::hazard`.

mod addresses;
pub mod float;
mod recursion;
mod shared;
pub(crate) mod transfer;
pub(crate) mod vector;

use crate::cluster::{CLUSTERS, Cluster};
use crate::isa::Op;
use crate::scalars::Place;
use crate::{Cpu, FaultKind, Instruction, Memory, ParcelAddress, WordAddress};
pub(crate) use addresses::Addresses;
use float::{Outcome, Product};
pub(crate) use recursion::Recursion;

/// What the CPUs' instructions act on besides their own registers.
#[derive(Debug)]
pub(crate) struct Common {
    pub memory: Memory,
    pub clusters: [Cluster; CLUSTERS],
    /// The addresses of the latest vector or block transfer.
    pub stream: Box<Addresses>,
    pub recursion: Option<Recursion>,
}

/// What timing and scheduling need to know of an instruction that has been executed.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Effect {
    /// It changed registers only.
    Scalar,
    /// The same in more parcels: a constant, or a branch not taken. Telling the two apart here lets
    /// the host predict the next P along with the operation.
    LongScalar,
    Jump(ParcelAddress),
    Load(WordAddress),
    Store(WordAddress),
    Vector,
    /// It moved the words at [`Common::stream`].
    Transfer,
    Shared,
    /// A test-and-set found its semaphore set.
    Blocked,
    Exit,
    Fault(FaultKind),
}

/// Executes an instruction at clock period `now`. The caller moves P.
#[inline(always)]
#[expect(clippy::too_many_lines, reason = "one line to an opcode")]
pub(crate) fn execute(
    cpu: &mut Cpu,
    common: &mut Common,
    op: Op,
    x: Instruction,
    now: u64,
) -> Effect {
    let (i, j, k, jk) = (x.i(), x.j(), x.k(), x.jk());
    match op {
        Op::Undefined => return Effect::Fault(FaultKind::UndefinedInstruction),
        Op::ErrorExit => return Effect::Fault(FaultKind::ErrorExit),
        Op::Exit => return Effect::Exit,
        Op::Pass => {}
        Op::SetVl => cpu.set_vl(cpu.ak(k) as usize),
        Op::EnableFloatInterrupt | Op::DisableFloatInterrupt => {
            cpu.modes.float_interrupt = op == Op::EnableFloatInterrupt;
            cpu.modes.float_error_seen = false;
        }
        Op::EnableRangeInterrupt => cpu.modes.range_interrupt = true,
        Op::DisableRangeInterrupt => cpu.modes.range_interrupt = false,
        Op::DisableBidirectional => cpu.modes.bidirectional = false,
        Op::EnableBidirectional => cpu.modes.bidirectional = true,
        Op::SetVm => cpu.set_vm(cpu.sj(j)),

        Op::JumpToB => return Effect::Jump(ParcelAddress::new(cpu.b(jk))),
        Op::Jump => return branch(x, true),
        Op::ReturnJump => {
            cpu.set_b(0, cpu.p.offset(2).get());
            return branch(x, true);
        }
        Op::JumpAZero => return branch(x, cpu.a(0) == 0),
        Op::JumpANonzero => return branch(x, cpu.a(0) != 0),
        Op::JumpAPlus => return branch(x, cpu.signed(cpu.a(0)) >= 0),
        Op::JumpAMinus => return branch(x, cpu.signed(cpu.a(0)) < 0),
        Op::JumpSZero => return branch(x, cpu.s(0) == 0),
        Op::JumpSNonzero => return branch(x, cpu.s(0) != 0),
        Op::JumpSPlus => return branch(x, cpu.s(0) as i64 >= 0),
        Op::JumpSMinus => return branch(x, (cpu.s(0) as i64) < 0),

        Op::AWide => return constant(cpu, Place::a(x.h()), x.ijkm().into()),
        Op::AConstant => return constant(cpu, Place::a(i), x.constant().into()),
        Op::AComplement => {
            let complement = cpu.address(!x.constant());
            return constant(cpu, Place::a(i), complement.get().into());
        }
        Op::AShort => cpu.set_a(i, jk as u32),
        Op::AFromS => cpu.set_a(i, cpu.sj(j) as u32),
        Op::AFromVl => cpu.set_a(i, cpu.vl as u32),
        Op::AFromB => cpu.set_a(i, cpu.b(jk)),
        Op::BFromA => cpu.set_b(jk, cpu.a(i)),
        Op::Population => cpu.set_a(i, cpu.sj(j).count_ones()),
        Op::Parity => cpu.set_a(i, cpu.sj(j).count_ones() & 1),
        Op::LeadingZeros => cpu.set_a(i, cpu.sj(j).leading_zeros()),
        Op::AAdd => cpu.set_a(i, cpu.aj(j).wrapping_add(cpu.ak(k))),
        Op::ASubtract => cpu.set_a(i, cpu.aj(j).wrapping_sub(cpu.ak(k))),
        Op::AMultiply => cpu.set_a(i, cpu.aj(j).wrapping_mul(cpu.ak(k))),
        Op::ChannelStatus => cpu.set_a(i, 0),

        Op::SConstant => return constant(cpu, Place::s(i), x.constant().into()),
        Op::SComplement => return constant(cpu, Place::s(i), !u64::from(x.constant())),
        Op::MaskRight => cpu.set_s(i, u64::MAX >> jk),
        Op::MaskLeft => cpu.set_s(i, !(u64::MAX >> jk)),
        Op::And => cpu.set_s(i, cpu.sj(j) & cpu.sk(k)),
        Op::AndNot => cpu.set_s(i, cpu.sj(j) & !cpu.sk(k)),
        Op::Xor => cpu.set_s(i, cpu.sj(j) ^ cpu.sk(k)),
        Op::Xnor => cpu.set_s(i, !(cpu.sj(j) ^ cpu.sk(k))),
        Op::Merge => cpu.set_s(i, cpu.sj(j) & cpu.sk(k) | cpu.s(i) & !cpu.sk(k)),
        Op::Or => cpu.set_s(i, cpu.sj(j) | cpu.sk(k)),
        Op::ShiftLeftToS0 => cpu.set_s(0, cpu.s(i) << jk),
        Op::ShiftRightToS0 => cpu.set_s(0, cpu.s(i).unbounded_shr(64 - jk as u32)),
        Op::ShiftLeft => cpu.set_s(i, cpu.s(i) << jk),
        Op::ShiftRight => cpu.set_s(i, cpu.s(i).unbounded_shr(64 - jk as u32)),
        Op::DoubleShiftLeft => cpu.set_s(i, double_shift_left(cpu.s(i), cpu.sj(j), cpu.ak(k))),
        Op::DoubleShiftRight => cpu.set_s(i, double_shift_right(cpu.sj(j), cpu.s(i), cpu.ak(k))),
        Op::SAdd => cpu.set_s(i, cpu.sj(j).wrapping_add(cpu.sk(k))),
        Op::SSubtract => cpu.set_s(i, cpu.sj(j).wrapping_sub(cpu.sk(k))),

        Op::FloatAdd => return float_result(cpu, i, float::add(cpu.sj(j), cpu.sk(k))),
        Op::FloatSubtract => return float_result(cpu, i, float::subtract(cpu.sj(j), cpu.sk(k))),
        Op::FloatMultiply => return multiply(cpu, x, Product::Full),
        Op::HalfMultiply => return multiply(cpu, x, Product::Half),
        Op::RoundedMultiply => return multiply(cpu, x, Product::Rounded),
        Op::Iterate => return multiply(cpu, x, Product::Iteration),
        Op::Reciprocal => return float_result(cpu, i, float::reciprocal(cpu.sj(j))),

        Op::SFromA => cpu.set_s(i, cpu.ak(k).into()),
        Op::SFromSignedA => cpu.set_s(i, cpu.signed(cpu.ak(k)) as u64),
        Op::FloatFromA => cpu.set_s(i, float::unnormalised(cpu.signed(cpu.ak(k)))),
        Op::FloatConstant => cpu.set_s(i, float::CONSTANTS[j - 3]),
        Op::ReadClock => cpu.set_s(i, now),
        Op::ReadVm => cpu.set_s(i, cpu.vm()),
        Op::ReadStatus => cpu.set_s(i, cpu.status()),
        Op::SFromT => cpu.set_s(i, cpu.t(jk)),
        Op::TFromS => cpu.set_t(jk, cpu.s(i)),
        Op::ReadElement => cpu.set_s(i, cpu.v[j][cpu.element(cpu.ak(k) as usize)]),
        Op::WriteElement => {
            let element = cpu.element(cpu.ak(k) as usize);
            cpu.v[i][element] = cpu.sj(j);
        }

        Op::LoadA => return transfer::load(cpu, common, x, |cpu, word| cpu.set_a(i, word as u32)),
        Op::StoreA => return transfer::store(cpu, common, x, cpu.a(i).into()),
        Op::LoadS => return transfer::load(cpu, common, x, |cpu, word| cpu.set_s(i, word)),
        Op::StoreS => return transfer::store(cpu, common, x, cpu.s(i)),
        Op::LoadB
        | Op::StoreB
        | Op::LoadT
        | Op::StoreT
        | Op::VLoad
        | Op::Gather
        | Op::VStore
        | Op::Scatter => {
            return transfer::stream_apart(cpu, common, op, x);
        }

        Op::TestAndSet
        | Op::ClearSemaphore
        | Op::SetSemaphore
        | Op::ReadSemaphores
        | Op::WriteSemaphores
        | Op::AFromSb
        | Op::SbFromA
        | Op::SFromSt
        | Op::StFromS => {
            return shared::execute(cpu, common, op, x);
        }

        _ => return vector::execute_apart(cpu, common, op, x),
    }
    Effect::Scalar
}

fn constant(cpu: &mut Cpu, register: Place, value: u64) -> Effect {
    cpu.scalars[register] = value;
    Effect::LongScalar
}

fn branch(instruction: Instruction, taken: bool) -> Effect {
    match taken {
        true => Effect::Jump(ParcelAddress::new(instruction.ijkm())),
        false => Effect::LongScalar,
    }
}

fn double_shift_left(high: u64, low: u64, count: u32) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)).unbounded_shl(count) >> 64) as u64
}

fn double_shift_right(high: u64, low: u64, count: u32) -> u64 {
    (u128::from(high) << 64 | u128::from(low)).unbounded_shr(count) as u64
}

fn multiply(cpu: &mut Cpu, x: Instruction, kind: Product) -> Effect {
    float_result(
        cpu,
        x.i(),
        float::multiply(cpu.sj(x.j()), cpu.sk(x.k()), kind),
    )
}

fn float_result(cpu: &mut Cpu, i: usize, outcome: Outcome) -> Effect {
    cpu.set_s(i, outcome.word);
    cpu.flops += 1;
    unless_overflow(cpu, outcome.overflowed, Effect::Scalar)
}

fn unless_overflow(cpu: &mut Cpu, overflowed: bool, effect: Effect) -> Effect {
    cpu.modes.float_error_seen |= overflowed;
    match overflowed && cpu.modes.float_interrupt {
        true => Effect::Fault(FaultKind::FloatingPoint),
        false => effect,
    }
}
