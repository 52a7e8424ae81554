//! Scheduling for register pressure: reorders a block's operations so that fewer values are live at
//! once.
//!
//! The pressure depends only on which operations are done, not on their order, so a beam search
//! over sets of operations soon finds a good order.

use crate::analysis::{Aliases, Liveness};
use crate::ir::{BlockId, IdVec};
use crate::nova::code::ACCUMULATORS;
use crate::nova::pattern::{Effect, Exit, OperandKind, Operation, Origin, Selection, Value};

/// A set of the operations that are being ordered.
type OperationSet = u32;

const BEAM: usize = 6;
/// The cost of evicting a value: a reload, and for a dirty value a store before that.
const RELOAD: u32 = 1;
const SPILL: u32 = 2;

/// The live range of one value of a variable, a constant or a fixed word.
struct LiveRange {
    value: Value,
    /// The operations that make it or read it.
    operations: OperationSet,
    is_made_here: bool,
    is_live_after: bool,
}

pub fn schedule(selection: &mut Selection, liveness: &Liveness, aliases: &Aliases<'_>) {
    for id in selection.blocks.ids() {
        let block = &mut selection.blocks[id];
        let movable =
            block.operations.len() - usize::from(matches!(block.exit, Exit::Branch { .. }));
        let mut start = 0;
        while start < movable {
            let run = block.operations[start..movable]
                .iter()
                .take(OperationSet::BITS as usize);
            let end = start
                + run
                    .take_while(|operation| operation.effect != Effect::Anything)
                    .count();
            if end - start > 3 {
                let live_ranges = live_ranges(
                    &block.operations[start..],
                    end - start,
                    &selection.origins,
                    liveness,
                    id,
                );
                let order = best_order(&block.operations[start..end], &live_ranges, aliases);
                let ordered: Vec<Operation> = order
                    .iter()
                    .map(|&operation| block.operations[start + operation].clone())
                    .collect();
                block.operations.splice(start..end, ordered);
            }
            start = end + 1;
        }
    }
}

/// The live ranges in the first `count` of `operations`, which run to the end of the block.
fn live_ranges(
    operations: &[Operation],
    count: usize,
    origins: &IdVec<Value, Origin>,
    liveness: &Liveness,
    block: BlockId,
) -> Vec<LiveRange> {
    let mut live_ranges: Vec<LiveRange> = Vec::new();
    for (position, operation) in operations[..count].iter().enumerate() {
        for value in operation.patterns[0]
            .constraints
            .iter()
            .filter_map(|constraint| constraint.input)
        {
            match live_ranges.iter_mut().rfind(|range| range.value == value) {
                Some(range) => range.operations |= 1 << position,
                None => live_ranges.push(LiveRange {
                    value,
                    operations: 1 << position,
                    is_made_here: false,
                    is_live_after: false,
                }),
            }
        }
        let made = operation
            .result
            .filter(|&value| origins[value] == Origin::Variable);
        live_ranges.extend(made.map(|value| LiveRange {
            value,
            operations: 1 << position,
            is_made_here: true,
            is_live_after: false,
        }));
    }
    for position in 0..live_ranges.len() {
        let LiveRange {
            value,
            is_made_here,
            ..
        } = live_ranges[position];
        let is_last = live_ranges[position + 1..]
            .iter()
            .all(|later| later.value != value);
        let is_read_next = operations[count..]
            .iter()
            .take(2)
            .any(|operation| operation.inputs().any(|input| input == value));
        live_ranges[position].is_live_after =
            is_last && (is_read_next || is_made_here && liveness.is_live_out(block, value));
    }
    live_ranges
}

fn must_precede(first: &Operation, second: &Operation, aliases: &Aliases<'_>) -> bool {
    let disturbs = |writer: &Operation, other: &Operation| {
        let written = || writer.result.iter().chain(&writer.changes);
        let mut named = other
            .inputs()
            .chain(other.result)
            .chain(other.changes.iter().copied());
        named.any(|value| written().any(|&written| written == value))
    };
    let clash = match (first.effect, second.effect) {
        (Effect::Writes(one), Effect::Reads(other) | Effect::Writes(other))
        | (Effect::Reads(other), Effect::Writes(one)) => aliases.may_overlap(one, other),
        _ => false,
    };
    clash || disturbs(first, second) || disturbs(second, first)
}

/// The cost of the evictions that operation `next` needs to get its accumulators.
fn spill_cost(
    live_ranges: &[LiveRange],
    done: OperationSet,
    next: usize,
    operation: &Operation,
) -> u32 {
    let constraints = &operation.patterns[0].constraints;
    let after = done | 1 << next;
    let (mut cheap, mut dear, mut kept, mut ending) = (0, 0, 0, 0);
    for range in live_ranges
        .iter()
        .filter(|range| range.operations & after != 0)
    {
        let goes_on = range.is_live_after || range.operations & !after != 0;
        let is_result = range.is_made_here && range.operations.trailing_zeros() as usize == next;
        match (range.operations >> next & 1 == 1, goes_on) {
            _ if is_result => {}
            (true, true) => kept += 1,
            (true, false) => ending += 1,
            (false, true) if range.is_made_here => dear += 1,
            (false, true) => cheap += 1,
            (false, false) => {}
        }
    }
    let written = constraints
        .iter()
        .filter(|constraint| constraint.kind != OperandKind::Use)
        .count();
    let excess: usize = (cheap + dear + kept + written.max(ending)).saturating_sub(ACCUMULATORS);
    excess.min(cheap) as u32 * RELOAD + excess.saturating_sub(cheap) as u32 * SPILL
}

/// The cheapest order that the search finds, or that of the source if none is better.
fn best_order(
    operations: &[Operation],
    live_ranges: &[LiveRange],
    aliases: &Aliases<'_>,
) -> Vec<usize> {
    let as_written: Vec<usize> = (0..operations.len()).collect();
    let cost_as_written: u32 = as_written
        .iter()
        .map(|&next| spill_cost(live_ranges, (1 << next) - 1, next, &operations[next]))
        .sum();
    if cost_as_written == 0 {
        return as_written;
    }
    let earlier = |second: usize| {
        (0..second)
            .filter(move |&first| must_precede(&operations[first], &operations[second], aliases))
    };
    let needs: Vec<OperationSet> = as_written
        .iter()
        .map(|&operation| earlier(operation).map(|first| 1 << first).sum())
        .collect();

    let mut beam: Vec<(u32, OperationSet, Vec<usize>)> = vec![(0, 0, Vec::new())];
    for _ in operations {
        let mut longer = Vec::new();
        for (cost, done, order) in &beam {
            for next in (0..operations.len())
                .filter(|&next| done >> next & 1 == 0 && needs[next] & !done == 0)
            {
                let cost = cost + spill_cost(live_ranges, *done, next, &operations[next]);
                longer.push((cost, done | 1 << next, [order, &[next][..]].concat()));
            }
        }
        longer.sort_by_key(|&(cost, done, _)| (done, cost));
        longer.dedup_by_key(|state| state.1);
        let waiting = |done: OperationSet| {
            live_ranges
                .iter()
                .filter(|range| {
                    range.operations & done != 0
                        && (range.is_live_after || range.operations & !done != 0)
                })
                .count()
        };
        longer.sort_by_cached_key(|&(cost, done, _)| cost + waiting(done) as u32);
        longer.truncate(BEAM);
        beam = longer;
    }
    beam.pop()
        .filter(|best| best.0 < cost_as_written)
        .map_or(as_written, |best| best.2)
}
