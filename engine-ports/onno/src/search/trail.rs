//! The way from the game's past to the board: making moves, taking them back, and draws by rule.

use ironmate_bitboard::draws::SHORTEST_CYCLE;
use ironmate_machine::cray::{Int, Lanes, Table};

use super::order::list_start;
use super::{MAX_PLY, Searcher};
use crate::board::{FIFTY_MOVES, Undo};
use crate::moves::Move;

/// The null move, from b1 to b1.
pub const PASS: Move = Move(1 << 6 | 1);

/// Where the root's key is kept. No older position can matter, by the fifty-move rule.
pub const ROOT_KEY: Int = FIFTY_MOVES;

/// The current path of moves, and the keys of its positions for detecting repetition.
#[derive(Default)]
pub struct Trail {
    /// The null moves on the board. This is added to each key, so that no position repeats one
    /// from before a null move.
    passes: u64,
    /// By ply, the moves from the root, and after them `Move::NONE`.
    pub path: Table<Move, { (MAX_PLY + 1) as usize }>,
    pub keys: Table<u64, { (ROOT_KEY + MAX_PLY + 1) as usize }>,
    undo: Table<Undo, { MAX_PLY as usize }>,
}

impl Trail {
    /// Starts from a position that has no past.
    pub fn begin(&mut self, key: u64) {
        for age in 0..ROOT_KEY {
            self.keys[age] = 0;
        }
        self.keys[ROOT_KEY] = key;
    }
}

impl Searcher {
    /// Plays a move of the game.
    pub fn commit(&mut self, legal: Move) {
        self.play(0, legal);
        self.trail.path[0] = Move::NONE;
        for age in 0..=ROOT_KEY {
            self.trail.keys[age] = self.trail.keys[age + 1];
        }
    }

    /// Lists the legal moves in the room of `ply`, and returns where they end.
    #[inline(never)]
    pub fn list_legal(&mut self, ply: Int) -> Int {
        self.board.list_legal(&mut self.moves, list_start(ply))
    }

    /// Makes a move of the search, which is to say a node.
    #[inline(always)]
    pub(super) fn make(&mut self, legal: Move) {
        self.play(self.ply, legal);
        self.limits.count_node();
        self.watch_limits();
    }

    #[inline(always)]
    pub(super) fn take_back(&mut self) -> Move {
        self.unplay(self.ply)
    }

    /// The move that led to this node, which is not the root.
    #[inline(always)]
    pub(super) fn last_move(&self) -> Move {
        self.trail.path[self.ply - 1]
    }

    #[inline(always)]
    pub(super) fn play(&mut self, ply: Int, legal: Move) {
        self.trail.path[ply] = legal;
        self.board.play(legal, &mut self.trail.undo[ply]);
        self.trail.keys[ROOT_KEY + 1 + ply] = self.marked_key();
    }

    #[inline(always)]
    pub(super) fn unplay(&mut self, ply: Int) -> Move {
        let made = self.trail.path[ply];
        self.trail.path[ply] = Move::NONE;
        self.board.take_back(made, &self.trail.undo[ply]);
        made
    }

    pub(super) fn pass(&mut self, ply: Int) {
        self.trail.path[ply] = PASS;
        self.trail.passes += 1;
        self.board.pass(&mut self.trail.undo[ply]);
        self.trail.keys[ROOT_KEY + 1 + ply] = self.marked_key();
    }

    pub(super) fn take_back_pass(&mut self, ply: Int) {
        self.trail.path[ply] = Move::NONE;
        self.trail.passes -= 1;
        self.board.take_back_pass(&self.trail.undo[ply]);
    }

    /// Takes back whatever is on the board from `ply` on.
    #[inline(never)]
    pub(super) fn retreat_to(&mut self, ply: Int) {
        let mut end = ply;
        while self.trail.path[end] != Move::NONE {
            end += 1;
        }
        for last in (ply..end).rev() {
            if self.trail.path[last] == PASS {
                self.take_back_pass(last);
            } else {
                self.unplay(last);
            }
        }
    }

    /// Makes `wanted` the move at `ply`, unless it already is.
    pub(super) fn steer(&mut self, ply: Int, wanted: Move) {
        if self.trail.path[ply] == wanted {
            return;
        }
        self.retreat_to(ply);
        if wanted == PASS {
            self.pass(ply);
        } else {
            self.play(ply, wanted);
        }
    }

    #[inline(always)]
    fn marked_key(&self) -> u64 {
        self.board.key().wrapping_add(self.trail.passes)
    }

    /// Whether the position is drawn by rule. One repetition will do: what can be repeated once can
    /// be repeated again.
    #[inline(always)]
    pub(super) fn is_drawn(&mut self) -> bool {
        let clock = self.board.clock();
        if clock < SHORTEST_CYCLE {
            return self.board.is_dead();
        }
        if clock >= FIFTY_MOVES {
            // Mate on the hundredth ply stands.
            return !self.board.in_check() || self.list_legal(self.ply) != list_start(self.ply);
        }
        let lanes = Lanes::new((clock >> 1) - 1);
        let earlier =
            lanes.load_strided(&self.trail.keys, ROOT_KEY + self.ply - SHORTEST_CYCLE, -2);
        (earlier ^ self.marked_key()).zero_mask() != 0 || self.board.is_dead()
    }
}
