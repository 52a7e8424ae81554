//! Pawn structure, which is cached, and passed pawns.

use ironmate_bitboard::chess::{
    BLACK, KING, PAWN, WHITE, beside, bit, count, distance, file_of, first, forward, opponent,
    pawn_attacks, pawn_step, place, rank_of,
};
use ironmate_machine::cray::{Int, Table};

use super::layout::{
    ABREAST, BACKWARD, DOUBLED, ESCORT, FREE_TO_RUN, ISOLATED, PASSED, PIECE_SQUARE, PURSUIT,
    SUPPORTED, Scores, UNSTOPPABLE,
};
use crate::board::Board;

const CACHE_ENTRIES: u64 = 4096;

/// What follows from the pawns alone. Zeros are right for a board with none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pawns {
    /// By side, the pawns that this is about.
    sets: Table<u64, 2>,
    /// By side, the files on which it has a pawn.
    pub files: Table<u64, 2>,
    /// By side, the squares that its pawns attack, or could after advancing.
    pub scope: Table<u64, 2>,
    pub passed: u64,
    /// Their material and placement.
    pub piece_square: i64,
    pub structure: i64,
}

#[derive(Default)]
pub struct PawnCache {
    /// Whether every look-up is taken for a miss.
    pub is_off: bool,
    entries: Table<Pawns, { CACHE_ENTRIES as usize }>,
}

impl PawnCache {
    #[inline(always)]
    pub fn look_up(&mut self, board: &Board, scores: &Scores) -> &Pawns {
        let white = board.sets[PAWN + WHITE];
        let black = board.sets[PAWN + BLACK];
        let mut hash = white ^ black << 5;
        hash ^= hash >> 25;
        hash ^= hash >> 13;
        let entry = &mut self.entries[(hash >> 8 & (CACHE_ENTRIES - 1)) as Int];
        let difference = (entry.sets[WHITE] ^ white) | (entry.sets[BLACK] ^ black);
        if difference | u64::from(self.is_off) != 0 {
            entry.evaluate(board, scores);
        }
        entry
    }
}

impl Pawns {
    #[inline(never)]
    pub fn evaluate(&mut self, board: &Board, scores: &Scores) {
        self.passed = 0;
        self.piece_square = 0;
        self.structure = 0;
        self.evaluate_side(board, BLACK, scores);
        self.piece_square = -self.piece_square;
        self.structure = -self.structure;
        self.evaluate_side(board, WHITE, scores);
    }

    #[inline(always)]
    fn evaluate_side(&mut self, board: &Board, side: Int, scores: &Scores) {
        let enemy = opponent(side);
        let own = board.sets[PAWN + side];
        let hostile = board.sets[PAWN + enemy];
        let ahead = span(own, side);
        let behind = span(own, enemy);
        let barred = span(hostile, enemy);
        let files = ahead | own | behind;
        self.sets[side] = own;
        self.files[side] = files;
        self.scope[side] = beside(ahead);
        self.passed |= own & !(barred | beside(barred) | behind);

        let isolated = own & !beside(files);
        let unsafe_stops = pawn_attacks(hostile, enemy) & !beside(ahead);
        let mut structure = scores[DOUBLED + count(own & behind)]
            + scores[ISOLATED + count(isolated)]
            + scores[BACKWARD + count(forward(own ^ isolated, side) & unsafe_stops)]
            + scores[SUPPORTED + count(own & pawn_attacks(own, side))];
        let mut pawns = own & beside(own);
        while pawns != 0 {
            let square = first(pawns);
            pawns ^= bit(square);
            structure += scores[ABREAST + own_rank(square, side)];
        }
        self.structure += structure;

        let mut piece_square = 0;
        pawns = own;
        while pawns != 0 {
            let square = first(pawns);
            pawns ^= bit(square);
            piece_square += scores[PIECE_SQUARE + place(PAWN + side, square)];
        }
        self.piece_square += piece_square;
    }
}

/// The worth of those of the `passed` pawns that belong to `side`.
#[inline(always)]
pub fn passed(board: &Board, passed: u64, side: Int, scores: &Scores) -> i64 {
    let mut score = 0;
    let mut pawns = passed & board.sets[PAWN + side];
    while pawns != 0 {
        let square = first(pawns);
        pawns ^= bit(square);
        let rank = own_rank(square, side);
        let stop = square + pawn_step(side);
        score += scores[PASSED + rank]
            + scores[ESCORT + 8 * rank + distance(board.king(side), stop)]
            + scores[PURSUIT + 8 * rank + distance(board.king(opponent(side)), stop)];
        if span(bit(square), side) & board.state.occupied == 0 {
            score += scores[FREE_TO_RUN + rank];
            if is_unstoppable(board, square, side) {
                score += scores[UNSTOPPABLE + rank];
            }
        }
    }
    score
}

/// Whether the enemy has no non-pawn pieces, and its king is outside the pawn's square.
#[inline(always)]
fn is_unstoppable(board: &Board, square: Int, side: Int) -> bool {
    let enemy = opponent(side);
    let to_move = board.side == enemy;
    let defenders = if to_move {
        board.state.own
    } else {
        board.enemy()
    };
    if defenders != board.sets[KING + enemy] | board.sets[PAWN + enemy] {
        return false;
    }
    let goal = file_of(square) + 56 * enemy;
    let steps = (7 - own_rank(square, side)).min(5);
    distance(board.king(enemy), goal) > steps + Int::from(to_move)
}

/// The rank of a square as `side` counts them, from 0.
#[inline(always)]
fn own_rank(square: Int, side: Int) -> Int {
    if side == WHITE {
        rank_of(square)
    } else {
        7 - rank_of(square)
    }
}

/// All the squares ahead of those in `set`, as `side` sees it.
#[inline(always)]
fn span(set: u64, side: Int) -> u64 {
    let mut ahead = forward(set, side);
    ahead |= advanced(ahead, 1, side);
    ahead |= advanced(ahead, 2, side);
    ahead | advanced(ahead, 4, side)
}

#[inline(always)]
fn advanced(set: u64, ranks: Int, side: Int) -> u64 {
    if side == WHITE {
        set >> (8 * ranks)
    } else {
        set << (8 * ranks)
    }
}
