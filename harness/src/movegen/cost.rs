//! What calls cost on the Cray.

use std::collections::BTreeSet;

use sim_core::Breakdown;
use sim_cray::Cause;

use crate::engine::Routines;
use crate::program::{Symbol, SymbolKind, SymbolMap};
use crate::session::Step;

/// The clock periods and instructions of one call, or the sum of several.
#[derive(Clone, Debug, Default, PartialEq, Eq, Copy, derive_more::Add)]
#[non_exhaustive]
pub struct Cost {
    /// Clock periods, from the first instruction to the end of the return.
    pub clocks: u64,
    /// Of a generator's clocks, those in the code that all share: pawns, king and castling.
    pub shared_clocks: u64,
    /// Of its clocks, those that turn sets of squares into a list, if it does that apart.
    pub listing_clocks: u64,
    /// Of its clocks, those of the instructions that stand for a 64-bit multiplication.
    pub multiply_clocks: u64,
    /// Instructions issued.
    pub instructions: u64,
    /// Those of them that are vector instructions.
    pub vector_instructions: u64,
    /// The sum of their lengths.
    pub vector_elements: u64,
    by_cause: Breakdown,
}

impl Cost {
    /// What a lone CPU that is running can spend a clock period on.
    pub const CAUSES: [Cause; 7] = {
        use Cause::*;
        [Issue, Operand, Unit, Memory, Bank, Branch, Fetch]
    };

    pub(super) fn of(
        steps: &[Step],
        map: &SymbolMap,
        groups: &Routines,
        multiplying: &BTreeSet<u32>,
    ) -> Self {
        let mut cost = Self::default();
        let mut routine = None;
        for step in steps {
            routine = routine
                .filter(|last: &&Symbol| last.covers(step.address))
                .or_else(|| map.find(SymbolKind::Routine, step.address));
            let path = routine.map_or("", |symbol| &symbol.name);
            let clocks = step.breakdown.total().get();
            cost.clocks += clocks;
            if groups.shared.contains(path) {
                cost.shared_clocks += clocks;
            } else if groups.listing.contains(path) {
                cost.listing_clocks += clocks;
            }
            if multiplying.contains(&step.address) {
                cost.multiply_clocks += clocks;
            }
            cost.by_cause = cost.by_cause + step.breakdown;
            cost.instructions += 1;
            cost.vector_instructions += u64::from(step.vector_length.is_some());
            cost.vector_elements += step.vector_length.unwrap_or(0) as u64;
        }
        cost
    }

    /// The clocks by cause. They add up to [`Self::clocks`].
    pub fn breakdown(&self) -> impl Iterator<Item = (Cause, u64)> + use<> {
        Self::CAUSES
            .map(|cause| (cause, self.by_cause[cause].get()))
            .into_iter()
    }

    /// The clocks that are neither shared nor listing: a generator's work on the pieces.
    pub fn piece_clocks(&self) -> u64 {
        self.clocks - self.shared_clocks - self.listing_clocks
    }

    /// The mean length of the vector instructions, if there are any.
    pub fn mean_vector_length(&self) -> Option<f64> {
        let count = self.vector_instructions;
        (count > 0).then(|| self.vector_elements as f64 / count as f64)
    }
}
