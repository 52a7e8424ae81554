//! What the CPUs say to each other, through common memory and three semaphores.

use ironmate_machine::cray::{Int, Semaphore, Shared, SharedTable};

use super::bias::BIAS_LIMIT;
use crate::board::FIFTY_MOVES;
use crate::moves::{MAX_PLY, MOVES_PER_PLY, Move, MoveList};

/// A signed word of common memory.
#[derive(Debug, Default)]
pub struct Number(Shared);

impl Number {
    #[inline(always)]
    pub fn get(&self) -> Int {
        self.0.get() as Int
    }

    #[inline(always)]
    pub fn set(&self, value: Int) {
        self.0.set(value as u64);
    }
}

/// The root of the search and its settings, from which a helper builds its own board.
#[derive(Debug, Default)]
pub struct RootSetup {
    /// Counts the searches, so that a helper can tell a new one.
    pub serial: Shared,
    pub side: Number,
    pub rights: Shared,
    pub clock: Number,
    pub prunes: Number,
    pub generator: Number,
    pub detector: Number,
    pub index_mask: Shared,
    pub game: Shared,
    pub pieces: SharedTable<33>,
    pub squares: SharedTable<33>,
    pub history: SharedTable<{ (FIFTY_MOVES + 1) as usize }>,
}

/// The shared node. While it has seats or helpers, what changes does so under `guard`.
#[derive(Debug, Default)]
pub struct Team {
    pub guard: Semaphore<1>,
    /// Idle helpers wait here. CPU 0 lets one through, and each that finds a seat lets in the next.
    pub gate: Semaphore<2>,
    /// CPU 0 waits here for its helpers, which clear it whenever they have news.
    pub bell: Semaphore<3>,
    pub seats: Number,
    pub helpers: Number,
    pub cancelled: Number,

    pub ply: Number,
    pub depth: Number,
    pub extension_limit: Number,
    pub alpha: Number,
    pub beta: Number,
    pub best_score: Number,
    pub best_move: Shared,
    pub next: Number,
    pub count: Number,

    // The helpers' counts that CPU 0 has yet to add to its own.
    pub nodes: Shared,
    pub leaves: Shared,
    pub generated: Shared,

    pub root_setup: RootSetup,
    pub path: SharedTable<{ MAX_PLY as usize }>,
    /// Each move under its bias, or zero once it has been searched.
    pub moves: SharedTable<{ MOVES_PER_PLY as usize }>,
}

impl Team {
    /// Posts a move for `Searcher::share`. Its window is lowered by `bias`.
    pub fn offer(&self, index: Int, offered: Move, bias: Int) {
        self.moves[index].set(offered.ranked(BIAS_LIMIT + bias));
    }

    /// The move that had the score which `Searcher::share` returned.
    pub fn best_move(&self) -> Move {
        Move(self.best_move.get())
    }

    /// Copies to the start of `list` the moves that a cut-off left, and returns how many.
    pub fn take_unsearched(&self, list: &mut MoveList) -> Int {
        let mut end = 0;
        for index in 0..self.count.get() {
            let word = self.moves[index].get();
            if word != 0 {
                list[end] = Move::unpack(word).0;
                end += 1;
            }
        }
        end
    }

    /// Records the score of a move. The first to reach beta cancels the others.
    pub fn record(&self, index: Int, score: Int) {
        if self.cancelled.get() != 0 {
            return;
        }
        if score > self.best_score.get() {
            self.best_score.set(score);
            self.best_move.set(Move::unpack(self.moves[index].get()).0);
            self.alpha.set(self.alpha.get().max(score));
            self.cancelled.set(Int::from(score >= self.beta.get()));
        }
        self.moves[index].set(0);
    }

    pub fn has_work(&self) -> bool {
        self.cancelled.get() == 0 && self.next.get() < self.count.get()
    }

    /// Waits until there is a node to help with.
    pub fn wait_for_work(&self) {
        loop {
            self.gate.acquire();
            self.guard.acquire();
            let seated = self.seats.get() > 0 && self.has_work();
            if seated {
                self.seats.set(self.seats.get() - 1);
                self.helpers.set(self.helpers.get() + 1);
            }
            self.guard.release();
            if seated {
                self.gate.release();
                return;
            }
        }
    }

    pub fn finish_work(&self) {
        self.guard.acquire();
        self.helpers.set(self.helpers.get() - 1);
        self.guard.release();
        self.bell.release();
    }
}
