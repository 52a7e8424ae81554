//! The bit set, for registers, blocks or anything else that has an id.

use std::marker::PhantomData;

use crate::ir::Id;

/// A sparse bit set. Its size follows its members, so one for each block is not quadratic.
#[derive(Clone, Debug)]
pub struct IdSet<I>(Vec<Chunk>, PhantomData<I>);

/// The members among 64 consecutive ids. Chunks are in order, and none is empty.
#[derive(Clone, Copy, Debug)]
struct Chunk {
    first: usize,
    bits: u64,
}

impl Chunk {
    fn of(id: impl Id) -> Self {
        Self {
            first: id.index() & !63,
            bits: 1 << (id.index() % 64),
        }
    }
}

impl<I: Id> IdSet<I> {
    fn find(&self, chunk: Chunk) -> Result<usize, usize> {
        self.0.binary_search_by_key(&chunk.first, |own| own.first)
    }

    /// Returns whether the set grew.
    fn add(&mut self, chunk: Chunk) -> bool {
        match self.find(chunk) {
            Ok(place) => {
                let before = self.0[place].bits;
                self.0[place].bits |= chunk.bits;
                self.0[place].bits != before
            }
            Err(place) => {
                self.0.insert(place, chunk);
                true
            }
        }
    }

    pub fn len(&self) -> usize {
        self.0
            .iter()
            .map(|chunk| chunk.bits.count_ones() as usize)
            .sum()
    }

    pub fn contains(&self, id: I) -> bool {
        let chunk = Chunk::of(id);
        (self.find(chunk)).is_ok_and(|place| self.0[place].bits & chunk.bits != 0)
    }

    /// Returns whether `id` is new.
    pub fn insert(&mut self, id: I) -> bool {
        self.add(Chunk::of(id))
    }

    /// Returns whether `id` was there.
    pub fn remove(&mut self, id: I) -> bool {
        let chunk = Chunk::of(id);
        let Ok(place) = self.find(chunk) else {
            return false;
        };
        let before = self.0[place].bits;
        match before & !chunk.bits {
            0 => _ = self.0.remove(place),
            rest => self.0[place].bits = rest,
        }
        before & chunk.bits != 0
    }

    pub fn union_with(&mut self, other: &Self) {
        for &chunk in &other.0 {
            self.add(chunk);
        }
    }

    /// The members, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = I> {
        self.0.iter().flat_map(|&Chunk { first, mut bits }| {
            std::iter::from_fn(move || {
                let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
                bits &= bits - 1;
                Some(I::from_index(first + lowest))
            })
        })
    }
}

impl<I> Default for IdSet<I> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I: Id> Extend<I> for IdSet<I> {
    fn extend<Ids: IntoIterator<Item = I>>(&mut self, ids: Ids) {
        for id in ids {
            self.insert(id);
        }
    }
}

impl<I: Id> FromIterator<I> for IdSet<I> {
    fn from_iter<Ids: IntoIterator<Item = I>>(ids: Ids) -> Self {
        let mut set = Self::default();
        set.extend(ids);
        set
    }
}
