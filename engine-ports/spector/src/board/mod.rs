//! The position: bitboards, an 8x8 board and the attack tables, with the way back to the root.

mod attacks;
mod draws;
mod play;
mod set_up;
mod take_back;

use ironmate_bitboard::chess::{PAWN, RANK_1, RANK_8, bit, opponent};
use ironmate_bitboard::draws::clock_key;
use ironmate_machine::cray::{Int, Table};

use crate::bits::Scan;
use crate::moves::{EN_PASSANT, Move, PLIES};

pub use attacks::{Attacks, bishop_attacks, rook_attacks};
pub use ironmate_bitboard::draws::FIFTY_MOVES;

/// By side, the rank where its non-pawn pieces start.
pub static HOME_RANK: Table<u64, 2> = Table([RANK_1, RANK_8]);

/// What taking a move back copies rather than works out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// The Zobrist key of the pieces and the turn.
    signature: u64,
    /// The rooks that may still castle.
    pub castlers: u64,
    /// The square that a pawn has just passed over, if an enemy pawn may take it there.
    pub passed: u64,
    /// The bishops, rooks and queens of both sides.
    pub sliders: u64,
    /// The pieces that give check.
    pub checkers: u64,
    /// The square of the king of the side to move.
    pub king: Int,
    /// Plies since the last capture or pawn move.
    pub clock: Int,
    /// How many of those are on record, with no null move since.
    pub reversible: Int,
    /// The piece that the last move took, or `MISSING`.
    pub taken: Int,
    /// How far the side to move is ahead in material.
    pub balance: Int,
    /// By side, what its non-pawn pieces are worth.
    pub force: Table<Int, 2>,
}

#[derive(Default)]
pub struct Board {
    pub scan: Scan,
    /// Whether taking a move back updates the attack tables, instead of restoring a copy.
    reverses_attacks: bool,
    pub side: Int,
    /// Moves made since the root.
    pub ply: Int,
    /// Whether the records of this ply are of this position, as they are after a take-back.
    is_saved: bool,
    pub occupied: u64,
    pub state: State,
    /// By side, its pieces.
    pub by_side: Table<u64, 2>,
    /// By piece, where it stands.
    pub pieces: Table<u64, 13>,
    /// The 8x8 board: by square, the piece on it.
    pub squares: Table<Int, 64>,
    pub attacks: Attacks,
    /// By ply, the move made from it, and what was so before.
    pub path: Table<Move, PLIES>,
    pub earlier: Table<State, PLIES>,
    earlier_combined: Table<Table<u64, 2>, PLIES>,
    saved: attacks::Saved,
    /// The keys of the last fifty moves of the game, and then those from the root on.
    keys: Table<u64, { FIFTY_MOVES as usize + PLIES }>,
}

impl Board {
    /// The key of the position. The rights are sets of different squares, so they need no keys.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.state.signature ^ self.state.castlers ^ self.state.passed
    }

    /// The key for the transposition table, which tells late half-move clocks apart.
    #[inline(always)]
    pub fn table_key(&self) -> u64 {
        self.key() ^ clock_key(self.state.clock)
    }

    #[inline(always)]
    pub fn is_in_check(&self) -> bool {
        self.state.checkers != 0
    }

    /// The piece that a move would take, or `MISSING`.
    #[inline(always)]
    pub fn victim(&self, tried: Move) -> Int {
        if tried.kind() == EN_PASSANT {
            PAWN + opponent(self.side)
        } else {
            self.squares[tried.to()]
        }
    }

    /// Adds a piece to the bitboards, or takes it out of them.
    #[inline(always)]
    fn toggle(&mut self, piece: Int, side: Int, square: Int) {
        let set = bit(square);
        self.pieces[piece] ^= set;
        self.by_side[side] ^= set;
        self.occupied ^= set;
    }
}
