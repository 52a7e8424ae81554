//! Stands in for `rays.rs` when `ironmate movegen --add` builds Lachex with the crate `added`.

use ironmate_machine::cray::Int;

pub use super::mailbox::moves;
use crate::board::{Board, first_id};
use crate::chess::{bit, first};

/// The added detector gives a set of squares, where Lachex wants a lane for each piece.
#[inline(always)]
pub fn attackers(board: &Board, side: Int, square: Int, occupied: u64) -> u64 {
    let found = added::attackers(side, &board.bitboards, &board.man, occupied, square);
    if found == 0 {
        0
    } else {
        lanes_of(board, side, found)
    }
}

#[inline(never)]
fn lanes_of(board: &Board, side: Int, mut squares: u64) -> u64 {
    let mut lanes = 0;
    while squares != 0 {
        let from = first(squares);
        squares ^= bit(from);
        lanes |= bit(board.man[from] - first_id(side));
    }
    lanes
}
