//! Taking moves back.

use ironmate_bitboard::chess::{MISSING, PAWN, ROOK, opponent, pawn_step};
use ironmate_machine::cray::Int;

use super::Board;
use super::play::{rook_destination, rook_origin};
use crate::bits::Scan;
use crate::moves::{CASTLING, EN_PASSANT, Move, PLAIN};

impl Board {
    /// Chooses how moves are taken back. No move may be on the board.
    pub fn copy_attacks(&mut self, copies: bool) {
        self.reverses_attacks = !copies;
        self.is_saved = false;
    }

    /// Takes back the last move made.
    #[inline(always)]
    pub fn take_back(&mut self, made: Move) {
        if !self.reverses_attacks {
            self.restore(made);
        } else if self.scan == Scan::Table {
            self.reverse_by_table(made);
        } else {
            self.reverse_by_instruction(made);
        }
    }

    #[inline(never)]
    fn reverse_by_table(&mut self, made: Move) {
        self.reverse_by(Scan::Table, made);
    }

    #[inline(never)]
    fn reverse_by_instruction(&mut self, made: Move) {
        self.reverse_by(Scan::Instruction, made);
    }

    /// Moves the pieces back, and has the attack tables follow as they do when a move is made.
    #[inline(always)]
    fn reverse_by(&mut self, scan: Scan, made: Move) {
        let enemy = self.side;
        let side = opponent(enemy);
        let taken = self.state.taken;
        let to = made.to();
        let mut piece = self.squares[to];
        self.remove(scan, piece, side, to);
        if taken == MISSING || made.kind() == EN_PASSANT {
            self.open_lines(scan, to);
        } else {
            self.put(scan, taken, enemy, to);
        }
        if made.kind() == CASTLING {
            self.lift(rook_destination(made), side);
            self.add(ROOK + side, side, rook_origin(made));
        } else if made.kind() == EN_PASSANT {
            self.add(taken, enemy, to - pawn_step(side));
        } else if made.is_promotion() {
            piece = PAWN + side;
        }
        self.close_lines(scan, made.from());
        self.put(scan, piece, side, made.from());
        self.take_back_pass();
    }

    /// Moves the pieces back, and copies the attack tables as they were.
    #[inline(never)]
    fn restore(&mut self, made: Move) {
        let enemy = self.side;
        let side = opponent(enemy);
        let taken = self.state.taken;
        let mut piece = self.squares[made.to()];
        let mut scene = made.to();
        self.squares[scene] = MISSING;
        self.toggle(piece, side, scene);
        if made.kind() != PLAIN {
            if made.kind() == CASTLING {
                self.squares[rook_destination(made)] = MISSING;
                self.toggle(ROOK + side, side, rook_destination(made));
                self.replace(ROOK + side, side, rook_origin(made));
            } else if made.kind() == EN_PASSANT {
                scene -= pawn_step(side);
            } else {
                piece = PAWN + side;
            }
        }
        self.replace(piece, side, made.from());
        if taken != MISSING {
            self.replace(taken, enemy, scene);
        }
        self.take_back_pass();
        self.attacks.combined = self.earlier_combined[self.ply];
        self.saved.restore(&mut self.attacks, self.ply);
    }

    #[inline(always)]
    pub fn take_back_pass(&mut self) {
        self.ply -= 1;
        self.side = opponent(self.side);
        self.state = self.earlier[self.ply];
        self.is_saved = true;
    }

    #[inline(always)]
    fn replace(&mut self, piece: Int, side: Int, square: Int) {
        self.squares[square] = piece;
        self.toggle(piece, side, square);
    }
}
