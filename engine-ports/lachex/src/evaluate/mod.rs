//! The static evaluation, in centipawns.
//!
//! Every term is written once, for "a side", and Black's is subtracted from White's, so reversing
//! the colours of a position changes nothing for the side to move.

mod ending;
mod king;
mod pawns;
mod pieces;

use ironmate_machine::cray::Int;

use crate::board::{Accumulator, Board};
use crate::chess::{BLACK, WHITE};

pub use pawns::PawnCache;
pub use pieces::{MOBILITY_BIAS, TROPISM_CENTRE, TROPISM_SHIFT};

/// The phase of the initial position.
const FULL_PHASE: Int = 32;
/// At this phase or below, passed pawns and drawn endings can outweigh material.
const LATE_PHASE: Int = 7;
/// The worth of having the move.
const TEMPO: Int = 8;

/// The terms of the last evaluation, each for White. They add up to its score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    pub material: Int,
    pub placement: Int,
    pub mobility: Int,
    pub pawn_structure: Int,
    pub passed_pawns: Int,
    pub king_safety: Int,
    pub pieces: Int,
    pub tempo: Int,
    pub ending: Int,
}

/// The evaluation's own state.
#[derive(Default)]
pub struct Evaluator {
    pub terms: Terms,
    pub pawns: PawnCache,
}

impl Evaluator {
    /// The score for the side to move.
    #[inline(never)]
    pub fn evaluate(&mut self, board: &Board) -> Int {
        let accumulator = board.state.accumulator;
        let phase = accumulator.phase().min(FULL_PHASE);
        let pawns = self.pawns.look_up(board);
        let white = pieces::activity(board, WHITE);
        let black = pieces::activity(board, BLACK);

        let terms = &mut self.terms;
        terms.material = accumulator.material();
        terms.placement = blend(accumulator.opening(), accumulator.ending(), phase);
        terms.mobility = white.mobility() - black.mobility();
        terms.pawn_structure = pawns.structure;
        terms.passed_pawns = 0;
        if pawns.passed != 0 {
            terms.passed_pawns = pawns::passed(board, pawns.passed, WHITE, phase)
                - pawns::passed(board, pawns.passed, BLACK, phase);
        }
        let danger = king::danger(board, pawns, BLACK, white.tropism())
            - king::danger(board, pawns, WHITE, black.tropism());
        terms.king_safety = blend(danger, 0, phase);
        terms.pieces = pieces::posts(board, pawns, WHITE) - pieces::posts(board, pawns, BLACK);
        terms.tempo = for_mover(board, TEMPO);

        let score = terms.material
            + terms.placement
            + terms.mobility
            + terms.pawn_structure
            + terms.passed_pawns
            + terms.king_safety
            + terms.pieces
            + terms.tempo;
        terms.ending = ending::correction(board, score);
        for_mover(board, score + terms.ending)
    }
}

/// The positional estimator: material and placement for the side to move, which cost next to
/// nothing since every move keeps them up to date.
#[inline(always)]
pub fn estimate(board: &Board) -> Int {
    let accumulator = board.state.accumulator;
    let placement = blend(
        accumulator.opening(),
        accumulator.ending(),
        accumulator.phase().min(FULL_PHASE),
    );
    for_mover(board, accumulator.material() + placement)
}

/// Whether the full score is likely to be near the estimate.
#[inline(always)]
pub fn can_estimate(accumulator: Accumulator) -> bool {
    accumulator.phase() > LATE_PHASE
}

/// A score between that of the opening and that of the ending, rounded towards zero.
#[inline(always)]
fn blend(opening: Int, ending: Int, phase: Int) -> Int {
    ending + (opening - ending) * phase / FULL_PHASE
}

#[inline(always)]
fn for_mover(board: &Board, for_white: Int) -> Int {
    for_white * (1 - 2 * board.side)
}
