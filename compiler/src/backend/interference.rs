//! Which values are live together, and so cannot share a register or a word.

use bitvec::vec::BitVec;

use crate::ir::{Id, IdVec};

/// An undirected graph over values.
pub struct Interference<I> {
    /// The lower triangle of the adjacency matrix, by rows. A row is as long as it has to be.
    rows: IdVec<I, BitVec>,
    neighbours: IdVec<I, Vec<I>>,
}

impl<I: Id> Interference<I> {
    pub fn new(values: usize) -> Self {
        Self {
            rows: (0..values).map(|_| BitVec::new()).collect(),
            neighbours: (0..values).map(|_| Vec::new()).collect(),
        }
    }

    /// Records that two values are live together. No value interferes with itself.
    pub fn add(&mut self, one: I, other: I) {
        if one.index() == other.index() || self.between(one, other) {
            return;
        }
        let (row, column) = Self::cell(one, other);
        let row = &mut self.rows[row];
        row.resize(row.len().max(column + 1), false);
        row.set(column, true);
        self.neighbours[one].push(other);
        self.neighbours[other].push(one);
    }

    pub fn between(&self, one: I, other: I) -> bool {
        let (row, column) = Self::cell(one, other);
        self.rows[row].get(column).is_some_and(|bit| *bit)
    }

    /// In the order in which they were added.
    pub fn neighbours(&self, value: I) -> &[I] {
        &self.neighbours[value]
    }

    /// Columns count back from the diagonal, since most values meet only those made near them.
    fn cell(one: I, other: I) -> (I, usize) {
        let later = if one.index() > other.index() {
            one
        } else {
            other
        };
        (later, one.index().abs_diff(other.index()))
    }
}
