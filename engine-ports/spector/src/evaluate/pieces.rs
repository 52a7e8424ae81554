//! Knights, bishops, rooks and queens, each scored by the function for its kind.

use ironmate_bitboard::chess::{
    BISHOP, FILE_A, KNIGHT, PAWN, QUEEN, ROOK, bit, file_of, forward, pawn_attacks,
};
use ironmate_machine::cray::Int;

use super::pawns::CENTRE;
use super::{Terms, View, danger_from, weigh};
use crate::bits::{contains, is_several};
use crate::board::{Board, HOME_RANK};
use crate::tables::{CENTRALITY, NEARNESS, pair};

const CENTRE_CONTROL: Int = 4;
const MINOR_AT_HOME: Int = 12;
const CENTRE_PAWN_AT_HOME: Int = 8;
/// For each minor piece that the queen has left at home.
const EARLY_QUEEN: Int = 5;
const KNIGHT_CENTRAL: Int = 4;
const BISHOP_CENTRAL: Int = 1;
const BISHOP_PAIR: Int = 32;
/// For a rook's file, for each side that has no pawn on it.
const OPEN_FILE: Int = 10;
const SEVENTH_RANK: Int = 16;

const QUEEN_AND_KING_FILES: u64 = FILE_A >> 3 | FILE_A >> 4;

#[inline(always)]
pub fn score(board: &Board, view: &View, terms: &mut Terms) {
    let open =
        !(board.by_side[view.side] | pawn_attacks(board.pieces[PAWN + view.enemy], view.enemy));
    score_kind(board, view, KNIGHT, open, terms);
    score_kind(board, view, BISHOP, open, terms);
    score_kind(board, view, ROOK, open, terms);
    score_kind(board, view, QUEEN, open, terms);
    terms.king_tropism = weigh(terms.king_tropism, danger_from(board, view.side));
    terms.square_control += CENTRE_CONTROL
        * view
            .pop_count
            .count(board.attacks.combined[view.side] & CENTRE);
    if is_several(board.pieces[BISHOP + view.side]) {
        terms.placement += BISHOP_PAIR;
    }
    if view.calm == 0 {
        terms.development -= backwardness(board, view);
    }
}

/// Visits the non-pawn pieces of one kind. They control the `open` squares that they attack.
#[inline(always)]
fn score_kind(board: &Board, view: &View, kind: Int, open: u64, terms: &mut Terms) {
    let mut non_pawns = board.pieces[kind + view.side];
    while non_pawns != 0 {
        let square = view.scan.first(non_pawns);
        non_pawns ^= bit(square);
        let squares = view.pop_count.count(board.attacks.from[square] & open);
        let nearness = NEARNESS[pair(view.enemy_king, square)];
        match kind {
            KNIGHT => knight(square, squares, nearness, terms),
            BISHOP => bishop(square, squares, nearness, terms),
            ROOK => rook(board, view, square, squares, nearness, terms),
            _ => queen(squares, nearness, terms),
        }
    }
}

// Each kind is measured against the squares that it usually controls, so that the terms do not
// change what it is worth.

#[inline(always)]
fn knight(square: Int, squares: Int, nearness: Int, terms: &mut Terms) {
    terms.square_control += 4 * (squares - 4);
    terms.king_tropism += 4 * (nearness - 2);
    terms.placement += KNIGHT_CENTRAL * (CENTRALITY[square] - 3);
}

#[inline(always)]
fn bishop(square: Int, squares: Int, nearness: Int, terms: &mut Terms) {
    terms.square_control += 4 * (squares - 6);
    terms.king_tropism += nearness - 2;
    terms.placement += BISHOP_CENTRAL * (CENTRALITY[square] - 3);
}

#[inline(always)]
fn rook(board: &Board, view: &View, square: Int, squares: Int, nearness: Int, terms: &mut Terms) {
    terms.square_control += 2 * (squares - 6);
    terms.king_tropism += 2 * (nearness - 2);
    let file = FILE_A >> file_of(square);
    if file & board.pieces[PAWN + view.side] == 0 {
        terms.placement += OPEN_FILE;
        if file & board.pieces[PAWN + view.enemy] == 0 {
            terms.placement += OPEN_FILE;
        }
    }
    if contains(forward(HOME_RANK[view.enemy], view.enemy), square) {
        terms.placement += SEVENTH_RANK;
    }
}

#[inline(always)]
fn queen(squares: Int, nearness: Int, terms: &mut Terms) {
    terms.square_control += squares - 12;
    terms.king_tropism += 5 * (nearness - 2);
}

#[inline(always)]
fn backwardness(board: &Board, view: &View) -> Int {
    let home = HOME_RANK[view.side];
    let minors = board.pieces[KNIGHT + view.side] | board.pieces[BISHOP + view.side];
    let pawns = board.pieces[PAWN + view.side] & forward(home, view.side) & QUEEN_AND_KING_FILES;
    let is_queen_out = board.pieces[QUEEN + view.side] & !home != 0;
    let each_minor = if is_queen_out {
        MINOR_AT_HOME + EARLY_QUEEN
    } else {
        MINOR_AT_HOME
    };
    each_minor * view.pop_count.count(minors & home)
        + CENTRE_PAWN_AT_HOME * view.pop_count.count(pawns)
}
