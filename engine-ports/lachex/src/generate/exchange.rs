//! What a series of captures on one square comes to.

use ironmate_machine::cray::Int;

use super::methods;
use crate::board::{Board, first_id};
use crate::chess::{KING, VALUE, bit, first, opponent};
use crate::moves::Move;

/// Whether a move loses material if both sides then capture on its square, cheapest piece first,
/// for as long as they gain by it. `stake` is the worth of the piece less that of its victim, and
/// must be positive.
#[inline(never)]
pub fn loses_exchange(board: &Board, tried: Move, mut stake: Int) -> bool {
    let square = tried.to();
    let mut occupied = board.state.occupied & !bit(tried.from()) | bit(square);
    let mut side = board.side;
    loop {
        side = opponent(side);
        let our_turn = side == board.side;
        let mut attackers = methods::attackers(board, side, square, occupied);
        let mut cheapest = VALUE[KING] + 1;
        let mut origin = 0;
        while attackers != 0 {
            let lane = first(attackers);
            attackers ^= bit(lane);
            let id = first_id(side) + lane;
            let standing = bit(board.square[id]) & occupied;
            let value = VALUE[board.piece[id]];
            if standing != 0 && value < cheapest {
                cheapest = value;
                origin = standing;
            }
        }
        if origin == 0 {
            return our_turn;
        }
        // The side that has captured is content if it could lose this piece too. An even exchange
        // is no loss.
        stake = cheapest - stake;
        if stake < Int::from(our_turn) {
            return !our_turn;
        }
        occupied ^= origin;
    }
}
