//! King safety.

use ironmate_machine::cray::Int;

use super::pawns::Structure;
use crate::board::Board;
use crate::chess::{PAWN, QUEEN, bit, count, forward, opponent};
use crate::tables::WING;

/// For each fault in the pawns before the king.
const SHELTER_FAULT: Int = 7;
/// A king that may still castle is not held to the shelter that it has now.
const FAULTS_BEFORE_CASTLING: Int = 2;
const GREATEST_THREAT: Int = 40;

/// The danger to the king of `side`, given the `tropism` of the enemy's non-pawn pieces. With a
/// queen among them, tropism and bad shelter feed each other.
#[inline(always)]
pub fn danger(board: &Board, structure: &Structure, side: Int, tropism: Int) -> Int {
    let king = board.king(side);
    let pawns = board.bitboards[PAWN + side];
    let wing = WING[king];
    let ahead = forward(wing, side);
    let close = pawns & ahead | forward(pawns & wing, side);
    let further = pawns & forward(ahead ^ close, side);
    let mut faults = 6 - 2 * count(close) - count(further) + count(wing & !structure.files[side]);
    if board.state.rights & bit(king) != 0 {
        faults = faults.min(FAULTS_BEFORE_CASTLING);
    }
    let mut danger = SHELTER_FAULT * faults + tropism;
    if board.bitboards[QUEEN + opponent(side)] != 0 {
        let threat = (tropism + faults).min(GREATEST_THREAT);
        danger += ((threat * threat) as u64 >> 2) as Int;
    }
    danger
}
