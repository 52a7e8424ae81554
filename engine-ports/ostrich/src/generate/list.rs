//! The one move list, which every ply shares.

use ironmate_machine::nova::{Int, Table};

use crate::moves::Move;

const MOVE_LIST_LENGTH: usize = 800;

/// More than the moves of any position. The record is 218 for one that can arise in a game, and
/// no arrangement of the pieces that promotion allows is known to have as many as this.
const MOST_MOVES: Int = 280;

/// The merits of settled moves start here, far below those of all others.
const SETTLED: Int = -20_000;
const SETTLED_MERITS: Int = 15_000;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub candidate: Move,
    /// The higher, the sooner it is searched.
    pub merit: Int,
}

/// The moves of every ply of the present line, end to end. The ply stack says whose are where.
#[derive(Default)]
pub struct MoveList {
    /// The first free entry.
    pub top: Int,
    pub entries: Table<Entry, MOVE_LIST_LENGTH>,
}

impl MoveList {
    pub fn at(&self, index: Int) -> Move {
        self.entries[index].candidate
    }

    pub fn push(&mut self, candidate: Move) {
        self.entries[self.top].candidate = candidate;
        self.top += 1;
    }

    /// Whether the moves of another position are sure to fit.
    pub fn has_room(&self) -> bool {
        self.top - (MOVE_LIST_LENGTH as Int - MOST_MOVES) <= 0
    }

    /// Drops an entry, and puts the last in its place.
    pub fn discard(&mut self, index: Int) {
        self.top -= 1;
        self.entries[index] = self.entries[self.top];
    }

    /// Raises the merit of a move to `merit`, if it is listed from `first` on.
    #[inline(never)]
    pub fn favour(&mut self, first: Int, favourite: Move, merit: Int) {
        for index in first..self.top {
            let entry = &mut self.entries[index];
            if entry.candidate == favourite {
                entry.merit = entry.merit.max(merit);
            }
        }
    }

    /// Marks a move as needing no more search. Among such moves, more `nodes` spent is more merit.
    #[inline(never)]
    pub fn settle(&mut self, index: Int, nodes: Int) {
        self.entries[index].merit = SETTLED + nodes.min(SETTLED_MERITS - 1);
    }

    pub fn is_settled(&self, index: Int) -> bool {
        self.entries[index].merit < SETTLED + SETTLED_MERITS
    }

    /// Exchanges the entry at `first` with the one of highest merit from there on.
    pub fn select_best(&mut self, first: Int) {
        let mut best = first;
        let mut merit = self.entries[first].merit;
        let mut index = first + 1;
        while index != self.top {
            if self.entries[index].merit - merit > 0 {
                best = index;
                merit = self.entries[index].merit;
            }
            index += 1;
        }
        let chosen = self.entries[best];
        self.entries[best] = self.entries[first];
        self.entries[first] = chosen;
    }

    /// Sorts the entries from `first` on by falling merit.
    pub fn sort(&mut self, first: Int) {
        for index in first..self.top {
            self.select_best(index);
        }
    }

    /// Moves the entry at `index` back to `first`, and keeps the order of the others.
    pub fn advance(&mut self, index: Int, first: Int) {
        let chosen = self.entries[index];
        for place in (first..index).rev() {
            self.entries[place + 1] = self.entries[place];
        }
        self.entries[first] = chosen;
    }
}
