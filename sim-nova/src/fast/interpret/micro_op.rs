//! Micro-ops. Each is a type, so that a handler can be composed from them at compile time.

use super::addressing::Addressing;
use crate::address::Address;
use crate::fast::cache::{Cache, Operands};
use crate::memory::{Cell, Cells};

/// The carry lies above the word, as it does in a sum.
pub(crate) const CARRY: u32 = 1 << 16;

/// The state that a micro-op can touch.
pub(crate) struct State<'a> {
    pub cells: &'a mut Cells,
    pub cache: &'a Cache,
    /// The carry is the [`CARRY`] bit. The other bits are left as garbage.
    pub carry: u32,
}

/// Where control goes after a micro-op.
pub(crate) enum Flow {
    /// To the superinstruction's first exit.
    Next,
    /// To its second exit if this is true, and otherwise to the first.
    Test(bool),
    Jump(Address),
}

pub(crate) trait MicroOp {
    /// Executes the micro-op. Returns `None`, having changed nothing, to fall back to the reference
    /// interpreter.
    fn perform(operands: &Operands, state: &mut State<'_>) -> Option<Flow>;
}

/// `LDA` and `STA` with a fixed address, and a bare `MOV`.
pub(crate) struct Move;

impl MicroOp for Move {
    #[inline(always)]
    fn perform(operands: &Operands, state: &mut State<'_>) -> Option<Flow> {
        state.cells[operands.to] = state.cells[operands.from];
        Some(Flow::Next)
    }
}

/// Any other `LDA`.
pub(crate) struct Load<A>(A);

impl<A: Addressing> MicroOp for Load<A> {
    #[inline(always)]
    fn perform(operands: &Operands, state: &mut State<'_>) -> Option<Flow> {
        let address = A::locate(operands, state.cells)?;
        A::commit(operands, state.cells);
        state.cells[operands.to] = state.cells[address.into()];
        Some(Flow::Next)
    }
}

/// Any other `STA`.
pub(crate) struct Store<A>(A);

impl<A: Addressing> MicroOp for Store<A> {
    #[inline(always)]
    fn perform(operands: &Operands, state: &mut State<'_>) -> Option<Flow> {
        let word = word_to_change::<A>(operands, state)?;
        state.cells[word] = state.cells[operands.from];
        Some(Flow::Next)
    }
}

/// `ISZ` and `DSZ`.
pub(crate) struct Count<A, const BY: i16>(A);

impl<A: Addressing, const BY: i16> MicroOp for Count<A, BY> {
    #[inline(always)]
    fn perform(operands: &Operands, state: &mut State<'_>) -> Option<Flow> {
        let word = word_to_change::<A>(operands, state)?;
        let count = state.cells[word].wrapping_add_signed(BY);
        state.cells[word] = count;
        Some(Flow::Test(count == 0))
    }
}

#[inline(always)]
fn word_to_change<A: Addressing>(operands: &Operands, state: &mut State<'_>) -> Option<Cell> {
    let address = A::locate(operands, state.cells)?;
    if !A::IS_FIXED && state.cache.is_code(address) {
        return None;
    }
    A::commit(operands, state.cells);
    Some(address.into())
}

/// `JSR` to a computed address, and `JMP`, which discards the return address.
pub(crate) struct Jump<A>(A);

impl<A: Addressing> MicroOp for Jump<A> {
    #[inline(always)]
    fn perform(operands: &Operands, state: &mut State<'_>) -> Option<Flow> {
        let target = A::locate(operands, state.cells)?;
        A::commit(operands, state.cells);
        state.cells[operands.to] = operands.addend as u16;
        Some(Flow::Jump(target))
    }
}

/// `MUL`.
pub(crate) struct Multiply;

impl MicroOp for Multiply {
    #[inline(always)]
    fn perform(_: &Operands, state: &mut State<'_>) -> Option<Flow> {
        let [high, low, multiplicand, _] = state.cells.accumulators();
        let product = u32::from(*low) * u32::from(*multiplicand) + u32::from(*high);
        (*high, *low) = ((product >> 16) as u16, product as u16);
        Some(Flow::Next)
    }
}

/// `DIV`, unless it overflows.
pub(crate) struct Divide;

impl MicroOp for Divide {
    #[inline(always)]
    fn perform(_: &Operands, state: &mut State<'_>) -> Option<Flow> {
        let [high, low, divisor, _] = state.cells.accumulators();
        if high >= divisor {
            return None;
        }
        let (dividend, divisor) = (
            u32::from(*high) << 16 | u32::from(*low),
            u32::from(*divisor),
        );
        (*high, *low) = ((dividend % divisor) as u16, (dividend / divisor) as u16);
        state.carry = 0;
        Some(Flow::Next)
    }
}

/// An arithmetic or logical instruction's result and carry.
pub(crate) trait Output {
    fn of(operands: &Operands, state: &State<'_>) -> (u16, u32);
}

#[inline(always)]
fn sum(operands: &Operands, cells: &Cells) -> u32 {
    let source = u32::from(cells[operands.from]) ^ u32::from(operands.constant);
    source + u32::from(cells[operands.base]) + operands.addend
}

/// Every function but `AND`: the source, perhaps complemented, plus the destination or zero, plus
/// one or zero.
pub(crate) struct Sum;

impl Output for Sum {
    #[inline(always)]
    fn of(operands: &Operands, state: &State<'_>) -> (u16, u32) {
        let sum = sum(operands, state.cells);
        (sum as u16, state.carry & operands.mask ^ sum)
    }
}

/// `AND`.
pub(crate) struct And;

impl Output for And {
    #[inline(always)]
    fn of(operands: &Operands, state: &State<'_>) -> (u16, u32) {
        let result = state.cells[operands.from] & state.cells[operands.base];
        (result, state.carry & operands.mask ^ operands.addend)
    }
}

/// The `L` shift.
pub(crate) struct Left<O>(O);

impl<O: Output> Output for Left<O> {
    #[inline(always)]
    fn of(operands: &Operands, state: &State<'_>) -> (u16, u32) {
        let (result, carry) = O::of(operands, state);
        let low = u16::from(carry & CARRY != 0);
        (result << 1 | low, u32::from(result) << 1)
    }
}

/// The `R` shift.
pub(crate) struct Right<O>(O);

impl<O: Output> Output for Right<O> {
    #[inline(always)]
    fn of(operands: &Operands, state: &State<'_>) -> (u16, u32) {
        let (result, carry) = O::of(operands, state);
        let high = ((carry & CARRY) >> 1) as u16;
        (high | result >> 1, u32::from(result) << 16)
    }
}

/// The `S` shift.
pub(crate) struct Swap<O>(O);

impl<O: Output> Output for Swap<O> {
    #[inline(always)]
    fn of(operands: &Operands, state: &State<'_>) -> (u16, u32) {
        let (result, carry) = O::of(operands, state);
        (result.swap_bytes(), carry)
    }
}

/// An arithmetic or logical instruction.
pub(crate) struct Alc<O, const LOADS: bool, const TESTS: bool>(O);

impl<O: Output, const LOADS: bool, const TESTS: bool> MicroOp for Alc<O, LOADS, TESTS> {
    #[inline(always)]
    fn perform(operands: &Operands, state: &mut State<'_>) -> Option<Flow> {
        let (result, carry) = O::of(operands, state);
        if LOADS {
            (state.cells[operands.to], state.carry) = (result, carry);
        }
        if !TESTS {
            return Some(Flow::Next);
        }
        let outcome = 2 * u32::from(result == 0) + u32::from(carry & CARRY != 0);
        Some(Flow::Test(operands.mask >> outcome & 1 != 0))
    }
}

/// The usual no-load instructions, which only ask whether some bits of a sum are zero.
pub(crate) struct Compare;

impl MicroOp for Compare {
    #[inline(always)]
    fn perform(operands: &Operands, state: &mut State<'_>) -> Option<Flow> {
        Some(Flow::Test(sum(operands, state.cells) & operands.mask == 0))
    }
}
