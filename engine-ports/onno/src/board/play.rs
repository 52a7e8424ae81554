//! Making moves and taking them back.

use ironmate_bitboard::chess::{
    KING, MISSING, PAWN, RANK_1, RANK_8, ROOK, WHITE, bit, first, opponent, pawn_attacks, pawn_step,
};
use ironmate_machine::cray::Int;

use super::{Board, State, key_of, key_of_rights, key_of_turn};
use crate::moves::{CASTLING, DOUBLE_STEP, EN_PASSANT, Move, PLAIN};

/// The state that taking back a move restores.
#[derive(Clone, Copy, Debug, Default)]
pub struct Undo {
    state: State,
    /// The piece that stood on the destination.
    victim: Int,
}

/// Where the pawn stands that `side` takes en passant by going to `to`.
#[inline(always)]
pub fn passed_pawn_square(to: Int, side: Int) -> Int {
    to - pawn_step(side)
}

/// Where the rook starts from when the king castles.
#[inline(always)]
fn rook_home(castling: Move) -> Int {
    let to = castling.to();
    if to > castling.from() { to + 1 } else { to - 2 }
}

/// Where it ends.
#[inline(always)]
fn rook_post(castling: Move) -> Int {
    (castling.from() + castling.to()) / 2
}

impl Board {
    /// Plays a legal move.
    #[inline(never)]
    pub fn play(&mut self, chosen: Move, undo: &mut Undo) {
        let from = chosen.from();
        let to = chosen.to();
        let side = self.side;
        let piece = self.pieces[from];
        let victim = self.pieces[to];
        undo.state = self.state;
        undo.victim = victim;

        self.state.key ^= key_of(piece, from) ^ key_of(piece, to);
        self.state.clock = if piece == PAWN + side {
            0
        } else {
            self.state.clock + 1
        };
        self.state.own = self.enemy() & !bit(to);
        self.state.occupied = self.state.occupied ^ bit(from) | bit(to);
        self.slide(piece, from, to);
        if victim != MISSING {
            self.sets[victim] ^= bit(to);
            self.state.key ^= key_of(victim, to);
            self.state.clock = 0;
        }
        if self.state.castlers != 0 {
            let home_rank = if side == WHITE { RANK_1 } else { RANK_8 };
            let disturbed = if piece == KING + side {
                home_rank
            } else {
                bit(from)
            };
            let lost = self.state.castlers & (disturbed | bit(to));
            self.state.castlers ^= lost;
            self.state.key ^= key_of_rights(lost);
        }
        self.change_sides();
        if chosen.kind() != PLAIN {
            self.finish_special(chosen, side);
        }
        self.state.checkers = self.checkers_of(opponent(side));
    }

    /// Takes back the last move that was played.
    #[inline(never)]
    pub fn take_back(&mut self, chosen: Move, undo: &Undo) {
        let to = chosen.to();
        self.side = opponent(self.side);
        if chosen.kind() > DOUBLE_STEP {
            self.take_back_special(chosen);
        }
        self.slide(self.pieces[to], to, chosen.from());
        if undo.victim != MISSING {
            self.put(undo.victim, to);
        }
        self.state = undo.state;
    }

    /// Plays the null move. The side to move must not be in check.
    pub fn pass(&mut self, undo: &mut Undo) {
        undo.state = self.state;
        self.state.own = self.enemy();
        self.state.clock += 1;
        self.change_sides();
    }

    pub fn take_back_pass(&mut self, undo: &Undo) {
        self.side = opponent(self.side);
        self.state = undo.state;
    }

    /// Grants the right to take en passant only if it can be used, so that positions which are
    /// the same by the rules have the same key.
    pub(super) fn offer_en_passant(&mut self, square: Int) {
        let mut takers =
            self.sets[PAWN + self.side] & pawn_attacks(bit(square), opponent(self.side));
        while takers != 0 {
            let from = first(takers);
            takers ^= bit(from);
            self.state.en_passant = bit(square);
            if self.is_legal(Move::new(from, square, EN_PASSANT)) {
                self.state.key ^= key_of(MISSING, square);
                return;
            }
            self.state.en_passant = 0;
        }
    }

    #[inline(always)]
    fn slide(&mut self, piece: Int, from: Int, to: Int) {
        self.sets[piece] ^= bit(from) | bit(to);
        self.pieces[from] = MISSING;
        self.pieces[to] = piece;
    }

    #[inline(always)]
    fn change_sides(&mut self) {
        self.side = opponent(self.side);
        self.state.key ^= key_of_turn() ^ key_of_rights(self.state.en_passant);
        self.state.en_passant = 0;
    }

    /// Does what a move by `mover` does besides carrying one piece to another square.
    #[inline(never)]
    fn finish_special(&mut self, chosen: Move, mover: Int) {
        let to = chosen.to();
        match chosen.kind() {
            DOUBLE_STEP => self.offer_en_passant(to - pawn_step(mover)),
            EN_PASSANT => {
                let square = passed_pawn_square(to, mover);
                self.lift(PAWN + self.side, square);
                self.state.key ^= key_of(PAWN + self.side, square);
                self.state.occupied ^= bit(square);
                self.state.own ^= bit(square);
            }
            CASTLING => {
                let home = rook_home(chosen);
                let post = rook_post(chosen);
                self.slide(ROOK + mover, home, post);
                self.state.key ^= key_of(ROOK + mover, home) ^ key_of(ROOK + mover, post);
                self.state.occupied ^= bit(home) | bit(post);
            }
            promoted => {
                self.lift(PAWN + mover, to);
                self.put(promoted + mover, to);
                self.state.key ^= key_of(PAWN + mover, to) ^ key_of(promoted + mover, to);
            }
        }
    }

    #[inline(never)]
    fn take_back_special(&mut self, chosen: Move) {
        let side = self.side;
        let to = chosen.to();
        match chosen.kind() {
            EN_PASSANT => self.put(PAWN + opponent(side), passed_pawn_square(to, side)),
            CASTLING => self.slide(ROOK + side, rook_post(chosen), rook_home(chosen)),
            promoted => {
                self.lift(promoted + side, to);
                self.put(PAWN + side, to);
            }
        }
    }
}
