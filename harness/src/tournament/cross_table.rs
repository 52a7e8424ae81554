//! The results of a round robin.

use std::cmp::Reverse;

use super::{PlayedGame, Tally};

/// How each contestant did against each other. Contestants are known by their places in the entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CrossTable(Vec<Vec<Tally>>);

impl CrossTable {
    pub(super) fn new(contestants: usize) -> Self {
        Self(vec![vec![Tally::default(); contestants]; contestants])
    }

    pub(super) fn add(&mut self, game: &PlayedGame) {
        let [first, second] = game.pairing;
        self.0[first][second].add(&game.outcome, game.first_plays);
        self.0[second][first].add(&game.outcome, !game.first_plays);
    }

    /// The results of one contestant against another.
    pub fn between(&self, contestant: usize, opponent: usize) -> Tally {
        self.0[contestant][opponent]
    }

    /// The results of one contestant against all the others.
    pub fn total(&self, contestant: usize) -> Tally {
        self.0[contestant].iter().sum()
    }

    /// Every game once, for the contestant who was entered earlier.
    pub fn overall(&self) -> Tally {
        let rows = self.0.iter().enumerate();
        rows.flat_map(|(place, row)| &row[place..]).sum()
    }

    /// The contestants from the most points to the fewest, and in order of entry where equal.
    pub fn standings(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.0.len()).collect();
        places.sort_by_key(|&place| Reverse(self.total(place).half_points()));
        places
    }
}
