//! Setting up a position.

use ironmate_bitboard::chess::{BLACK, KNIGHT, MISSING, PAWN, WHITE, bit};
use ironmate_bitboard::setup::{piece_on, side_to_move};
use ironmate_machine::cray::{Int, Table};
use ironmate_protocol::cray::{NO_SQUARE, Setup};

use super::play::TURN;
use super::{Attacks, Board, FIFTY_MOVES, State};
use crate::tables::{KEY, VALUE};

/// The rooks' squares, in the order of the protocol's castling bits.
static CORNERS: Table<Int, 4> = Table([7, 0, 63, 56]);

impl Board {
    /// Starts a game from a sound position.
    pub fn set_up(&mut self, setup: &Setup) {
        self.clear();
        self.side = side_to_move(setup);
        if self.side == BLACK {
            self.state.signature = KEY[TURN];
        }
        for square in 0..64 {
            let piece = piece_on(setup, square);
            if piece != MISSING {
                let side = if setup.squares[square] > 0 {
                    WHITE
                } else {
                    BLACK
                };
                self.add(piece, side, square);
                self.count_piece(piece, side);
            }
        }
        for right in 0..4 {
            if setup.castling >> right & 1 != 0 {
                self.state.castlers |= bit(CORNERS[right]);
            }
        }
        if setup.en_passant != NO_SQUARE {
            self.offer_en_passant(setup.en_passant, self.side);
        }
        self.state.clock = setup.halfmove_clock.min(FIFTY_MOVES);
        self.find_checkers(self.scan);
    }

    fn clear(&mut self) {
        self.is_saved = false;
        self.occupied = 0;
        self.state = State::default();
        self.by_side = Table::default();
        self.pieces = Table::default();
        self.squares = Table::default();
        self.attacks = Attacks::default();
    }

    fn count_piece(&mut self, piece: Int, side: Int) {
        if piece >= PAWN {
            let sign = if side == self.side { 1 } else { -1 };
            self.state.balance += sign * VALUE[piece];
        }
        if piece >= KNIGHT {
            self.state.force[side] += VALUE[piece];
        }
    }
}
