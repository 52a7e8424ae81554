//! The fast path: the reference interpreter's results, with each instruction decoded once.
//!
//! [`decode`] turns the path from an address into a superinstruction: up to four micro-ops, with
//! their operands resolved and their times summed. A jump to a fixed address needs no micro-op, and
//! some pairs of instructions fuse into one. [`cache`] keeps the superinstructions true to memory,
//! [`interpret`] runs them as threaded code, and [`jit`] compiles the same code once it is hot.
//!
//! Rare cases fall back to the reference interpreter before they have any effect: input-output, a
//! second indirect level, divide overflow, a store into decoded code, and a block that does not
//! fit in the time left. So the fast path knows nothing of devices or interrupts.

mod cache;
mod decode;
mod interpret;
mod jit;

pub(crate) use cache::Cache;
use interpret::fuel::Cost;

use crate::Tier;
use crate::cpu::Registers;
use crate::memory::Memory;
use crate::time::Time;
use crate::timing::Timing;

/// Executes some of the instructions that would begin within `span`; perhaps none. The one after
/// them is left to the reference interpreter.
#[inline]
pub(crate) fn run_fast(
    registers: &mut Registers,
    memory: &mut Memory,
    timing: &Timing,
    span: Time,
) -> Cost {
    let Memory { cells, cache } = memory;
    let compiled = cache.jit.run(registers, cells, &cache.roles, span);
    let root = registers.pc;
    cache.counters.jit += compiled.instructions;
    if cache.jit.is_for_reference(root, cells) {
        return compiled;
    }
    let interpreted = interpret::run(registers, cells, cache, timing, span - compiled.time);
    cache.counters.cached += interpreted.instructions;
    let ops = cache.len();
    if cache.tier() == Tier::Jit
        && (cache.jit).note_interpreted(root, interpreted.instructions, ops)
    {
        cache.counters.compilations += u64::from(cache.jit.compile(cells, &cache.roles, timing));
    }
    Cost {
        time: compiled.time + interpreted.time,
        instructions: compiled.instructions + interpreted.instructions,
    }
}
