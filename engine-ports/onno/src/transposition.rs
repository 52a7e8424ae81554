//! The transposition table, which all the CPUs share without a lock.
//!
//! An entry is two words: a result, and the position's key XORed with that result. If two CPUs each
//! write one of the words, or one reads while another writes, the entry matches no key.
//!
//! Entries go in pairs. The first keeps the deepest finding of the present search, and the second
//! the newest of the rest, since Onno's many shallow searches must not wipe out its deep ones.

use ironmate_bitboard::memory::table_bits;
use ironmate_machine::cray::{Int, SharedTable};
use ironmate_protocol::cray::{INFINITY, MATE_BOUND};

use crate::moves::Move;

/// The largest table has two to this power of entries, and fills up to half of the memory.
pub const MAX_INDEX_BITS: Int = table_bits(21);

const ENTRY_WORDS: Int = 2;

// The fields of a result, above its move.
const SCORE_SHIFT: Int = 16;
const SCORE_BITS: u64 = 0x7fff;
const DEPTH_SHIFT: Int = 33;
const DEPTH_BITS: u64 = 0x7f;
const SEARCH_SHIFT: Int = 40;

/// Which way the true score may lie from a result's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound(u64);

impl Bound {
    pub const LOWER: Bound = Bound(1 << 31);
    pub const UPPER: Bound = Bound(1 << 32);
    pub const EXACT: Bound = Bound(3 << 31);
}

/// Would a search to `depth`, of a position at `ply`, score `beta` or more?
pub struct Probe {
    pub depth: Int,
    pub beta: Int,
    pub ply: Int,
}

/// A transposition table entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry(u64);

impl Entry {
    /// No move, no depth and no bound.
    pub const NONE: Entry = Entry(0);

    #[inline(always)]
    pub fn new(best: Move, score: Int, bound: Bound, depth: Int, ply: Int) -> Entry {
        // The position may come up again at another ply, so a mate is counted from the position.
        let biased = (INFINITY + postpone_mate(score, -ply)) as u64;
        Entry(best.0 | biased << SCORE_SHIFT | bound.0 | (depth as u64) << DEPTH_SHIFT)
    }

    #[inline(always)]
    pub fn best(self) -> Move {
        Move::unpack(self.0)
    }

    #[inline(always)]
    pub fn depth(self) -> Int {
        (self.0 >> DEPTH_SHIFT & DEPTH_BITS) as Int
    }

    #[inline(always)]
    pub fn score(self, ply: Int) -> Int {
        postpone_mate((self.0 >> SCORE_SHIFT & SCORE_BITS) as Int - INFINITY, ply)
    }

    #[inline(always)]
    pub fn answers(self, question: &Probe) -> bool {
        if self.depth() < question.depth {
            return false;
        }
        let needed = if self.score(question.ply) >= question.beta {
            Bound::LOWER
        } else {
            Bound::UPPER
        };
        self.0 & needed.0 != 0
    }
}

#[inline(always)]
fn postpone_mate(score: Int, plies: Int) -> Int {
    if score.abs() < MATE_BOUND {
        score
    } else if score > 0 {
        score - plies
    } else {
        score + plies
    }
}

/// How a CPU addresses the table. All have the same view during a search.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    /// One less than the number of entries, or zero for no table.
    pub index_mask: u64,
    /// Is XORed into every key, so that to change it is to empty the table.
    pub salt: u64,
    /// The number of this search, in its place at the top of a result.
    pub search: u64,
}

impl View {
    pub fn resize(&mut self, index_bits: Int) {
        self.index_mask = (1 << index_bits) - 1;
        self.invalidate();
    }

    pub fn invalidate(&mut self) {
        self.salt += 1;
    }

    pub fn begin_search(&mut self) {
        self.search = self.search.wrapping_add(1 << SEARCH_SHIFT);
    }

    /// The first word of a key's pair of entries.
    #[inline(always)]
    fn pair(&self, key: u64) -> Int {
        ENTRY_WORDS * (key & self.index_mask & !1) as Int
    }
}

/// The entries.
#[derive(Debug, Default)]
pub struct TranspositionTable {
    pub words: SharedTable<{ (ENTRY_WORDS << MAX_INDEX_BITS) as usize }>,
}

impl TranspositionTable {
    /// What is known of a position: the deeper finding, unless the newer one answers the question.
    #[inline(always)]
    pub fn probe(&self, view: &View, key: u64, question: &Probe) -> Entry {
        let deep = self.read(view, view.pair(key), key);
        let new = self.read(view, view.pair(key) + ENTRY_WORDS, key);
        if new == Entry::NONE || deep != Entry::NONE && !new.answers(question) {
            deep
        } else {
            new
        }
    }

    #[inline(always)]
    fn read(&self, view: &View, entry: Int, key: u64) -> Entry {
        let result = self.words[entry].get();
        let check = self.words[entry + 1].get();
        if result ^ check == key ^ view.salt {
            Entry(result)
        } else {
            Entry::NONE
        }
    }

    #[inline(never)]
    pub fn store(&self, view: &View, key: u64, finding: Entry) {
        if view.index_mask == 0 {
            return;
        }
        let mut entry = view.pair(key);
        let deep = Entry(self.words[entry].get());
        let is_current = (deep.0 ^ view.search) >> SEARCH_SHIFT == 0;
        if is_current && deep.depth() > finding.depth() {
            entry += ENTRY_WORDS;
        }
        let result = finding.0 | view.search;
        self.words[entry].set(result);
        self.words[entry + 1].set(result ^ key ^ view.salt);
    }
}
