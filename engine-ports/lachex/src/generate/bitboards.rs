//! Scalar bitboards: cut each ray at its nearest piece, and then list the sets.

use ironmate_machine::cray::Int;

use super::compass::{
    EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST, diagonal_movers,
    straight_movers,
};
use super::sets::{list_waiting, post, post_knights};
use crate::board::Board;
use crate::chess::{bit, first};
use crate::moves::MoveList;
use crate::tables::BEAMS;

/// Lists the non-pawn pieces' moves to `targets`.
#[inline(never)]
pub fn moves(board: &Board, targets: u64, list: &mut MoveList, end: Int) -> Int {
    let occupied = board.state.occupied;
    let mut waiting = post_knights(board, targets, list, 0);
    let mut sliders = diagonal_movers(board);
    while sliders != 0 {
        let from = first(sliders);
        sliders ^= bit(from);
        let attacked = rising(from, NORTH_WEST, occupied)
            | rising(from, NORTH_EAST, occupied)
            | falling(from, SOUTH_EAST, occupied)
            | falling(from, SOUTH_WEST, occupied);
        waiting = post(from, attacked & targets, list, waiting);
    }
    sliders = straight_movers(board);
    while sliders != 0 {
        let from = first(sliders);
        sliders ^= bit(from);
        let attacked = rising(from, EAST, occupied)
            | rising(from, NORTH, occupied)
            | falling(from, WEST, occupied)
            | falling(from, SOUTH, occupied);
        waiting = post(from, attacked & targets, list, waiting);
    }
    if waiting == 0 {
        return end;
    }
    list_waiting(waiting, list, end)
}

/// The squares attacked along a ray that runs away from the top bit. Leading zeros find its end.
#[inline(always)]
fn rising(from: Int, direction: Int, occupied: u64) -> u64 {
    let ray = BEAMS[8 * from + direction];
    let beyond = u64::MAX >> 1 >> first(ray & occupied | 1);
    ray & !beyond
}

/// The attacks along a ray of falling squares. There is no count of trailing zeros, but a borrow
/// stops at the end.
#[inline(always)]
fn falling(from: Int, direction: Int, occupied: u64) -> u64 {
    let ray = BEAMS[8 * from + direction];
    let blockers = ray & occupied;
    ray & (blockers ^ blockers.wrapping_sub(1))
}
