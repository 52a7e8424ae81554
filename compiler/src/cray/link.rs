//! The calling convention, and what routines need to know of one another.

use super::memory::MemoryMap;
use super::mir::{Anchor, Callee, Expression, File, Reg, RegSet};
use super::pinned::Pinned;
use super::runtime;
use crate::analysis::CallGraph;
use crate::diagnostic::Result;
use crate::ir::{FunctionId, IdVec, Program, Ty};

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
    uses_vectors: IdVec<FunctionId, bool>,
}

impl<'a> Linkage<'a> {
    pub fn new(program: &'a Program) -> Result<Self> {
        let calls = CallGraph::new(program);
        let mut uses_vectors = program
            .functions
            .map(|function| function.registers.values().any(|&ty| ty == Ty::Vector));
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
        let most_parameters = program
            .functions
            .values()
            .map(|function| function.parameters.len());
        Ok(Self {
            program,
            memory: MemoryMap::new(program)?,
            pinned: Pinned::choose(program, &calls),
            calls,
            literals: Vec::new(),
            scratch_words: most_parameters.max().unwrap_or(0) as u32,
            clobbers: program.functions.map(|_| RegSet::default()),
            recursive_clobbers: scalars.chain([Reg::VL, Reg::VM]).collect(),
            divide_clobbers: runtime::DIVIDE_CLOBBERS.into_iter().collect(),
            uses_vectors,
        })
    }

    /// For each parameter, the scratch word that it is passed in if no register is left for it.
    pub fn overflow_words(&self, function: FunctionId) -> Vec<Option<Expression>> {
        let mut room = if self.calls.is_recursive(function) {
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

    pub fn is_recursive_call(&self, caller: FunctionId, callee: Callee) -> bool {
        matches!(callee, Callee::Function(callee) if self.calls.in_same_cycle(caller, callee))
    }

    pub fn clobbers(&self, caller: FunctionId, callee: Callee) -> &RegSet {
        match callee {
            _ if self.is_recursive_call(caller, callee) => &self.recursive_clobbers,
            Callee::Function(callee) => &self.clobbers[callee],
            Callee::Divide => &self.divide_clobbers,
        }
    }

    pub fn set_clobbers(&mut self, function: FunctionId, clobbers: RegSet) {
        self.clobbers[function] = clobbers;
    }

    pub fn uses_vectors(&self, function: FunctionId) -> bool {
        self.uses_vectors[function]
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
