//! A position, and what its file says about it.

use std::collections::BTreeMap;

use super::{Move, Position};

/// A position, and what its file says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The position, with its history if it comes from a game.
    pub position: Position,
    /// EPD's `id`, or the players and the move number.
    pub id: Option<String>,
    /// EPD's `bm`.
    pub best_moves: Vec<Move>,
    /// EPD's `am`.
    pub avoid_moves: Vec<Move>,
    /// EPD's `D1`, `D2` and so on: the number of move paths of each length.
    pub perft_counts: BTreeMap<u8, u64>,
}

impl Record {
    /// A position about which nothing is said.
    pub fn new(position: Position) -> Self {
        Self {
            position,
            id: None,
            best_moves: Vec::new(),
            avoid_moves: Vec::new(),
            perft_counts: BTreeMap::new(),
        }
    }

    /// What to call the position in a table: its id, or else its FEN.
    pub fn label(&self) -> String {
        self.id.clone().unwrap_or_else(|| self.position.fen())
    }

    pub(super) fn named(id: String, position: Position) -> Self {
        Self {
            id: Some(id),
            ..Self::new(position)
        }
    }

    /// Whether `chosen` meets the record's `bm` and `am`, if it has either.
    pub fn is_solved_by(&self, chosen: Option<Move>) -> Option<bool> {
        let is_test = !(self.best_moves.is_empty() && self.avoid_moves.is_empty());
        is_test.then_some(chosen.is_some_and(|chosen| {
            (self.best_moves.is_empty() || self.best_moves.contains(&chosen))
                && !self.avoid_moves.contains(&chosen)
        }))
    }
}
