//! The terminator: the instruction that ends a basic block, with its operands decoded.
//! One that is left undecoded has one parcel, and is given as that.

use crate::isa::{Class, Op};
use crate::scalars::Place;
use crate::timing::{Decoded, Entry};
use crate::{Instruction, ParcelAddress};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Terminator {
    Load {
        to: Place,
        mask: Place,
        index: Place,
        offset: i32,
    },
    Store {
        from: Place,
        index: Place,
        offset: i32,
    },
    /// A jump. With `if_any` it is taken if `tested` has any bit of `mask`, and otherwise if it has
    /// none.
    Branch {
        tested: Place,
        mask: Place,
        if_any: bool,
        target: ParcelAddress,
    },
    Return(Place),
    /// Any other instruction on the CPU's own scalar registers.
    Scalar(Op, u16),
    Vector(Op, u16),
    ReadClock(Place),
    /// An instruction on the shared registers or semaphores.
    Shared(Op, u16),
    /// A vector or block transfer.
    Transfer(Op, u16),
    /// A change to the instruction buffer for this address. No instruction issues.
    Fetch(ParcelAddress, Entry),
    /// An instruction that is left to the reference interpreter.
    Fallback,
}

impl Terminator {
    /// Decodes a terminator. For `R` this is only the jump: a micro-op writes B00.
    pub(super) fn of(Decoded { op, class, .. }: Decoded, x: Instruction) -> Self {
        let (index, offset) = (Place::aj(x.h()), x.displacement());
        let load = |to, mask| Self::Load {
            to,
            mask,
            index,
            offset,
        };
        let store = |from| Self::Store {
            from,
            index,
            offset,
        };
        let target = ParcelAddress::new(x.ijkm());
        let branch = |tested, mask, if_any| Self::Branch {
            tested,
            mask,
            if_any,
            target,
        };
        let (a0, s0, parcel) = (Place::a(0), Place::s(0), x.first());
        match op {
            Op::LoadA => load(Place::a(x.i()), Place::ADDRESS_BITS),
            Op::LoadS => load(Place::s(x.i()), Place::ONES),
            Op::StoreA => store(Place::a(x.i())),
            Op::StoreS => store(Place::s(x.i())),
            Op::ReadClock => Self::ReadClock(Place::s(x.i())),
            Op::JumpToB => Self::Return(Place::b(x.jk())),
            Op::Jump | Op::ReturnJump => branch(Place::ONE, Place::ONE, true),
            Op::JumpAZero => branch(a0, Place::ONES, false),
            Op::JumpANonzero => branch(a0, Place::ONES, true),
            Op::JumpAPlus => branch(a0, Place::ADDRESS_SIGN, false),
            Op::JumpAMinus => branch(a0, Place::ADDRESS_SIGN, true),
            Op::JumpSZero => branch(s0, Place::ONES, false),
            Op::JumpSNonzero => branch(s0, Place::ONES, true),
            Op::JumpSPlus => branch(s0, Place::SIGN, false),
            Op::JumpSMinus => branch(s0, Place::SIGN, true),
            // These two modes change the timing rules, and are part of a node's key.
            Op::EnableBidirectional | Op::DisableBidirectional => Self::Fallback,
            _ if class == Class::Exit => Self::Fallback,
            _ if class == Class::Shared => Self::Shared(op, parcel),
            _ if class.is_transfer() => Self::Transfer(op, parcel),
            _ if class.is_vector() => Self::Vector(op, parcel),
            _ => Self::Scalar(op, parcel),
        }
    }

    /// Whether the terminator happens in order with other CPUs' instructions, whatever the buffers hold.
    pub fn always_needs_turn(self) -> bool {
        matches!(
            self,
            Self::Load { .. }
                | Self::Store { .. }
                | Self::Transfer(..)
                | Self::Shared(..)
                | Self::ReadClock(_)
        )
    }

    /// Whether it can simply go on to the next instruction, with no length or delay to tell.
    pub fn can_fall_through(self) -> bool {
        !matches!(
            self,
            Self::Return(_) | Self::Vector(..) | Self::Transfer(..) | Self::Fetch(..)
        )
    }

    /// Whether the fast path issues an instruction for the terminator.
    pub fn issues(self) -> bool {
        !matches!(self, Self::Fetch(..) | Self::Fallback)
    }
}
