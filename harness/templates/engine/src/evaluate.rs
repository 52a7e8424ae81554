//! The static score, in hundredths of a pawn.

use crate::board::{Board, Side, square_at};
use crate::machine::{Int, Table, print};
use crate::protocol::{EMPTY, KING, PAWN, end_term, print_total};

/// By kind of piece: none, pawn, knight, bishop, rook, queen and king.
static VALUE: Table<Int, 7> = Table([0, 100, 310, 320, 500, 900, 0]);
/// By a pawn's own rank, a bonus for being near promotion.
static ADVANCE: Table<Int, 8> = Table([0, 0, 2, 6, 14, 30, 60, 0]);
/// By square, a bonus for being near the centre. The compiler computes it.
static CENTRE: Table<Int, 64> = Table(centre());

const fn centre() -> [Int; 64] {
    let by_line = [0, 2, 3, 4, 4, 3, 2, 0];
    let mut bonus = [0; 64];
    let mut number = 0;
    while number < 64 {
        bonus[number] = by_line[number % 8] * by_line[number / 8];
        number += 1;
    }
    bonus
}

/// The score for the side to move.
pub fn evaluate(board: &Board) -> Int {
    let (material, placement) = terms(board);
    material + placement
}

/// Answers `EVAL`.
pub fn print_terms(board: &Board) {
    let (material, placement) = terms(board);
    print("TERM MATERIAL");
    end_term(material);
    print("TERM PLACEMENT");
    end_term(placement);
    print_total(evaluate(board));
}

fn terms(board: &Board) -> (Int, Int) {
    let (mut material, mut placement) = (0, 0);
    for number in 0..64 {
        let piece = board.squares[square_at(number)];
        let (owner, own_rank) = match piece {
            EMPTY => continue,
            PAWN..=KING => (Side::White, number >> 3),
            _ => (Side::Black, 7 - (number >> 3)),
        };
        let bonus = match piece.abs() {
            PAWN => CENTRE[number] + ADVANCE[own_rank],
            KING => 0,
            _ => CENTRE[number],
        };
        material += owner.relative(VALUE[piece.abs()]);
        placement += owner.relative(bonus);
    }
    let side = board.side;
    (side.relative(material), side.relative(placement))
}
