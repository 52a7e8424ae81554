//! Enumerates the assignments of accumulators to one operation, and applies them.

use super::next_use::LiveAfter;
use super::state::{RegisterState, Transfer, holders, members};
use crate::ir::IdVec;
use crate::nova::code::{ACCUMULATORS, Ac};
use crate::nova::pattern::{ANY_AC, AcSet, Constraint, OperandKind, Operation, Origin, Value};

#[derive(Clone, Copy, Default)]
pub struct Assignment {
    pub pattern: usize,
    /// The accumulator of each operand.
    pub acs: [Ac; ACCUMULATORS],
    /// An empty accumulator, and a value that is moved there to save it from eviction.
    relocation: Option<(Ac, Value)>,
}

/// An operation, with what is live after it.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub origins: &'a IdVec<Value, Origin>,
    pub operation: &'a Operation,
    pub live_after: &'a LiveAfter,
}

impl Site<'_> {
    /// Whether the operation must leave `value` as it finds it, in an accumulator or in memory.
    fn preserves(&self, value: Value) -> bool {
        self.operation.result != Some(value) && self.is_worth_holding(value)
    }

    fn is_worth_holding(&self, value: Value) -> bool {
        match self.origins[value] {
            Origin::Variable => !self.live_after.dead.contains(&value),
            _ => self.live_after.next_uses.probability(value).is_some(),
        }
    }

    /// Visits every assignment that could be the best.
    pub fn assignments(&self, state: &RegisterState, visit: &mut impl FnMut(Assignment)) {
        for pattern in 0..self.operation.patterns.len() {
            self.assign(
                state,
                Assignment {
                    pattern,
                    ..Assignment::default()
                },
                0,
                0,
                visit,
            );
        }
    }

    fn assign(
        &self,
        state: &RegisterState,
        mut assignment: Assignment,
        next: usize,
        taken: AcSet,
        visit: &mut impl FnMut(Assignment),
    ) {
        let constraints = &self.operation.patterns[assignment.pattern].constraints;
        let Some(constraint) = constraints.get(next) else {
            visit(assignment);
            assignment.relocation = self.relocation(state, constraints, &assignment, taken);
            if assignment.relocation.is_some() {
                visit(assignment);
            }
            return;
        };
        let mut open = if constraint.is_late {
            constraint.allowed
        } else {
            constraint.allowed & !taken
        };
        let is_twin = |other: &Constraint| {
            constraint.kind == OperandKind::Use
                && (other.input, other.kind) == (constraint.input, constraint.kind)
        };
        for (earlier, ac) in constraints[..next].iter().zip(assignment.acs) {
            open |= (u8::from(is_twin(earlier)) << ac) & constraint.allowed;
        }
        let in_place = constraint
            .input
            .map_or(0, |value| state.holding(value) & open);
        let candidates = match constraint.input {
            Some(_) if in_place != 0 && constraint.kind == OperandKind::Use => {
                1 << in_place.trailing_zeros()
            }
            Some(value) if in_place != 0 && !self.preserves(value) => in_place,
            _ => in_place | open & !self.needlessly_occupied(state, open & !taken),
        };
        for ac in members(candidates) {
            assignment.acs[next] = ac;
            self.assign(state, assignment, next + 1, taken | 1 << ac, visit);
        }
    }

    /// The accumulators in use whose partner, AC0 with AC1 and AC2 with AC3, is free and as good.
    fn needlessly_occupied(&self, state: &RegisterState, open: AcSet) -> AcSet {
        let empty = holders(&state.values, None);
        let free = empty & open;
        let partners = (free & 0b0101) << 1 | (free & 0b1010) >> 1;
        let is_in_use = |&ac: &Ac| state.values[ac].is_some_and(|value| self.preserves(value));
        members(partners)
            .filter(is_in_use)
            .fold(0, |set, ac| set | 1 << ac)
    }

    /// A free accumulator for a value that `assignment` would displace.
    fn relocation(
        &self,
        state: &RegisterState,
        constraints: &[Constraint],
        assignment: &Assignment,
        taken: AcSet,
    ) -> Option<(Ac, Value)> {
        let free = members(holders(&state.values, None) & !taken & ANY_AC).next()?;
        let displaced = assignment.acs[..constraints.len()]
            .iter()
            .filter_map(|&ac| state.values[ac]);
        let mut displaced = displaced.filter(|&value| {
            state.holding(value) & !taken == 0
                && self.preserves(value)
                && !constraints.iter().any(|constraint| {
                    constraint.input == Some(value) && constraint.kind == OperandKind::Use
                })
        });
        Some((free, displaced.next()?))
    }

    /// Adds the moves, loads and stores that must precede the pattern's code, and returns the
    /// register state after that code.
    pub fn apply(
        &self,
        mut state: RegisterState,
        assignment: &Assignment,
        add: &mut impl FnMut(Transfer),
    ) -> RegisterState {
        let (operation, pattern) = (self.operation, &self.operation.patterns[assignment.pattern]);
        let mut wanted = [None; ACCUMULATORS];
        let (mut clobbered, mut result) = (0, None);
        for (constraint, &ac) in pattern.constraints.iter().zip(&assignment.acs) {
            wanted[ac] = wanted[ac].or(constraint.input);
            clobbered |= u8::from(constraint.kind != OperandKind::Use) << ac;
            result = result.or((constraint.kind == OperandKind::Def).then_some(ac));
        }
        if let Some((ac, value)) = assignment.relocation {
            wanted[ac] = Some(value);
        }
        if let Some(value) = pattern.in_memory {
            state.save(value, add);
        }
        state.parallel_move(&wanted, clobbered, |value| self.preserves(value), add);

        for ac in members(clobbered) {
            state.set(ac, None, false);
        }
        state.retain(|value| self.preserves(value) && !operation.changes.contains(&value));
        if let Some((ac, value)) = result
            .zip(operation.result)
            .filter(|&(_, value)| self.is_worth_holding(value))
        {
            state.set(ac, Some(value), self.origins[value] == Origin::Variable);
        }
        if let Some(word) = operation.stores.filter(|&word| self.is_worth_holding(word))
            && state.values[assignment.acs[0]].is_none()
        {
            state.set(assignment.acs[0], Some(word), false);
        }
        state
    }
}
