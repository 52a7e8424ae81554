//! Dependence tests: in which trips two references touch the same word.

use std::collections::{BTreeMap, BTreeSet};

use super::Obstacle;
use super::body::{Access, Body, extent};
use super::polynomial::{Polynomial, Progression};
use crate::fortran::storage::WORD_BYTES;

/// Something that must hold as a loop is entered.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Requirement {
    NonNegative(Polynomial),
    NonZero(Polynomial),
    /// Two accesses keep to stretches of memory that do not meet.
    Disjoint(usize, usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Relation {
    Apart,
    /// As long as the subscripts of both keep within their bounds.
    ApartInBounds,
    ApartIf(Requirement),
    /// The second touches in each trip what the first touches so many trips later.
    Distance(i64),
    /// Both touch one word in every trip.
    SameWord,
    Unknown,
}

impl Body<'_> {
    /// Each pair of accesses that has a store and may not be apart, the earlier first.
    pub fn relations(&self) -> Vec<(usize, usize, Relation)> {
        let pairs = (0..self.accesses.len())
            .flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let pairs = pairs
            .filter(|&(one, other)| self.accesses[one].is_store || self.accesses[other].is_store);
        let related = pairs.map(|(one, other)| (one, other, self.relation(one, other)));
        related
            .filter(|(.., relation)| *relation != Relation::Apart)
            .collect()
    }

    fn relation(&self, first: usize, second: usize) -> Relation {
        let (one, other, setting) = (&self.accesses[first], &self.accesses[second], self.setting);
        let [a, b] = [one, other].map(|it| it.reference.variable);
        let if_disjoint = match one.offset.as_ref().and(other.offset.as_ref()) {
            Some(_) => Relation::ApartIf(Requirement::Disjoint(first, second)),
            None => Relation::Unknown,
        };
        let gap = match [a, b].map(|variable| setting.storage.homes[setting.id][variable]) {
            _ if a == b => 0,
            _ if !setting.aliasing.may_share(setting.id, a, b) => return Relation::Apart,
            [Some((_, start)), Some((_, other_start))] => {
                let size = |variable| {
                    setting
                        .storage
                        .bytes(&setting.unit.variables[variable])
                        .unwrap_or_default()
                };
                if start + size(a) <= other_start || other_start + size(b) <= start {
                    return Relation::ApartInBounds;
                }
                (other_start - start) / WORD_BYTES
            }
            _ => return if_disjoint,
        };
        let by_offsets = (one.offset.as_ref().zip(other.offset.as_ref())).map(|(one, other)| {
            let start = other.start.clone().plus(gap, &1.into());
            self.compare(
                one,
                &Progression {
                    start,
                    ..other.clone()
                },
            )
        });
        match by_offsets {
            Some(Some(known @ (Relation::Apart | Relation::Distance(_) | Relation::SameWord))) => {
                known
            }
            _ if a == b
                && let Some(relation) = self.by_dimensions(one, other) =>
            {
                relation
            }
            _ => by_offsets.flatten().unwrap_or(if_disjoint),
        }
    }

    /// Two elements differ if they differ in any one subscript.
    fn by_dimensions(&self, one: &Access, other: &Access) -> Option<Relation> {
        let pairs = one.subscripts.iter().zip(&other.subscripts);
        let relations = Vec::from_iter(
            pairs.filter_map(|pair| self.compare(pair.0.as_ref()?, pair.1.as_ref()?)),
        );
        match relations.contains(&Relation::Apart) {
            true => Some(Relation::ApartInBounds),
            false => relations
                .into_iter()
                .find(|it| matches!(it, Relation::ApartIf(Requirement::NonZero(_)))),
        }
    }

    /// Gives nothing if all depends on whether their stretches meet, which only the run can tell.
    fn compare(&self, one: &Progression, other: &Progression) -> Option<Relation> {
        let gap = other.start.minus(&one.start);
        let constants = [&gap, &one.stride, &other.stride].map(Polynomial::as_constant);
        if one.stride.is_zero() && other.stride.is_zero() {
            return Some(match constants[0] {
                Some(0) => Relation::SameWord,
                Some(_) => Relation::Apart,
                None => Relation::ApartIf(Requirement::NonZero(gap)),
            });
        }
        if let [Some(gap), Some(a), Some(b)] = constants
            && gap.unsigned_abs() % gcd(a.unsigned_abs(), b.unsigned_abs()) != 0
        {
            return Some(Relation::Apart);
        }
        let is_above = |low: &Progression, high: &Progression| {
            let ([_, tops], [bottoms, _]) = (low.extremes(&self.last), high.extremes(&self.last));
            let margins = bottoms
                .iter()
                .flat_map(|bottom| tops.iter().map(|top| bottom.minus(top).plus(-1, &1.into())));
            let answers = Vec::from_iter(margins.map(|margin| margin.is_non_negative()));
            if answers.contains(&Some(false)) {
                Some(false)
            } else {
                answers.iter().all(Option::is_some).then_some(true)
            }
        };
        Some(match (is_above(one, other), is_above(other, one)) {
            (Some(true), _) | (_, Some(true)) => Relation::Apart,
            _ if one.stride == other.stride
                && let Some(trips) = gap.ratio(&one.stride) =>
            {
                Relation::Distance(trips)
            }
            (Some(false), Some(false)) => Relation::Unknown,
            _ => return None,
        })
    }

    /// What keeps some accesses within their bounds, with only the tightest of like conditions.
    /// Checked code needs that of every access, and any code of one that only some trips make.
    pub fn bounds(&self, relied_on: &BTreeSet<usize>) -> Result<Vec<Requirement>, Obstacle> {
        let mut margins = BTreeMap::new();
        for (number, access) in self.accesses.iter().enumerate() {
            if !self.setting.is_checked && !access.is_conditional && !relied_on.contains(&number) {
                continue;
            }
            let dimensions = &self.setting.unit.variables[access.reference.variable].bounds;
            for (subscript, bounds) in access.subscripts.iter().zip(dimensions) {
                let [lowest, highest] = subscript
                    .as_ref()
                    .map(|it| it.extremes(&self.last))
                    .unwrap_or_default();
                let room = highest
                    .iter()
                    .filter_map(|it| Some(extent(bounds)?.minus(it).plus(-1, &1.into())));
                for margin in lowest.into_iter().chain(room) {
                    match margin.is_non_negative() {
                        Some(true) => {}
                        Some(false) => {
                            return Err(format!(
                                "{} may leave its bounds",
                                self.setting.quote(access.reference.span)
                            ));
                        }
                        None => {
                            let (rest, constant) = margin.split();
                            let least = margins.entry(rest).or_insert(constant);
                            *least = constant.min(*least);
                        }
                    }
                }
            }
        }
        let whole = |(rest, constant): (Polynomial, i64)| {
            Requirement::NonNegative(rest.plus(constant, &1.into()))
        };
        Ok(margins.into_iter().map(whole).collect())
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
