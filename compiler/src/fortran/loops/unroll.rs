//! The plan for a loop that has to stay scalar. A load takes longer than most arithmetic, so the
//! loads of a few trips go first, and what one trip leaves for the next stays in a register.

use std::collections::BTreeSet;

use super::dependence::Relation;
use super::{Body, Requirement};

/// A longer body has enough in each trip to hide its loads behind.
const MOST_ACCESSES: usize = 100;
const FEWEST_TRIPS: i64 = 8;
/// There are seven S registers, and the arithmetic needs some.
const MOST_LOADS_AHEAD: usize = 8;
const MOST_COPIES: usize = 4;
const MOST_COPIED_ACCESSES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    /// As in any other statement.
    Plain,
    /// By an address that is stepped along, and is not checked.
    Stepped,
    /// The same, but ahead of all the trips that are unrolled together.
    Ahead,
    /// From the register in which this store of the trip before has left it.
    Carried(usize),
    /// In a register throughout the loop, with all the twins of this access.
    Held(usize),
}

pub struct Plan {
    pub copies: usize,
    pub treatments: Vec<Treatment>,
    pub requirements: BTreeSet<Requirement>,
}

impl Plan {
    /// Gives nothing if the loop would gain nothing.
    pub fn new(body: &Body) -> Option<Self> {
        let accesses = &body.accesses;
        let is_short = body
            .last
            .as_constant()
            .is_some_and(|last| last < FEWEST_TRIPS - 1);
        if is_short || accesses.len() > MOST_ACCESSES || !accesses.iter().any(|it| it.is_stream()) {
            return None;
        }
        let (mut relied_on, mut related) = (BTreeSet::new(), vec![Vec::new(); accesses.len()]);
        for (first, second, relation) in body.relations() {
            let reversed = match relation {
                Relation::ApartInBounds => {
                    relied_on.extend([first, second]);
                    continue;
                }
                Relation::Distance(trips) => Relation::Distance(trips.saturating_neg()),
                _ => relation.clone(),
            };
            related[first].push((second, relation));
            related[second].push((first, reversed));
        }
        let treatments =
            Vec::from_iter((0..accesses.len()).map(|number| treatment(body, number, &related)));
        let ahead = treatments
            .iter()
            .filter(|&&it| it == Treatment::Ahead)
            .count();
        let fits = |&copies: &usize| {
            copies * ahead <= MOST_LOADS_AHEAD && copies * accesses.len() <= MOST_COPIED_ACCESSES
        };
        Some(Self {
            copies: [MOST_COPIES, 2].into_iter().find(fits).unwrap_or(1),
            treatments,
            requirements: body.bounds(&relied_on).ok()?.into_iter().collect(),
        })
    }
}

fn treatment(body: &Body, number: usize, related: &[Vec<(usize, Relation)>]) -> Treatment {
    let (accesses, access) = (&body.accesses, &body.accesses[number]);
    let Some(offset) = &access.offset else {
        return Treatment::Plain;
    };
    if access.is_fixed() {
        let twins = Vec::from_iter((0..accesses.len()).filter(|&it| accesses[it].is_twin(access)));
        let is_alone = twins
            .iter()
            .flat_map(|&twin| &related[twin])
            .all(|(other, _)| twins.contains(other));
        let may_be_others = |&twin: &usize| {
            body.setting.has_tasks && accesses[twin].is_store && accesses[twin].is_conditional
        };
        return match is_alone && !twins.iter().any(may_be_others) {
            true => Treatment::Held(twins[0]),
            false => Treatment::Plain,
        };
    }
    // A stride of zero would make every trip touch the same word.
    let is_known = offset.stride.as_constant().is_some();
    let comes_after = |(store, relation): &(usize, Relation)| {
        is_known
            && matches!(*relation, Relation::Distance(trips) if trips < 0 || trips == 0 && *store > number || trips >= MOST_COPIES as i64)
    };
    match related[number][..] {
        _ if access.is_store => Treatment::Stepped,
        [(store, Relation::Distance(1))]
            if is_known && !accesses[store].is_conditional && store > number =>
        {
            Treatment::Carried(store)
        }
        _ if !access.is_conditional && related[number].iter().all(comes_after) => Treatment::Ahead,
        _ => Treatment::Stepped,
    }
}
