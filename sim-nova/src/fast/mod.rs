//! The fast path: the same results as the plain processor, from instructions decoded only once.
//!
//! The path from an address is decoded into an [`op::Op`]: up to four actions, with their operands
//! resolved and their times summed. Jumps to fixed addresses need no action, and some pairs of
//! instructions share one. An op's handler is compiled for that very sequence of actions, and ends
//! by calling the handler of the next op. Once the ops have been busy for a while, the code that they
//! came from is [translated](translate) into the host's own.
//!
//! Whatever is rare is declined before it has any effect, and left to the plain processor:
//! input-output, a second indirect level, divide overflow, a store into decoded code, and an op
//! that does not fit in the time left. So the fast path knows nothing of devices or interrupts.

mod action;
mod addressing;
mod arithmetic;
mod cache;
mod decoded;
mod fuel;
mod handler;
mod op;
mod path;
mod reference;
mod roles;
mod translate;

pub(crate) use cache::Cache;

use crate::address::Address;
use crate::cpu::Registers;
use crate::memory::{Cell, Cells, Memory};
use crate::time::Time;
use crate::timing::Timing;
use action::CARRY;
use fuel::{Fuel, Spent};

/// Executes some of the instructions that would begin within `span`; perhaps none. The one after
/// them is for the plain processor.
#[inline]
pub(crate) fn run(
    registers: &mut Registers,
    memory: &mut Memory,
    timing: &Timing,
    span: Time,
) -> Spent {
    let Memory { cells, cache } = memory;
    let Some(translated) = cache.translator.run(registers, cells, &cache.roles, span) else {
        return Spent::default();
    };
    let root = registers.pc;
    let interpreted = interpret(registers, cells, cache, timing, span - translated.time);
    let ops = cache.len();
    if (cache.translator).note_work(root, interpreted.instructions, ops) {
        cache.translator.translate(cells, &cache.roles, timing);
    }
    Spent {
        time: translated.time + interpreted.time,
        instructions: translated.instructions + interpreted.instructions,
    }
}

#[inline]
fn interpret(
    registers: &mut Registers,
    cells: &mut Cells,
    cache: &mut Cache,
    timing: &Timing,
    span: Time,
) -> Spent {
    *cells.accumulators() = registers.ac;
    let full = Fuel::to_last(span);
    let mut fuel = full;
    loop {
        let slot = cache.decode(registers.pc, cells, timing);
        let carry = CARRY * u32::from(registers.carry);
        fuel = handler::enter(slot, registers.pc, cells, cache, fuel, carry);
        registers.pc = Address::new(cells[Cell::PC]);
        registers.carry = cells[Cell::CARRY] != 0;
        if cache.is_decoded(registers.pc) {
            break;
        }
    }
    registers.ac = *cells.accumulators();
    full.spent_leaving(fuel)
}
