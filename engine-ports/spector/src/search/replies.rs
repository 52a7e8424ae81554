//! Last Best Reply: for each ply, a map from the opponent's move to the reply that last proved best.
//!
//! A move is matched exactly, by its squares, its kind, the man who made it and the man he took.

use ironmate_machine::cray::{Int, Table};

use crate::board::Board;
use crate::moves::{MOVE_WIDTH, Move, PLIES};

const SLOTS_PER_PLY: Int = 512;
/// The bits of a question: a move and two pieces.
const QUESTION_WIDTH: Int = MOVE_WIDTH + 8;

#[derive(Default)]
pub struct Replies {
    /// The number of the search, above the bits of a question. Older entries match nothing.
    stamp: u64,
    /// A word is a stamp, a question and the reply.
    words: Table<u64, { PLIES * SLOTS_PER_PLY as usize }>,
}

impl Replies {
    pub fn forget(&mut self) {
        self.stamp = (self.stamp + (1 << QUESTION_WIDTH)) & u64::MAX >> MOVE_WIDTH;
    }

    /// The reply to the move that led to the board, which may not be legal there, or `Move::NONE`.
    #[inline(always)]
    pub fn recall(&self, board: &Board) -> Move {
        let question = question(board);
        let word = self.words[slot(board, question)];
        if word >> MOVE_WIDTH == self.stamp | question {
            Move::unpack(word)
        } else {
            Move::NONE
        }
    }

    #[inline(always)]
    pub fn learn(&mut self, board: &Board, reply: Move) {
        let question = question(board);
        self.words[slot(board, question)] = (self.stamp | question) << MOVE_WIDTH | reply.0;
    }
}

/// The move that led to a board below the root. Every null move is the same question.
#[inline(always)]
fn question(board: &Board) -> u64 {
    let last = board.path[board.ply - 1];
    let men = board.squares[last.to()] * 16 + board.state.taken;
    if last == Move::NONE {
        0
    } else {
        (men as u64) << MOVE_WIDTH | last.0
    }
}

#[inline(always)]
fn slot(board: &Board, question: u64) -> Int {
    let hash = (question ^ question >> 7 ^ question >> 15) & (SLOTS_PER_PLY as u64 - 1);
    board.ply * SLOTS_PER_PLY + hash as Int
}
