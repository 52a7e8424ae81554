//! The names of the passes, and the pass manager, which dumps the code around a chosen one.

use std::fmt;

use crate::ir::{FunctionId, FunctionNames, Program};

macro_rules! passes {
    ($($(#[$doc:meta])* $variant:ident $name:literal)*) => {
        /// A stage of the compiler, after which the code can be [dumped](crate::dump_after).
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Pass { $($(#[$doc])* $variant,)* }

        impl Pass {
            /// Every pass: those of the front end, then the optimiser's, then the back ends'.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that the manual and the command line use.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

passes! {
    /// The front end: source to IR.
    Lower "lower"
    /// Inlines the library and the functions that pass vectors, and gives fixed addresses to variables outside
    /// recursion.
    Prepare "prepare"
    /// Takes passing values, such as `Option`s and iterators, out of memory.
    Mem2Reg "mem2reg"
    /// Puts in the probes by which a profile is taken.
    Instrument "instrument"
    /// Writes a profile's counts into the IR.
    Annotate "annotate"
    /// Adds the checks of `RECURSION_LIMIT`.
    CountRecursion "count_recursion"
    /// Interprocedural constant and value-range propagation.
    RangePropagation "range_propagation"
    /// Dead argument and result elimination.
    DeadArguments "dead_arguments"
    /// Function inlining.
    Inline "inline"
    /// Function specialisation for constant arguments.
    Specialise "specialise"
    /// Scalar replacement of aggregates that have a fixed address.
    Sroa "sroa"
    /// Moves an iterator's step to the end of its loop.
    SinkSteps "sink_steps"
    /// Moves a loop's test to its end.
    LoopRotation "loop_rotation"
    /// Full unrolling of short loops.
    Unroll "unroll"
    /// Gives a hot edge its own copy of a join.
    TailDuplication "tail_duplication"
    /// Removes unused functions, globals and stack slots.
    GlobalDce "global_dce"
    /// Folds decided branches, and merges and removes blocks.
    SimplifyCfg "simplify_cfg"
    /// SSA construction.
    IntoSsa "into_ssa"
    /// Global value numbering, with constant folding and algebraic simplification.
    Gvn "gvn"
    /// Dead code elimination.
    Dce "dce"
    /// Loop-invariant code motion.
    Licm "licm"
    /// Store-to-load forwarding and redundant load elimination.
    LoadForwarding "load_forwarding"
    /// Dead store elimination.
    Dse "dse"
    /// Keeps a pointer to the loop-invariant row of a table.
    RowPointers "row_pointers"
    /// Removes the casts that change no bit.
    SignCasts "sign_casts"
    /// SSA destruction.
    OutOfSsa "out_of_ssa"
    /// Copy coalescing.
    Coalesce "coalesce"
    /// Sends an edge past a branch that it decides.
    JumpThreading "jump_threading"
    /// Merges identical blocks that have the same successor.
    TailMerging "tail_merging"
    /// Turns checked arithmetic into comparisons.
    ExpandChecks "expand_checks"
    /// Nova: appends to a list through an auto-increment location.
    AutoIndex "auto_index"
    /// Nova: turns induction variables into pointers.
    StrengthReduction "strength_reduction"
    /// Nova: writes arguments, return addresses and stack frames into the IR.
    CallingConvention "calling_convention"
    /// Cray: does lane by lane the vector operations that the model lacks.
    Scalarise "scalarise"
    /// Cray: finds the loops over independent strips of vectors, and unrolls them twice.
    StripLoops "strip_loops"
    /// Instruction selection.
    Isel "isel"
    /// Cray: lengthens hot traces by copies of what follows them.
    Superblocks "superblocks"
    /// Cray: local common subexpressions, repeated settings of VL and VM, and dead code.
    Peephole "peephole"
    /// Instruction scheduling.
    Schedule "schedule"
    /// Cray: allocation of the V registers.
    VectorRegalloc "vector_regalloc"
    /// Register allocation.
    Regalloc "regalloc"
    /// Gives each spill slot a word, or a B or T register.
    SpillSlots "spill_slots"
    /// Cray: puts `CMR` between vector references that may overlap.
    MemoryOrdering "memory_ordering"
    /// Cray: orders traces to suit the instruction buffers.
    Placement "placement"
    /// Removes jumps to jumps and other needless branches.
    BranchFolding "branch_folding"
    /// Nova: puts the blocks in line, and turns short jumps into skips.
    BlockLayout "block_layout"
}

impl Pass {
    /// The pass that has this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|pass| pass.name() == name)
    }
}

/// One run of a pass over a function or the whole program. The text is for people, and may change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dump {
    /// The code that the pass was given. It is empty for [`Pass::Lower`].
    pub before: String,
    /// The code that the pass left.
    pub after: String,
}

/// Code in any of the compiler's forms.
pub trait Print {
    fn print(&self, out: &mut dyn fmt::Write, names: &FunctionNames) -> fmt::Result;
}

#[derive(Default)]
pub struct PassManager {
    wanted: Option<Pass>,
    pub dumps: Vec<Dump>,
    /// Kept up to date only if a dump is wanted.
    names: FunctionNames,
    /// The function that a back end is compiling, since machine code does not carry its name.
    pub routine: Option<FunctionId>,
}

impl PassManager {
    pub fn new(wanted: Option<Pass>) -> Self {
        Self {
            wanted,
            ..Self::default()
        }
    }

    /// Runs a pass that changes one function in place.
    pub fn run<C: Print, T>(
        &mut self,
        pass: Pass,
        code: &mut C,
        work: impl FnOnce(&mut C) -> T,
    ) -> T {
        let before = self.before(pass, code);
        let result = work(code);
        self.after(before, code);
        result
    }

    /// Runs a pass over the whole program, which may add, remove or renumber functions.
    pub fn run_on_program<T>(
        &mut self,
        pass: Pass,
        program: &mut Program,
        work: impl FnOnce(&mut Program) -> T,
    ) -> T {
        let result = self.run(pass, program, work);
        if self.wanted.is_some() {
            self.names = program.function_names();
        }
        result
    }

    /// With [`Self::after`], brackets a pass that turns code of one form into another.
    pub fn before(&self, pass: Pass, code: &impl Print) -> Option<String> {
        (self.wanted == Some(pass)).then(|| self.text(code))
    }

    pub fn after(&mut self, before: Option<String>, code: &impl Print) {
        if let Some(before) = before {
            let after = self.text(code);
            self.dumps.push(Dump { before, after });
        }
    }

    /// Records the front end's output, before which there is no code.
    pub fn lowered(&mut self, program: &Program) {
        self.after(
            (self.wanted == Some(Pass::Lower)).then(String::new),
            program,
        );
    }

    fn text(&self, code: &impl Print) -> String {
        let heading = self
            .routine
            .map(|id| format!("routine {}\n", self.names[id]));
        let mut text = heading.unwrap_or_default();
        code.print(&mut text, &self.names)
            .expect("a string takes any text");
        text
    }
}
