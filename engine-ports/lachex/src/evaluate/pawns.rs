//! Pawn structure, which changes so seldom that each CPU keeps a cache of it.

use ironmate_machine::cray::{Int, Table};

use super::blend;
use crate::board::Board;
use crate::chess::{
    BLACK, PAWN, WHITE, beside, bit, count, distance, file_of, first, forward, opponent,
    pawn_attacks, pawn_step, rank_of,
};

const DOUBLED: Int = 12;
const ISOLATED: Int = 10;
const BACKWARD: Int = 7;
/// Added for an isolated or backward pawn that rooks can attack from the front.
const EXPOSED: Int = 8;
const SUPPORTED: Int = 4;
const ABREAST: Int = 3;

/// By the rank of a passed pawn, counted from its own side.
static PASSED: Table<Int, 8> = Table([0, 4, 6, 12, 24, 44, 70, 0]);
static KING_NEARNESS: Table<Int, 8> = Table([0, 0, 0, 2, 4, 7, 10, 0]);
/// For a pawn that the king cannot catch, when no non-pawn pieces are left.
const UNSTOPPABLE: Int = 450;

/// What follows from the pawns alone. All zeros is right for a board without pawns.
#[derive(Clone, Copy, Default)]
pub struct Structure {
    pawns: Table<u64, 2>,
    /// White's score less Black's.
    pub structure: Int,
    /// The passed pawns of both sides.
    pub passed: u64,
    /// By side, the files on which it has a pawn.
    pub files: Table<u64, 2>,
    /// By side, the squares that its pawns guard and the enemy's never can.
    pub strong_points: Table<u64, 2>,
}

/// Structures by the hash of their pawns. It compares the pawns themselves, so it never errs.
#[derive(Default)]
pub struct PawnCache {
    /// Whether every structure is analysed afresh.
    pub bypassed: bool,
    entries: Table<Structure, 2048>,
}

impl PawnCache {
    #[inline(always)]
    pub fn look_up(&mut self, board: &Board) -> &Structure {
        let white = board.bitboards[PAWN + WHITE];
        let black = board.bitboards[PAWN + BLACK];
        let entry = &mut self.entries[board.state.accumulator.pawn_hash()];
        if (entry.pawns[WHITE] ^ white) | (entry.pawns[BLACK] ^ black) | u64::from(self.bypassed)
            != 0
        {
            entry.analyse(white, black);
        }
        entry
    }
}

impl Structure {
    #[inline(never)]
    fn analyse(&mut self, white: u64, black: u64) {
        self.pawns[WHITE] = white;
        self.pawns[BLACK] = black;
        self.passed = 0;
        self.structure = self.analyse_side(WHITE) - self.analyse_side(BLACK);
    }

    #[inline(always)]
    fn analyse_side(&mut self, side: Int) -> Int {
        let enemy = opponent(side);
        let own = self.pawns[side];
        let ahead = in_front(own, side);
        let behind = in_front(own, enemy);
        let opposed = in_front(self.pawns[enemy], enemy);
        let guarded = pawn_attacks(own, side);
        let files = own | ahead | behind;
        self.files[side] = files;
        self.strong_points[side] = guarded & !beside(opposed);
        self.passed |= own & !(opposed | beside(opposed) | behind);

        let isolated = own & !beside(files);
        // No neighbour can come up to guard the next square, and an enemy pawn attacks it.
        let barred = pawn_attacks(self.pawns[enemy], enemy) & !beside(ahead);
        let backward = own & forward(barred, enemy) & !isolated;
        SUPPORTED * count(own & guarded) + ABREAST * count(own & beside(own))
            - DOUBLED * count(own & behind)
            - ISOLATED * count(isolated)
            - BACKWARD * count(backward)
            - EXPOSED * count((isolated | backward) & !opposed)
    }
}

/// The squares ahead of those in `set` on their files, as `side` sees it.
#[inline(always)]
fn in_front(set: u64, side: Int) -> u64 {
    let mut span = forward(set, side);
    span |= forward(span, side);
    if side == WHITE {
        span |= span >> 16;
        span | span >> 32
    } else {
        span |= span << 16;
        span | span << 32
    }
}

/// The score of those of the `passed` pawns that belong to `side`.
#[inline(always)]
pub fn passed(board: &Board, passed: u64, side: Int, phase: Int) -> Int {
    let mut pawns = passed & board.bitboards[PAWN + side];
    let mut score = 0;
    while pawns != 0 {
        let square = first(pawns);
        pawns ^= bit(square);
        score += passed_pawn(board, square, side, phase);
    }
    score
}

fn passed_pawn(board: &Board, square: Int, side: Int, phase: Int) -> Int {
    let rank = if side == WHITE {
        rank_of(square)
    } else {
        7 - rank_of(square)
    };
    let next = square + pawn_step(side);
    let enemy_king = board.king(opponent(side));
    let opening = PASSED[rank];
    let mut ending = opening;
    if board.state.occupied & bit(next) == 0 {
        ending += opening;
    }
    let nearness = KING_NEARNESS[rank];
    if nearness != 0 {
        ending +=
            nearness * (2 * distance(enemy_king, next) - distance(board.king(side), next) - 3);
    }
    if phase == 0 && in_front(bit(square), side) & board.state.occupied == 0 {
        let queening = file_of(square) + 56 * opponent(side);
        let steps = 7 - rank.max(2) + Int::from(board.side != side);
        if distance(enemy_king, queening) > steps {
            ending += UNSTOPPABLE;
        }
    }
    blend(opening, ending, phase)
}
