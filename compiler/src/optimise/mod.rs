//! Passes over the IR that serve both back ends, one to a file, and the order in which they run.

mod budget;
mod coalesce;
mod dce;
mod dead_arguments;
mod dse;
mod gvn;
mod inline;
mod jump_threading;
mod licm;
mod load_forwarding;
mod loop_rotation;
mod mem2reg;
mod prepare;
mod prune;
mod range_propagation;
mod row_pointers;
mod sign_casts;
mod simplify_cfg;
mod sink_steps;
mod specialise;
mod splice;
mod sroa;
mod ssa;
mod tail_duplication;
mod transparent;
mod unroll;

pub use inline::keep_calls_into;
pub use prepare::prepare;

use crate::analysis::{Effects, Ranges, verify};
use crate::checks;
use crate::ir::{Address, Base, Function, FunctionId, Global, GlobalId, IdVec, Op, Program};
use crate::pass::{Pass, PassManager};
use crate::target::{Description, Target};
use budget::Budget;
use ssa::Ssa;

/// How many times a function is simplified while its branches keep disappearing.
const MOST_ROUNDS: usize = 3;

/// How many levels of calls specialising may reach down.
const MOST_SPECIALISATIONS: usize = 4;

/// Passes that run together, after which the IR can be verified.
type Phase = fn(&mut Program, &mut PassManager);

const PIPELINE: &[(&str, Phase)] = &[
    ("propagating", propagate_ranges),
    ("inlining", inline),
    ("settling values", |program, _| {
        prepare::settle_values(program);
    }),
    ("specialising", specialise),
    ("inlining again", inline),
    ("splitting structs", |program, passes| {
        passes.run_on_program(Pass::Sroa, program, sroa::run);
    }),
    ("rotating loops", rotate_loops),
    ("improving loops", simplify_all),
    ("unrolling", |program, passes| {
        passes.run_on_program(Pass::Unroll, program, unroll::run);
    }),
    ("duplicating tails", |program, passes| {
        passes.run_on_program(Pass::TailDuplication, program, tail_duplication::run);
    }),
    ("propagating last", propagate_ranges),
    ("simplifying last", simplify_all),
    ("expanding checks", |program, passes| {
        passes.run_on_program(Pass::ExpandChecks, program, checks::expand);
    }),
    ("finishing", finish),
];

/// Makes a prepared program faster, and leaves it prepared.
///
/// If it `verifies`, it examines the program after each phase, and panics at the first that is
/// faulty.
pub fn optimise(program: &mut Program, passes: &mut PassManager, verifies: bool) {
    for (name, phase) in PIPELINE {
        phase(program, passes);
        if verifies && let Err(fault) = verify(program) {
            panic!("the IR is faulty after {name}: {fault}\n{program}");
        }
    }
}

/// How far the optimiser has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// Before `sroa`, which needs an indexed address's offset to lie inside the table that it
    /// indexes.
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
    target: Description,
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
    fn may_fault(&self, address: Address) -> bool {
        let is_in_frame = matches!((address.base, address.index), (Base::Slot(_), None));
        !is_in_frame && !address.is_within_global(self.globals)
    }

    /// Whether a variable is cheaper than a word of memory. On the Nova a variable usually is such
    /// a word.
    fn has_spare_registers(&self) -> bool {
        self.target.family == Target::Cray
    }
}

fn propagate_ranges(program: &mut Program, passes: &mut PassManager) {
    apply_ranges(program, &Ranges::new(program), passes);
}

fn specialise(program: &mut Program, passes: &mut PassManager) {
    let mut ranges = Ranges::new(program);
    for _ in 0..MOST_SPECIALISATIONS {
        if !passes.run_on_program(Pass::Specialise, program, |it| specialise::run(it, &ranges)) {
            break;
        }
        ranges = Ranges::new(program);
    }
    apply_ranges(program, &ranges, passes);
}

fn apply_ranges(program: &mut Program, ranges: &Ranges, passes: &mut PassManager) {
    passes.run_on_program(Pass::RangePropagation, program, |it| {
        range_propagation::run(it, ranges);
    });
    for function in program.functions.values_mut() {
        passes.run(Pass::SimplifyCfg, function, simplify_cfg::run);
    }
    passes.run_on_program(Pass::GlobalDce, program, global_dce);
    passes.run_on_program(Pass::DeadArguments, program, dead_arguments::run);
}

/// Callees go first, so that each is judged at its final size.
fn inline(program: &mut Program, passes: &mut PassManager) {
    let effects = Effects::new(program);
    let mut budget = Budget::new(program, &effects.calls);
    for id in effects.calls.bottom_up() {
        simplify(program, id, Stage::Early, &effects, passes);
        let chosen = inline::choose(program, &effects.calls, &mut budget, id);
        if !chosen.is_empty() {
            passes.run(Pass::Inline, program, |it| inline::run(it, id, &chosen));
        }
    }
    passes.run_on_program(Pass::GlobalDce, program, global_dce);
}

fn rotate_loops(program: &mut Program, passes: &mut PassManager) {
    for function in program.functions.values_mut() {
        passes.run(Pass::SinkSteps, function, sink_steps::run);
        passes.run(Pass::LoopRotation, function, loop_rotation::run);
    }
}

fn simplify_all(program: &mut Program, passes: &mut PassManager) {
    let effects = Effects::new(program);
    for id in effects.calls.bottom_up() {
        simplify(program, id, Stage::Late, &effects, passes);
    }
    passes.run_on_program(Pass::GlobalDce, program, global_dce);
}

fn simplify(
    program: &mut Program,
    id: FunctionId,
    stage: Stage,
    effects: &Effects,
    passes: &mut PassManager,
) {
    let context = &Context {
        target: program.target,
        stage,
        function: id,
        effects,
        globals: &program.globals,
    };
    let function = &mut program.functions[id];
    passes.run(Pass::SimplifyCfg, function, simplify_cfg::run);
    if mem2reg::applies(function) {
        passes.run(Pass::Mem2Reg, function, mem2reg::run);
    }
    for _ in 0..MOST_ROUNDS {
        let lost_branch = in_ssa_form(function, passes, |ssa, passes| {
            passes.run(Pass::Gvn, ssa, |it| gvn::run(it, context));
            passes.run(Pass::Dce, ssa, dce::run);
            let aliases = &effects.aliases(ssa.function);
            if stage == Stage::Late {
                passes.run(Pass::Licm, ssa, |it| licm::run(it, context, aliases));
            }
            passes.run(Pass::LoadForwarding, ssa, |it| {
                load_forwarding::run(it, context, aliases);
            });
            passes.run(Pass::Gvn, ssa, |it| gvn::run(it, context));
            passes.run(Pass::Dse, ssa, |it| dse::run(it.function, aliases));
        });
        if passes.run(Pass::JumpThreading, function, jump_threading::run) {
            passes.run(Pass::SimplifyCfg, function, simplify_cfg::run);
        } else if !lost_branch {
            break;
        }
    }
}

/// Runs SSA passes on a function whose blocks are all reachable, and leaves them so. Returns
/// whether a branch was removed.
fn in_ssa_form(
    function: &mut Function,
    passes: &mut PassManager,
    work: impl FnOnce(&mut Ssa<'_>, &mut PassManager),
) -> bool {
    let before = passes.before(Pass::IntoSsa, function);
    let mut ssa = Ssa::construct(function);
    passes.after(before, &ssa);

    work(&mut ssa, passes);
    passes.run(Pass::Dce, &mut ssa, dce::run);
    let weights = ssa.loops.weights(ssa.function, &ssa.flow);

    let before = passes.before(Pass::OutOfSsa, &ssa);
    ssa.destruct();
    passes.after(before, function);

    prune::registers(function);
    passes.run(Pass::Coalesce, function, |it| coalesce::run(it, &weights));
    passes.run(Pass::SimplifyCfg, function, simplify_cfg::run)
}

fn finish(program: &mut Program, passes: &mut PassManager) {
    let effects = Effects::new(program);
    for function in program.functions.values_mut() {
        in_ssa_form(function, passes, |ssa, passes| {
            let aliases = &effects.aliases(ssa.function);
            passes.run(Pass::Dse, ssa, |it| dse::run(it.function, aliases));
            passes.run(Pass::Dce, ssa, dce::run);
            passes.run(Pass::RowPointers, ssa, |it| {
                row_pointers::run(it, program.target, &program.globals);
            });
            passes.run(Pass::SignCasts, ssa, sign_casts::run);
        });
        passes.run(Pass::TailMerging, function, simplify_cfg::merge_tails);
        if function.calls.is_some() && !program.optimise_for_size {
            passes.run(
                Pass::JumpThreading,
                function,
                jump_threading::run_on_hot_edges,
            );
            passes.run(Pass::SimplifyCfg, function, simplify_cfg::run);
        }
        prune::registers(function);
    }
    passes.run_on_program(Pass::GlobalDce, program, global_dce);
}

fn global_dce(program: &mut Program) {
    program.functions.values_mut().for_each(prune::slots);
    prune::functions(program);
    prepare::fix_slots(program);
    prune::globals(program);
}
