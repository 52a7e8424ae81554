//! Which values are live together, and so cannot share a register or a word.

use crate::analysis::IdSet;
use crate::ir::{Id, IdVec};

/// The interference graph: an undirected graph over values.
pub struct Interference<I>(IdVec<I, IdSet<I>>);

impl<I: Id> Interference<I> {
    pub fn new(values: usize) -> Self {
        Self((0..values).map(|_| IdSet::default()).collect())
    }

    /// Records that two values are live together. No value interferes with itself.
    pub fn add(&mut self, one: I, other: I) {
        if one.index() != other.index() && self.0[one].insert(other) {
            self.0[other].insert(one);
        }
    }

    pub fn neighbours(&self, value: I) -> impl Iterator<Item = I> {
        self.0[value].iter()
    }
}
