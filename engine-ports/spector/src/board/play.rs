//! Making moves.

use ironmate_bitboard::chess::{KING, MISSING, PAWN, ROOK, bit, opponent, pawn_step};
use ironmate_machine::cray::Int;

use super::{Board, HOME_RANK};
use crate::bits::Scan;
use crate::generate::has_safe_en_passant;
use crate::moves::{CASTLING, EN_PASSANT, Move, PLAIN};
use crate::tables::{KEY, VALUE};

/// The place, of no piece, whose key changes with the turn.
pub const TURN: Int = 0;

impl Board {
    /// Makes a legal move.
    #[inline(always)]
    pub fn play(&mut self, made: Move) {
        match self.scan {
            Scan::Instruction => self.play_by_instruction(made),
            Scan::Table => self.play_by_table(made),
        }
    }

    #[inline(never)]
    fn play_by_instruction(&mut self, made: Move) {
        self.play_by(Scan::Instruction, made);
    }

    #[inline(never)]
    fn play_by_table(&mut self, made: Move) {
        self.play_by(Scan::Table, made);
    }

    #[inline(always)]
    fn play_by(&mut self, scan: Scan, made: Move) {
        let side = self.side;
        let from = made.from();
        let to = made.to();
        let mut piece = self.squares[from];
        let victim = self.squares[to];
        self.leave(made);
        self.state.castlers &= !(bit(from) | bit(to));

        self.remove(scan, piece, side, from);
        self.open_lines(scan, from);
        if piece == PAWN + side {
            piece = self.push_pawn(made);
        } else if piece == KING + side {
            self.state.castlers &= !HOME_RANK[side];
            if made.kind() == CASTLING {
                self.lift(rook_origin(made), side);
                self.add(ROOK + side, side, rook_destination(made));
            }
        }
        if victim == MISSING {
            self.close_lines(scan, to);
        } else {
            self.remove(scan, victim, opponent(side), to);
            self.count_capture(victim);
        }
        self.put(scan, piece, side, to);
        self.arrive(scan);
    }

    /// Makes the null move. The side to move is not in check.
    pub fn pass(&mut self) {
        self.leave(Move::NONE);
        self.state.reversible = 0;
        self.arrive(self.scan);
    }

    #[inline(always)]
    fn leave(&mut self, made: Move) {
        if !self.is_saved {
            self.record_key();
            self.earlier[self.ply] = self.state;
            if !self.reverses_attacks {
                self.earlier_combined[self.ply] = self.attacks.combined;
                self.saved.save(&self.attacks, self.ply);
            }
        }
        self.is_saved = false;
        self.path[self.ply] = made;
        self.state.passed = 0;
        self.state.taken = MISSING;
        self.state.clock += 1;
        self.state.reversible += 1;
    }

    #[inline(always)]
    fn arrive(&mut self, scan: Scan) {
        self.ply += 1;
        self.side = opponent(self.side);
        self.state.signature ^= KEY[TURN];
        self.state.balance = -self.state.balance;
        self.find_checkers(scan);
    }

    #[inline(always)]
    pub(super) fn find_checkers(&mut self, scan: Scan) {
        self.state.king = scan.first(self.pieces[KING + self.side]);
        self.state.checkers = self.attacks.to[self.state.king] & self.by_side[opponent(self.side)];
    }

    #[inline(always)]
    fn count_capture(&mut self, victim: Int) {
        let enemy = opponent(self.side);
        self.state.taken = victim;
        self.state.clock = 0;
        self.state.reversible = 0;
        self.state.balance += VALUE[victim];
        if victim != PAWN + enemy {
            self.state.force[enemy] -= VALUE[victim];
        }
    }

    /// Does what only a pawn's move needs, and returns the piece that arrives.
    #[inline(always)]
    fn push_pawn(&mut self, made: Move) -> Int {
        let side = self.side;
        let behind = made.to() - pawn_step(side);
        self.state.clock = 0;
        self.state.reversible = 0;
        if made.kind() == PLAIN {
            if behind == made.from() + pawn_step(side) {
                self.offer_en_passant(behind, opponent(side));
            }
        } else if made.kind() == EN_PASSANT {
            self.lift(behind, opponent(side));
            self.count_capture(PAWN + opponent(side));
        } else {
            self.state.balance += VALUE[made.kind()] - VALUE[PAWN];
            self.state.force[side] += VALUE[made.kind()];
            return made.kind() + side;
        }
        PAWN + side
    }

    /// Grants the right to take en passant only if it can be used, so that positions which are
    /// the same by the rules have the same key.
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, passed: Int, taker: Int) {
        let pawns = self.attacks.to[passed] & self.pieces[PAWN + taker];
        if pawns != 0 && has_safe_en_passant(self, taker, pawns, passed) {
            self.state.passed = bit(passed);
        }
    }

    /// Empties a square. Only rare moves come this way, so the scan is chosen at each use.
    #[inline(never)]
    pub(super) fn lift(&mut self, square: Int, side: Int) {
        self.remove(self.scan, self.squares[square], side, square);
        self.open_lines(self.scan, square);
    }

    /// Fills an empty square.
    #[inline(never)]
    pub(super) fn add(&mut self, piece: Int, side: Int, square: Int) {
        self.close_lines(self.scan, square);
        self.put(self.scan, piece, side, square);
    }
}

#[inline(always)]
pub(super) fn rook_origin(castling: Move) -> Int {
    let king = castling.from();
    if castling.to() > king {
        king + 3
    } else {
        king - 4
    }
}

#[inline(always)]
pub(super) fn rook_destination(castling: Move) -> Int {
    (castling.from() + castling.to()) / 2
}
