//! One vector for each ray, loaded from the board of numbers with the direction as its stride.
//!
//! A ray is loaded with the square that it starts from, so it is never empty, and there is no
//! branch to keep one ray's load from overlapping the work on the ray before.

use ironmate_machine::cray::{Int, Lanes};

use super::compass::{
    EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, STRIDE, WEST,
    diagonal_movers, room, straight_movers,
};
use super::sets::{list_knights, list_set};
use crate::board::{Board, first_id};
use crate::chess::{KNIGHT, TOP_BIT, bit, first, member, place};
use crate::moves::{Move, MoveList, PLAIN};
use crate::tables::{EDGES, INC, RAMPS, STEPS};

/// Lists the non-pawn pieces' moves to `targets`, and to every empty square if any is among them.
#[inline(never)]
pub fn moves(board: &Board, targets: u64, list: &mut MoveList, mut end: Int) -> Int {
    if targets & !board.state.occupied == 0 {
        return captures(board, targets, list, end);
    }
    let mut sliders = diagonal_movers(board);
    while sliders != 0 {
        let from = first(sliders);
        sliders ^= bit(from);
        let edges = EDGES[from];
        end = list_ray(board, from, edges, NORTH_WEST, targets, list, end);
        end = list_ray(board, from, edges, NORTH_EAST, targets, list, end);
        end = list_ray(board, from, edges, SOUTH_EAST, targets, list, end);
        end = list_ray(board, from, edges, SOUTH_WEST, targets, list, end);
    }
    sliders = straight_movers(board);
    while sliders != 0 {
        let from = first(sliders);
        sliders ^= bit(from);
        let edges = EDGES[from];
        end = list_ray(board, from, edges, EAST, targets, list, end);
        end = list_ray(board, from, edges, NORTH, targets, list, end);
        end = list_ray(board, from, edges, WEST, targets, list, end);
        end = list_ray(board, from, edges, SOUTH, targets, list, end);
    }
    list_knights(board, targets, list, end)
}

/// Stores the moves of a whole ray, and keeps only those that can be made.
#[inline(always)]
fn list_ray(
    board: &Board,
    from: Int,
    edges: u64,
    direction: Int,
    targets: u64,
    list: &mut MoveList,
    end: Int,
) -> Int {
    let steps = steps_to_end(board, from, edges, direction);
    let ramp = Lanes::new(room(edges, direction) + 1).load(&RAMPS, 8 * direction);
    (ramp + Move::new(from, from, PLAIN).0).store(list, end);
    let barred = !(targets | bit(from));
    end + steps - member(barred, from + steps * STRIDE[direction])
}

#[inline(always)]
fn captures(board: &Board, targets: u64, list: &mut MoveList, mut end: Int) -> Int {
    let mut sliders = diagonal_movers(board);
    while sliders != 0 {
        let from = first(sliders);
        sliders ^= bit(from);
        end = list_set(from, diagonal_ends(board, from) & targets, list, end);
    }
    sliders = straight_movers(board);
    while sliders != 0 {
        let from = first(sliders);
        sliders ^= bit(from);
        end = list_set(from, straight_ends(board, from) & targets, list, end);
    }
    list_knights(board, targets, list, end)
}

/// The pieces of `side` that attack `square` through `occupied`. Only one that ends a ray from it,
/// or is a knight's move away, need be looked up.
#[inline(never)]
pub fn attackers(board: &Board, side: Int, square: Int, occupied: u64) -> u64 {
    // In an exchange, pieces that have gone are still on the board, and the rays go on from them.
    let gone = board.state.occupied & !occupied;
    let mut seen = 0;
    let mut viewpoints = bit(square);
    while viewpoints != 0 {
        let from = first(viewpoints);
        let ends = diagonal_ends(board, from) | straight_ends(board, from);
        viewpoints = (viewpoints | ends & gone & !seen) ^ bit(from);
        seen |= ends;
    }
    let own = board.state.own;
    let pieces = if side == board.side { own } else { !own };
    let mut suspects = (seen | STEPS[place(KNIGHT, square)]) & pieces & board.state.occupied;
    let mut found = 0;
    while suspects != 0 {
        let from = first(suspects);
        suspects ^= bit(from);
        let id = board.man[from];
        if INC[board.row[id] + square] & occupied == 0 {
            found |= bit(id - first_id(side));
        }
    }
    found
}

#[inline(always)]
fn diagonal_ends(board: &Board, from: Int) -> u64 {
    let edges = EDGES[from];
    ray_end(board, from, edges, NORTH_WEST)
        | ray_end(board, from, edges, NORTH_EAST)
        | ray_end(board, from, edges, SOUTH_EAST)
        | ray_end(board, from, edges, SOUTH_WEST)
}

#[inline(always)]
fn straight_ends(board: &Board, from: Int) -> u64 {
    let edges = EDGES[from];
    ray_end(board, from, edges, EAST)
        | ray_end(board, from, edges, NORTH)
        | ray_end(board, from, edges, WEST)
        | ray_end(board, from, edges, SOUTH)
}

#[inline(always)]
fn ray_end(board: &Board, from: Int, edges: u64, direction: Int) -> u64 {
    bit(from + steps_to_end(board, from, edges, direction) * STRIDE[direction])
}

/// The steps from a square to the next piece in a direction, or else to the edge.
#[inline(always)]
fn steps_to_end(board: &Board, from: Int, edges: u64, direction: Int) -> Int {
    let steps = room(edges, direction);
    let pieces = Lanes::new(steps + 1).load_strided(&board.man, from, STRIDE[direction]);
    first(pieces.widen().nonzero_mask() & !TOP_BIT | bit(steps))
}
