//! The ways to give accumulators to one step, and what each does.

use super::contents::{Contents, Transfer, holders, members};
use super::demand::Outlook;
use crate::ir::IdVec;
use crate::nova::code::{ACCUMULATORS, Ac};
use crate::nova::recipe::{ANY_AC, AcSet, Fate, Origin, Role, Step, Value};

#[derive(Clone, Copy, Default)]
pub struct Choice {
    pub recipe: usize,
    /// The accumulator of each role.
    pub acs: [Ac; ACCUMULATORS],
    /// An empty accumulator, and a value that moves there rather than be lost.
    refuge: Option<(Ac, Value)>,
}

/// A step in its place.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub origins: &'a IdVec<Value, Origin>,
    pub step: &'a Step,
    pub outlook: &'a Outlook,
}

impl Situation<'_> {
    /// Whether the step must leave `value` as it finds it, in an accumulator or in memory.
    fn preserves(&self, value: Value) -> bool {
        self.step.result != Some(value) && self.is_worth_holding(value)
    }

    fn is_worth_holding(&self, value: Value) -> bool {
        match self.origins[value] {
            Origin::Variable => !self.outlook.dead.contains(&value),
            _ => self.outlook.forecast.chance(value).is_some(),
        }
    }

    /// Visits every choice that could be the best.
    pub fn choices(&self, contents: &Contents, visit: &mut impl FnMut(Choice)) {
        for recipe in 0..self.step.recipes.len() {
            self.assign(
                contents,
                Choice {
                    recipe,
                    ..Choice::default()
                },
                0,
                0,
                visit,
            );
        }
    }

    fn assign(
        &self,
        contents: &Contents,
        mut choice: Choice,
        next: usize,
        taken: AcSet,
        visit: &mut impl FnMut(Choice),
    ) {
        let roles = &self.step.recipes[choice.recipe].roles;
        let Some(role) = roles.get(next) else {
            visit(choice);
            choice.refuge = self.refuge(contents, roles, &choice, taken);
            if choice.refuge.is_some() {
                visit(choice);
            }
            return;
        };
        let mut open = if role.is_late {
            role.allowed
        } else {
            role.allowed & !taken
        };
        let is_twin = |other: &Role| {
            role.fate == Fate::Kept && (other.input, other.fate) == (role.input, role.fate)
        };
        for (earlier, ac) in roles[..next].iter().zip(choice.acs) {
            open |= (u8::from(is_twin(earlier)) << ac) & role.allowed;
        }
        let in_place = role.input.map_or(0, |value| contents.holding(value) & open);
        let candidates = match role.input {
            Some(_) if in_place != 0 && role.fate == Fate::Kept => 1 << in_place.trailing_zeros(),
            Some(value) if in_place != 0 && !self.preserves(value) => in_place,
            _ => in_place | open & !self.needlessly_occupied(contents, open & !taken),
        };
        for ac in members(candidates) {
            choice.acs[next] = ac;
            self.assign(contents, choice, next + 1, taken | 1 << ac, visit);
        }
    }

    /// The accumulators in use whose partner, AC0 with AC1 and AC2 with AC3, is free and as good.
    fn needlessly_occupied(&self, contents: &Contents, open: AcSet) -> AcSet {
        let empty = holders(&contents.values, None);
        let free = empty & open;
        let partners = (free & 0b0101) << 1 | (free & 0b1010) >> 1;
        let is_in_use = |&ac: &Ac| contents.values[ac].is_some_and(|value| self.preserves(value));
        members(partners)
            .filter(is_in_use)
            .fold(0, |set, ac| set | 1 << ac)
    }

    /// A free accumulator for a value that `choice` would displace.
    fn refuge(
        &self,
        contents: &Contents,
        roles: &[Role],
        choice: &Choice,
        taken: AcSet,
    ) -> Option<(Ac, Value)> {
        let free = members(holders(&contents.values, None) & !taken & ANY_AC).next()?;
        let displaced = choice.acs[..roles.len()]
            .iter()
            .filter_map(|&ac| contents.values[ac]);
        let mut displaced = displaced.filter(|&value| {
            contents.holding(value) & !taken == 0
                && self.preserves(value)
                && !roles
                    .iter()
                    .any(|role| role.input == Some(value) && role.fate == Fate::Kept)
        });
        Some((free, displaced.next()?))
    }

    /// Adds what must come before the recipe's code, and returns what is held after it.
    pub fn apply(
        &self,
        mut contents: Contents,
        choice: &Choice,
        add: &mut impl FnMut(Transfer),
    ) -> Contents {
        let (step, recipe) = (self.step, &self.step.recipes[choice.recipe]);
        let mut wanted = [None; ACCUMULATORS];
        let (mut doomed, mut result) = (0, None);
        for (role, &ac) in recipe.roles.iter().zip(&choice.acs) {
            wanted[ac] = wanted[ac].or(role.input);
            doomed |= u8::from(role.fate != Fate::Kept) << ac;
            result = result.or((role.fate == Fate::Result).then_some(ac));
        }
        if let Some((ac, value)) = choice.refuge {
            wanted[ac] = Some(value);
        }
        if let Some(value) = recipe.in_memory {
            contents.save(value, add);
        }
        contents.arrange(&wanted, doomed, |value| self.preserves(value), add);

        for ac in members(doomed) {
            contents.set(ac, None, false);
        }
        contents.retain(|value| self.preserves(value) && !step.changes.contains(&value));
        if let Some((ac, value)) = result
            .zip(step.result)
            .filter(|&(_, value)| self.is_worth_holding(value))
        {
            contents.set(ac, Some(value), self.origins[value] == Origin::Variable);
        }
        if let Some(word) = step.stores.filter(|&word| self.is_worth_holding(word))
            && contents.values[choice.acs[0]].is_none()
        {
            contents.set(choice.acs[0], Some(word), false);
        }
        contents
    }
}
