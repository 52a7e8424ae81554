//! Spill slots: memory for the variables that do not stay in accumulators.
//!
//! Two variables share a slot unless they interfere, or one is live across a call that can reach
//! the other. So static frames are overlaid word by word, and the busiest variables of the whole
//! program gather in the first few words.

use std::collections::BTreeSet;

use super::code::{Instruction, Label, Line, Place, SpillSlotId};
use super::routine::Routine;
use crate::analysis::Liveness;
use crate::backend::Interference;
use crate::ir::{FunctionId, Id, IdVec, Reg};

pub type SpillSlots = BTreeSet<SpillSlotId>;

/// The variable that a line reads, and the one that it replaces.
fn accesses(line: &Line) -> (Option<Reg>, Option<Reg>) {
    let Some(Label::Variable(variable)) = line.instruction.place().and_then(Place::label) else {
        return (None, None);
    };
    match line.instruction {
        Instruction::Sta(_, Place::At(_)) => (None, Some(variable)),
        _ => (Some(variable), None),
    }
}

/// Removes needless stores, and gives each variable a spill slot.
///
/// `used_by` has the spill slots that a call of each function can change. Returns those of this
/// routine.
pub fn assign(routine: &mut Routine, used_by: &IdVec<FunctionId, SpillSlots>) -> SpillSlots {
    let flow = routine.flow();
    let liveness = Liveness::of(&flow, |block| {
        routine.blocks[block].code.iter().map(accesses)
    });
    let mut interference = Interference::<Reg>::new(routine.variables);
    let mut weights: IdVec<Reg, f64> = (0..routine.variables).map(|_| 0.0).collect();
    let mut outlasted = weights.map(|_| BTreeSet::new());
    for &id in &flow.order {
        let block = &mut routine.blocks[id];
        let mut live = liveness.live_out(id);
        block.code.reverse();
        block.code.retain(|line| {
            let (read, replaced) = accesses(line);
            if replaced.is_some_and(|variable| !live.remove(variable)) {
                return false;
            }
            if let Some(variable) = read.or(replaced) {
                weights[variable] += block.weight;
                if replaced.is_some() || matches!(line.instruction, Instruction::Count { .. }) {
                    live.iter()
                        .for_each(|other| interference.add(variable, other));
                }
            }
            if let Instruction::Jsr(Label::Function(callee)) = line.instruction {
                for variable in live.iter() {
                    outlasted[variable].insert(callee);
                }
            }
            live.extend(read);
            true
        });
        block.code.reverse();
    }

    let mut variables: Vec<Reg> = weights
        .ids()
        .filter(|&variable| weights[variable] > 0.0)
        .collect();
    variables.sort_by(|&one, &other| weights[other].total_cmp(&weights[one]));
    let mut spill_slots: IdVec<Reg, Option<SpillSlotId>> = weights.map(|_| None);
    for variable in variables {
        let mut taken: SpillSlots = interference
            .neighbours(variable)
            .filter_map(|other| spill_slots[other])
            .collect();
        taken.extend(
            outlasted[variable]
                .iter()
                .flat_map(|&callee| &used_by[callee]),
        );
        spill_slots[variable] = (0..)
            .map(SpillSlotId::from_index)
            .find(|spill_slot| !taken.contains(spill_slot));
    }

    for line in routine
        .blocks
        .values_mut()
        .flat_map(|block| &mut block.code)
    {
        if let Some(Place::At(word) | Place::Through(word)) = line.instruction.place_mut()
            && let Some(Label::Variable(variable)) = word.label
        {
            word.label = spill_slots[variable].map(Label::SpillSlot);
        }
    }
    spill_slots.into_values().flatten().collect()
}
