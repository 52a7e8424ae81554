//! Where a program may grow in order to be faster, and by how much.
//!
//! Sizes are in IR operations, of which each is about two Nova words or Cray parcels.

use crate::analysis::CallGraph;
use crate::ir::{Function, FunctionId, IdVec, Program};
use crate::target::Target;

/// About how many words an operation takes on the Nova. A program that then does not fit is
/// compiled again.
const WORDS_PER_OPERATION: f64 = 1.8;

/// One part in this many of memory is left for the stack and the runtime.
const RESERVE: usize = 8;
/// Growth that a profile asks for is worth more risk.
const RESERVE_IF_PROFILED: usize = 14;

/// A function that is called this many times in a run is hot.
const OFTEN: f64 = 256.0;

pub struct Budget {
    is_hot: IdVec<FunctionId, bool>,
    /// How much more the program may grow and still be likely to fit in memory.
    room: usize,
    /// How many operations must be saved in a profiled run to pay for one more in the program.
    price: f64,
}

impl Budget {
    pub fn new(program: &Program, calls: &CallGraph) -> Self {
        // Branches make the guess fade with depth, but whatever a recursion calls is likely hot.
        let mut under_recursion = program.functions.map(|_| false);
        for id in calls.bottom_up().rev() {
            under_recursion[id] = calls.is_recursive(id)
                || calls.callers[id]
                    .iter()
                    .any(|&caller| under_recursion[caller]);
        }
        let weights = calls.weights(program);
        let is_hot = weights.iter().map(|(id, &weight)| {
            // Only on the Nova is room so short that cold code has to give way.
            let is_measured =
                program.functions[id].calls.is_some() && program.target.family == Target::Nova;
            under_recursion[id] && !is_measured || weight >= OFTEN
        });

        let memory = program.target.memory_words() as usize;
        let data: usize = program
            .globals
            .values()
            .map(|global| global.words as usize)
            .sum();
        let code: usize = program.functions.values().map(Function::size).sum();
        let reserve = if program.is_profiled() {
            RESERVE_IF_PROFILED
        } else {
            RESERVE
        };
        let free = match program.optimise_for_size {
            true => 0,
            false => memory.saturating_sub(data + memory / reserve),
        };
        Self {
            is_hot: is_hot.collect(),
            // However large the memory, a program does not grow out of all proportion.
            room: ((free as f64 / WORDS_PER_OPERATION) as usize)
                .saturating_sub(code)
                .min(code + 1000),
            price: match program.target.family {
                Target::Nova => 40.0,
                Target::Cray => 150.0,
            },
        }
    }

    pub fn is_hot(&self, function: FunctionId) -> bool {
        self.is_hot[function]
    }

    /// Spends `growth` if that is worth the operations that it has `saved` in a profiled run.
    pub fn buys(&mut self, saved: f64, growth: usize) -> bool {
        saved >= self.price * growth as f64 && self.spend(growth)
    }

    /// Takes `growth` out of the budget, if there is that much left.
    pub fn spend(&mut self, growth: usize) -> bool {
        let left = self.room.checked_sub(growth);
        self.room = left.unwrap_or(self.room);
        left.is_some()
    }
}
