//! The calling convention, and what routines need to know of one another.

use std::collections::BTreeSet;

use sim_cray::Feature;

use super::memory::MemoryMap;
use super::mir::{Anchor, Callee, Expression, File, Reg, RegSet};
use super::pinned::Pinned;
use super::runtime;
use crate::analysis::CallGraph;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{ExternalId, Function, FunctionId, IdVec, Intrinsic, Op, Program, Ty};
use crate::linker::Layout;

/// A recursive call uses these registers to push and pop, so no argument is passed in them.
pub const PUSH_POINTER: Reg = Reg::new(File::A, 5);
pub const PUSH_COUNT: Reg = Reg::new(File::A, 6);
pub const PUSH_WORD: Reg = Reg::new(File::S, 7);

/// The real registers for a list of arguments or results: from A1 up and from S1 up.
pub fn passing_registers(values: &[Reg]) -> Vec<Reg> {
    let mut used = [0; 2];
    let next = |value: &Reg| {
        used[value.file() as usize] += 1;
        Reg::new(value.file(), used[value.file() as usize])
    };
    values.iter().map(next).collect()
}

/// What is known of the whole program while its routines are compiled, callees first.
pub struct Linkage<'a> {
    pub program: &'a Program,
    pub layout: &'a Layout,
    pub calls: CallGraph,
    pub memory: MemoryMap,
    pub pinned: Pinned,
    pub literals: Vec<i64>,
    pub scratch_words: u32,
    /// What each function, with all that it calls, may overwrite.
    clobbers: IdVec<FunctionId, RegSet>,
    /// What a recursive call clobbers: everything but the B and T registers, which it saves.
    recursive_clobbers: RegSet,
    divide_clobbers: RegSet,
    /// Assembly that calls compiled code may overwrite any register that is not pinned.
    callback_clobbers: RegSet,
    calls_back: BTreeSet<ExternalId>,
    uses_vectors: IdVec<FunctionId, bool>,
}

impl<'a> Linkage<'a> {
    pub fn new(program: &'a Program, layout: &'a Layout) -> Result<Self> {
        let calls = CallGraph::new(program);
        let mut uses_vectors = program.functions.map(has_vectors);
        for component in &calls.components {
            let mut reached = component
                .iter()
                .flat_map(|member| calls.callees[*member].iter().chain([member]));
            let any = reached.any(|&function| uses_vectors[function]);
            component
                .iter()
                .for_each(|&member| uses_vectors[member] = any);
        }
        let scalars = File::A.allocatable().chain(File::S.allocatable());
        let recursive_clobbers: RegSet = scalars.chain([Reg::VL, Reg::VM]).collect();
        let pinned = Pinned::choose(program, &calls, layout)?;
        let mut callback_clobbers = recursive_clobbers.clone();
        callback_clobbers.extend(
            [File::B, File::T]
                .into_iter()
                .flat_map(|file| pinned.unpinned(file)),
        );
        let code = program.functions.values().flat_map(Function::instructions);
        let calls_back = code.filter_map(|inst| match &inst.op {
            Op::CallExternal {
                routine, callbacks, ..
            } if !callbacks.is_empty() => Some(*routine),
            _ => None,
        });
        let has_stack = calls.bottom_up().any(|id| calls.is_recursive(id));
        let taken = layout
            .reserved
            .iter()
            .find(|(it, _)| Reg::from(*it) == Reg::STACK);
        if let Some(&(_, span)) = taken.filter(|_| has_stack) {
            let message = "this takes B01, which is the compiled code's stack pointer";
            return Err(Diagnostic::new(span, message));
        }
        let most_parameters = program
            .functions
            .values()
            .map(|function| function.parameters.len());
        Ok(Self {
            program,
            layout,
            memory: MemoryMap::new(program)?,
            pinned,
            calls,
            literals: Vec::new(),
            scratch_words: most_parameters.max().unwrap_or(0) as u32,
            clobbers: program.functions.map(|_| RegSet::default()),
            recursive_clobbers,
            callback_clobbers,
            calls_back: calls_back.collect(),
            divide_clobbers: runtime::DIVIDE_CLOBBERS.into_iter().collect(),
            uses_vectors,
        })
    }

    /// For each parameter, the scratch word that it is passed in if no register is left for it.
    pub fn overflow_words(&self, function: FunctionId) -> Vec<Option<Expression>> {
        let is_gate = (self.program.assembly).calls(&self.program.functions[function]);
        let mut room = if self.calls.is_recursive(function) && !is_gate {
            [PUSH_POINTER, PUSH_WORD].map(|first_taken| first_taken.number() as usize - 1)
        } else {
            [File::A, File::S].map(|file| file.allocatable().count())
        };
        let function = &self.program.functions[function];
        let place = |(word, &parameter)| {
            let room = &mut room[File::holding(function.registers[parameter]) as usize];
            let overflows = *room == 0;
            *room = room.saturating_sub(1);
            overflows.then_some(Expression::at(Anchor::Scratch, word))
        };
        (0..).zip(&function.parameters).map(place).collect()
    }

    /// The file of each parameter, with its [overflow word](Self::overflow_words).
    pub fn parameters(&self, callee: Callee) -> Vec<(File, Option<Expression>)> {
        match callee {
            Callee::Function(id) => {
                let function = &self.program.functions[id];
                let types = (function.parameters.iter()).map(|&reg| function.registers[reg]);
                (types.map(File::holding).zip(self.overflow_words(id))).collect()
            }
            Callee::Divide => vec![(File::S, None); 2],
            Callee::SwitchTask => vec![(File::A, None)],
            Callee::External(id) => (self.program.assembly.routines[id].parameters.iter())
                .map(|&ty| (File::holding(ty), None))
                .collect(),
        }
    }

    pub fn is_recursive_call(&self, caller: FunctionId, callee: Callee) -> bool {
        matches!(callee, Callee::Function(callee) if self.calls.in_same_cycle(caller, callee))
    }

    pub fn clobbers(&self, caller: FunctionId, callee: Callee) -> &RegSet {
        match callee {
            _ if self.is_recursive_call(caller, callee) => &self.recursive_clobbers,
            Callee::Function(callee) => &self.clobbers[callee],
            Callee::Divide => &self.divide_clobbers,
            Callee::External(id) if self.calls_back.contains(&id) => &self.callback_clobbers,
            Callee::External(_) | Callee::SwitchTask => &self.recursive_clobbers,
        }
    }

    pub fn set_clobbers(&mut self, function: FunctionId, clobbers: RegSet) {
        self.clobbers[function] = clobbers;
    }

    pub fn uses_vectors(&self, callee: Callee) -> bool {
        match callee {
            Callee::Function(function) => self.uses_vectors[function],
            Callee::Divide => false,
            Callee::External(_) | Callee::SwitchTask => true,
        }
    }

    /// Whether one vector reference can overtake another, so that `CMR` exists and is needed.
    pub fn has_bidirectional_memory(&self) -> bool {
        self.program.target.has(Feature::Controls)
    }

    /// Sets aside private words, and gives the first.
    pub fn new_scratch(&mut self, words: u32) -> Expression {
        self.scratch_words += words;
        Expression::at(Anchor::Scratch, (self.scratch_words - words).into())
    }

    pub fn literal(&mut self, value: i64) -> Expression {
        let known = self.literals.iter().position(|&literal| literal == value);
        let place = known.unwrap_or_else(|| {
            self.literals.push(value);
            self.literals.len() - 1
        });
        Expression::at(Anchor::Literals, place as i64)
    }
}

/// Whether a function has vectors of its own, or gives way to assembly or a task, which may.
fn has_vectors(function: &Function) -> bool {
    function.registers.values().any(|&ty| ty == Ty::Vector)
        || (function.instructions()).any(|inst| {
            matches!(
                inst.op,
                Op::CallExternal { .. }
                    | Op::Intrinsic {
                        intrinsic: Intrinsic::SwitchTask,
                        ..
                    }
            )
        })
}
