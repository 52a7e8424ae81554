//! The addressing modes of micro-ops.

use crate::address::Address;
use crate::fast::cache::Operands;
use crate::isa::{CHAIN, auto_index_step};
use crate::memory::Cells;

pub(crate) trait Addressing {
    /// Whether the address was known, and so checked, at decoding.
    const IS_FIXED: bool = false;

    /// The effective address, or `None` if the reference interpreter must find it. Changes nothing.
    fn locate(operands: &Operands, cells: &Cells) -> Option<Address>;

    /// The side effect of addressing, once the instruction is sure to go ahead.
    #[inline(always)]
    fn commit(_: &Operands, _: &mut Cells) {}
}

/// Page zero, or relative to the instruction.
pub(crate) struct Fixed;

impl Addressing for Fixed {
    const IS_FIXED: bool = true;

    #[inline(always)]
    fn locate(operands: &Operands, _: &Cells) -> Option<Address> {
        Some(Address::new(operands.constant))
    }
}

/// Relative to AC2 or AC3.
pub(crate) struct Indexed;

impl Addressing for Indexed {
    #[inline(always)]
    fn locate(operands: &Operands, cells: &Cells) -> Option<Address> {
        let base = cells[operands.base];
        Some(Address::new(base.wrapping_add(operands.constant)))
    }
}

/// Through one pointer that is not an auto-index word. Mode `A` finds the pointer.
pub(crate) struct Indirect<A>(A);

impl<A: Addressing> Addressing for Indirect<A> {
    #[inline(always)]
    fn locate(operands: &Operands, cells: &Cells) -> Option<Address> {
        let location = A::locate(operands, cells)?;
        let pointer = cells[location.into()];
        let is_ordinary = A::IS_FIXED || auto_index_step(location).is_none();
        (is_ordinary && pointer & CHAIN == 0).then_some(Address::new(pointer))
    }
}

/// Through a fixed auto-index word, which moves by `STEP`.
pub(crate) struct AutoIndexed<const STEP: i16>;

impl<const STEP: i16> Addressing for AutoIndexed<STEP> {
    #[inline(always)]
    fn locate(operands: &Operands, cells: &Cells) -> Option<Address> {
        Some(Indirect::<Fixed>::locate(operands, cells)?.offset(STEP))
    }

    #[inline(always)]
    fn commit(operands: &Operands, cells: &mut Cells) {
        let pointer = &mut cells[Address::new(operands.constant).into()];
        *pointer = pointer.wrapping_add_signed(STEP);
    }
}
