//! Endings in which the leading side has no pawns, or the other has none to fight with.

use ironmate_machine::cray::Int;

use crate::board::Board;
use crate::chess::{
    BISHOP, BLACK, KNIGHT, LIGHT_SQUARES, PAWN, QUEEN, ROOK, VALUE, WHITE, count, distance,
    file_of, opponent, rank_of,
};

/// Without pawns, a lead of less than this seldom wins.
const WINNING_LEAD: Int = 400;
const KINGS_APART: Int = 10;
/// For each step of the losing king towards a corner where bishop and knight can mate.
const MATING_CORNER: Int = 20;

/// What to add to White's `score`.
#[inline(always)]
pub fn correction(board: &Board, score: Int) -> Int {
    if board.bitboards[PAWN + WHITE] != 0 && board.bitboards[PAWN + BLACK] != 0 {
        0
    } else if score > 0 {
        corrected(board, WHITE, score, board.state.accumulator.material()) - score
    } else if score < 0 {
        -corrected(board, BLACK, -score, -board.state.accumulator.material()) - score
    } else {
        0
    }
}

/// The true worth of the `score` and the `lead` in material of the side that is ahead.
#[inline(never)]
fn corrected(board: &Board, side: Int, mut score: Int, mut lead: Int) -> Int {
    let enemy = opponent(side);
    let king = board.king(enemy);
    if board.bitboards[PAWN + side] == 0 {
        lead += VALUE[PAWN] * count(board.bitboards[PAWN + enemy]);
        let knights = count(board.bitboards[KNIGHT + side]);
        let bishops = board.bitboards[BISHOP + side];
        if board.bitboards[ROOK + side] | board.bitboards[QUEEN + side] == 0 {
            let light = bishops & LIGHT_SQUARES != 0;
            let dark = bishops & !LIGHT_SQUARES != 0;
            let colours = Int::from(light) + Int::from(dark);
            if 2 * colours + knights < 3 {
                return 0;
            }
            if colours == 1 {
                let file = if light {
                    7 - file_of(king)
                } else {
                    file_of(king)
                };
                score += MATING_CORNER * (file + rank_of(king) - 7).abs();
            }
        }
        if lead < WINNING_LEAD {
            return score / 8;
        }
    }
    if lead >= WINNING_LEAD {
        score += KINGS_APART * (7 - distance(king, board.king(side)));
    }
    score
}
