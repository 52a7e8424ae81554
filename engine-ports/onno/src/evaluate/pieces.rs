//! Knights, bishops, rooks and queens: what they attack, and where they stand.

use ironmate_bitboard::chess::{
    BISHOP, KING, KNIGHT, LIGHT_SQUARES, PAWN, QUEEN, ROOK, WHITE, bit, count, first, forward,
    opponent, pawn_attacks, place,
};
use ironmate_machine::cray::Int;

use super::layout::{
    BISHOPS, COUNTS, HALF_OPEN_ROOKS, HEMMED_BISHOP, MOBILITY, MOST_MOBILITY, OPEN_ROOKS, OUTPOSTS,
    PAWN_THREATS, PIECE_SQUARE, PIECE_THREATS, PRESSURE, QUEEN_PRESSURE, Scores,
};
use super::{Pawns, Terms, for_white};
use crate::board::Board;
use crate::magic::{bishop_attacks, rook_attacks};
use crate::tables::REACH;

/// The fourth to the sixth rank.
const WHITE_OUTPOST_RANKS: u64 = 0xff_ffff << 16;

impl Terms {
    /// Adds the terms that need each non-pawn piece of `side` to be looked at.
    #[inline(always)]
    pub(super) fn add_activity(&mut self, board: &Board, side: Int, scores: &Scores) {
        let enemy = opponent(side);
        let own = if side == board.side {
            board.state.own
        } else {
            board.enemy()
        };
        let open = !(own | pawn_attacks(board.sets[PAWN + enemy], enemy));
        let round_king = REACH[place(KING, board.king(enemy))];
        let zone = round_king | forward(round_king, enemy);
        let majors = board.sets[ROOK + enemy] | board.sets[QUEEN + enemy];
        let mut piece_square = 0;
        let mut mobility = 0;
        let mut pressure = 0;
        let mut threatened = 0;

        let mut set = board.sets[KNIGHT + side];
        while set != 0 {
            let square = first(set);
            set ^= bit(square);
            let attacked = REACH[place(KNIGHT, square)];
            piece_square += scores[PIECE_SQUARE + place(KNIGHT + side, square)];
            mobility += mobility_score(KNIGHT, attacked & open, scores);
            pressure += count(attacked & zone);
            threatened |= attacked & majors;
        }
        set = board.sets[BISHOP + side];
        while set != 0 {
            let square = first(set);
            set ^= bit(square);
            let attacked = bishop_attacks(square, board.state.occupied);
            piece_square += scores[PIECE_SQUARE + place(BISHOP + side, square)];
            mobility += mobility_score(BISHOP, attacked & open, scores);
            pressure += count(attacked & zone);
            threatened |= attacked & majors;
        }
        set = board.sets[ROOK + side];
        while set != 0 {
            let square = first(set);
            set ^= bit(square);
            let attacked = rook_attacks(square, board.state.occupied);
            piece_square += scores[PIECE_SQUARE + place(ROOK + side, square)];
            mobility += mobility_score(ROOK, attacked & open, scores);
            pressure += count(attacked & zone);
            threatened |= attacked & board.sets[QUEEN + enemy];
        }
        set = board.sets[QUEEN + side];
        let danger = if set == 0 { PRESSURE } else { QUEEN_PRESSURE };
        while set != 0 {
            let square = first(set);
            set ^= bit(square);
            let attacked = bishop_attacks(square, board.state.occupied)
                | rook_attacks(square, board.state.occupied);
            piece_square += scores[PIECE_SQUARE + place(QUEEN + side, square)];
            mobility += mobility_score(QUEEN, attacked & open, scores);
            pressure += count(attacked & zone);
        }

        let non_pawns = majors | board.sets[KNIGHT + enemy] | board.sets[BISHOP + enemy];
        let forked = non_pawns & pawn_attacks(board.sets[PAWN + side], side);
        let threats =
            scores[PAWN_THREATS + count(forked)] + scores[PIECE_THREATS + count(threatened)];
        self.piece_square += for_white(side, piece_square);
        self.mobility += for_white(side, mobility);
        self.threats += for_white(side, threats);
        self.king_safety += for_white(side, scores[danger + pressure.min(COUNTS - 1)]);
    }
}

#[inline(always)]
fn mobility_score(kind: Int, moves: u64, scores: &Scores) -> i64 {
    scores[MOBILITY + kind * MOST_MOBILITY + count(moves)]
}

/// How the non-pawn pieces of `side` stand among the pawns.
#[inline(always)]
pub fn posts(board: &Board, pawns: &Pawns, side: Int, scores: &Scores) -> i64 {
    let enemy = opponent(side);
    let own_pawns = board.sets[PAWN + side];
    let bishops = board.sets[BISHOP + side];
    let light = if bishops & LIGHT_SQUARES != 0 {
        LIGHT_SQUARES
    } else {
        0
    };
    let dark = if bishops & !LIGHT_SQUARES != 0 {
        !LIGHT_SQUARES
    } else {
        0
    };
    let ranks = if side == WHITE {
        WHITE_OUTPOST_RANKS
    } else {
        WHITE_OUTPOST_RANKS << 8
    };
    let outposts = ranks & pawn_attacks(own_pawns, side) & !pawns.scope[enemy];
    let free_rooks = board.sets[ROOK + side] & !pawns.files[side];
    scores[BISHOPS + count(bishops)]
        + scores[HEMMED_BISHOP + count(own_pawns & (light | dark))]
        + scores[OUTPOSTS + count(outposts & (board.sets[KNIGHT + side] | bishops))]
        + scores[OPEN_ROOKS + count(free_rooks & !pawns.files[enemy])]
        + scores[HALF_OPEN_ROOKS + count(free_rooks & pawns.files[enemy])]
}
