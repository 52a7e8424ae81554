//! Fully unrolls small loops that have a constant trip count, and hot ones that seem by the profile
//! to have one.
//!
//! The copies keep their tests, and the last leads on to the loop itself, so a wrong count does no
//! harm. Constant folding then removes the tests and the loop.

use super::budget::Budget;
use crate::analysis::{CallGraph, ControlFlow, Dominators, Frequencies, Loop, Loops};
use crate::ir::{BinaryOp, BlockId, Function, Id, Op, Operand, Program, Reg, Terminator};
use crate::target::Target;

const MOST_TRIPS: usize = 8;

/// About how many operations fold away in each trip.
const SAVED_PER_TRIP: f64 = 4.0;

pub fn run(program: &mut Program) {
    let largest = match program.target.family {
        Target::Nova => 120,
        Target::Cray => 40,
    };
    let mut budget = Budget::new(program, &CallGraph::new(program));
    for id in program.functions.ids() {
        let function = &mut program.functions[id];
        let flow = ControlFlow::new(function);
        let loops = Loops::new(&flow, &Dominators::new(&flow));
        let runs = Frequencies::in_run(function, &flow);
        let mut unrolled: Vec<BlockId> = Vec::new();
        // Last first, so that no loop's copies are a new entry to one that is still to come.
        for found in loops.iter().rev() {
            let is_innermost = found
                .blocks
                .iter()
                .all(|&id| loops.depth(id) == loops.depth(found.header));
            let size: usize = found
                .blocks
                .iter()
                .map(|&id| function.blocks[id].size())
                .sum();
            let mut entries = flow.predecessors[found.header]
                .iter()
                .filter(|&&id| !found.contains(id));
            let (Some(&entry), None) = (entries.next(), entries.next()) else {
                continue;
            };
            if is_innermost
                && budget.is_hot(id)
                && let Some(trips) = trip_count(function, found, entry)
                && trips * size <= largest
                && budget.spend(trips * size)
            {
                // One more, in case the test comes before the step.
                peel(function, found, entry, trips + 1);
                unrolled.push(found.header);
            } else if let Some(runs) = &runs
                && !unrolled.iter().any(|&inner| found.contains(inner))
                && let Some(trips) = measured_trips(function, runs, found, entry)
                && budget.buys(
                    runs.blocks[found.header] * SAVED_PER_TRIP,
                    (trips - 1) * size,
                )
            {
                peel(function, found, entry, trips);
                unrolled.push(found.header);
            }
        }
    }
}

/// How many times the loop goes round, if it starts from a constant and the profile shows a whole
/// number.
fn measured_trips(
    function: &Function,
    runs: &Frequencies,
    found: &Loop,
    entry: BlockId,
) -> Option<usize> {
    let is_counter = |reg: Reg| {
        let mut tests = found
            .blocks
            .iter()
            .map(|&id| &function.blocks[id].terminator);
        writes(function, &found.blocks, reg).next().is_some()
            && tests.any(|test| test.uses().contains(&reg))
    };
    let starts =
        |op: &Op| matches!(*op, Op::Copy { to, from: Operand::Const(_) } if is_counter(to));
    let trips = runs.blocks[found.header] / runs.edge(entry, found.header);
    let is_whole = (trips - trips.round()).abs() < 0.01;
    let is_counted = function.blocks[entry]
        .instructions
        .iter()
        .any(|inst| starts(&inst.op));
    Some(trips.round() as usize)
        .filter(|trips| is_whole && is_counted && (2..=MOST_TRIPS).contains(trips))
}

/// How many times the loop goes round, unless it is left early.
fn trip_count(function: &Function, found: &Loop, entry: BlockId) -> Option<usize> {
    found.blocks.iter().find_map(|&id| {
        let Terminator::Branch {
            condition,
            ty,
            left: Operand::Reg(counter),
            right: Operand::Const(end),
            then,
            otherwise,
            ..
        } = function.blocks[id].terminator
        else {
            return None;
        };
        let leaves = match (found.contains(then), found.contains(otherwise)) {
            (true, true) => return None,
            (true, false) => condition.negated(),
            (false, _) => condition,
        };
        let &Op::Copy {
            from: Operand::Const(start),
            ..
        } = writes(function, &[entry], counter).last()?
        else {
            return None;
        };
        let [
            &Op::Binary {
                op: BinaryOp::Add,
                left,
                right: Operand::Const(step),
                ..
            },
        ] = writes(function, &found.blocks, counter).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let after = |trips: usize| ty.wrap(start.wrapping_add(step.wrapping_mul(trips as i64)));
        (1..=MOST_TRIPS)
            .find(|&trips| left == counter.into() && leaves.holds(ty, after(trips), end))
    })
}

fn writes<'f>(
    function: &'f Function,
    blocks: &[BlockId],
    reg: Reg,
) -> impl Iterator<Item = &'f Op> {
    let instructions = blocks
        .iter()
        .flat_map(|&id| &function.blocks[id].instructions);
    instructions
        .map(|inst| &inst.op)
        .filter(move |op| op.definitions().contains(&reg))
}

/// Puts copies of a loop's body, one after another, between `entry` and the loop.
fn peel(function: &mut Function, found: &Loop, entry: BlockId, copies: usize) {
    let mut next_trip = found.header;
    for _ in 0..copies {
        let first = function.blocks.len();
        for &id in &found.blocks {
            let mut block = function.blocks[id].clone();
            for target in block.terminator.successors_mut() {
                match found.blocks.iter().position(|member| member == target) {
                    Some(0) => *target = next_trip,
                    Some(position) => *target = BlockId::from_index(first + position),
                    None => {}
                }
            }
            function.blocks.push(block);
        }
        next_trip = BlockId::from_index(first);
    }
    function.blocks[entry]
        .terminator
        .redirect(found.header, next_trip);
}
