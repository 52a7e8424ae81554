//! The typed intermediate representation: blocks of three-address instructions.
//!
//! It is not SSA: a register may be assigned many times. Everything is measured in words. All
//! arithmetic but [`Op::Checked`] wraps at the width of its type. Structs, enums, references and
//! `bool`s are gone, having become integers and addresses.

mod builder;
mod display;
mod edit;
mod external;
mod float;
mod id;
mod instruction;
mod memory;
mod scalar;
mod trap;
mod vector;

pub use builder::{Builder, Test};
pub use display::FunctionNames;
pub use external::{Assembly, CalModule, External, ExternalId};
pub use float::{Arithmetic, FLOAT, FloatOp};
pub(crate) use id::define_ids;
pub use id::{BlockId, FunctionId, GlobalId, Id, IdVec, ProbeId, Reg, SlotId};
pub use instruction::{
    Buffer, Input, Inst, Intrinsic, Op, Operand, Probability, Pulse, Terminator,
};
pub use memory::{Address, Base, Field, Global, Region, Slot, Storage};
pub use scalar::{BinaryOp, Condition, Ty, UnaryOp};
pub use trap::{Cause, Check, Trap};
pub use vector::{LaneOp, LaneTest, Stride, VectorOp};

use std::collections::BTreeMap;

use crate::debug_info::DebugInfo;
use crate::diagnostic::Diagnostic;
use crate::profile::Probes;
use crate::source::{FileId, Span};
use crate::target::Description;

/// A whole program.
#[derive(Clone, Debug)]
pub struct Program {
    pub target: Description,
    pub functions: IdVec<FunctionId, Function>,
    pub globals: IdVec<GlobalId, Global>,
    pub assembly: Assembly,
    /// `main`, which takes nothing, returns at most one integer, and is never called.
    pub entry: FunctionId,
    /// The most calls of recursive functions that are ever active at once, if the program says.
    pub recursion_limit: Option<u32>,
    /// Whether it is to be checked as it runs.
    pub is_checked: bool,
    /// Whether the optimiser must not spend memory on speed.
    pub optimise_for_size: bool,
    /// The tables of a debug build, whose code the back ends neither reorder nor share.
    pub debug: Option<DebugInfo>,
    /// Whether no CPU but the first runs it.
    pub has_one_cpu: bool,
    pub probes: Probes,
    /// The [groups](crate::Package::with_group) of functions, each as parts of their paths.
    pub groups: Vec<Vec<String>>,
    /// What the listing says of each loop, in the order of the source.
    pub remarks: BTreeMap<(FileId, usize), (Span, String)>,
    /// What is probably a mistake, and what else the user should know.
    pub warnings: Vec<Diagnostic>,
    pub notes: Vec<String>,
}

impl Program {
    /// Whether each CPU has a copy of a global, which it finds through a register.
    pub fn is_per_cpu(&self, global: GlobalId) -> bool {
        self.globals[global].storage == Storage::Private && !self.has_one_cpu
    }

    pub fn is_profiled(&self) -> bool {
        self.functions[self.entry].calls.is_some()
    }

    /// Whether inlining would move a function's time out of its group, or into a narrower one.
    pub fn is_kept_apart(&self, callee: &Function, caller: &Function) -> bool {
        let groups = |function: &Function| {
            let holds = |group: &Vec<String>| group.iter().any(|part| function.name.contains(part));
            Vec::from_iter(self.groups.iter().map(holds))
        };
        groups(callee).contains(&true) && groups(callee) != groups(caller)
    }

    /// A trap that a back end adds, whether or not the program is checked.
    pub fn trap(&self, cause: Cause, span: Span) -> Trap {
        let place = self.is_checked.then_some(span);
        Trap { cause, place }
    }
}

/// What the source asked for about inlining a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    IfWorthwhile,
    Always,
    Never,
    /// Library code, which is inlined before all else and takes its caller's place in the source.
    Transparent,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// The Rust path, such as `ironmate_ostrich::board::Board::make`.
    pub name: String,
    pub span: Span,
    pub inlining: Inlining,
    /// How often it is called in a run, if a profile says.
    pub calls: Option<f64>,
    /// A word that a call writes through one parameter, it neither reads nor writes through another.
    pub parameters: Vec<Reg>,
    /// The result's type. Only a function that returns a vector has several, and no back end sees
    /// one.
    pub results: Vec<Ty>,
    pub registers: IdVec<Reg, Ty>,
    /// Memory that belongs to one call. Only recursive functions bring any to a back end.
    pub slots: IdVec<SlotId, Slot>,
    /// The basic blocks. Execution starts at [`Function::ENTRY`].
    pub blocks: IdVec<BlockId, Block>,
}

impl Function {
    pub const ENTRY: BlockId = BlockId::FIRST;

    /// A function with nothing but an empty entry block.
    pub fn new(name: String, span: Span, inlining: Inlining) -> Self {
        let entry = Block::ending_in(Terminator::Unreachable, span);
        Self {
            name,
            span,
            inlining,
            calls: None,
            parameters: Vec::new(),
            results: Vec::new(),
            registers: IdVec::default(),
            slots: IdVec::default(),
            blocks: [entry].into_iter().collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub instructions: Vec<Inst>,
    pub terminator: Terminator,
    pub terminator_span: Span,
}
