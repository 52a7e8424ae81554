//! Sets of registers, blocks or anything else that has an id.

use std::marker::PhantomData;

use bitvec::vec::BitVec;

use crate::ir::Id;

/// One bit for each id below a fixed bound.
#[derive(Clone, Debug)]
pub struct IdSet<I>(BitVec<usize>, PhantomData<I>);

impl<I: Id> IdSet<I> {
    /// An empty set with room for `bound` ids.
    pub fn new(bound: usize) -> Self {
        Self(BitVec::repeat(false, bound), PhantomData)
    }

    pub fn contains(&self, id: I) -> bool {
        self.0.get(id.index()).is_some_and(|bit| *bit)
    }

    /// Returns whether `id` is new.
    pub fn insert(&mut self, id: I) -> bool {
        !self.0.replace(id.index(), true)
    }

    /// Returns whether `id` was there.
    pub fn remove(&mut self, id: I) -> bool {
        self.0.replace(id.index(), false)
    }

    /// In ascending order.
    pub fn iter(&self) -> impl Iterator<Item = I> {
        self.0.iter_ones().map(I::from_index)
    }
}

impl<I: Id> Extend<I> for IdSet<I> {
    fn extend<Ids: IntoIterator<Item = I>>(&mut self, ids: Ids) {
        for id in ids {
            self.insert(id);
        }
    }
}
