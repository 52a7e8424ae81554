//! The order in which moves are tried. They are listed in batches, each only when it is needed.

use ironmate_machine::cray::{Int, Lanes, Table};

use super::node::Node;
use super::{MAX_PLY, Searcher};
use crate::moves::{MOST_MOVES, MOVE_WIDTH, Move, MoveList};

/// The pairs of squares, which are the low bits of a move.
const PATHS: Int = 64 * 64;

/// The rank of a quiet move whose history is even, which leaves room for any below it.
const EVEN_HISTORY: u64 = 1 << 62;

/// Whether a listed quiet move has refuted more than it has failed to.
#[inline(always)]
pub fn has_good_history(word: u64) -> bool {
    word >> MOVE_WIDTH > EVEN_HISTORY >> MOVE_WIDTH
}

/// Where the moves of a ply begin.
#[inline(always)]
pub fn list_start(ply: Int) -> Int {
    ply * MOST_MOVES
}

/// The next moves to be listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Batch {
    #[default]
    Nothing,
    Favourite,
    /// Those that lose no material, greatest victim first; or in check, every reply.
    Captures,
    Killers,
    /// The quiet moves by their history, and then the captures that lose material.
    Rest,
}

/// A node's place in its list of moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Picker {
    /// The move to try first: the table's, or that of internal iterative deepening.
    pub favourite: Move,
    batch: Batch,
    next: Int,
    end: Int,
    /// How many losing captures wait at the far end of the ply's room.
    losers: Int,
    /// The part of the list that has the quiet moves in order of history, once they are listed.
    /// It is always empty at the root.
    quiets_start: Int,
    quiets_end: Int,
}

impl Picker {
    #[inline(always)]
    pub fn begin(&mut self, ply: Int) {
        self.begin_listed(ply, list_start(ply));
        self.batch = Batch::Favourite;
        self.losers = 0;
        self.quiets_end = 0;
    }

    /// Goes back to the first of the moves that have been listed.
    #[inline(always)]
    pub fn rewind(&mut self, ply: Int) {
        self.next = list_start(ply);
    }

    /// The place of the move last taken among the quiet moves in order of history, from 1. It is not
    /// above 0 for any other move.
    #[inline(always)]
    pub fn lateness(&self) -> Int {
        if self.next <= self.quiets_end {
            self.next - self.quiets_start
        } else {
            0
        }
    }

    /// Begins on a list that is complete.
    #[inline(always)]
    pub fn begin_listed(&mut self, ply: Int, end: Int) {
        self.batch = Batch::Nothing;
        self.next = list_start(ply);
        self.end = end;
    }

    #[inline(always)]
    pub fn has_listed(&self) -> bool {
        self.next != self.end
    }

    #[inline(always)]
    pub fn take(&mut self, moves: &MoveList) -> Move {
        self.next += 1;
        Move::unpack(moves[self.next - 1])
    }

    #[inline(always)]
    fn append(&mut self, moves: &mut MoveList, word: u64) {
        moves[self.end] = word;
        self.end += 1;
    }

    /// Adds a move to those from `start`, after all that rank as high.
    #[inline(always)]
    fn insert(&mut self, moves: &mut MoveList, start: Int, word: u64) {
        let rank = word >> MOVE_WIDTH;
        let mut place = self.end;
        while place != start && moves[place - 1] >> MOVE_WIDTH < rank {
            moves[place] = moves[place - 1];
            place -= 1;
        }
        moves[place] = word;
        self.end += 1;
    }
}

/// What a CPU has learnt about quiet moves in this search.
#[derive(Default)]
pub struct Order {
    /// By ply, the last two to refute a node.
    killers: Table<Table<Move, 2>, { MAX_PLY as usize }>,
    /// By side and squares, a rank: the squared depths of the nodes that the move has refuted, less
    /// those of the nodes at which it failed before another did.
    history: Table<u64, { 2 * PATHS as usize }>,
}

impl Order {
    #[inline(never)]
    pub fn invalidate(&mut self) {
        for ply in 0..MAX_PLY {
            self.killers[ply] = Table([Move::NONE; 2]);
        }
        let even = Lanes::new(64).splat(EVEN_HISTORY);
        for row in 0..2 * PATHS / 64 {
            even.store(&mut self.history, 64 * row);
        }
    }
}

impl Searcher {
    /// The node's next move, which may be illegal, or `Move::NONE`.
    #[inline(always)]
    pub(super) fn pick(&mut self, node: &mut Node) -> Move {
        while !node.picker.has_listed() {
            if node.picker.batch == Batch::Nothing {
                return Move::NONE;
            }
            self.list_batch(node);
        }
        node.picker.take(&self.moves)
    }

    /// Lists all the moves that are left, so that they can be handed out when the board has moved on.
    pub(super) fn list_remaining(&mut self, node: &mut Node) {
        while node.picker.batch != Batch::Nothing {
            self.list_batch(node);
        }
    }

    #[inline(never)]
    fn list_batch(&mut self, node: &mut Node) {
        let picker = &mut node.picker;
        let next = match picker.batch {
            Batch::Favourite => {
                if picker.favourite != Move::NONE && self.board.could_play(picker.favourite) {
                    picker.append(&mut self.moves, picker.favourite.0);
                }
                Batch::Captures
            }
            Batch::Captures if node.in_check => {
                let end = self.board.list_evasions(&mut self.moves, picker.end);
                self.sort_in(picker, end);
                Batch::Nothing
            }
            Batch::Captures => {
                self.list_sound_captures(picker);
                Batch::Killers
            }
            Batch::Killers => {
                self.list_killers(picker);
                Batch::Rest
            }
            Batch::Rest | Batch::Nothing => {
                self.list_rest(node);
                Batch::Nothing
            }
        };
        node.picker.batch = next;
    }

    #[inline(always)]
    pub(super) fn list_for_quiescence(&mut self, node: &mut Node) {
        let start = list_start(self.ply);
        let end = if node.in_check {
            self.board.list_evasions(&mut self.moves, start)
        } else {
            self.board.list_captures(&mut self.moves, start)
        };
        self.begin_sorted(&mut node.picker, end);
    }

    /// Makes a complete list of the moves that have just been generated, which stop at `end`.
    #[inline(always)]
    pub(super) fn begin_sorted(&mut self, picker: &mut Picker, end: Int) {
        picker.favourite = Move::NONE;
        picker.begin_listed(self.ply, list_start(self.ply));
        self.sort_in(picker, end);
    }

    /// Takes into the list, by rank, the moves that have been generated between its end and `end`.
    #[inline(always)]
    fn sort_in(&mut self, picker: &mut Picker, end: Int) {
        let start = picker.end;
        self.limits.statistics.generated.add(end - start);
        for index in start..end {
            let word = self.moves[index];
            if Move::unpack(word) != picker.favourite {
                picker.insert(&mut self.moves, start, word);
            }
        }
    }

    fn list_sound_captures(&mut self, picker: &mut Picker) {
        let start = picker.end;
        let generated = self.board.list_captures(&mut self.moves, start);
        self.sort_in(picker, generated);
        let end = picker.end;
        picker.end = start;
        for index in start..end {
            let word = self.moves[index];
            if self.board.loses_material(Move::unpack(word)) {
                picker.losers += 1;
                self.moves[list_start(self.ply + 1) - picker.losers] = word;
            } else {
                picker.append(&mut self.moves, word);
            }
        }
    }

    fn list_killers(&mut self, picker: &mut Picker) {
        for age in 0..2 {
            let killer = self.order.killers[self.ply][age];
            if killer != picker.favourite
                && self.board.is_quiet(killer)
                && self.board.could_play(killer)
            {
                picker.append(&mut self.moves, killer.0);
            }
        }
    }

    fn list_rest(&mut self, node: &mut Node) {
        let start = node.picker.end;
        self.list_quiets(&mut node.picker);
        if self.may_prune(node, node.depth) {
            let end = node.picker.end;
            node.picker.end = self.prune_quiets(node, start, end);
        }
        let picker = &mut node.picker;
        picker.quiets_start = start;
        picker.quiets_end = picker.end;
        for loser in 1..=picker.losers {
            let word = self.moves[list_start(self.ply + 1) - loser];
            picker.append(&mut self.moves, word);
        }
    }

    /// Only a node at this ply changes this ply's killers, so they are still those that were listed.
    fn list_quiets(&mut self, picker: &mut Picker) {
        let start = picker.end;
        let end = self.board.list_quiets(&mut self.moves, start);
        self.limits.statistics.generated.add(end - start);
        let newer = self.order.killers[self.ply][0];
        let older = self.order.killers[self.ply][1];
        for index in start..end {
            let quiet = Move(self.moves[index]);
            let is_killer = (quiet == newer || quiet == older) && self.board.is_quiet(quiet);
            if quiet != picker.favourite && !is_killer {
                let word = quiet.0 | self.order.history[self.path_of(quiet)];
                picker.insert(&mut self.moves, start, word);
            }
        }
    }

    /// Notes the move that has refuted the position on the board, and the quiet moves before it.
    #[inline(always)]
    pub(super) fn reward(&mut self, node: &Node) {
        let refutation = node.best;
        if !self.board.is_quiet(refutation) {
            return;
        }
        let weight = ((node.depth * node.depth) as u64) << MOVE_WIDTH;
        let mut index = list_start(self.ply);
        while Move::unpack(self.moves[index]) != refutation {
            let failure = Move::unpack(self.moves[index]);
            if self.board.is_quiet(failure) {
                let path = self.path_of(failure);
                self.order.history[path] -= weight;
            }
            index += 1;
        }
        let path = self.path_of(refutation);
        self.order.history[path] += weight;
        let killers = &mut self.order.killers[self.ply];
        if killers[0] != refutation {
            killers[1] = killers[0];
            killers[0] = refutation;
        }
    }

    #[inline(always)]
    fn path_of(&self, quiet: Move) -> Int {
        self.board.side * PATHS + (quiet.0 % PATHS as u64) as Int
    }
}
