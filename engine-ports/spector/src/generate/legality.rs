//! Pins, and the moves that have rules of their own.

use ironmate_bitboard::chess::{
    BACK_RANKS, BISHOP, KING, PAWN, QUEEN, RANK_1, RANK_8, ROOK, bit, forward, opponent, pawn_step,
    place,
};
use ironmate_machine::cray::{Int, Table};

use crate::bits::{Scan, contains, is_several};
use crate::board::{Board, bishop_attacks, rook_attacks};
use crate::moves::{CASTLING, EN_PASSANT, Move, PLAIN};
use crate::tables::{BETWEEN, BEYOND, REACH, pair};

/// By side, the rank that a pawn passes over in a double step.
static THIRD_RANK: Table<u64, 2> = Table([RANK_1 >> 16, RANK_8 << 16]);

/// The pieces of `side` who alone stand between their king and an enemy slider.
#[inline(always)]
pub fn pinned_pieces(scan: Scan, board: &Board, side: Int, king: Int) -> u64 {
    let enemy = opponent(side);
    let queens = board.pieces[QUEEN + enemy];
    let mut snipers = REACH[place(ROOK, king)] & (board.pieces[ROOK + enemy] | queens)
        | REACH[place(BISHOP, king)] & (board.pieces[BISHOP + enemy] | queens);
    let mut pinned = 0;
    while snipers != 0 {
        let sniper = scan.first(snipers);
        snipers ^= bit(sniper);
        let screen = BETWEEN[pair(king, sniper)] & board.occupied;
        if !is_several(screen) {
            pinned |= screen;
        }
    }
    pinned & board.by_side[side]
}

/// The squares that the piece on `from` can go to without uncovering its king.
#[inline(always)]
pub fn pin_mask(board: &Board, pinned: u64, from: Int) -> u64 {
    if contains(pinned, from) {
        let line = pair(board.state.king, from);
        BETWEEN[line] | BEYOND[line]
    } else {
        u64::MAX
    }
}

/// Where these pawns of the side to move arrive by one step.
#[inline(always)]
pub fn single_steps(board: &Board, pawns: u64) -> u64 {
    forward(pawns, board.side) & !board.occupied
}

/// Where pawns arrive by two steps, given where they arrive by one.
#[inline(always)]
pub fn double_steps(board: &Board, single_steps: u64) -> u64 {
    forward(single_steps & THIRD_RANK[board.side], board.side) & !board.occupied
}

/// Where a king that is not in check may castle to.
#[inline(always)]
pub fn castling_squares(board: &Board) -> u64 {
    let castlers = board.state.castlers & board.by_side[board.side];
    if castlers == 0 {
        return 0;
    }
    let king = bit(board.state.king);
    let barred = board.occupied | board.attacks.combined[opponent(board.side)];
    let mut squares = 0;
    if castlers & king >> 3 != 0 && barred & (king >> 1 | king >> 2) == 0 {
        squares |= king >> 2;
    }
    let is_clear = barred & (king << 1 | king << 2) | board.occupied & king << 3 == 0;
    if castlers & king << 4 != 0 && is_clear {
        squares |= king << 2;
    }
    squares
}

/// Whether a pawn that attacks the passed square may take there.
#[inline(never)]
pub fn may_take_en_passant(board: &Board, from: Int, to: Int) -> bool {
    let victim = bit(to - pawn_step(board.side));
    board.state.checkers & !board.state.sliders & !victim == 0
        && has_safe_en_passant(board, board.side, bit(from), to)
}

/// Whether one of these `pawns` of `side` can take en passant on `to` and leave no slider checking
/// its king. Two pieces leave their squares, which is more than a pin can tell of, so the king's
/// lines are traced afresh. The victim need not have arrived yet.
#[inline(never)]
pub fn has_safe_en_passant(board: &Board, side: Int, mut pawns: u64, to: Int) -> bool {
    let enemy = opponent(side);
    let king = board.scan.first(board.pieces[KING + side]);
    let queens = board.pieces[QUEEN + enemy];
    while pawns != 0 {
        let from = bit(board.scan.first(pawns));
        pawns ^= from;
        let occupied = board.occupied & !(from | bit(to - pawn_step(side))) | bit(to);
        let checkers = rook_attacks(board.scan, king, occupied)
            & (board.pieces[ROOK + enemy] | queens)
            | bishop_attacks(board.scan, king, occupied) & (board.pieces[BISHOP + enemy] | queens);
        if checkers == 0 {
            return true;
        }
    }
    false
}

/// Whether a move from some other position is legal in this one, which is not a check.
#[inline(never)]
pub fn is_legal(board: &Board, pinned: u64, tried: Move) -> bool {
    let from = tried.from();
    let to = tried.to();
    let enemy = opponent(board.side);
    let own = board.by_side[board.side];
    if !contains(own, from) {
        return false;
    }
    let mut targets = board.attacks.from[from] & !own;
    if board.squares[from] == PAWN + board.side {
        if tried.kind() == EN_PASSANT {
            return contains(targets & board.state.passed, to)
                && may_take_en_passant(board, from, to);
        }
        let steps = single_steps(board, bit(from));
        targets = targets & board.occupied | steps | double_steps(board, steps);
        targets &= if tried.is_promotion() {
            BACK_RANKS
        } else {
            !BACK_RANKS
        };
        if tried.kind() == CASTLING {
            return false;
        }
    } else if from == board.state.king && tried.kind() == CASTLING {
        targets = castling_squares(board);
    } else if tried.kind() != PLAIN {
        return false;
    } else if from == board.state.king {
        targets &= !board.attacks.combined[enemy];
    }
    contains(targets & pin_mask(board, pinned, from), to)
}
