//! Passes over the IR that serve both back ends, one to a file, and the order in which they run.

mod budget;
mod coalesce;
mod dead_code;
mod dead_stores;
mod forward;
mod hoist;
mod inline;
mod number;
mod prepare;
mod propagate;
mod prune;
mod rotate;
mod rows;
mod signatures;
mod signs;
mod specialise;
mod splice;
mod split;
mod ssa;
mod thread;
mod tidy;
mod unroll;

pub use prepare::prepare;

use crate::analysis::{Effects, Ranges, verify};
use crate::checks;
use crate::ir::{Address, Base, Function, FunctionId, Global, GlobalId, IdVec, Op, Program};
use crate::target::Target;
use budget::Budget;
use ssa::Ssa;

/// How many times a function is simplified while its branches keep disappearing.
const MOST_ROUNDS: usize = 3;

/// How many levels of calls specialising may reach down.
const MOST_SPECIALISATIONS: usize = 4;

type Step = fn(&mut Program);

const STEPS: &[(&str, Step)] = &[
    ("propagating", propagate),
    ("inlining", inline),
    ("specialising", specialise),
    ("inlining again", inline),
    ("splitting structs", split::run),
    ("rotating loops", rotate_loops),
    ("improving loops", simplify_all),
    ("unrolling", unroll::run),
    ("propagating last", propagate),
    ("simplifying last", simplify_all),
    ("expanding checks", checks::expand),
    ("finishing", finish),
];

/// Makes a prepared program faster, and leaves it prepared.
///
/// If it `verifies`, it examines the program after each step, and panics at the first that is faulty.
pub fn optimise(program: &mut Program, verifies: bool) {
    for (name, step) in STEPS {
        step(program);
        if verifies && let Err(fault) = verify(program) {
            panic!("the IR is faulty after {name}: {fault}\n{program}");
        }
    }
}

/// How far the optimiser has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// An indexed address still has its offset inside the table that it indexes.
    Early,
    Late,
}

impl Stage {
    fn folds_indices(self) -> bool {
        self == Self::Late
    }
}

/// What the passes over one function know of the rest of the program.
struct Context<'p> {
    target: Target,
    stage: Stage,
    function: FunctionId,
    effects: &'p Effects,
    globals: &'p IdVec<GlobalId, Global>,
}

impl Context<'_> {
    /// Whether an operation is a call that may lead back to this function.
    fn recurses(&self, op: &Op) -> bool {
        matches!(*op, Op::Call { callee, .. } if self.effects.calls.in_same_cycle(self.function, callee))
    }

    /// Whether an address may lie outside its variable, and so perhaps outside memory.
    fn may_be_wild(&self, address: Address) -> bool {
        let is_in_frame = matches!((address.base, address.index), (Base::Slot(_), None));
        !is_in_frame && !address.is_within_global(self.globals)
    }

    /// Whether a variable is cheaper than a word of memory. On the Nova it usually is one.
    fn has_spare_registers(&self) -> bool {
        self.target == Target::Cray
    }
}

fn propagate(program: &mut Program) {
    apply_ranges(program, &Ranges::new(program));
}

fn specialise(program: &mut Program) {
    let mut ranges = Ranges::new(program);
    for _ in 0..MOST_SPECIALISATIONS {
        if !specialise::run(program, &ranges) {
            break;
        }
        ranges = Ranges::new(program);
    }
    apply_ranges(program, &ranges);
}

fn apply_ranges(program: &mut Program, ranges: &Ranges) {
    propagate::run(program, ranges);
    for function in program.functions.values_mut() {
        tidy::run(function);
    }
    drop_unused(program);
    signatures::run(program);
}

/// Callees go first, so that each is judged at its final size.
fn inline(program: &mut Program) {
    let effects = Effects::new(program);
    let mut budget = Budget::new(program, &effects.calls);
    for id in effects.calls.bottom_up() {
        simplify(program, id, Stage::Early, &effects);
        inline::consider(program, &effects.calls, &mut budget, id);
    }
    drop_unused(program);
}

fn rotate_loops(program: &mut Program) {
    program.functions.values_mut().for_each(rotate::run);
}

fn simplify_all(program: &mut Program) {
    let effects = Effects::new(program);
    for id in effects.calls.bottom_up() {
        simplify(program, id, Stage::Late, &effects);
    }
    drop_unused(program);
}

fn simplify(program: &mut Program, id: FunctionId, stage: Stage, effects: &Effects) {
    let context = Context {
        target: program.target,
        stage,
        function: id,
        effects,
        globals: &program.globals,
    };
    let function = &mut program.functions[id];
    tidy::run(function);
    for _ in 0..MOST_ROUNDS {
        let lost_branch = in_ssa_form(function, |ssa| {
            number::run(ssa, &context);
            dead_code::run(ssa);
            let aliases = effects.aliases(ssa.function);
            if stage == Stage::Late {
                hoist::run(ssa, &context, &aliases);
            }
            forward::run(ssa, &context, &aliases);
            number::run(ssa, &context);
            dead_stores::run(ssa.function, &aliases);
        });
        if thread::run(function) {
            tidy::run(function);
        } else if !lost_branch {
            break;
        }
    }
}

/// Runs passes on a tidy function, and tidies it again. Returns whether a branch was removed.
fn in_ssa_form(function: &mut Function, passes: impl FnOnce(&mut Ssa<'_>)) -> bool {
    let mut ssa = Ssa::enter(function);
    passes(&mut ssa);
    dead_code::run(&mut ssa);
    let weights = ssa.loops.weights(&ssa.flow);
    ssa.leave();
    prune::registers(function);
    coalesce::run(function, &weights);
    tidy::run(function)
}

fn finish(program: &mut Program) {
    let effects = Effects::new(program);
    for function in program.functions.values_mut() {
        in_ssa_form(function, |ssa| {
            dead_stores::run(ssa.function, &effects.aliases(ssa.function));
            dead_code::run(ssa);
            rows::run(ssa, program.target, &program.globals);
            signs::run(ssa);
        });
        tidy::merge_twins(function);
        prune::registers(function);
    }
    drop_unused(program);
}

fn drop_unused(program: &mut Program) {
    program.functions.values_mut().for_each(prune::slots);
    prune::functions(program);
    prepare::fix_slots(program);
    prune::globals(program);
}
