//! The transposition table: two words an entry, and the newest result replaces the old.

use ironmate_bitboard::memory::table_bits;
use ironmate_machine::cray::{Int, SharedTable};
use ironmate_protocol::cray::{INFINITY, MATE_BOUND};

use crate::moves::{MOVE_WIDTH, Move};

/// The largest table has two to this power of entries.
pub const MAX_INDEX_BITS: Int = table_bits(20);

const DEPTH_SHIFT: Int = 32;
/// The true score may be higher than the entry's.
const MAY_BE_HIGHER: u64 = 1 << 40;
/// The true score may be lower.
const MAY_BE_LOWER: u64 = 1 << 41;

/// Any odd number with its bits well mixed.
const SALT_STEP: u64 = 0x2545_f491_4f6c_dd1d;

/// The memory of the table: for each entry, a lock and a `Entry`.
#[derive(Debug, Default)]
pub struct Memory {
    words: SharedTable<{ 2 << MAX_INDEX_BITS }>,
}

/// A transposition table entry. From the bottom: move, score, depth and doubts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry(u64);

impl Entry {
    /// Of depth zero, so it settles nothing.
    pub const NONE: Entry = Entry(0);

    /// The result of a search with this window. A mate is kept as a distance from the position,
    /// which another line may reach at another ply.
    #[inline(always)]
    pub fn new(best: Move, score: Int, depth: Int, ply: Int, alpha: Int, beta: Int) -> Entry {
        let doubt = if score >= beta {
            MAY_BE_HIGHER
        } else if score <= alpha {
            MAY_BE_LOWER
        } else {
            0
        };
        let kept = (INFINITY + score + mate_sign(score) * ply) as u64;
        Entry(doubt | (depth as u64) << DEPTH_SHIFT | kept << MOVE_WIDTH | best.0)
    }

    #[inline(always)]
    pub fn best(self) -> Move {
        Move::unpack(self.0)
    }

    #[inline(always)]
    pub fn depth(self) -> Int {
        (self.0 >> DEPTH_SHIFT & 0xff) as Int
    }

    #[inline(always)]
    pub fn score(self, ply: Int) -> Int {
        let kept = (self.0 >> MOVE_WIDTH & 0xffff) as Int - INFINITY;
        kept - mate_sign(kept) * ply
    }

    /// Whether the true score is surely on the same side of `beta` as the entry's `score`.
    #[inline(always)]
    pub fn decides(self, score: Int, beta: Int) -> bool {
        self.0
            & (if score >= beta {
                MAY_BE_LOWER
            } else {
                MAY_BE_HIGHER
            })
            == 0
    }
}

#[inline(always)]
fn mate_sign(score: Int) -> Int {
    if score.abs() >= MATE_BOUND {
        score.signum()
    } else {
        0
    }
}

/// The way into the [`Memory`].
#[derive(Debug, Default)]
pub struct Transpositions {
    /// The bits of a key that give its entry's first word, or none if there is no table.
    slot_mask: u64,
    /// A lock is a key with this mixed in, so changing it empties the table.
    salt: u64,
}

impl Transpositions {
    pub fn resize(&mut self, index_bits: Int) {
        self.slot_mask = (2 << index_bits) - 2;
        self.invalidate();
    }

    pub fn invalidate(&mut self) {
        self.salt = self.salt.wrapping_add(SALT_STEP);
    }

    #[inline(always)]
    pub fn probe(&self, memory: &Memory, key: u64) -> Entry {
        let slot = (key & self.slot_mask) as Int;
        let lock = memory.words[slot].get();
        let finding = Entry(memory.words[slot + 1].get());
        if lock == key ^ self.salt {
            finding
        } else {
            Entry::NONE
        }
    }

    #[inline(always)]
    pub fn store(&self, memory: &Memory, key: u64, finding: Entry) {
        if self.slot_mask != 0 {
            let slot = (key & self.slot_mask) as Int;
            memory.words[slot].set(key ^ self.salt);
            memory.words[slot + 1].set(finding.0);
        }
    }
}
