//! Where everything lies in memory.
//!
//! Code comes first, then constant tables, common storage, and a private block for each CPU. In
//! each part the small things come first, since a displacement reaches only part of memory.

use std::ops::Range;

use sim_cray::Feature;

use super::mir::{Anchor, Expression};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Function, Global, GlobalId, IdVec, Intrinsic, Op, Program, Storage};

/// The words allowed for the code, and for the scratch words that begin a private block. Addresses
/// are chosen before either size is known.
const ALLOWANCE: u32 = 1 << 19;

/// The fewest words of stack that each CPU gets if the program has no recursion limit.
const LEAST_STACK: u32 = 1 << 10;

pub struct MemoryMap {
    /// Constant and common storage, in order of address.
    pub shared: Vec<GlobalId>,
    /// Private storage, in order of address.
    pub private: Vec<GlobalId>,
    /// How far each global lies from the first of its list.
    offsets: IdVec<GlobalId, u32>,
    shared_words: u32,
    private_words: u32,
    displacements: Range<i64>,
}

/// What the compiled code turned out to need.
pub struct Needs {
    /// The words of code, with the literals and the console.
    pub code_words: u32,
    pub scratch_words: u32,
    /// The most that one call of a recursive function takes from the stack.
    pub largest_frame: u32,
}

/// The layout of each CPU's own memory, in words from its start.
pub struct PrivateBlock {
    pub globals: u32,
    pub stack: u32,
    pub words: u32,
    /// How many CPUs there is room for.
    pub copies: u32,
}

impl MemoryMap {
    pub fn new(program: &Program) -> Result<Self> {
        let globals = &program.globals;
        let mut by_size: Vec<_> = globals.ids().collect();
        by_size.sort_by_key(|&id| {
            (
                matches!(globals[id].storage, Storage::Common | Storage::Preset(_)),
                globals[id].words,
            )
        });
        let total: u64 = globals.values().map(|global| u64::from(global.words)).sum();
        if total > program.target.memory_words().into() {
            return Err(too_large(program, total));
        }
        let (private, shared): (Vec<_>, Vec<_>) =
            by_size.into_iter().partition(|&id| program.is_per_cpu(id));
        let mut offsets = globals.map(|_| 0);
        let mut place = |list: &[GlobalId]| {
            list.iter().fold(0, |offset, &id| {
                offsets[id] = offset;
                offset + globals[id].words
            })
        };
        let (shared_words, private_words) = (place(&shared), place(&private));
        Ok(Self {
            shared,
            private,
            offsets,
            shared_words,
            private_words,
            displacements: program.target.displacements(),
        })
    }

    pub fn offset(&self, global: GlobalId) -> u32 {
        self.offsets[global]
    }

    /// Whether `value` is sure to fit the displacement of a load or a store.
    pub fn is_near(&self, value: Expression) -> bool {
        let highest = match value.anchor {
            Some(Anchor::Global(global)) => ALLOWANCE + self.offsets[global],
            Some(_) => ALLOWANCE,
            None => 0,
        };
        let Range { start, end } = self.displacements;
        value.offset >= start && value.offset + i64::from(highest) < end
    }

    /// Shares out what memory is left, or says why the program does not fit.
    pub fn private_block(&self, program: &Program, needs: &Needs) -> Result<PrivateBlock> {
        if needs.code_words.max(needs.scratch_words) >= ALLOWANCE {
            let message = format!("the program's code or temporaries pass {ALLOWANCE} words");
            return Err(Diagnostic::new(
                program.functions[program.entry].span,
                message,
            ));
        }
        // The CPU's number lies between the scratch words and the globals.
        let globals = needs.scratch_words + 1;
        let stack = globals + self.private_words;
        let frame = u64::from(needs.largest_frame);
        let least_stack = match program.recursion_limit {
            _ if frame == 0 => 0,
            Some(limit) => frame * u64::from(limit),
            None => 2 * frame + u64::from(LEAST_STACK),
        };
        let least_block = u64::from(stack) + least_stack;
        let taken = needs.code_words + self.shared_words;
        let left = program.target.memory_words().saturating_sub(taken);
        let most_cpus = match lacks_semaphores(program) {
            true => 1,
            false => program.target.most_cpus,
        };
        let copies = most_cpus.min((u64::from(left) / least_block) as u32);
        if copies == 0 {
            return Err(too_large(program, u64::from(taken) + least_block));
        }
        let stack_takes_the_rest = frame > 0 && program.recursion_limit.is_none();
        let words = if stack_takes_the_rest {
            left / copies
        } else {
            least_block as u32
        };
        Ok(PrivateBlock {
            globals,
            stack,
            words,
            copies,
        })
    }
}

/// Whether the program waits on semaphores that the machine lacks, and so must keep to one CPU.
pub fn lacks_semaphores(program: &Program) -> bool {
    let mut code = program.functions.values().flat_map(Function::instructions);
    !program.target.has(Feature::SharedRegisters)
        && code.any(|inst| {
            matches!(
                inst.op,
                Op::Intrinsic {
                    intrinsic: Intrinsic::Acquire(_),
                    ..
                }
            )
        })
}

fn too_large(program: &Program, words: u64) -> Diagnostic {
    let memory = program.target.memory_words();
    let is_to_blame = |global: &&Global| u64::from(global.words) * 4 > words;
    let largest = program
        .globals
        .values()
        .max_by_key(|global| global.words)
        .filter(is_to_blame);
    Diagnostic::new(
        largest.map_or(program.functions[program.entry].span, |global| global.span),
        format!("the program needs {words} words of memory, and the Cray has {memory}"),
    )
    .help("make its tables smaller, or lower `RECURSION_LIMIT` if it has one")
}
