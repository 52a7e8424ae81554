//! Reorders the steps of a block so that fewer values wait at once for an accumulator.
//!
//! How many wait depends only on which steps are done, not on their order, so a beam search over
//! sets of steps soon finds a good one.

use crate::analysis::{Aliases, Liveness};
use crate::ir::{BlockId, IdVec};
use crate::nova::code::ACCUMULATORS;
use crate::nova::recipe::{Effect, Exit, Fate, Origin, Plan, Step, Value};

/// A set of the steps that are being ordered.
type Steps = u32;

const BEAM: usize = 6;
/// What it costs to put a value aside, in halves: a load, and perhaps a store before that.
const RELOAD: u32 = 1;
const SPILL: u32 = 2;

/// One value of a variable, a constant or a fixed word.
struct Life {
    value: Value,
    /// The steps that make it or read it.
    steps: Steps,
    is_made_here: bool,
    outlasts: bool,
}

pub fn schedule(plan: &mut Plan, liveness: &Liveness, aliases: &Aliases<'_>) {
    for id in plan.blocks.ids() {
        let block = &mut plan.blocks[id];
        let movable = block.steps.len() - usize::from(matches!(block.exit, Exit::Branch { .. }));
        let mut start = 0;
        while start < movable {
            let run = block.steps[start..movable]
                .iter()
                .take(Steps::BITS as usize);
            let end = start
                + run
                    .take_while(|step| step.effect != Effect::Anything)
                    .count();
            if end - start > 3 {
                let lives = lives(
                    &block.steps[start..],
                    end - start,
                    &plan.origins,
                    liveness,
                    id,
                );
                let order = best_order(&block.steps[start..end], &lives, aliases);
                let ordered: Vec<Step> = order
                    .iter()
                    .map(|&step| block.steps[start + step].clone())
                    .collect();
                block.steps.splice(start..end, ordered);
            }
            start = end + 1;
        }
    }
}

/// The lives in the first `count` of `steps`, which run to the end of the block.
fn lives(
    steps: &[Step],
    count: usize,
    origins: &IdVec<Value, Origin>,
    liveness: &Liveness,
    block: BlockId,
) -> Vec<Life> {
    let mut lives: Vec<Life> = Vec::new();
    for (position, step) in steps[..count].iter().enumerate() {
        for value in step.recipes[0].roles.iter().filter_map(|role| role.input) {
            match lives.iter_mut().rfind(|life| life.value == value) {
                Some(life) => life.steps |= 1 << position,
                None => lives.push(Life {
                    value,
                    steps: 1 << position,
                    is_made_here: false,
                    outlasts: false,
                }),
            }
        }
        let made = step
            .result
            .filter(|&value| origins[value] == Origin::Variable);
        lives.extend(made.map(|value| Life {
            value,
            steps: 1 << position,
            is_made_here: true,
            outlasts: false,
        }));
    }
    for position in 0..lives.len() {
        let Life {
            value,
            is_made_here,
            ..
        } = lives[position];
        let is_last = lives[position + 1..]
            .iter()
            .all(|later| later.value != value);
        let is_read_next = steps[count..]
            .iter()
            .take(2)
            .any(|step| step.inputs().any(|input| input == value));
        lives[position].outlasts =
            is_last && (is_read_next || is_made_here && liveness.is_live_out(block, value));
    }
    lives
}

fn must_precede(first: &Step, second: &Step, aliases: &Aliases<'_>) -> bool {
    let disturbs = |writer: &Step, other: &Step| {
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

/// What has to be put aside for step `next` to have its accumulators.
fn crowding(lives: &[Life], done: Steps, next: usize, step: &Step) -> u32 {
    let roles = &step.recipes[0].roles;
    let after = done | 1 << next;
    let (mut cheap, mut dear, mut kept, mut ending) = (0, 0, 0, 0);
    for life in lives.iter().filter(|life| life.steps & after != 0) {
        let goes_on = life.outlasts || life.steps & !after != 0;
        let is_result = life.is_made_here && life.steps.trailing_zeros() as usize == next;
        match (life.steps >> next & 1 == 1, goes_on) {
            _ if is_result => {}
            (true, true) => kept += 1,
            (true, false) => ending += 1,
            (false, true) if life.is_made_here => dear += 1,
            (false, true) => cheap += 1,
            (false, false) => {}
        }
    }
    let written = roles.iter().filter(|role| role.fate != Fate::Kept).count();
    let excess: usize = (cheap + dear + kept + written.max(ending)).saturating_sub(ACCUMULATORS);
    excess.min(cheap) as u32 * RELOAD + excess.saturating_sub(cheap) as u32 * SPILL
}

/// Keeps the order of the source unless another is better.
fn best_order(steps: &[Step], lives: &[Life], aliases: &Aliases<'_>) -> Vec<usize> {
    let as_written: Vec<usize> = (0..steps.len()).collect();
    let cost_as_written: u32 = as_written
        .iter()
        .map(|&next| crowding(lives, (1 << next) - 1, next, &steps[next]))
        .sum();
    if cost_as_written == 0 {
        return as_written;
    }
    let earlier = |second: usize| {
        (0..second).filter(move |&first| must_precede(&steps[first], &steps[second], aliases))
    };
    let needs: Vec<Steps> = as_written
        .iter()
        .map(|&step| earlier(step).map(|first| 1 << first).sum())
        .collect();

    let mut beam: Vec<(u32, Steps, Vec<usize>)> = vec![(0, 0, Vec::new())];
    for _ in steps {
        let mut longer = Vec::new();
        for (cost, done, order) in &beam {
            for next in
                (0..steps.len()).filter(|&next| done >> next & 1 == 0 && needs[next] & !done == 0)
            {
                let cost = cost + crowding(lives, *done, next, &steps[next]);
                longer.push((cost, done | 1 << next, [order, &[next][..]].concat()));
            }
        }
        longer.sort_by_key(|&(cost, done, _)| (done, cost));
        longer.dedup_by_key(|state| state.1);
        let waiting = |done: Steps| {
            lives
                .iter()
                .filter(|life| life.steps & done != 0 && (life.outlasts || life.steps & !done != 0))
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
