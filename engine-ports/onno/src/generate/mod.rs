//! Move generation.
//!
//! Moves are listed from a given word of the list, and the new end is returned. Except for those
//! of `list_legal`, a listed move has yet to pass [`Board::is_legal`].

mod pawns;

use ironmate_bitboard::chess::{
    BISHOP, KING, KNIGHT, MISSING, PAWN, QUEEN, ROOK, bit, count, first, opponent, place,
};
use ironmate_machine::cray::Int;

use crate::board::Board;
use crate::magic::{bishop_attacks, rook_attacks};
use crate::moves::{CASTLING, Move, MoveList, PLAIN};
use crate::tables::REACH;

/// What [`checks_after_move`] returns if the side that has moved is in check.
const ILLEGAL: u64 = !0;

impl Board {
    /// Lists and ranks the captures and promotions to a queen of a side that is not in check.
    #[inline(never)]
    pub fn list_captures(&self, list: &mut MoveList, start: Int) -> Int {
        let victims = self.enemy();
        let mut end = pawns::captures(self, victims, list, start);
        end = pawns::promotions(self, !0, QUEEN, QUEEN, list, end);
        end = king_steps(self, victims, list, end);
        end = officers(self, victims, list, end);
        self.rank_moves(list, start, end)
    }

    /// Lists the rest of its moves.
    #[inline(never)]
    pub fn list_quiets(&self, list: &mut MoveList, start: Int) -> Int {
        let empty = !self.state.occupied;
        let mut end = castlings(self, list, start);
        end = officers(self, empty, list, end);
        end = pawns::steps(self, empty, list, end);
        end = king_steps(self, empty, list, end);
        pawns::promotions(self, !0, KNIGHT, ROOK, list, end)
    }

    /// Lists and ranks the moves of a side that is in check.
    #[inline(never)]
    pub fn list_evasions(&self, list: &mut MoveList, start: Int) -> Int {
        let end = all_moves(self, self.state.checkers, list, start);
        self.rank_moves(list, start, end)
    }

    /// Lists and ranks exactly the legal moves, by the two calls that `ironmate movegen` times.
    #[inline(never)]
    pub fn list_legal(&self, list: &mut MoveList, start: Int) -> Int {
        let mut end = start;
        for index in start..all_moves(self, checks_after_move(self), list, start) {
            if self.is_legal(Move(list[index])) {
                list[end] = list[index];
                end += 1;
            }
        }
        self.rank_moves(list, start, end)
    }

    /// Whether any 16 bits, such as a move remembered from elsewhere, are pseudo-legal here.
    #[inline(never)]
    pub fn could_play(&self, wanted: Move) -> bool {
        let from = wanted.from();
        let target = bit(wanted.to()) & !self.state.own;
        if self.state.own & bit(from) == 0 {
            return false;
        }
        let kind = self.piece_on(from) - self.side;
        if kind == PAWN {
            return pawns::could_play(self, wanted);
        }
        if wanted.kind() != PLAIN {
            let castles = kind == KING && wanted.kind() == CASTLING && !self.in_check();
            return castles && castling_targets(self, from) & target != 0;
        }
        if REACH[place(kind, from)] & target == 0 {
            return false;
        }
        kind <= KNIGHT || line_of_sight(self, from, target) & target != 0
    }

    /// The most valuable victim comes first, and then the least valuable attacker.
    #[inline(always)]
    fn rank_moves(&self, list: &mut MoveList, start: Int, end: Int) -> Int {
        for index in start..end {
            let listed = Move(list[index]);
            let attacker = self.piece_on(listed.from());
            let victim = self.victim(listed);
            if listed.kind() == QUEEN {
                list[index] = listed.ranked(16 * QUEEN + victim);
            } else if victim != MISSING && !listed.is_promotion() {
                list[index] = listed.ranked(16 * victim + 15 - attacker);
            }
        }
        end
    }
}

/// The men that give check to the side to move, or [`ILLEGAL`].
#[inline(never)]
fn checks_after_move(board: &Board) -> u64 {
    if board.checkers_of(opponent(board.side)) != 0 {
        return ILLEGAL;
    }
    board.checkers_of(board.side)
}

/// Lists all the moves in one pass, unranked. In check, most that do not help are left out.
#[inline(never)]
fn all_moves(board: &Board, checkers: u64, list: &mut MoveList, mut end: Int) -> Int {
    let mut targets = !board.state.own;
    if checkers == 0 {
        end = castlings(board, list, end);
    } else {
        targets &= check_remedies(board, checkers);
    }
    end = pawns::captures(board, targets & board.state.occupied, list, end);
    end = pawns::promotions(board, targets, KNIGHT, QUEEN, list, end);
    end = pawns::steps(board, targets & !board.state.occupied, list, end);
    end = king_steps(board, !board.state.own, list, end);
    officers(board, targets, list, end)
}

/// The squares on which a man other than the king could end a check.
#[inline(never)]
fn check_remedies(board: &Board, checkers: u64) -> u64 {
    if count(checkers) > 1 {
        return 0;
    }
    let checker = first(checkers);
    if board.piece_on(checker) < BISHOP {
        return checkers;
    }
    let king = board.sets[KING + board.side];
    checkers | line_of_sight(board, checker, king) & line_of_sight(board, first(king), checkers)
}

/// What a rook on `from` would attack if `target` is on its lines, and otherwise a bishop.
#[inline(always)]
fn line_of_sight(board: &Board, from: Int, target: u64) -> u64 {
    if REACH[place(ROOK, from)] & target != 0 {
        rook_attacks(from, board.state.occupied)
    } else {
        bishop_attacks(from, board.state.occupied)
    }
}

/// Lists the moves of knights, bishops, rooks and queens to `targets`.
#[inline(never)]
fn officers(board: &Board, targets: u64, list: &mut MoveList, mut end: Int) -> Int {
    let side = board.side;
    let occupied = board.state.occupied;
    let mut men = board.sets[KNIGHT + side];
    while men != 0 {
        let from = first(men);
        men ^= bit(from);
        end = list_set(from, REACH[place(KNIGHT, from)] & targets, PLAIN, list, end);
    }
    men = board.sets[BISHOP + side] | board.sets[QUEEN + side];
    while men != 0 {
        let from = first(men);
        men ^= bit(from);
        let attacked = bishop_attacks(from, occupied);
        end = list_set(from, attacked & targets, PLAIN, list, end);
    }
    men = board.sets[ROOK + side] | board.sets[QUEEN + side];
    while men != 0 {
        let from = first(men);
        men ^= bit(from);
        let attacked = rook_attacks(from, occupied);
        end = list_set(from, attacked & targets, PLAIN, list, end);
    }
    end
}

#[inline(always)]
fn king_steps(board: &Board, targets: u64, list: &mut MoveList, end: Int) -> Int {
    let from = board.king(board.side);
    list_set(from, REACH[place(KING, from)] & targets, PLAIN, list, end)
}

#[inline(always)]
fn castlings(board: &Board, list: &mut MoveList, end: Int) -> Int {
    if board.state.castlers & board.state.own == 0 {
        return end;
    }
    let from = board.king(board.side);
    list_set(from, castling_targets(board, from), CASTLING, list, end)
}

/// Where the king may go by castling, if checks are not considered.
#[inline(always)]
fn castling_targets(board: &Board, from: Int) -> u64 {
    let king = bit(from);
    let rooks = board.state.castlers & board.state.own;
    let empty = !board.state.occupied;
    let short = king >> 2 & rooks << 1 & empty & empty >> 1;
    let long = king << 2 & rooks >> 2 & empty & empty >> 1 & empty << 1;
    short | long
}

/// Lists the moves from one square to each of `targets`.
#[inline(always)]
fn list_set(from: Int, mut targets: u64, kind: Int, list: &mut MoveList, mut end: Int) -> Int {
    while targets != 0 {
        let to = first(targets);
        targets ^= bit(to);
        list[end] = Move::new(from, to, kind).0;
        end += 1;
    }
    end
}
