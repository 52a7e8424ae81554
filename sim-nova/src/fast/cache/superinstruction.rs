//! Superinstructions, in the form that the handlers read.

use super::Slot;
use crate::address::Address;
use crate::fast::interpret::fuel::Fuel;
use crate::fast::interpret::{Handler, fall_back};
use crate::memory::Cell;

pub(crate) const MAX_MICRO_OPS: usize = 4;

/// A short path through the code, which one handler executes. Only its last micro-op may skip or
/// jump.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Superinstruction {
    pub handler: Handler,
    /// The cost of the more expensive exit.
    pub max_cost: Fuel,
    pub exits: [Exit; 2],
    pub operands: [Operands; MAX_MICRO_OPS],
    /// The address of the first instruction.
    pub address: Address,
    pub is_decoded: bool,
    /// Each micro-op's address, and the cost of reaching it, for when it falls back.
    pub starts: [Address; MAX_MICRO_OPS],
    pub costs_before: [Fuel; MAX_MICRO_OPS],
}

const _: () = assert!(
    size_of::<Superinstruction>() == 128,
    "two lines of the host's cache"
);

impl Superinstruction {
    /// A placeholder, which falls back at once.
    pub fn undecoded(address: Address) -> Self {
        let exit = Exit {
            cost: Fuel::NONE,
            slot: Slot::NONE,
            address,
        };
        Self {
            handler: fall_back,
            max_cost: Fuel::NONE,
            exits: [exit; 2],
            operands: [Operands::NONE; MAX_MICRO_OPS],
            address,
            is_decoded: false,
            starts: [address; MAX_MICRO_OPS],
            costs_before: [Fuel::NONE; MAX_MICRO_OPS],
        }
    }
}

/// An exit from a superinstruction, linked to its successor.
#[derive(Clone, Copy)]
pub(crate) struct Exit {
    /// The cost of the whole superinstruction, when it takes this exit.
    pub cost: Fuel,
    pub slot: Slot,
    pub address: Address,
}

/// An instruction's fields, resolved.
#[derive(Clone, Copy)]
pub(crate) struct Operands {
    pub from: Cell,
    pub to: Cell,
    /// The cell that the source or the displacement is added to.
    pub base: Cell,
    /// A displacement or address, or the bits of an arithmetic source to complement.
    pub constant: u16,
    /// A return address, or a term of a sum. In a sum, its carry bit complements the carry.
    pub addend: u32,
    /// The bits that a comparison tests. In other arithmetic the carry bit keeps the old carry, and
    /// bit `2 * zero + carry`, from the right, says whether that outcome skips.
    pub mask: u32,
}

impl Operands {
    pub const NONE: Self = Self {
        from: Cell::ZERO,
        to: Cell::DISCARD,
        base: Cell::ZERO,
        constant: 0,
        addend: 0,
        mask: 0,
    };
}
