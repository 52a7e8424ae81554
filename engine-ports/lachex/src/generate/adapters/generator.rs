//! Stands in for `rays.rs` when `ironmate movegen --add` builds Lachex with the crate `added`.

use ironmate_machine::cray::Int;

pub use super::inc::attackers_by_loop as attackers;
use crate::board::Board;
use crate::moves::MoveList;

/// The added generator reads the board where it lies, and writes straight into the list.
#[inline(always)]
pub fn moves(board: &Board, targets: u64, list: &mut MoveList, end: Int) -> Int {
    let occupied = board.state.occupied;
    added::moves(
        board.side,
        &board.bitboards,
        &board.man,
        occupied,
        targets,
        list,
        end,
    )
}
