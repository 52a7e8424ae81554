//! The static score, in hundredths of a pawn.

use crate::board::{Board, for_side, square_at};
use crate::machine::{Int, Table, print};
use crate::protocol::{EMPTY, KING, PAWN, end_term, print_total};

/// By kind of piece: none, pawn, knight, bishop, rook, queen and king.
static VALUE: Table<Int, 7> = Table([0, 100, 310, 320, 500, 900, 0]);
/// By file or rank, a bonus for being near the centre.
static CENTRE: Table<Int, 8> = Table([0, 3, 6, 9, 9, 6, 3, 0]);
/// By a pawn's own rank, a bonus for being near promotion.
static ADVANCE: Table<Int, 8> = Table([0, 0, 2, 6, 14, 30, 60, 0]);

/// The parts of the score, for the side to move.
#[derive(Default)]
struct Terms {
    material: Int,
    placement: Int,
}

/// The score for the side to move.
pub fn evaluate(board: &Board) -> Int {
    let terms = terms(board);
    terms.material + terms.placement
}

/// Answers `EVAL`.
pub fn print_terms(board: &Board) {
    let terms = terms(board);
    print("TERM MATERIAL");
    end_term(terms.material);
    print("TERM PLACEMENT");
    end_term(terms.placement);
    print_total(evaluate(board));
}

fn terms(board: &Board) -> Terms {
    let mut terms = Terms::default();
    for number in 0..64 {
        let piece = board.squares[square_at(number)];
        if piece == EMPTY {
            continue;
        }
        let file = number & 7;
        let rank = number >> 3;
        let bonus = match piece.abs() {
            PAWN => CENTRE[file] + ADVANCE[if piece > 0 { rank } else { 7 - rank }],
            KING => 0,
            _ => CENTRE[file] + CENTRE[rank],
        };
        let sign = for_side(board.side, piece.signum());
        terms.material += for_side(sign, VALUE[piece.abs()]);
        terms.placement += for_side(sign, bonus);
    }
    terms
}
