//! Orders a profiled routine's traces for the fewest taken jumps and fills of instruction buffers.

use super::branch_folding::{bypass_jumps, keep_in_order};
use super::emit::buffers::block_parcels;
use super::mir::{Inst, Opcode, Routine, TraceId};
use super::schedule::Timing;
use crate::backend::improve_order;
use crate::ir::IdVec;

/// The clocks that a taken branch costs beyond one that falls through, and that a jump costs.
const TAKEN: f64 = 3.0;
const JUMP: f64 = 5.0;
const JUMP_PARCELS: u32 = 2;
/// The clocks to change to another buffer, and to fill one.
const CHANGE: f64 = 2.0;
const FILL: f64 = 11.0;

/// How likely a call is to put a block of its caller out of the buffers.
const EVICTS: f64 = 0.5;

/// A trace that runs less often than this in a call goes to the end.
const COLD: f64 = 0.002;

/// What matters about a trace to its place.
struct Shape {
    /// Its length, but for a final jump.
    parcels: u32,
    /// Each way to another trace.
    exits: Vec<Exit>,
    /// How many of the last exits could fall through: a jump, and a branch just before it.
    reversible: usize,
    /// The weight at each offset where that changes.
    weights: Vec<(u32, f64)>,
}

#[derive(Clone, Copy)]
struct Exit {
    offset: u32,
    target: TraceId,
    weight: f64,
}

pub fn place(routine: &mut Routine, timing: &Timing) {
    bypass_jumps(routine);
    let shapes: IdVec<TraceId, Shape> = (routine.traces.values())
        .map(|trace| Shape::of(&Vec::from_iter(trace.weighted()), timing))
        .collect();
    let calls = (routine.traces.values().flat_map(|trace| trace.weighted()))
        .filter(|(inst, _)| matches!(inst.opcode, Opcode::Call(_)));
    let most_fills = 1.0 + EVICTS * calls.map(|(_, weight)| weight).sum::<f64>();

    let (mut order, cold): (Vec<_>, Vec<_>) =
        (routine.traces.ids()).partition(|&id| routine.traces[id].weight >= COLD);
    let exits = shapes
        .iter()
        .flat_map(|(from, shape)| shape.exits.iter().map(move |exit| (from, exit.target)));
    improve_order(&mut order, &Vec::from_iter(exits), |order| {
        clocks(&shapes, order, block_parcels(timing), most_fills)
    });
    order.extend(cold);
    keep_in_order(routine, &order);
}

impl Shape {
    fn of(code: &[(&Inst, f64)], timing: &Timing) -> Self {
        let (mut parcels, mut exits, mut weights) = (0, Vec::new(), Vec::<(u32, f64)>::new());
        for &(inst, weight) in code {
            if weights.last().is_none_or(|last| last.1 != weight) {
                weights.push((parcels, weight));
            }
            exits.extend(inst.successor().map(|target| Exit {
                offset: parcels,
                target,
                weight: weight * (1.0 - inst.fall_through_probability()),
            }));
            parcels += timing.cost(inst).parcels;
        }
        let last = code.iter().rev().take(2);
        let reversible = last
            .take_while(|(inst, _)| inst.successor().is_some())
            .count();
        Self {
            parcels: parcels - if reversible > 0 { JUMP_PARCELS } else { 0 },
            exits,
            reversible,
            weights,
        }
    }

    fn ends(&self) -> &[Exit] {
        &self.exits[self.exits.len() - self.reversible..]
    }

    fn falls_into(&self, next: Option<&TraceId>) -> bool {
        self.ends().iter().any(|exit| Some(&exit.target) == next)
    }
}

/// The clocks of one call that depend on the order, if the routine starts a block of memory. A
/// block is filled when it is entered, but stays until calls have put other code in the buffers.
fn clocks(shapes: &IdVec<TraceId, Shape>, order: &[TraceId], parcels: u32, most_fills: f64) -> f64 {
    let mut starts = shapes.map(|_| None);
    let mut end = 0;
    for (place, &id) in order.iter().enumerate() {
        starts[id] = Some(end);
        let jumps = shapes[id].reversible > 0 && !shapes[id].falls_into(order.get(place + 1));
        end += shapes[id].parcels + if jumps { JUMP_PARCELS } else { 0 };
    }
    let block = |address: u32| (address / parcels) as usize;
    let mut entries = vec![0.0; block(end) + 2];
    entries[0] = 1.0;
    let mut clocks = 0.0;
    for (place, &id) in order.iter().enumerate() {
        let (shape, start, next) = (&shapes[id], starts[id].unwrap_or(0), order.get(place + 1));
        let first_crossing = parcels - start % parcels;
        for offset in (first_crossing..shape.parcels).step_by(parcels as usize) {
            let weight = shape
                .weights
                .iter()
                .rfind(|it| it.0 <= offset)
                .map_or(0.0, |it| it.1);
            entries[block(start + offset)] += weight;
        }
        for exit in &shape.exits {
            let from = block(start + exit.offset.min(shape.parcels.saturating_sub(1)));
            if let Some(to) = starts[exit.target].map(block).filter(|&to| to != from) {
                entries[to] += exit.weight;
            }
        }
        clocks += match *shape.ends() {
            [jump] if !shape.falls_into(next) => JUMP * jump.weight,
            [one, other] if Some(&one.target) == next => TAKEN * other.weight,
            [one, other] if Some(&other.target) == next => TAKEN * one.weight,
            [one, other] => {
                TAKEN * one.weight.max(other.weight) + JUMP * one.weight.min(other.weight)
            }
            _ => 0.0,
        };
    }
    let fetch = |&entries: &f64| CHANGE * entries + FILL * entries.min(most_fills);
    clocks + entries.iter().map(fetch).sum::<f64>()
}
