//! The results of a round robin.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{PlayedGame, Tally};
use crate::fields::nanos;

/// How each contestant did against each other. Contestants are known by their places in the entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CrossTable {
    tallies: Vec<Vec<Tally>>,
    /// The fields of each game, by its round.
    games: BTreeMap<usize, Value>,
}

impl CrossTable {
    pub(super) fn new(contestants: usize) -> Self {
        Self {
            tallies: vec![vec![Tally::default(); contestants]; contestants],
            games: BTreeMap::new(),
        }
    }

    pub(super) fn add(&mut self, game: &PlayedGame) {
        let [first, second] = game.pairing;
        self.tallies[first][second].record(&game.outcome, game.first_plays);
        self.tallies[second][first].record(&game.outcome, !game.first_plays);
        self.games.insert(game.round, row(game));
    }

    pub(super) fn games(&self) -> Vec<Value> {
        self.games.values().cloned().collect()
    }

    /// The results of one contestant against another.
    pub fn between(&self, contestant: usize, opponent: usize) -> Tally {
        self.tallies[contestant][opponent]
    }

    /// The results of one contestant against all the others.
    pub fn total(&self, contestant: usize) -> Tally {
        self.tallies[contestant].iter().copied().sum()
    }

    /// Every game once, for the contestant who was entered earlier.
    pub fn overall(&self) -> Tally {
        let rows = self.tallies.iter().enumerate();
        rows.flat_map(|(place, row)| &row[place..]).copied().sum()
    }

    /// The contestants from the most points to the fewest, and in order of entry where equal.
    pub fn standings(&self) -> Vec<usize> {
        let points = |&place: &usize| Reverse(self.total(place).half_points());
        (0..self.tallies.len()).sorted_by_key(points).collect()
    }
}

fn row(game: &PlayedGame) -> Value {
    let [white, black] = game.players();
    json!({
        "round": game.round,
        "white": white,
        "black": black,
        "result": game.outcome.result(),
        "termination": game.outcome.termination.to_string(),
        "plies": game.sheet.position().history().len(),
        "simulated_ns": nanos(game.simulated),
    })
}
