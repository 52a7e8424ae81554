//! The position: a set of squares for each piece, and the piece on each square.

mod play;
mod set_up;

use ironmate_bitboard::chess::{
    BISHOP, BLACK, KING, KNIGHT, MISSING, PAWN, WHITE, bit, first, opponent, place,
};
use ironmate_bitboard::draws::{clock_key, lacks_mating_material};
use ironmate_machine::cray::{Int, Table};

use crate::moves::{EN_PASSANT, Move};
use crate::tables::KEYS;

pub use ironmate_bitboard::draws::FIFTY_MOVES;
pub use play::{Undo, passed_pawn_square};
pub use set_up::{SNAPSHOT_WORDS, Snapshot};

/// What is quicker to save before a move than to work back to afterwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub key: u64,
    pub occupied: u64,
    /// The pieces of the side to move.
    pub own: u64,
    /// The pieces that give check.
    pub checkers: u64,
    /// The rooks that may castle.
    pub castlers: u64,
    /// The square behind a pawn that can be taken en passant, if there is one.
    pub en_passant: u64,
    /// Plies since the last capture or pawn move.
    pub clock: Int,
}

/// A position. It keeps no history: the caller keeps each move's `Undo`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Board {
    pub side: Int,
    pub state: State,
    /// By kind and side, the bitboard of those pieces.
    pub sets: Table<u64, 13>,
    pieces: Table<Int, 64>,
}

impl Board {
    #[inline(always)]
    pub fn piece_on(&self, square: Int) -> Int {
        self.pieces[square]
    }

    #[inline(always)]
    pub fn king(&self, side: Int) -> Int {
        first(self.sets[KING + side])
    }

    /// The pieces of the side that is not to move.
    #[inline(always)]
    pub fn enemy(&self) -> u64 {
        self.state.occupied ^ self.state.own
    }

    /// Where the pieces of one kind stand, of both sides.
    #[inline(always)]
    pub fn both(&self, kind: Int) -> u64 {
        self.sets[kind + WHITE] | self.sets[kind + BLACK]
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.state.key
    }

    /// The key for the transposition table, which tells late half-move clocks apart.
    #[inline(always)]
    pub fn table_key(&self) -> u64 {
        self.state.key ^ clock_key(self.state.clock)
    }

    #[inline(always)]
    pub fn clock(&self) -> Int {
        self.state.clock
    }

    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.state.checkers != 0
    }

    /// Whether the side to move has more than a king and pawns.
    #[inline(always)]
    pub fn has_non_pawns(&self) -> bool {
        self.state.own != self.sets[KING + self.side] | self.sets[PAWN + self.side]
    }

    /// Whether neither side has the pieces to mate with.
    #[inline(always)]
    pub fn is_dead(&self) -> bool {
        // A pawn is mating material, so this test nearly always ends the work.
        self.sets[PAWN + WHITE] == 0
            && lacks_mating_material(
                self.state.occupied ^ self.both(KING),
                self.both(KNIGHT),
                self.both(BISHOP),
            )
    }

    /// The piece that a move would capture, or `MISSING`.
    #[inline(always)]
    pub fn victim(&self, chosen: Move) -> Int {
        if chosen.kind() == EN_PASSANT {
            PAWN + opponent(self.side)
        } else {
            self.pieces[chosen.to()]
        }
    }

    /// Whether a move would neither capture nor promote.
    #[inline(always)]
    pub fn is_quiet(&self, chosen: Move) -> bool {
        self.victim(chosen) == MISSING && !chosen.is_promotion()
    }

    /// Puts a piece on an empty square, leaving the state to the caller.
    #[inline(always)]
    fn put(&mut self, piece: Int, square: Int) {
        self.sets[piece] ^= bit(square);
        self.pieces[square] = piece;
    }

    /// Takes a piece off the board, likewise.
    #[inline(always)]
    fn lift(&mut self, piece: Int, square: Int) {
        self.sets[piece] ^= bit(square);
        self.pieces[square] = MISSING;
    }
}

/// The key of a piece on a square.
#[inline(always)]
fn key_of(piece: Int, square: Int) -> u64 {
    KEYS[place(piece, square)]
}

/// The key of some rights to castle or to take en passant, by the squares that stand for them.
#[inline(always)]
fn key_of_rights(mut rights: u64) -> u64 {
    let mut key = 0;
    while rights != 0 {
        let square = first(rights);
        rights ^= bit(square);
        key ^= key_of(MISSING, square);
    }
    key
}

/// The key of Black's right to move. No other right has the square b1.
#[inline(always)]
fn key_of_turn() -> u64 {
    key_of(MISSING, 1)
}
