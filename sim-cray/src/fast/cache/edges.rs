//! The edges that do not fit in their nodes.
//!
//! Most lookups here miss the host's cache, so the table keeps each key with its edge, and a lookup
//! touches one line.

use super::node::{BlockOutcome, Edge, NodeId};

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Entry {
    outcome: BlockOutcome,
    from: NodeId,
    edge: Edge,
}

/// A hash table with linear probing, never more than half full.
pub(super) struct OtherEdges {
    entries: Vec<Entry>,
    count: usize,
}

impl Default for OtherEdges {
    fn default() -> Self {
        Self::with_room(256)
    }
}

impl OtherEdges {
    fn with_room(entries: usize) -> Self {
        let vacant = Entry {
            outcome: BlockOutcome::UNSEEN,
            from: NodeId::default(),
            edge: Edge::default(),
        };
        Self {
            entries: vec![vacant; entries],
            count: 0,
        }
    }

    /// The size in bytes.
    pub fn size(&self) -> usize {
        size_of_val(&self.entries[..])
    }

    #[inline(always)]
    pub fn get(&self, from: NodeId, outcome: BlockOutcome) -> Option<&Edge> {
        let entry = &self.entries[self.place(from, outcome)];
        (entry.outcome == outcome).then_some(&entry.edge)
    }

    pub fn insert(&mut self, from: NodeId, outcome: BlockOutcome, edge: Edge) {
        if 2 * self.count >= self.entries.len() {
            let full = std::mem::replace(self, Self::with_room(2 * self.entries.len()));
            for it in full
                .entries
                .iter()
                .filter(|it| it.outcome != BlockOutcome::UNSEEN)
            {
                self.insert(it.from, it.outcome, it.edge);
            }
        }
        let place = self.place(from, outcome);
        self.entries[place] = Entry {
            outcome,
            from,
            edge,
        };
        self.count += 1;
    }

    /// Where the edge is, or would go. A node's edges are near each other, and so share pages of
    /// the host's memory.
    #[inline(always)]
    fn place(&self, from: NodeId, outcome: BlockOutcome) -> usize {
        const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
        let home = (from.index() as u64).wrapping_mul(SCATTER) >> 32;
        let mut place = (home + (outcome.0.wrapping_mul(SCATTER) >> 56)) as usize;
        loop {
            place &= self.entries.len() - 1;
            let entry = &self.entries[place];
            if (entry.from, entry.outcome) == (from, outcome)
                || entry.outcome == BlockOutcome::UNSEEN
            {
                return place;
            }
            place += 1;
        }
    }
}
