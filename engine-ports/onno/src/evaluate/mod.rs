//! The static evaluation, in centipawns.
//!
//! It adds up entries of one table of [`Scores`], White's less Black's, and then blends the sum's
//! opening and ending halves. That makes it linear in the weights, which the tuner relies on.

mod ending;
mod king;
pub mod layout;
mod pawns;
mod pieces;

use ironmate_bitboard::chess::{BISHOP, BLACK, KNIGHT, PAWN, QUEEN, ROOK, WHITE, count};
use ironmate_machine::cray::{Int, print};
use ironmate_protocol::cray::{end_term, print_total};

use crate::board::Board;
use crate::tables::SCORES;
use layout::{ENDING_SHIFT, MATERIAL, Scores, TEMPO};
use pawns::PawnCache;

pub use ending::is_linear;
pub use pawns::Pawns;

/// The phase of the initial position. Bare kings have none.
pub const FULL_PHASE: Int = 32;
/// No evaluation is further from zero, so none can be taken for a mate.
const LIMIT: Int = 14_000;

/// The terms of an evaluation, each a score for White.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    /// Material and placement.
    piece_square: i64,
    mobility: i64,
    pawn_structure: i64,
    passed_pawns: i64,
    king_safety: i64,
    pieces: i64,
    threats: i64,
    tempo: i64,
}

impl Terms {
    /// Works out every term, and returns their sum.
    #[inline(always)]
    pub fn assess(&mut self, board: &Board, pawns: &Pawns, scores: &Scores) -> i64 {
        self.piece_square = pawns.piece_square + king::placement(board, WHITE, scores)
            - king::placement(board, BLACK, scores);
        self.pawn_structure = pawns.structure;
        self.passed_pawns = 0;
        if pawns.passed != 0 {
            self.passed_pawns = pawns::passed(board, pawns.passed, WHITE, scores)
                - pawns::passed(board, pawns.passed, BLACK, scores);
        }
        self.king_safety =
            king::shelter(board, pawns, WHITE, scores) - king::shelter(board, pawns, BLACK, scores);
        self.pieces =
            pieces::posts(board, pawns, WHITE, scores) - pieces::posts(board, pawns, BLACK, scores);
        self.mobility = 0;
        self.threats = 0;
        self.add_activity(board, WHITE, scores);
        self.add_activity(board, BLACK, scores);
        self.tempo = for_white(board.side, scores[TEMPO]);
        self.piece_square
            + self.mobility
            + self.pawn_structure
            + self.passed_pawns
            + self.king_safety
            + self.pieces
            + self.threats
            + self.tempo
    }
}

/// The evaluation's own state. No result depends on what it has seen before.
#[derive(Default)]
pub struct Evaluator {
    terms: Terms,
    pub pawns: PawnCache,
}

impl Evaluator {
    /// The score for the side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, board: &Board) -> Int {
        self.evaluate_by(board, &SCORES)
    }

    /// Evaluates by `scores`. The pawn cache requires the same scores in every call.
    #[inline(never)]
    pub fn evaluate_by(&mut self, board: &Board, scores: &Scores) -> Int {
        let pawns = self.pawns.look_up(board, scores);
        let score = blend(self.terms.assess(board, pawns, scores), phase(board));
        ending::corrected(board, score).clamp(-LIMIT, LIMIT) * (1 - 2 * board.side)
    }

    /// Prints the `TERM` lines and their `TOTAL`, for the side to move.
    pub fn print_terms(&mut self, board: &Board) {
        let total = self.evaluate(board);
        let terms = &self.terms;
        let material = material(board);
        let mut printer = TermPrinter::default();
        print("TERM MATERIAL");
        printer.enter(board, material);
        print("TERM PLACEMENT");
        printer.enter(board, terms.piece_square - material);
        print("TERM MOBILITY");
        printer.enter(board, terms.mobility);
        print("TERM PAWN-STRUCTURE");
        printer.enter(board, terms.pawn_structure);
        print("TERM PASSED-PAWNS");
        printer.enter(board, terms.passed_pawns);
        print("TERM KING-SAFETY");
        printer.enter(board, terms.king_safety);
        print("TERM OFFICERS");
        printer.enter(board, terms.pieces);
        print("TERM THREATS");
        printer.enter(board, terms.threats);
        print("TERM TEMPO");
        printer.enter(board, terms.tempo);
        print("TERM ENDING");
        end_term(total - printer.printed);
        print_total(total);
    }
}

/// The terms printed so far. It rounds their running sum, so that they add up exactly.
#[derive(Default)]
struct TermPrinter {
    sum: i64,
    printed: Int,
}

impl TermPrinter {
    #[inline(never)]
    fn enter(&mut self, board: &Board, term: i64) {
        self.sum += for_white(board.side, term);
        let rounded = blend(self.sum, phase(board));
        end_term(rounded - self.printed);
        self.printed = rounded;
    }
}

fn material(board: &Board) -> i64 {
    let mut sum = 0;
    let mut kind = PAWN;
    while kind <= QUEEN {
        let surplus = count(board.sets[kind + WHITE]) - count(board.sets[kind + BLACK]);
        sum += SCORES[MATERIAL + kind] * surplus as i64;
        kind += KNIGHT - PAWN;
    }
    sum
}

/// How far the non-pawn pieces on the board are from an ending.
#[inline(always)]
pub fn phase(board: &Board) -> Int {
    let minors = count(board.both(KNIGHT) | board.both(BISHOP));
    (minors + 3 * count(board.both(ROOK)) + 6 * count(board.both(QUEEN))).min(FULL_PHASE)
}

/// A score's worth in this phase, rounded towards zero.
#[inline(always)]
pub fn blend(score: i64, phase: Int) -> Int {
    let ending = (score + (1 << (ENDING_SHIFT - 1))) >> ENDING_SHIFT;
    let opening = score - (ending << ENDING_SHIFT);
    (opening as Int * phase + ending as Int * (FULL_PHASE - phase)) / FULL_PHASE
}

/// A score of `side` as White sees it, or one of White's as `side` does.
#[inline(always)]
fn for_white(side: Int, score: i64) -> i64 {
    if side == WHITE { score } else { -score }
}
