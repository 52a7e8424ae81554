//! Which pieces attack a square, and which moves leave the king safe.

use ironmate_bitboard::chess::{
    BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, bit, first, opponent, place,
};
use ironmate_machine::cray::Int;

use crate::board::{Board, passed_pawn_square};
use crate::magic::{bishop_attacks, rook_attacks};
use crate::moves::{CASTLING, EN_PASSANT, Move};
use crate::tables::REACH;

impl Board {
    /// The pieces of `side` that attack `square` through `occupied`. A multiplication is slow, so
    /// none is made unless a slider stands on one of the square's lines.
    #[inline(always)]
    pub fn attackers(&self, side: Int, square: Int, occupied: u64) -> u64 {
        let queens = self.sets[QUEEN + side];
        let diagonal = (self.sets[BISHOP + side] | queens) & REACH[place(BISHOP, square)];
        let straight = (self.sets[ROOK + side] | queens) & REACH[place(ROOK, square)];
        let mut found = self.sets[PAWN + side] & REACH[place(PAWN + opponent(side), square)]
            | self.sets[KNIGHT + side] & REACH[place(KNIGHT, square)]
            | self.sets[KING + side] & REACH[place(KING, square)];
        if diagonal != 0 {
            found |= diagonal & bishop_attacks(square, occupied);
        }
        if straight != 0 {
            found |= straight & rook_attacks(square, occupied);
        }
        found
    }

    /// The pieces that attack the king of `side`.
    #[inline(always)]
    pub fn checkers_of(&self, side: Int) -> u64 {
        self.attackers(opponent(side), self.king(side), self.state.occupied)
    }

    /// Whether a pseudo-legal move leaves its own king safe, and castles through no check.
    #[inline(always)]
    pub fn is_legal(&self, chosen: Move) -> bool {
        let king = self.sets[KING + self.side];
        let lines = king | REACH[place(QUEEN, first(king))];
        let doubts = lines & bit(chosen.from()) | self.state.checkers | self.state.en_passant;
        doubts == 0 || keeps_king_safe(self, chosen)
    }

    /// Whether the piece that is to move would attack the enemy king from there on an empty board.
    #[inline(always)]
    pub fn aims_at_king(&self, chosen: Move) -> bool {
        let reach = REACH[place(self.piece_on(chosen.from()), chosen.to())];
        reach & self.sets[KING + opponent(self.side)] != 0
    }

    /// Whether a move that neither captures, promotes nor castles would give check.
    #[inline(always)]
    pub fn gives_check(&self, quiet: Move) -> bool {
        let lines = REACH[place(QUEEN, self.king(opponent(self.side)))];
        (lines & bit(quiet.from()) != 0 || self.aims_at_king(quiet))
            && attacks_king_after(self, quiet)
    }
}

#[inline(never)]
fn attacks_king_after(board: &Board, quiet: Move) -> bool {
    let to = quiet.to();
    let left = bit(quiet.from());
    let occupied = board.state.occupied ^ left | bit(to);
    let piece = board.piece_on(quiet.from());
    let king = board.king(opponent(board.side));
    let aim = REACH[place(piece, to)] & bit(king);
    let hit = if aim == 0 || piece < BISHOP {
        aim
    } else if REACH[place(ROOK, to)] & aim != 0 {
        rook_attacks(to, occupied) & aim
    } else {
        bishop_attacks(to, occupied) & aim
    };
    hit != 0 || board.attackers(board.side, king, occupied) & !left != 0
}

#[inline(never)]
fn keeps_king_safe(board: &Board, chosen: Move) -> bool {
    let from = chosen.from();
    let to = chosen.to();
    let mut king = board.king(board.side);
    let mut taken = bit(to);
    if from == king {
        king = to;
    }
    if chosen.kind() == EN_PASSANT {
        taken = bit(passed_pawn_square(to, board.side));
    } else if chosen.kind() == CASTLING && !is_safe_to_cross(board, (from + to) / 2) {
        return false;
    }
    let occupied = board.state.occupied & !(bit(from) | taken) | bit(to);
    board.attackers(opponent(board.side), king, occupied) & !taken == 0
}

#[inline(never)]
fn is_safe_to_cross(board: &Board, square: Int) -> bool {
    board.attackers(opponent(board.side), square, board.state.occupied) == 0
}
