//! List scheduling of whole traces.
//!
//! It runs twice. Before allocation it moves loads and other slow work early, across branches
//! too, as far as there are registers. Afterwards it tucks the allocator's moves and the
//! constants into clocks that would have been idle.

mod graph;
mod pressure;
mod scoreboard;
mod tactic;
mod timing;

pub use tactic::Tactic;
pub use timing::Timing;

use self::graph::Graph;
use self::pressure::Pressure;
use self::scoreboard::Scoreboard;
use self::timing::Cost;
use super::mir::{Inst, Routine, Trace, TraceId};
use crate::ir::IdVec;

/// The most instructions that are scheduled together, which bounds the quadratic work.
const LONGEST_WINDOW: usize = 160;

/// A parcel takes a clock to issue, and its share of filling a buffer.
const CLOCKS_PER_PARCEL: f64 = 1.1;

/// Returns the clocks that each trace is forecast to take in one call. A trace that is newer than
/// the `tactics` gets the cautious one.
pub fn schedule(
    routine: &mut Routine,
    timing: &Timing,
    tactics: &IdVec<TraceId, Tactic>,
) -> IdVec<TraceId, f64> {
    let mut tactics = tactics.values().copied();
    let liveness = routine.liveness();
    let mut scoreboard = Scoreboard::new(timing.holds);
    for trace in routine.traces.ids() {
        scoreboard.settle();
        let tactic = tactics.next().unwrap_or(Tactic::CAUTIOUS);
        let code = std::mem::take(&mut routine.traces[trace].code);
        let windows = code
            .split_inclusive(Inst::is_barrier)
            .flat_map(|window| window.chunks(LONGEST_WINDOW));
        for window in windows {
            let costs: Vec<_> = window.iter().map(|inst| timing.cost(inst)).collect();
            let graph = Graph::new(window, &costs, &liveness, timing.holds);
            let order = list(
                window,
                graph,
                Pressure::new(window, routine, tactic.limits),
                tactic,
                &mut scoreboard,
            );
            routine.traces[trace]
                .code
                .extend(order.into_iter().map(|place| window[place].clone()));
        }
    }
    routine
        .traces
        .map(|trace| forecast(trace, timing, &mut scoreboard))
}

fn forecast(trace: &Trace, timing: &Timing, scoreboard: &mut Scoreboard) -> f64 {
    scoreboard.settle();
    let clocks = trace.weighted().map(|(inst, weight)| {
        let cost = timing.cost(inst);
        let before = scoreboard.now();
        let issued = scoreboard.issue(inst, cost);
        weight * (f64::from(issued - before) + CLOCKS_PER_PARCEL * f64::from(cost.parcels))
    });
    clocks.sum()
}

/// A ready instruction: all that it depends on has been scheduled.
struct Candidate<'a> {
    place: usize,
    work: (&'a Inst, Cost),
    start: u32,
    height: f64,
}

fn list(
    code: &[Inst],
    Graph(mut nodes): Graph,
    mut pressure: Pressure,
    tactic: Tactic,
    scoreboard: &mut Scoreboard,
) -> Vec<usize> {
    let mut ready: Vec<_> = (0..code.len())
        .filter(|&place| nodes[place].waiting_for == 0)
        .collect();
    let mut order = Vec::new();
    while let Some(&oldest) = ready.iter().min() {
        let tallest = ready
            .iter()
            .map(|&place| nodes[place].height)
            .fold(0.0, f64::max);
        let candidate = |&place: &usize| {
            let (inst, node) = (&code[place], &nodes[place]);
            let is_due =
                inst.is_vector() || node.height + tactic.slack * node.probability >= tallest;
            let delay = match () {
                () if place == oldest || !pressure.rises(place) => 0,
                () if is_due && pressure.allows(place) => 0,
                () if inst.is_vector() => return None,
                () => tactic.spill?,
            };
            Some(Candidate {
                place,
                work: (inst, node.cost),
                start: scoreboard.start(inst, node.cost) + delay,
                height: node.height,
            })
        };
        let next = choose(ready.iter().filter_map(candidate).collect(), scoreboard);
        scoreboard.issue(&code[next], nodes[next].cost);
        pressure.issue(next);
        order.push(next);
        ready.retain(|&place| place != next);
        for (later, _) in std::mem::take(&mut nodes[next].successors) {
            nodes[later].waiting_for -= 1;
            if nodes[later].waiting_for == 0 {
                ready.push(later);
            }
        }
    }
    order
}

/// Chooses the instruction that can start soonest, and of those the one with the longest critical
/// path. A vector instruction keeps its unit or port for long, so it gives way to anything more
/// urgent.
fn choose(mut candidates: Vec<Candidate>, scoreboard: &Scoreboard) -> usize {
    candidates.sort_by(|one, other| {
        let taller = other.height.total_cmp(&one.height);
        one.start
            .cmp(&other.start)
            .then(taller)
            .then(one.place.cmp(&other.place))
    });
    let holds_up = |first: &Candidate, other: &Candidate| {
        let delayed = scoreboard.start_after(first.work, other.work);
        delayed > other.start + 1
            && f64::from(delayed) + other.height
                > f64::from(scoreboard.start_after(other.work, first.work)) + first.height
    };
    let is_fair = |first: &&Candidate| {
        let mut others = candidates.iter().filter(|other| other.place != first.place);
        !first.work.0.is_vector() || !others.any(|other| holds_up(first, other))
    };
    candidates
        .iter()
        .find(is_fair)
        .unwrap_or(&candidates[0])
        .place
}
