//! Strictly legal moves, read from the attack tables a stage at a time.
//!
//! Captures come from the attack-to table and quiet moves from the attack-from table. The combined
//! table says where the king may go. No move is made to find out whether it is legal.

mod captures;
mod evasions;
mod exchange;
mod legality;
mod quiet;

use ironmate_bitboard::chess::{BISHOP, KNIGHT, QUEEN, ROOK};
use ironmate_machine::cray::Int;

use crate::bits::Scan;
use crate::board::Board;
use crate::moves::{Move, MoveList};

pub use exchange::loses_material;
pub use legality::{has_safe_en_passant, is_legal, pinned_pieces};

/// What one step of merit in a victim counts for, against any difference between captors.
const VICTIM_MERIT: Int = 16;

/// The pieces of the side to move that are pinned to their king.
#[inline(never)]
pub fn pins(board: &Board) -> u64 {
    match board.scan {
        Scan::Instruction => pinned_pieces(Scan::Instruction, board, board.side, board.state.king),
        Scan::Table => pinned_pieces(Scan::Table, board, board.side, board.state.king),
    }
}

/// Out of check: the captures and promotions, with their merits.
#[inline(never)]
pub fn list_captures(board: &Board, pinned: u64, list: &mut MoveList) {
    match board.scan {
        Scan::Instruction => captures::list(Scan::Instruction, board, pinned, list),
        Scan::Table => captures::list(Scan::Table, board, pinned, list),
    }
}

/// Out of check: the other moves, as far as they end on a square of `wanted`.
#[inline(never)]
pub fn list_quiet_moves(board: &Board, pinned: u64, wanted: u64, list: &mut MoveList) {
    match board.scan {
        Scan::Instruction => quiet::list(Scan::Instruction, board, pinned, wanted, list),
        Scan::Table => quiet::list(Scan::Table, board, pinned, wanted, list),
    }
}

/// In check: every move, with its merit.
#[inline(never)]
pub fn list_evasions(board: &Board, list: &mut MoveList) {
    match board.scan {
        Scan::Instruction => evasions::list(Scan::Instruction, board, pins(board), list),
        Scan::Table => evasions::list(Scan::Table, board, pins(board), list),
    }
}

/// Lists every move in the stretch of the board's ply, and returns where that starts.
#[inline(never)]
pub fn list_all(board: &Board, list: &mut MoveList) -> Int {
    let start = list.open(board.ply);
    if board.is_in_check() {
        list_evasions(board, list);
    } else {
        let pinned = pins(board);
        list_captures(board, pinned, list);
        list_quiet_moves(board, pinned, u64::MAX, list);
    }
    start
}

/// The greatest victim comes first, and then the least captor. A king takes only what is free.
#[inline(always)]
fn capture_merit(captor: Int, victim: Int) -> Int {
    (victim + 1) * VICTIM_MERIT - captor
}

#[inline(never)]
fn push_promotions(from: Int, to: Int, victim: Int, list: &mut MoveList) {
    list.push(Move::new(from, to, QUEEN), (QUEEN + victim) * VICTIM_MERIT);
    list.push(Move::new(from, to, KNIGHT), 0);
    list.push(Move::new(from, to, ROOK), 0);
    list.push(Move::new(from, to, BISHOP), 0);
}
