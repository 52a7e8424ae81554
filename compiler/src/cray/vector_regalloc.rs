//! Allocates the V registers by graph colouring. No vector is ever spilled, except around a call.

use std::collections::BTreeMap;

use super::mir::{File, Inst, Reg, Routine};
use crate::backend::Interference;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Id;
use crate::source::Span;

pub const REGISTERS: u32 = 8;

/// How many assignments are tried before giving up. Straight-line code never needs a second.
const MOST_ATTEMPTS: u32 = 100_000;

/// A virtual V register, with the positions of its first and last mention.
struct Vector {
    reg: Reg,
    first: usize,
    last: usize,
    span: Span,
    /// The vectors that it is copied to or from, which are its hints for coalescing.
    hints: Vec<Reg>,
}

/// Under vector recursion, no result shares a register with an operand.
pub fn assign_registers(routine: &mut Routine, has_recursion: bool) -> Result<()> {
    let vectors = live_intervals(routine);
    if vectors.is_empty() {
        return Ok(());
    }
    let numbers = colour(&vectors, &interference(routine, &vectors, has_recursion)?)?;
    for trace in routine.traces.values_mut() {
        for reg in trace.code.iter_mut().flat_map(Inst::registers_mut) {
            if let Some(&number) = numbers.get(reg) {
                *reg = Reg::new(File::V, number);
            }
        }
        trace
            .code
            .retain(|inst| inst.as_move().is_none_or(|(to, from)| to != from));
    }
    Ok(())
}

fn is_vector(reg: &Reg) -> bool {
    reg.file() == File::V
}

/// The vectors in order of first appearance.
fn live_intervals(routine: &Routine) -> Vec<Vector> {
    let mut vectors = BTreeMap::new();
    let order = routine.reverse_post_order();
    for (place, inst) in order
        .iter()
        .flat_map(|&trace| &routine.traces[trace].code)
        .enumerate()
    {
        for reg in inst.registers().filter(is_vector) {
            let new = Vector {
                reg,
                first: place,
                last: place,
                span: inst.span,
                hints: Vec::new(),
            };
            let vector = vectors.entry(reg).or_insert(new);
            vector.last = place;
            vector.hints.extend(
                inst.as_move()
                    .map(|(to, from)| if to == reg { from } else { to }),
            );
        }
    }
    let mut vectors: Vec<_> = vectors.into_values().collect();
    vectors.sort_by_key(|vector| vector.first);
    vectors
}

fn interference(
    routine: &Routine,
    vectors: &[Vector],
    has_recursion: bool,
) -> Result<Interference<Reg>> {
    let bound = vectors.iter().map(|vector| vector.reg.index() + 1).max();
    let mut graph = Interference::new(bound.unwrap_or(0));
    let liveness = routine.liveness();
    let mut overflow = None;
    for trace in routine.traces.values() {
        liveness.walk_backwards(trace, |inst, live| {
            for result in inst.results.iter().copied().filter(is_vector) {
                let others = || live.iter().filter(|reg| is_vector(reg) && *reg != result);
                if others().count() >= REGISTERS as usize {
                    overflow = Some(inst.span);
                }
                let source = inst.as_move().map(|(_, from)| from);
                others()
                    .filter(|&other| Some(other) != source)
                    .for_each(|other| graph.add(result, other));
                if has_recursion && source.is_none() {
                    let operands = inst.operands.iter().copied().filter(is_vector);
                    operands.for_each(|operand| graph.add(result, operand));
                }
            }
        });
        if let Some(span) = overflow {
            return Err(too_many(span));
        }
    }
    Ok(graph)
}

/// Gives each vector in turn the register that has been idle longest, because an instruction
/// cannot issue until everything that read its result register has finished. Backs up if stuck.
fn colour(vectors: &[Vector], graph: &Interference<Reg>) -> Result<BTreeMap<Reg, u32>> {
    let mut numbers = BTreeMap::new();
    let mut untried: Vec<Vec<u32>> = Vec::new();
    let mut furthest = 0;
    for _ in 0..MOST_ATTEMPTS as usize + vectors.len() {
        let done = numbers.len();
        let Some(vector) = vectors.get(done) else {
            return Ok(numbers);
        };
        furthest = furthest.max(done);
        if untried.len() == done {
            let holds = |reg: Reg, number| numbers.get(&reg) == Some(&number);
            let mut idle_since = [0; REGISTERS as usize];
            for earlier in vectors[..done].iter().rev().take(8 * REGISTERS as usize) {
                let since = &mut idle_since[numbers[&earlier.reg] as usize];
                *since = (earlier.last + 1).max(*since);
            }
            let mut free: Vec<_> = (0..REGISTERS)
                .filter(|&number| !graph.neighbours(vector.reg).any(|reg| holds(reg, number)))
                .collect();
            free.sort_by_key(|&number| {
                (
                    !vector.hints.iter().any(|&reg| holds(reg, number)),
                    idle_since[number as usize],
                )
            });
            free.reverse();
            untried.push(free);
        }
        if let Some(number) = untried[done].pop() {
            numbers.insert(vector.reg, number);
        } else if done > 0 {
            untried.pop();
            numbers.remove(&vectors[done - 1].reg);
        }
    }
    Err(too_many(vectors[furthest].span))
}

fn too_many(span: Span) -> Diagnostic {
    Diagnostic::new(
        span,
        "more than eight vectors are live here, and the Cray has eight V registers",
    )
    .help("store one in a table, and load it again when it is needed")
}
