//! Strategy at the root: a move with a bias has that much less to prove.

use ironmate_machine::cray::Int;

use crate::board::Board;
use crate::chess::{KING, KNIGHT, PAWN, bit};
use crate::evaluate::estimate;
use crate::moves::{CASTLING, Move};

/// No bias is as large as this, either way.
pub const BIAS_LIMIT: Int = 64;

const CASTLE: Int = 15;
const GIVE_UP_CASTLING: Int = -15;
/// For taking a non-pawn piece when ahead, which usually means an exchange.
const SIMPLIFY: Int = 8;
/// For a pawn move or a capture, when ahead and after `AIMLESS_PLIES` without one.
const MAKE_PROGRESS: Int = 20;
const AIMLESS_PLIES: Int = 30;
const AHEAD: Int = 90;

pub fn bias(board: &Board, candidate: Move) -> Int {
    if candidate.kind() == CASTLING {
        return CASTLE;
    }
    let piece = board.piece_on(candidate.from());
    let victim = board.piece_on(candidate.to());
    let mut bias = 0;
    if piece == KING + board.side && board.state.rights & bit(candidate.from()) != 0 {
        bias += GIVE_UP_CASTLING;
    }
    if estimate(board) >= AHEAD {
        if victim >= KNIGHT {
            bias += SIMPLIFY;
        }
        if board.state.clock >= AIMLESS_PLIES && (victim != 0 || piece == PAWN + board.side) {
            bias += MAKE_PROGRESS;
        }
    }
    bias
}
