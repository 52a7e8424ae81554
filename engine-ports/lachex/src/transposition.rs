//! The transposition table, which all the CPUs share.
//!
//! An entry is two words. The first is the signature's lock. The second holds the result, the rest
//! of the signature, and the number of the game, so that a new game need not clear the table.
//! A semaphore keeps any CPU from reading one word of an entry and another of its successor.

use ironmate_bitboard::memory::table_bits;
use ironmate_machine::cray::{Int, Semaphore, SharedTable};
use ironmate_protocol::cray::{INFINITY, MATE_BOUND};

use crate::board::Signature;
use crate::moves::Move;

/// The largest table has two to this power of entries, and fills up to half of the memory.
pub const MAX_INDEX_BITS: Int = table_bits(21);
const MAX_ENTRIES: Int = 1 << MAX_INDEX_BITS;

// The fields of the second word, above the move.
const SCORE_SHIFT: Int = 16;
const DEPTH_SHIFT: Int = 31;
const GAME_SHIFT: Int = 39;
const CHECK_SHIFT: Int = 48;
const MAX_DEPTH: Int = 63;
const LAST_GAME: u64 = 511;

/// The true score is no less than the entry's.
pub const AT_LEAST: u64 = 1 << 37;
/// The true score is no more than the entry's.
pub const AT_MOST: u64 = 1 << 38;

/// The entries.
#[derive(Debug, Default)]
pub struct TranspositionTable {
    pub guard: Semaphore<0>,
    words: SharedTable<{ 2 * MAX_ENTRIES as usize }>,
}

/// The part of the table in use: how many entries, and of which game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// One less than the number of entries, or zero if there is no table.
    pub index_mask: u64,
    /// From 1 to `LAST_GAME`, so that a word of zeros is in no game.
    pub game: u64,
}

impl Extent {
    /// Where a signature's entry starts.
    #[inline(always)]
    fn slot(&self, signature: &Signature) -> Int {
        2 * (signature.index & self.index_mask) as Int
    }

    /// The top of the second word. The lowest bit of the index is in every table's slot number,
    /// and the next sixteen are here, so all 81 bits are compared whatever the size.
    #[inline(always)]
    fn stamp(&self, signature: &Signature) -> u64 {
        signature.index >> 1 << CHECK_SHIFT | self.game << GAME_SHIFT
    }
}

/// A transposition table entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry(u64);

impl Entry {
    /// No move, no depth and no bound.
    pub const UNKNOWN: Entry = Entry(0);

    /// `bounds` is `AT_LEAST`, `AT_MOST` or both. A mate is kept as a distance from its position,
    /// not from the root.
    #[inline(always)]
    pub fn new(best: Move, score: Int, bounds: u64, depth: Int, ply: Int) -> Entry {
        let kept = (INFINITY + lengthen_mate(score, -ply)) as u64;
        Entry(best.0 | kept << SCORE_SHIFT | (depth.min(MAX_DEPTH) as u64) << DEPTH_SHIFT | bounds)
    }

    #[inline(always)]
    pub fn best(self) -> Move {
        Move::unpack(self.0)
    }

    #[inline(always)]
    pub fn depth(self) -> Int {
        (self.0 >> DEPTH_SHIFT & MAX_DEPTH as u64) as Int
    }

    #[inline(always)]
    pub fn score(self, ply: Int) -> Int {
        let kept = self.0 >> SCORE_SHIFT & ((1 << (DEPTH_SHIFT - SCORE_SHIFT)) - 1);
        lengthen_mate(kept as Int - INFINITY, ply)
    }

    /// Whether the entry's `score` will do for a search with this window.
    #[inline(always)]
    pub fn gives_cutoff(self, score: Int, alpha: Int, beta: Int) -> bool {
        (score >= beta || self.0 & AT_MOST != 0) && (score <= alpha || self.0 & AT_LEAST != 0)
    }
}

#[inline(always)]
fn lengthen_mate(score: Int, plies: Int) -> Int {
    if score >= MATE_BOUND {
        score - plies
    } else if score <= -MATE_BOUND {
        score + plies
    } else {
        score
    }
}

impl TranspositionTable {
    #[inline(always)]
    pub fn probe(&self, extent: &Extent, signature: &Signature) -> Entry {
        let slot = extent.slot(signature);
        // Most probes miss, and one word shows that without the semaphore.
        if self.words[slot].get() != signature.lock {
            return Entry::UNKNOWN;
        }
        self.guard.acquire();
        let lock = self.words[slot].get();
        let result = self.words[slot + 1].get();
        self.guard.release();
        let difference = lock ^ signature.lock | (result ^ extent.stamp(signature)) >> GAME_SHIFT;
        if difference == 0 {
            Entry(result)
        } else {
            Entry::UNKNOWN
        }
    }

    /// The newest result always replaces the old.
    #[inline(always)]
    pub fn store(&self, extent: &Extent, signature: &Signature, entry: Entry) {
        if extent.index_mask == 0 {
            return;
        }
        let slot = extent.slot(signature);
        let result = entry.0 | extent.stamp(signature);
        self.guard.acquire();
        self.words[slot].set(signature.lock);
        self.words[slot + 1].set(result);
        self.guard.release();
    }

    /// Forgets every entry. No search may be running.
    pub fn invalidate(&self, extent: &mut Extent) {
        if extent.game == LAST_GAME {
            extent.game = 0;
            for entry in 0..MAX_ENTRIES {
                self.words[2 * entry + 1].set(0);
            }
        }
        extent.game += 1;
    }
}
