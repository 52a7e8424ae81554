//! Liveness and next uses at each point of a function.

use crate::analysis::{ControlFlow, Liveness};
use crate::ir::{BlockId, IdVec};
use crate::nova::pattern::{OperandKind, Operation, Selection, Value};

/// How many values a [`NextUses`] keeps track of.
const MOST_NEXT_USES: usize = 12;

/// The values that are next to be read, each with the probability that an accumulator which holds
/// it now will still have it then.
#[derive(Clone, Default)]
pub struct NextUses(Vec<(Value, f64)>);

impl NextUses {
    pub fn probability(&self, value: Value) -> Option<f64> {
        self.0
            .iter()
            .find(|entry| entry.0 == value)
            .map(|entry| entry.1)
    }

    fn step_back(&mut self, operation: &Operation) {
        let constraints = &operation.patterns[0].constraints;
        let written = constraints
            .iter()
            .filter(|constraint| constraint.kind != OperandKind::Use)
            .count();
        let survival = [0.9, 0.82, 0.6, 0.3, 0.0][written];
        let mut earlier: Vec<(Value, f64)> = Vec::new();
        let later = self.0.iter().filter(|(value, _)| {
            survival > 0.0 && operation.result != Some(*value) && !operation.changes.contains(value)
        });
        for entry in operation
            .inputs()
            .map(|value| (value, 1.0))
            .chain(later.map(|&(value, probability)| (value, probability * survival)))
        {
            if earlier.len() < MOST_NEXT_USES && earlier.iter().all(|known| known.0 != entry.0) {
                earlier.push(entry);
            }
        }
        self.0 = earlier;
    }

    fn blend(&mut self, other: &Self, share: f64) {
        for &(value, probability) in &other.0 {
            match self.0.iter_mut().find(|entry| entry.0 == value) {
                Some(entry) => entry.1 += probability * share,
                None => self.0.push((value, probability * share)),
            }
        }
        self.0.sort_by(|one, other| other.1.total_cmp(&one.1));
    }
}

/// What is live after one operation.
#[derive(Clone, Default)]
pub struct LiveAfter {
    /// The variables that the operation names, and whose values nothing reads after it.
    pub dead: Vec<Value>,
    pub next_uses: NextUses,
}

pub struct Lookahead {
    pub liveness: Liveness,
    pub on_entry: IdVec<BlockId, NextUses>,
    pub after_operations: IdVec<BlockId, Vec<LiveAfter>>,
}

impl Lookahead {
    pub fn new(
        selection: &Selection,
        flow: &ControlFlow,
        share: impl Fn(BlockId, BlockId) -> f64,
    ) -> Self {
        let liveness = selection.liveness(flow);
        let mut lookahead = Self {
            on_entry: selection.blocks.map(|_| NextUses::default()),
            after_operations: selection
                .blocks
                .ids()
                .map(|block| kills(selection, block, &liveness))
                .collect(),
            liveness,
        };
        // Each round carries the next uses around one more loop.
        for _ in 0..3 {
            for &block in flow.order.iter().rev() {
                let mut next_uses = NextUses::default();
                for &next in &flow.successors[block] {
                    next_uses.blend(&lookahead.on_entry[next], share(block, next));
                }
                for (operation, live_after) in selection.blocks[block]
                    .operations
                    .iter()
                    .zip(&mut lookahead.after_operations[block])
                    .rev()
                {
                    live_after.next_uses = next_uses.clone();
                    next_uses.step_back(operation);
                }
                lookahead.on_entry[block] = next_uses;
            }
        }
        lookahead
    }
}

/// The variables that die at each operation of a block. Their next uses are filled in later.
fn kills(selection: &Selection, block: BlockId, liveness: &Liveness) -> Vec<LiveAfter> {
    let mut live = liveness.live_out(block);
    let mut all = Vec::new();
    for operation in selection.blocks[block].operations.iter().rev() {
        let named = operation.inputs().chain(operation.result);
        let dead = named
            .filter(|&value| selection.is_variable(value) && !live.contains(value))
            .collect();
        all.push(LiveAfter {
            dead,
            next_uses: NextUses::default(),
        });
        if let Some(result) = operation.result {
            live.remove(result);
        }
        live.extend(operation.inputs());
    }
    all.reverse();
    all
}
