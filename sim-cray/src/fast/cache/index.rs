//! Interning of nodes: from a block and a scoreboard snapshot to a [`NodeId`], and back.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::node::NodeId;
use crate::fast::decode::BlockId;
use crate::timing::Reservation;

/// A node's identity, apart from its scoreboard snapshot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NodeKey {
    pub block: BlockId,
    /// The vector length if the block's body depends on it, and otherwise 0.
    pub length: u16,
    pub bidirectional: bool,
}

/// The key and snapshot of every node. Several CPUs make tens of thousands of nodes, so the
/// snapshots share one allocation.
#[derive(Default)]
pub(super) struct NodeIndex {
    entries: Vec<(NodeKey, Range<u32>)>,
    snapshots: Vec<Reservation>,
    /// Linear probing: a node is under its hash, or under the next number that was free.
    by_hash: FxHashMap<u32, NodeId>,
}

impl NodeIndex {
    /// The approximate size in bytes.
    pub fn size(&self) -> usize {
        size_of_val(&self.entries[..])
            + size_of_val(&self.snapshots[..])
            + 2 * size_of::<(u32, NodeId)>() * self.by_hash.len()
    }

    pub fn get(&self, id: NodeId) -> (NodeKey, &[Reservation]) {
        let (key, Range { start, end }) = self.entries[id.index()];
        (key, &self.snapshots[start as usize..end as usize])
    }

    /// Finds a node's id, or gives a new node the next id.
    pub fn intern(&mut self, key: NodeKey, snapshot: &[Reservation]) -> NodeId {
        let mut hash = FxBuildHasher.hash_one((key, snapshot)) as u32;
        while let Some(&id) = self.by_hash.get(&hash) {
            if self.get(id) == (key, snapshot) {
                return id;
            }
            hash = hash.wrapping_add(1);
        }
        let (id, start) = (NodeId::new(self.entries.len()), self.snapshots.len());
        self.snapshots.extend(snapshot);
        (self.entries).push((key, start as u32..self.snapshots.len() as u32));
        self.by_hash.insert(hash, id);
        id
    }
}
