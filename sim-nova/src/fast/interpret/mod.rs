//! The cached interpreter, as threaded code. Each sequence of micro-ops has its own handler, which
//! ends with a tail call to the next.

pub(super) mod addressing;
pub(super) mod fuel;
pub(super) mod micro_op;

use std::hint::cold_path;

use super::cache::{Cache, Exit, Slot, Superinstruction};
use crate::address::Address;
use crate::cpu::Registers;
use crate::memory::{Cell, Cells};
use crate::time::Time;
use crate::timing::Timing;
use addressing::Indexed;
use fuel::{Cost, Fuel};
use micro_op::{Alc, And, CARRY, Flow, Load, MicroOp, Move, State, Store, Sum};

/// Executes a superinstruction and its successors, until one falls back. Returns the fuel left,
/// with the program counter and carry in their cells. Meanwhile the arguments stay in host
/// registers.
pub(crate) type Handler = fn(&Superinstruction, &mut Cells, &Cache, Fuel, u32) -> Fuel;

/// Interprets from the program counter, decoding as needed, until a fallback or the end of `span`.
#[inline]
pub(super) fn run(
    registers: &mut Registers,
    cells: &mut Cells,
    cache: &mut Cache,
    timing: &Timing,
    span: Time,
) -> Cost {
    *cells.accumulators() = registers.ac;
    let full = Fuel::for_span(span, cache.jit.excursion());
    let mut fuel = full;
    loop {
        let slot = cache.decode(registers.pc, cells, timing);
        let carry = CARRY * u32::from(registers.carry);
        fuel = enter(slot, registers.pc, cells, cache, fuel, carry);
        registers.pc = Address::new(cells[Cell::PC]);
        registers.carry = cells[Cell::CARRY] != 0;
        if cache.is_decoded(registers.pc) {
            break;
        }
    }
    registers.ac = *cells.accumulators();
    full.consumed(fuel)
}

/// Dispatches to `address`, whose superinstruction, if it has one, is in `slot`.
#[inline(always)]
fn enter(
    slot: Slot,
    address: Address,
    cells: &mut Cells,
    cache: &Cache,
    fuel: Fuel,
    carry: u32,
) -> Fuel {
    match cache.op(slot) {
        Some(op) => (op.handler)(op, cells, cache, fuel, carry),
        None => leave(address, cells, fuel, carry),
    }
}

pub(crate) fn fall_back(
    op: &Superinstruction,
    cells: &mut Cells,
    _: &Cache,
    fuel: Fuel,
    carry: u32,
) -> Fuel {
    leave(op.address, cells, fuel, carry)
}

#[cold]
#[inline(never)]
fn leave(address: Address, cells: &mut Cells, fuel: Fuel, carry: u32) -> Fuel {
    cells[Cell::PC] = address.value();
    cells[Cell::CARRY] = u16::from(carry & CARRY != 0);
    fuel
}

fn handle<L: MicroOps, Last: MicroOp>(
    op: &Superinstruction,
    cells: &mut Cells,
    cache: &Cache,
    fuel: Fuel,
    carry: u32,
) -> Fuel {
    if !fuel.covers(op.max_cost) {
        return leave(op.address, cells, fuel, carry);
    }
    let mut state = State {
        cells,
        cache,
        carry,
    };
    let outcome = <(L, Last)>::perform(op, &mut state);
    let State { cells, carry, .. } = state;
    let mut take = |exit: &Exit| {
        enter(
            exit.slot,
            exit.address,
            cells,
            cache,
            fuel - exit.cost,
            carry,
        )
    };
    match outcome {
        Ok(Flow::Next | Flow::Test(false)) => take(&op.exits[0]),
        Ok(Flow::Test(true)) => {
            // This arm is not rare. The hint stops it becoming a conditional move, so that the host
            // can predict it.
            cold_path();
            take(&op.exits[1])
        }
        Ok(Flow::Jump(target)) => {
            let fuel = fuel - op.exits[0].cost;
            enter(cache.slot(target), target, cells, cache, fuel, carry)
        }
        Err(n) => leave(op.starts[n], cells, fuel - op.costs_before[n], carry),
    }
}

/// A type-level list of micro-ops, written `(((), First), Second)`.
pub(crate) trait MicroOps {
    const LENGTH: usize;

    /// Returns the last micro-op's flow, or the index of one that fell back.
    fn perform(op: &Superinstruction, state: &mut State<'_>) -> Result<Flow, usize>;
}

impl MicroOps for () {
    const LENGTH: usize = 0;

    #[inline(always)]
    fn perform(_: &Superinstruction, _: &mut State<'_>) -> Result<Flow, usize> {
        Ok(Flow::Next)
    }
}

impl<L: MicroOps, A: MicroOp> MicroOps for (L, A) {
    const LENGTH: usize = L::LENGTH + 1;

    #[inline(always)]
    fn perform(op: &Superinstruction, state: &mut State<'_>) -> Result<Flow, usize> {
        L::perform(op, state)?;
        A::perform(&op.operands[L::LENGTH], state).ok_or(L::LENGTH)
    }
}

/// The micro-ops that may come before the last in a superinstruction. Each multiplies the number of
/// handlers to compile, so only the commonest are here.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prefix {
    Move,
    Sum,
    And,
    LoadIndexed,
    StoreIndexed,
}

/// A type-level number: how many prefixes a final micro-op has handlers for.
pub(crate) trait PrefixDepth {
    /// The handler for `L`, then `prefixes`, then `Last`, if there is one.
    fn handler<L: MicroOps, Last: MicroOp>(prefixes: &[Prefix]) -> Option<Handler>;
}

pub(crate) struct NoPrefix;
pub(crate) struct OneMore<R>(R);
/// A common micro-op takes up to three prefixes, and a rare one takes one.
pub(crate) type Common = OneMore<OneMore<OneMore<NoPrefix>>>;
pub(crate) type Rare = OneMore<NoPrefix>;

impl PrefixDepth for NoPrefix {
    fn handler<L: MicroOps, Last: MicroOp>(prefixes: &[Prefix]) -> Option<Handler> {
        prefixes.is_empty().then_some(handle::<L, Last>)
    }
}

impl<R: PrefixDepth> PrefixDepth for OneMore<R> {
    fn handler<L: MicroOps, Last: MicroOp>(prefixes: &[Prefix]) -> Option<Handler> {
        match prefixes {
            [] => Some(handle::<L, Last>),
            [Prefix::Move, rest @ ..] => R::handler::<(L, Move), Last>(rest),
            [Prefix::Sum, rest @ ..] => R::handler::<(L, Alc<Sum, true, false>), Last>(rest),
            [Prefix::And, rest @ ..] => R::handler::<(L, Alc<And, true, false>), Last>(rest),
            [Prefix::LoadIndexed, rest @ ..] => R::handler::<(L, Load<Indexed>), Last>(rest),
            [Prefix::StoreIndexed, rest @ ..] => R::handler::<(L, Store<Indexed>), Last>(rest),
        }
    }
}
