//! Lets the trips of a strip-mined loop over vectors of floats overlap.
//!
//! Two things would make each strip wait for the last. A load would need `CMR` after a store that it
//! might overtake, so a dependence test proves that it cannot. And a V register cannot be written
//! while it is read, so the loop is unrolled twice, and alternate strips use different registers.

use std::collections::{BTreeMap, BTreeSet};

use super::mir::Callee;
use crate::analysis::{Affine, ControlFlow, Dominators, Evolution, Liveness, Loop, Loops, Unknown};
use crate::ir::{
    BlockId, Function, FunctionId, Id, IdVec, Input, Op, Program, Reg, Region, Stride, Ty, VectorOp,
};

/// A longer loop hides the wait for its registers, and twice its code may not fit the buffers.
const LONGEST_UNROLLED: usize = 80;

/// The loops of a function in which no vector load can race with a vector store.
#[derive(Default)]
pub struct StripLoops {
    pub blocks: BTreeSet<BlockId>,
    /// The blocks that lead into them, and have to end in `CMR`.
    pub entries: BTreeSet<BlockId>,
}

pub fn run(program: &mut Program) -> IdVec<FunctionId, StripLoops> {
    let may_grow = !program.optimise_for_size;
    let strip = program.target.vector_length();
    let functions = program.functions.values_mut();
    functions
        .map(|function| find(function, strip, may_grow))
        .collect()
}

/// A `strip` is the most lanes that one trip can handle.
fn find(function: &mut Function, strip: u32, may_grow: bool) -> StripLoops {
    let mut strips = StripLoops::default();
    let flow = ControlFlow::new(function);
    let loops = Loops::new(&flow, &Dominators::new(&flow));
    let is_candidate = |found: &&Loop| {
        let code = || (found.blocks.iter()).flat_map(|&id| &function.blocks[id].instructions);
        (found.blocks.iter()).all(|&id| loops.depth(id) == loops.depth(found.header))
            && code().all(|inst| Callee::of(&inst.op).is_none())
            && code().any(|inst| matches!(inst.op, Op::Vector { .. }) && inst.op.is_floating())
    };
    let candidates: Vec<_> = loops.iter().filter(is_candidate).collect();
    if candidates.is_empty() {
        return strips;
    }
    let liveness = Liveness::new(function, &flow);
    let evolution = Evolution::new(function, &flow, &loops, &liveness);
    for found in candidates {
        let mut entries = flow.predecessors[found.header].clone();
        entries.retain(|&from| !found.contains(from));
        // A `CMR` for this loop would be in each trip of the last.
        if entries.iter().any(|from| strips.blocks.contains(from))
            || !is_independent(&references(function, found, &evolution, &entries, strip))
        {
            continue;
        }
        strips.entries.extend(entries);
        strips.blocks.extend(&found.blocks);
        let size: usize = (found.blocks.iter())
            .map(|&id| function.blocks[id].size())
            .sum();
        if may_grow && size <= LONGEST_UNROLLED {
            strips
                .blocks
                .extend(unroll(function, found, &flow, &liveness));
        }
    }
    strips
}

/// A vector load or store in a loop.
struct Reference {
    is_store: bool,
    region: Region,
    address: Affine,
    /// The words between lanes, if that is a constant.
    stride: Option<i64>,
    /// Whether each trip goes on to a new strip, and so touches no word that another does.
    advances: bool,
    /// The values of which one is the pointer to its object, if they are parameters or variables.
    roots: Option<Vec<Unknown>>,
    /// For a store, the loads that it is chained to, by their place in the list. Each lane is stored
    /// only after they have loaded it.
    chained_to: BTreeSet<usize>,
}

fn references(
    function: &Function,
    found: &Loop,
    evolution: &Evolution,
    entries: &[BlockId],
    strip: u32,
) -> Vec<Reference> {
    let mut references = Vec::new();
    for &block in &found.blocks {
        let mut values = evolution.on_entry[block].clone();
        let mut loads_behind: BTreeMap<Reg, BTreeSet<usize>> = BTreeMap::new();
        for (index, inst) in function.blocks[block].instructions.iter().enumerate() {
            let mut chained_to = BTreeSet::new();
            if let Op::Vector { op, length } = inst.op {
                let behind = (inst.op.uses().into_iter()).filter_map(|reg| loads_behind.get(&reg));
                chained_to.extend(behind.flatten());
                if let VectorOp::Load {
                    address,
                    stride,
                    region,
                    ..
                }
                | VectorOp::Store {
                    address,
                    stride,
                    region,
                    ..
                } = op
                {
                    let stride = match stride {
                        Stride::Linear(words) => values.of(words).as_number(),
                        Stride::Indexed(_) => None,
                    };
                    let address = values.address(address);
                    let step = evolution.step(&address, found);
                    references.push(Reference {
                        is_store: matches!(op, VectorOp::Store { .. }),
                        region,
                        advances: (step.as_ref().zip(stride)).is_some_and(|(step, stride)| {
                            clears(step, stride, &values.of(length), strip)
                        }),
                        roots: roots(&evolution.start(&address, found, entries), step.as_ref()),
                        address,
                        stride,
                        chained_to: std::mem::replace(&mut chained_to, [references.len()].into()),
                    });
                }
                if matches!(op, VectorOp::Test { .. }) {
                    chained_to.clear();
                }
            }
            for to in inst.op.definitions() {
                loads_behind.insert(to, chained_to.clone());
            }
            values.step(&inst.op, (block, index));
        }
    }
    references
}

/// Whether a step passes over a whole strip, or over all of a strip of this length.
fn clears(step: &Affine, stride: i64, length: &Affine, strip: u32) -> bool {
    let is_whole_strip = |step: i64| {
        let words = stride.unsigned_abs().saturating_mul(strip.into());
        step.unsigned_abs() >= words
    };
    stride != 0
        && (step.as_number().is_some_and(is_whole_strip)
            || *step == Affine::default().plus(stride, length))
}

fn roots(start: &Affine, step: Option<&Affine>) -> Option<Vec<Unknown>> {
    let is_variable = |root: &Unknown| matches!(root, Unknown::Global(_) | Unknown::Slot(_));
    let added_once = start.terms.iter().filter(|&(_, &multiple)| multiple == 1);
    let mut roots: Vec<_> = added_once.map(|(&unknown, _)| unknown).collect();
    if roots.iter().any(is_variable) {
        roots.retain(is_variable);
    }
    // A step that takes one unknown away and adds another may be a change of pointer.
    let stays = step.is_some_and(|step| step.terms.len() <= 1);
    let is_known = |root: &Unknown| is_variable(root) || matches!(root, Unknown::Parameter(_));
    (stays && !roots.is_empty() && roots.iter().all(is_known)).then_some(roots)
}

fn is_independent(references: &[Reference]) -> bool {
    let is_safe = |(place, load): (usize, &Reference), store: &Reference| {
        let are_apart = (load.roots.as_ref().zip(store.roots.as_ref()))
            .is_some_and(|(one, other)| one.iter().all(|root| !other.contains(root)));
        let is_update = (&load.address, load.stride) == (&store.address, store.stride)
            && load.advances
            && store.advances
            && store.chained_to.contains(&place);
        !load.region.may_overlap(store.region) || are_apart || is_update
    };
    let stores = || references.iter().filter(|reference| reference.is_store);
    let mut loads = (references.iter().enumerate()).filter(|(_, reference)| !reference.is_store);
    references.iter().any(|reference| reference.advances)
        && loads.all(|load| stores().all(|store| is_safe(load, store)))
}

/// Makes a copy of the loop take every second trip, with vectors of its own. Returns its blocks.
fn unroll(
    function: &mut Function,
    found: &Loop,
    flow: &ControlFlow,
    liveness: &Liveness,
) -> Vec<BlockId> {
    let first = function.blocks.len();
    let targets = found.blocks.iter().flat_map(|&id| &flow.successors[id]);
    let trip_ends: Vec<_> =
        (targets.filter(|&&to| to == found.header || !found.contains(to))).collect();
    let mut renamed = BTreeMap::new();
    let mut copies = Vec::new();
    for &id in &found.blocks {
        let mut copy = function.blocks[id].clone();
        let mut rename = |reg: &mut Reg| {
            let is_local = trip_ends.iter().all(|&&to| !liveness.is_live_in(to, *reg));
            if function.registers[*reg] == Ty::Vector && is_local {
                *reg =
                    *(renamed.entry(*reg)).or_insert_with(|| function.registers.push(Ty::Vector));
            }
        };
        for inst in &mut copy.instructions {
            let inputs = inst.op.inputs_mut().into_iter();
            inputs.filter_map(Input::reg).for_each(&mut rename);
            inst.op.definitions_mut().into_iter().for_each(&mut rename);
        }
        for target in copy.terminator.successors_mut() {
            if let Some(place @ 1..) = found.blocks.iter().position(|member| member == target) {
                *target = BlockId::from_index(first + place);
            }
        }
        copies.push(function.blocks.push(copy));
    }
    for &latch in &found.latches {
        (function.blocks[latch].terminator).redirect(found.header, copies[0]);
    }
    copies
}
