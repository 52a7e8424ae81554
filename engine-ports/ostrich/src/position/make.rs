//! Making a move and taking it back.

use ironmate_machine::nova::{Int, Table};

use super::Position;
use crate::generate::can_take_en_passant;
use crate::geometry::{NOWHERE, ONE_RANK, Square};
use crate::moves::Move;
use crate::pieces::{EMPTY, KING, PAWN, Piece, ROOK, Side};

/// The castling rights that survive a move from or to each square.
#[rustfmt::skip]
static RIGHTS_KEPT: Table<Int, 64> = Table([
    13, 15, 15, 15, 12, 15, 15, 14,
    15, 15, 15, 15, 15, 15, 15, 15,
    15, 15, 15, 15, 15, 15, 15, 15,
    15, 15, 15, 15, 15, 15, 15, 15,
    15, 15, 15, 15, 15, 15, 15, 15,
    15, 15, 15, 15, 15, 15, 15, 15,
    15, 15, 15, 15, 15, 15, 15, 15,
     7, 15, 15, 15,  3, 15, 15, 11,
]);

impl Position {
    /// Makes a legal move.
    pub fn make(&mut self, played: Move) {
        let from = played.origin();
        let to = played.target();
        let piece = self.board[from];
        let kind = piece.abs();
        let mut victim_square = to;
        if kind == PAWN && to == self.en_passant {
            victim_square -= self.side.signed(ONE_RANK);
        }
        let victim = self.board[victim_square];
        let army = self.armies.of_mut(self.side);

        let made = &mut self.line[self.ply];
        made.played = played;
        made.piece = piece;
        made.victim = victim;
        made.previous = army.last_move;
        made.castling = self.castling;
        made.victim_square = victim_square;
        made.victim_slot = self.slots[victim_square];
        made.en_passant = self.en_passant;
        made.quiet_plies = self.quiet_plies;
        made.history_reach = self.history.reach;
        made.control = self.maps.control;
        made.changes = self.maps.changes_made();
        army.last_move = played;

        let rights = self.castling & RIGHTS_KEPT[from] & RIGHTS_KEPT[to];
        if victim != EMPTY || kind == PAWN {
            self.quiet_plies = 0;
        } else {
            self.quiet_plies += 1;
        }
        if self.quiet_plies == 0 || rights != self.castling || self.en_passant >= 0 {
            self.history.push_irreversible();
        } else {
            self.history.push_reversible(piece, played);
        }
        self.castling = rights;
        self.en_passant = NOWHERE;

        if victim != EMPTY {
            self.take(victim_square, to);
        }
        if played.promotes() {
            self.carry(from, to, self.side.signed(played.promotion()));
        } else {
            self.carry(from, to, piece);
        }
        if kind == PAWN && (to - from).abs() == 2 * ONE_RANK {
            self.offer_en_passant(self.side.opponent(), to - self.side.signed(ONE_RANK));
        } else if kind == KING && (to - from).abs() == 2 {
            let rook = self.side.signed(ROOK);
            self.carry(rook_origin(from, to), rook_target(from, to), rook);
        }
        self.side = self.side.opponent();
        self.ply += 1;
    }

    /// Takes back the last move made.
    pub fn unmake(&mut self) {
        self.ply -= 1;
        self.side = self.side.opponent();
        let made = &self.line[self.ply];
        let from = made.played.origin();
        let to = made.played.target();
        let piece = made.piece;
        self.castling = made.castling;
        self.en_passant = made.en_passant;
        self.quiet_plies = made.quiet_plies;
        self.history.pop(made.history_reach);
        self.maps.control = made.control;
        self.maps.undo_changes(made.changes);
        self.armies.of_mut(self.side).last_move = made.previous;

        self.relocate(to, from, piece);
        let made = &self.line[self.ply];
        if made.victim != EMPTY {
            self.board[made.victim_square] = made.victim;
            self.slots[made.victim_square] = made.victim_slot;
            let army = self.armies.of_mut(self.side.opponent());
            army.add(made.victim_slot, made.victim, made.victim_square);
        } else if made.is_castling() {
            let rook = self.side.signed(ROOK);
            self.relocate(rook_target(from, to), rook_origin(from, to), rook);
        }
    }

    /// Takes back moves until `ply` are left.
    pub fn retreat_to(&mut self, ply: Int) {
        while self.ply != ply {
            self.unmake();
        }
    }

    /// Notes the square that a pawn has passed, if `captor` can legally take it there. A right that
    /// cannot be used does not make a position differ from its repetitions.
    pub fn offer_en_passant(&mut self, captor: Side, passed: Square) {
        let pawns = self.armies.of(captor).pawns;
        if self.maps.cover(captor, passed).among(pawns).any() {
            self.confirm_en_passant(captor, passed);
        }
    }

    #[inline(never)]
    fn confirm_en_passant(&mut self, captor: Side, passed: Square) {
        let side = self.side;
        self.side = captor;
        self.en_passant = passed;
        if !can_take_en_passant(self) {
            self.en_passant = NOWHERE;
        }
        self.side = side;
    }

    /// Removes the enemy piece on `square`. Where its captor is about to land, lines stay closed.
    fn take(&mut self, square: Square, landing: Square) {
        let slot = self.slots[square];
        self.maps.remove_piece(&self.board, square, slot);
        self.armies.of_mut(self.side.opponent()).remove(slot);
        if square != landing {
            self.board[square] = EMPTY;
            self.maps.open_lines(&self.board, &self.armies, square);
        }
    }

    /// Moves one of our pieces, which arrives as `piece`, and brings the maps up to date.
    fn carry(&mut self, from: Square, to: Square, piece: Piece) {
        let slot = self.slots[from];
        self.maps.remove_piece(&self.board, from, slot);
        self.board[from] = EMPTY;
        self.maps.open_lines(&self.board, &self.armies, from);
        if self.board[to] == EMPTY {
            self.maps.close_lines(&self.board, &self.armies, to);
        }
        self.relocate(from, to, piece);
        self.maps.add_piece(&self.board, to, slot);
    }

    /// Moves one of our pieces on the board and in the piece list alone.
    fn relocate(&mut self, from: Square, to: Square, piece: Piece) {
        let slot = self.slots[from];
        self.board[from] = EMPTY;
        self.board[to] = piece;
        self.slots[to] = slot;
        self.armies.of_mut(self.side).relocate(slot, piece, to);
    }
}

/// Where the rook starts, when the king castles between these squares.
fn rook_origin(from: Square, to: Square) -> Square {
    if to > from { to + 1 } else { to - 2 }
}

fn rook_target(from: Square, to: Square) -> Square {
    if to > from { to - 1 } else { to + 1 }
}
