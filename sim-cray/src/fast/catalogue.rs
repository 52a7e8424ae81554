//! What each node stands for, and finding a node by that.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::code::Source;
use super::node::NodeId;
use crate::ParcelAddress;
use crate::timing::Pending;

/// All that a node stands for, but for its reservations.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub p: ParcelAddress,
    pub source: Source,
    pub bidirectional: bool,
}

/// Several CPUs make nodes by the ten thousand, so their snapshots share one allocation.
#[derive(Default)]
pub(super) struct Catalogue {
    entries: Vec<(Key, Range<u32>)>,
    snapshots: Vec<Pending>,
    /// Each node is under its hash, or the first number after that which was free.
    by_hash: FxHashMap<u64, NodeId>,
}

impl Catalogue {
    /// Roughly, in bytes.
    pub fn size(&self) -> usize {
        size_of_val(&self.entries[..])
            + size_of_val(&self.snapshots[..])
            + 2 * size_of::<(u64, NodeId)>() * self.by_hash.len()
    }

    pub fn get(&self, id: NodeId) -> (Key, &[Pending]) {
        let (key, Range { start, end }) = self.entries[id.0 as usize];
        (key, &self.snapshots[start as usize..end as usize])
    }

    /// A new node gets the next number.
    pub fn number(&mut self, key: Key, snapshot: &[Pending]) -> NodeId {
        let mut hash = FxBuildHasher.hash_one((key, snapshot));
        while let Some(&id) = self.by_hash.get(&hash) {
            if self.get(id) == (key, snapshot) {
                return id;
            }
            hash = hash.wrapping_add(1);
        }
        let (id, start) = (NodeId(self.entries.len() as u32), self.snapshots.len());
        self.snapshots.extend(snapshot);
        (self.entries).push((key, start as u32..self.snapshots.len() as u32));
        self.by_hash.insert(hash, id);
        id
    }
}
