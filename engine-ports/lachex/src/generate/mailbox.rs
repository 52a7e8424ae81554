//! The scalar walk: step along each ray of the board of numbers, until a piece or the edge.

use ironmate_machine::cray::Int;

use super::compass::{
    EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, STRIDE, WEST,
    diagonal_movers, room, straight_movers,
};
use super::sets::list_knights;
use crate::board::{Board, NO_PIECE};
use crate::chess::{bit, first, member};
use crate::moves::{Move, MoveList, PLAIN};
use crate::tables::EDGES;

/// Lists the non-pawn pieces' moves to `targets`.
#[inline(never)]
pub fn moves(board: &Board, targets: u64, list: &mut MoveList, mut end: Int) -> Int {
    let mut sliders = diagonal_movers(board);
    while sliders != 0 {
        let from = first(sliders);
        sliders ^= bit(from);
        let edges = EDGES[from];
        end = walk(board, from, edges, NORTH_WEST, targets, list, end);
        end = walk(board, from, edges, NORTH_EAST, targets, list, end);
        end = walk(board, from, edges, SOUTH_EAST, targets, list, end);
        end = walk(board, from, edges, SOUTH_WEST, targets, list, end);
    }
    sliders = straight_movers(board);
    while sliders != 0 {
        let from = first(sliders);
        sliders ^= bit(from);
        let edges = EDGES[from];
        end = walk(board, from, edges, EAST, targets, list, end);
        end = walk(board, from, edges, NORTH, targets, list, end);
        end = walk(board, from, edges, WEST, targets, list, end);
        end = walk(board, from, edges, SOUTH, targets, list, end);
    }
    list_knights(board, targets, list, end)
}

/// Each move is written, and kept or not, while the square's contents are on their way.
#[inline(always)]
fn walk(
    board: &Board,
    from: Int,
    edges: u64,
    direction: Int,
    targets: u64,
    list: &mut MoveList,
    mut end: Int,
) -> Int {
    let mut steps = room(edges, direction);
    if steps == 0 {
        return end;
    }
    let mut to = from;
    loop {
        to += STRIDE[direction];
        let id = board.man[to];
        list[end] = Move::new(from, to, PLAIN).0;
        end += member(targets, to);
        steps -= 1;
        if steps == 0 || id != NO_PIECE {
            return end;
        }
    }
}
