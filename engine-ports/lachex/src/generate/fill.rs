//! The fill: find the squares next to each slider, and carry them on by shifts and masks.
//!
//! Each slider has a lane. A ray grows by one square, then two, then four, through masks that all
//! the lanes share. Its parts never overlap, so they are joined in the adder, which would otherwise
//! be idle. Nothing here needs the gather or the compress of the X-MP/48.

use ironmate_machine::cray::{Int, Lanes, Vector};

use super::compass::{diagonal_movers, straight_movers};
use super::sets::{ORIGINS, SETS, list_waiting, post_knights};
use crate::board::Board;
use crate::chess::{FILE_A, FILE_H, bit, count, first};
use crate::moves::MoveList;

/// Lists the non-pawn pieces' moves to `targets`.
#[inline(never)]
pub fn moves(board: &Board, targets: u64, list: &mut MoveList, end: Int) -> Int {
    let empty = !board.state.occupied;
    let mut waiting = post_knights(board, targets, list, 0);
    let mut sliders = diagonal_movers(board);
    if sliders != 0 {
        let homes = spread(sliders, list, waiting);
        let attacked =
            line(homes, 7, !FILE_H, !FILE_A, empty) + line(homes, 9, !FILE_A, !FILE_H, empty);
        (attacked & targets).store(list, SETS + waiting);
        waiting += count(sliders);
    }
    sliders = straight_movers(board);
    if sliders != 0 {
        let homes = spread(sliders, list, waiting);
        let attacked = line(homes, 1, !FILE_A, !FILE_H, empty) + line(homes, 8, !0, !0, empty);
        (attacked & targets).store(list, SETS + waiting);
        waiting += count(sliders);
    }
    list_waiting(waiting, list, end)
}

/// Gives each of the `sliders` a lane that holds its square, and notes the origin of its set.
#[inline(always)]
fn spread(mut sliders: u64, list: &mut MoveList, waiting: Int) -> Vector {
    let lanes = Lanes::new(count(sliders));
    let mut next = waiting;
    loop {
        let from = first(sliders);
        sliders ^= bit(from);
        list[SETS + next] = bit(from);
        list[ORIGINS + next] = from as u64;
        next += 1;
        if sliders == 0 {
            return lanes.load(list, SETS + waiting);
        }
    }
}

/// The squares attacked both ways along a line. A step up or down the squares' numbers can land
/// only in `above` or `below`: it has otherwise wrapped round the board.
#[inline(always)]
fn line(homes: Vector, step: Int, above: u64, below: u64, empty: u64) -> Vector {
    let mut up = homes >> step;
    let mut down = homes << step;
    up &= above;
    down &= below;
    // The squares that can be reached from a step before, then from two steps, then from four.
    let mut up_open = empty >> step & above;
    let mut down_open = empty << step & below;
    for doubling in 0..3 {
        let shift = step << doubling;
        let further_up = up >> shift & up_open;
        let further_down = down << shift & down_open;
        up += further_up;
        down += further_down;
        up_open &= up_open >> shift;
        down_open &= down_open << shift;
    }
    up + down
}
