//! Last Best Reply: for each ply, a map from the opponent's move to the reply that last proved best.
//!
//! A move is matched exactly, by its squares, its kind, the piece that made it and the piece it
//! took.

use ironmate_machine::cray::{Int, Table};

use crate::board::Board;
use crate::moves::{MOVE_WIDTH, Move, PLIES};

const SLOTS_PER_PLY: Int = 512;
/// The bits of a key: a move and two pieces.
const KEY_WIDTH: Int = MOVE_WIDTH + 8;

#[derive(Default)]
pub struct Replies {
    /// The number of the search, above the bits of a key. Older entries match nothing.
    stamp: u64,
    /// A word is a stamp, a key and the reply.
    words: Table<u64, { PLIES * SLOTS_PER_PLY as usize }>,
}

impl Replies {
    pub fn invalidate(&mut self) {
        self.stamp = (self.stamp + (1 << KEY_WIDTH)) & u64::MAX >> MOVE_WIDTH;
    }

    /// The reply to the move that led to the board, which may not be legal there, or `Move::NONE`.
    #[inline(always)]
    pub fn recall(&self, board: &Board) -> Move {
        let reply_key = reply_key(board);
        let word = self.words[slot(board, reply_key)];
        if word >> MOVE_WIDTH == self.stamp | reply_key {
            Move::unpack(word)
        } else {
            Move::NONE
        }
    }

    #[inline(always)]
    pub fn learn(&mut self, board: &Board, reply: Move) {
        let reply_key = reply_key(board);
        self.words[slot(board, reply_key)] = (self.stamp | reply_key) << MOVE_WIDTH | reply.0;
    }
}

/// The move that led to a board below the root. Every null move has the same key.
#[inline(always)]
fn reply_key(board: &Board) -> u64 {
    let last = board.path[board.ply - 1];
    let pieces = board.squares[last.to()] * 16 + board.state.taken;
    if last == Move::NONE {
        0
    } else {
        (pieces as u64) << MOVE_WIDTH | last.0
    }
}

#[inline(always)]
fn slot(board: &Board, reply_key: u64) -> Int {
    let hash = (reply_key ^ reply_key >> 7 ^ reply_key >> 15) & (SLOTS_PER_PLY as u64 - 1);
    board.ply * SLOTS_PER_PLY + hash as Int
}
